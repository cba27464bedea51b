#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The manual is true: its examples run, and what it links to or asks make for exists.

A block marked "console" is run in a directory that stands for the top of the tree. Each
line of output that it shows must appear. Numbers may differ, and "..." stands for anything.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SOURCE = Path.cwd()
BUILD = Path(os.environ["BUILD_DIR"]).resolve()
PAGES = [Path("README.md"), *sorted(Path("Documentation").glob("*.md"))]
BLOCK = re.compile(r"(?ms)^```(\w*)\n(.*?)^```")


def blocks(page, kind):
    return [text for mark, text in BLOCK.findall(page.read_text()) if mark == kind]


def shell(command, directory):
    settings = {"PKG_CONFIG_PATH": str(BUILD)}
    return subprocess.run(
        ["bash", "-c", command],
        cwd=directory,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    ).stdout


def pattern(line):
    """Addresses, times and lines of a source differ between runs and versions."""
    parts = re.split(r"(0x[0-9a-f]+|(?<=\.c:)\d+|\.\.\.)", line)
    loose = [re.escape(part) for part in parts]
    loose[1::2] = [".*" if part == "..." else r"\w+" for part in parts[1::2]]
    return f"(?m)^{''.join(loose)}$"


def consoles(page, directory):
    for text in blocks(page, "console"):
        for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text):
            got = shell(command, directory)
            for line in shown.splitlines():
                if not re.search(pattern(line), got):
                    yield f"'{command}' did not print '{line}', but:\n{got}"
                    break


def fragments(page, directory):
    frame = Path(__file__).with_name("fragment.c.in").read_text()
    for text in blocks(page, "c"):
        (directory / "fragment.c").write_text(frame.replace("FRAGMENT", text))
        build = f"cc -Werror -I{SOURCE}/uapi fragment.c $(pkg-config --cflags --libs halter libdrm)"
        got = shell(f"{build} && halter run -- ./a.out && echo ran", directory)
        status = -7103 if "__ti_set_kernel_timeout_ms" in text else 0
        if not got.endswith(f"status {status}\nran\n"):
            yield f"this fragment:\n{text}gave:\n{got}"


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", page.read_text()))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links(page, _):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", BLOCK.sub("", page.read_text())):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"the link to {path}#{anchor} leads nowhere"


def targets(page, _):
    rules = "".join(path.read_text() for path in [Path("Makefile"), *Path().glob("[rs]*/**/*.mk")])
    words = r"(?m)(?:`|^ *(?:sudo )?|&& )make ([a-z][a-z0-9-]*)(?=[` \n])"
    prose = re.sub(r"(?m)^make .*[a-z]\.( |$)", "", page.read_text())
    for name in set(re.findall(words, prose)):
        if not re.search(rf"(?m)(^| )({name}|{name.split('-')[0]}-%)( [\w-]+)*:", rules):
            yield f"there is no target 'make {name}'"


def main():
    failed = False
    print(f"KTAP version 1\n1..{len(PAGES)}")
    for number, page in enumerate(PAGES, 1):
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            (directory / "samples").symlink_to(SOURCE / "samples")
            (directory / "build").symlink_to(BUILD)
            (directory / "selftests").symlink_to(SOURCE / "selftests")
            checks = (consoles, fragments, links, targets)
            faults = [fault for check in checks for fault in check(page, directory)]
        for line in "\n".join(faults).splitlines():
            print(f"# {line}")
        print(f"{'not ' if faults else ''}ok {number} {page.stem}")
        failed |= bool(faults)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
