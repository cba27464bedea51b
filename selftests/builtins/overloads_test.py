#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The library defines every builtin that a program can call, and needs nothing unexpected."""

import os
import re
import sys
from pathlib import Path

LISTS = Path(os.environ["BUILD_DIR"]) / "selftests/builtins"

FROM_COMPILER = re.compile(
    r"get_(work_dim|num_groups|group_id|global_offset|enqueued_local_size"
    r"|(global|local)_(size|id|linear_id))|(work_group_)?barrier"
    r"|get_(sub_group_(local_)?id|max_sub_group_size)|__halter_lanes_\w+|get_fence|__halter_unwrap"
)
NOT_MANGLED = ("Sleef_", "__halter_scratch")


def symbols(name: str) -> set[str]:
    return set((LISTS / name).read_text().split())


def is_from_compiler(symbol: str) -> bool:
    mangled = re.match(r"_Z(\d+)(.*)", symbol)
    return bool(mangled and FROM_COMPILER.fullmatch(mangled[2][: int(mangled[1])]))


def main() -> int:
    defined = symbols("defined.txt")
    needs = {
        "opencl_c_1_2": symbols("called-1.2.txt"),
        "opencl_c_3_0": symbols("called-3.0.txt"),
        "spirv": symbols("called-spirv.txt"),
        "library_itself": {s for s in symbols("undefined.txt") if not s.startswith(NOT_MANGLED)},
    }
    failed = False
    print(f"KTAP version 1\n1..{len(needs)}")
    for number, (name, needed) in enumerate(needs.items(), 1):
        missing = sorted(s for s in needed - defined if not is_from_compiler(s))
        print(f"# {len(needed)} symbols", *(f"# undefined: {s}" for s in missing), sep="\n")
        good = needed and not missing
        print(f"{'ok' if good else 'not ok'} {number} {name}")
        failed |= not good
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
