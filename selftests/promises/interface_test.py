#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""What programs are written against stays as the files in pinned/ have it.

A line of those files is never changed or removed once it is released, except that a structure of
the uAPI may grow at its end. What is new must be added, which "interface_test.py --add" does.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(os.environ.get("BUILD_DIR", "build"))
PINNED = Path(__file__).parent / "pinned"
INCLUDE = Path("runtime/include")


def output(*command, **options):
    return subprocess.check_output([str(word) for word in command], text=True, **options)


def values_in(headers, preamble, *flags):
    """Compiles a program that prints each constant, and each structure's layout."""
    text = re.sub(r"(?s)/\*.*?\*/|\\\n", "", "".join(path.read_text() for path in headers))
    numbers, texts = [], re.findall(r'(?m)^#define (\w+)\s+(".*")', text)
    for name in re.findall(r'(?m)^#define (\w+)[ \t]+[^"\s]', text):
        # The size in an ioctl's number grows with its structure.
        is_ioctl = name.startswith("DRM_IOCTL_")
        numbers.append((name, f"{name} & ~IOCSIZE_MASK" if is_ioctl else name))
    for body in re.findall(r"(?s)\benum \w* ?{(.*?)}", text):
        numbers += [(name, name) for name in re.findall(r"(?m)^\s*(\w+)", body)]
    for tag, body in re.findall(r"(?s)\bstruct (\w+) {(.*?)}", text):
        numbers.append((f"{tag} size", f"sizeof(struct {tag})"))
        for field in re.findall(r"(\w+)(?:\[\w*\])?;", body):
            numbers.append((f"{tag}.{field} offset", f"offsetof(struct {tag}, {field})"))
            numbers.append((f"{tag}.{field} size", f"sizeof(((struct {tag} *)0)->{field})"))
    prints = "".join(f'printf("{name} %lld\\n", (long long)({c}));\n' for name, c in numbers)
    source = f"#include <stddef.h>\n#include <stdio.h>\n{preamble}\nint main(void) {{{prints}}}"
    with tempfile.TemporaryDirectory() as directory:
        output("cc", *flags, "-xc", "-", "-o", f"{directory}/values", input=source)
        return output(f"{directory}/values").splitlines() + [" ".join(pair) for pair in texts]


def uapi():
    flags = output("pkg-config", "--cflags", "libdrm").split()
    return values_in([Path("uapi/halter_accel.h")], '#include "halter_accel.h"', "-Iuapi", *flags)


def extensions():
    names = ["CL/cl_ext_halter.h", "level_zero/ze_halter.h"]
    preamble = "".join(f"#include <{name}>\n" for name in names)
    flags = [f"-I{INCLUDE}", "-DCL_TARGET_OPENCL_VERSION=300"]
    return values_in([INCLUDE / name for name in names], preamble, *flags)


def symbols():
    lines = output("nm", "-D", "--defined-only", BUILD / "libhalter.so").splitlines()
    dynamic = output("readelf", "-d", BUILD / "libhalter.so")
    soname = re.findall(r"soname: \[(.*)\]", dynamic)
    return soname + [line.split()[2] for line in lines if line.split()[1] != "A"]


def command_line():
    lines = []
    for command in re.findall(r"(?m)^  ([a-z]+) ", output(BUILD / "halter", "--help")):
        text = output(BUILD / "halter", command, "--help")
        for option, value in re.findall(r"(?m)^  (--[a-z-]+) ?(\S*)", text):
            words = [word for word in value.split("|") if word.islower()]
            lines += [f"{command} {option}", *(f"{command} {option} {word}" for word in words)]
    table = Path("runtime/core/settings.c").read_text()
    return lines + re.findall(r'"(HALTER_[A-Z_]+)"', table)


def is_optional(line):
    """The system's Level Zero headers decide which further functions there are."""
    return re.match(r"ze[st]?[A-Z]", line) and "HALTER@" not in line


def faults_in(listing):
    path = PINNED / f"{listing.__name__}.txt"
    pinned = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    found = list(dict.fromkeys(listing()))
    new = [line for line in found if line not in pinned]
    if sys.argv[1:] == ["--add"]:
        with path.open("a") as file:
            file.writelines(f"{line}\n" for line in new)
        new = []
    return [f"is no longer so: {line}" for line in pinned if line not in found] + [
        f"is not in {path}: {line}" for line in new if not is_optional(line)
    ]


def main():
    listings = [uapi, extensions, symbols, command_line]
    failed = False
    print(f"KTAP version 1\n1..{len(listings)}")
    for number, listing in enumerate(listings, 1):
        faults = faults_in(listing)
        print("".join(f"# {fault}\n" for fault in faults), end="")
        print(f"{'not ' if faults else ''}ok {number} {listing.__name__}")
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
