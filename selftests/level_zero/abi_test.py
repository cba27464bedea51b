#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Compares Halter's tables and declarations with Level Zero's headers, as far as those go.

ZE_HEADERS names the directory of another ze_api.h than the system's.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

HEADERS = Path(os.environ.get("ZE_HEADERS") or "/usr/include/level_zero")
COMPAT = Path("runtime/include/level_zero/ze_halter_compat.h").read_text()
DDI = Path("runtime/level_zero/ddi.c").read_text()


def their_tables() -> dict[str, list[str]]:
    table = r"struct _\w+_dditable_t\s*\{(.*?)\}.*?ZE_APICALL\s*zeGet(\w+)ProcAddrTable"
    found = re.findall(table, (HEADERS / "ze_ddi.h").read_text(), re.DOTALL)
    return {name: re.findall(r"ze_pfn(\w+)_t", body) for body, name in found}


def check_slots() -> tuple[int, list[str]]:
    """The headers have each slot of their version, and none that would overrun a table."""
    api = (HEADERS / "ze_api.h").read_text()
    version = int(re.findall(r"ZE_API_VERSION_CURRENT = ZE_MAKE_VERSION\( 1, (\d+)", api)[0])
    theirs, count, faults = their_tables(), 0, []
    for table, body in re.findall(r"^TABLE\((\w+),(.*?)\)\)$", DDI, re.DOTALL | re.MULTILINE):
        for index, since, name in re.findall(r"SLOT\((\d+), (\d+), ze(\w+)", body):
            is_there = theirs.get(table, [])[int(index) :][:1] == [name]
            count += is_there
            if is_there != (int(since) <= version):
                faults.append(f"ze{name} is not slot {index} from 1.{since} on")
    return count, faults


def comparisons(api: str) -> list[str]:
    """Conditions that hold if what has the prefix our_ is as the headers have it."""
    code = COMPAT.replace("\\\n", "")
    found = []
    for name in re.findall(r"#define (ZE_\w+) +\S", code):
        is_text = name.endswith("_NAME")
        found.append((name, f"!strcmp({name}, our_{name})" if is_text else f"{name} == our_{name}"))
    for body, name in re.findall(r"typedef struct \w+ \{(.*?)\} (\w+);", code, re.DOTALL):
        found.append((name, f"sizeof({name}) == sizeof(our_{name})"))
        for field in re.findall(r"(\w+);", body):
            found.append((name, f"offsetof({name}, {field}) == offsetof(our_{name}, {field})"))
            sizes = [f"sizeof((({kind} *)0)->{field})" for kind in (name, f"our_{name}")]
            found.append((name, " == ".join(sizes)))
    words = set(re.findall(r"\w+", api))
    return [condition for name, condition in found if name in words]


def check_declarations() -> tuple[int, list[str]]:
    """Functions keep their names, so the compiler compares their prototypes."""
    api = (HEADERS / "ze_api.h").read_text()
    code = re.sub(r"(?m)^#(if|endif|include).*|^extern .*|^}$", "", COMPAT)
    prototype = r"(?s)ze_result_t\s+(ze\w+)\(.*?\);"
    prototypes = [found[0] for found in re.finditer(prototype, code) if f"\n{found[1]}(" in api]
    code = re.sub(prototype, "", code)
    own = re.findall(r"(?:#define|struct|typedef uint32_t|\}) (\w+)", code)
    code = re.sub(rf"\b({'|'.join(own)})\b", r"our_\1", code)
    conditions = comparisons(api)
    source = [f'#include "{HEADERS.resolve()}/ze_api.h"', "#include <string.h>", code, *prototypes]
    source += [f'_Static_assert({text}, "{text}");' for text in conditions]
    command = ["cc", "-fsyntax-only", "-xc", "-"]
    unit = "\n".join(source)
    done = subprocess.run(command, input=unit, capture_output=True, text=True, check=False)
    faults = done.stderr.splitlines() if done.returncode else []
    return len(conditions) + len(prototypes), faults


def main() -> int:
    results = {"slots": check_slots(), "declarations": check_declarations()}
    # With the oldest headers there is no declaration to compare.
    results = {name: result for name, result in results.items() if any(result) or name == "slots"}
    print(f"KTAP version 1\n1..{len(results)}")
    failed = False
    for number, (name, (count, faults)) in enumerate(results.items(), 1):
        print(f"# {count} compared", *(f"# {fault}" for fault in faults), sep="\n")
        good = count and not faults
        print(f"{'ok' if good else 'not ok'} {number} {name}")
        failed |= not good
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
