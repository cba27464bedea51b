#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Prints the symbols that a program needs if it calls every builtin in clang's opencl-c.h.

Usage: call_all.py CLANG VERSION [TRANSLATOR NM]. Programs get their declarations from a table
inside clang, whose types can differ from the header's, so the names come from compiling such a
program. With a translator they are the names that the program has after going to SPIR-V and back.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PRAGMA = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
# The header declares it whatever is enabled.
NOT_OFFERED = re.compile(r"printf")
NOT_IN_SPIRV = re.compile(
    r"atomic_(half|float|double).*compare_exchange|atomic_half.*fetch_(add|sub)"
)
# The SPIR-V translator takes only constants for these.
CONSTANTS = {
    "memory_order": "memory_order_relaxed",
    "memory_scope": "memory_scope_work_group",
    "cl_mem_fence_flags": "CLK_GLOBAL_MEM_FENCE",
}


def run_clang(source: str, features: list[str], *options: str) -> bytes:
    clang, version = sys.argv[1:3]
    enabled = "".join(f",+{name}" for name in features)
    # For a SPIR target the header assumes that every optional feature is there.
    command = [clang, "--target=spir64", "-U__SPIR__", f"-cl-std=CL{version}", "-w"]
    command += [f"-D{name}=1" for name in features if version == "3.0" or name.startswith("cl_")]
    command += ["-Xclang", f"-cl-ext=-all{enabled}", *options, "-x", "cl", "-"]
    return subprocess.check_output(command, input=(PRAGMA + source).encode())


def advertised() -> list[str]:
    return re.findall(r"\bX\((\w+)\)", Path("runtime/compiler/language.h").read_text())


def callers() -> Iterator[str]:
    options = ["-cl-no-stdinc", "-fsyntax-only", "-Xclang", "-ast-dump"]
    tree = run_clang("#include <opencl-c.h>\n", advertised(), *options).decode()
    declarations = re.findall(r"-FunctionDecl .* (\w+) '[^'(]*\(([^']*)\)'", tree)
    for number, (name, parameters) in enumerate(declarations):
        if not NOT_OFFERED.search(name + parameters):
            types = [] if parameters == "void" else parameters.split(", ")
            declared = ", ".join(f"{kind} a{i}" for i, kind in enumerate(types))
            passed = ", ".join(
                CONSTANTS.get(kind.split()[-1], f"a{i}") for i, kind in enumerate(types)
            )
            yield f"void call{number}({declared or 'void'}) {{ {name}({passed}); }}\n"


def from_source() -> list[str]:
    module = run_clang("".join(callers()), advertised(), "-O0", "-S", "-emit-llvm", "-o", "-")
    return re.findall(r"(?m)^declare .*@(_Z\w+)", module.decode())


def from_spirv(translator: str, nm: str) -> list[str]:
    source = "".join(call for call in callers() if not NOT_IN_SPIRV.search(call))
    # The translator needs typed pointers before version 16.
    typed = ["-Xclang", "-no-opaque-pointers"] if translator.endswith("-15") else []
    module = run_clang(source, advertised(), *typed, "-O0", "-c", "-emit-llvm", "-o", "-")
    for options in (["--spirv-ext=+all"], ["-r", "--spirv-target-env=CL2.0"]):
        with tempfile.NamedTemporaryFile() as file:
            file.write(module)
            file.flush()
            module = subprocess.check_output([translator, *options, "-o=-", file.name])
    return subprocess.check_output([nm, "-j", "-u", "-"], input=module).decode().split()


if __name__ == "__main__":
    print(*(from_spirv(*sys.argv[3:]) if sys.argv[3:] else from_source()), sep="\n")
