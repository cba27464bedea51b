#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Checks each #include against the column "May use" of the layout table in the manual."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

MANUAL = Path("Documentation/architecture.md")
SEARCHED = ("runtime", "uapi", ".")

# Libraries that only the places which name them may use.
LIBRARIES = {"llvm-c/": "LLVM", "llvm/": "LLVM"}


def read_table() -> dict[str, list[str]]:
    rows = re.findall(r"(?m)^\| `([\w/]+/)` \|.*\| ([^|]*)\|$", MANUAL.read_text())
    return {place: re.findall(r"`([^`]+)`", uses) or [uses.strip()] for place, uses in rows}


def resolve(source: str, name: str) -> str | None:
    """The header's path in the tree, or the name of its library; or None for any other."""
    for directory in (os.path.dirname(source), *SEARCHED):
        path = os.path.normpath(os.path.join(directory, name))
        if os.path.isfile(path):
            return path
    return next((library for start, library in LIBRARIES.items() if name.startswith(start)), None)


def faults(source: str, table: dict[str, list[str]]) -> Iterator[str]:
    place = max((place for place in table if source.startswith(place)), key=len, default=None)
    if not place:
        yield f"{source}: the layout table has no place for it"
        return
    if table[place] == ["anything"]:
        return
    for number, line in enumerate(Path(source).read_text().splitlines(), 1):
        match = re.match(r'\s*#\s*include [<"](.*)[>"]', line)
        used = match and resolve(source, match[1])
        if used and not used.startswith((place, *table[place])):
            yield f"{source}:{number}: {place} may not use {used}; see {MANUAL}"


def main() -> int:
    table = read_table()
    found = [fault for source in sys.argv[1:] for fault in faults(source, table)]
    print("".join(f"{fault}\n" for fault in found), end="")
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
