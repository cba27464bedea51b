#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Prints the symbols that a program needs if it calls every builtin in clang's opencl-c.h.

Usage: call_all.py CLANG VERSION. Programs get their declarations from a table inside clang, whose
types can differ from the header's, so the names come from compiling such a program.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# The header declares it whatever is enabled.
NOT_OFFERED = re.compile(r"printf")
# The SPIR-V translator takes only constants for these.
CONSTANTS = {
    "memory_order": "memory_order_relaxed",
    "memory_scope": "memory_scope_work_group",
    "cl_mem_fence_flags": "CLK_GLOBAL_MEM_FENCE",
}


def run_clang(source: str, features: list[str], *options: str) -> str:
    clang, version = sys.argv[1:]
    enabled = "".join(f",+{name}" for name in features)
    # For a SPIR target the header assumes that every optional feature is there.
    command = [clang, "--target=spir64", "-U__SPIR__", f"-cl-std=CL{version}", "-w"]
    command += [f"-D{name}=1" for name in features if version == "3.0" or name.startswith("cl_")]
    command += ["-Xclang", f"-cl-ext=-all{enabled}", *options, "-x", "cl", "-"]
    return subprocess.check_output(command, input=source, text=True)


def advertised() -> list[str]:
    return re.findall(r"\bX\((\w+)\)", Path("runtime/compiler/language.h").read_text())


def callers() -> Iterator[str]:
    options = ["-cl-no-stdinc", "-fsyntax-only", "-Xclang", "-ast-dump"]
    tree = run_clang("#include <opencl-c.h>\n", advertised(), *options)
    declarations = re.findall(r"-FunctionDecl .* (\w+) '[^'(]*\(([^']*)\)'", tree)
    for number, (name, parameters) in enumerate(declarations):
        if not NOT_OFFERED.search(name + parameters):
            types = [] if parameters == "void" else parameters.split(", ")
            declared = ", ".join(f"{kind} a{i}" for i, kind in enumerate(types))
            passed = ", ".join(CONSTANTS.get(kind.split()[-1], f"a{i}") for i, kind in enumerate(types))
            yield f"void call{number}({declared or 'void'}) {{ {name}({passed}); }}\n"


if __name__ == "__main__":
    module = run_clang("".join(callers()), advertised(), "-O0", "-S", "-emit-llvm", "-o", "-")
    print(*re.findall(r"(?m)^declare .*@(_Z\w+)", module), sep="\n")
