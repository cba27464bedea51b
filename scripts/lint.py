#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs every linter on the files that it applies to, in parallel."""

import argparse
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

KERNEL_CODE = ("kmod/", "uapi/")

# The advice that checkpatch keeps to itself, by where a file lies.
USER_CODE = ("runtime/", "samples/", "selftests/")
STAND_INS = "runtime/device/embedded/"
UNWANTED_ADVICE = {
    # It recommends what only the kernel has.
    "PREFER_DEFINED_ATTRIBUTE_MACRO,PREFER_FALLTHROUGH,SSCANF_TO_KSTRTO": USER_CODE,
    "ARRAY_SIZE,AVOID_EXTERNS,CONST_STRUCT,STRCPY,STRNCPY,VOLATILE": USER_CODE,
    # It takes a list of names that defines a family for an expression.
    "COMPLEX_MACRO,MACRO_ARG_UNUSED,TRAILING_SEMICOLON": (*USER_CODE, "kmod/"),
    # It takes OpenCL C in strings for messages, and a command's arguments for constants.
    "SPLIT_STRING,EMBEDDED_FUNCTION_NAME,QUOTED_WHITESPACE_BEFORE_NEWLINE": USER_CODE,
    "STATIC_CONST_CHAR_ARRAY": USER_CODE,
    # clang-format is the judge of layout.
    "SPACING,POINTER_LOCATION,LINE_SPACING,OPEN_BRACE,CODE_INDENT,LEADING_SPACE": USER_CODE,
    # Its macro defines functions.
    "MULTISTATEMENT_MACRO_USE_DO_WHILE": ("runtime/core/cancel.c",),
    # These follow Khronos's conventions, define the kernel's, or bridge its versions.
    "NEW_TYPEDEFS": ("runtime/include/", STAND_INS),
    "MEMORY_BARRIER": (STAND_INS,),
    "LINUX_VERSION_CODE,CONSTANT_COMPARISON": (STAND_INS, "kmod/compat.h"),
}
OPENCL_C = "runtime/compiler/builtins/"
CHECKPATCH_BATCH = 20

# Only DPC++ has their headers.
SYCL = ("samples/sycl.cpp", "selftests/sycl/")

# Words that belong to one architecture, and the only places for them. The guest is always x86-64.
ARCHITECTURE_WORDS = (
    r"(?i:x86|\b(avx|sse[2-4]|[xyz]mm[0-9]|neon\b)|cpuid|mxcsr|advsimd)|\b_mm[0-9]*_|\w+intrin\.h"
    r"|__builtin_(ia32|cpu_|aarch64)|__aarch64__|uc_mcontext|__asm__ volatile\(\"[a-z]"
)
ARCHITECTURE_PLACES = (
    *("runtime/arch/", "selftests/arch/", "Documentation/", "README.md", "debian/"),
    *("scripts/lint.py", "scripts/module.mk", "scripts/setup.sh", "scripts/vm.py"),
    *("scripts/debug-kernel.", "scripts/unpack", "selftests/packages/"),
)

# The compiler's options that change the meaning of a source.
MEANING = re.compile(r"-(I|D|U|std=|pthread|fno-strict|fwrapv)")
MEANING_WITH_VALUE = ("-include", "-isystem", "-idirafter", "-iquote")


@dataclass
class Check:
    title: str
    command: list[str]
    # For tools whose exit status does not tell: what their output must and must not hold.
    required: str = ""
    forbidden: str | None = None

    def run(self) -> str | None:
        """Returns the complaint, if there is one."""
        done = subprocess.run(
            self.command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        output = re.sub(r"(?m)^\d+ warnings? generated\.\n", "", done.stdout)
        if done.returncode or (self.forbidden and re.search(self.forbidden, output)):
            return output
        return None if self.required in output else f"{output}(it did not run)\n"


def source_files(prefixes: list[str]) -> list[str]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", *prefixes]
    names = subprocess.check_output(listing, text=True).split("\0")
    return sorted(name for name in set(names) if os.path.isfile(name))


def ending(files: list[str], *suffixes: str) -> list[str]:
    return [name for name in files if name.endswith(suffixes)]


def make(args: argparse.Namespace, *words: str) -> list[str]:
    return ["make", "--no-print-directory", f"DEPS={args.deps}", *words]


def compiler_options(args: argparse.Namespace) -> dict[str, list[str]]:
    """Asks make how it would compile each source."""
    goals = make(args, "-nB", "V=1", f"O={args.build}", "test-programs", "samples")
    goals.append("host-test-programs")
    options: dict[str, list[str]] = {}
    for line in subprocess.check_output(goals, text=True).replace("\\\n", " ").splitlines():
        if " -std=" not in line:
            continue
        words, kept = shlex.split(line), []
        for word, value in zip(words, [*words[1:], ""], strict=True):
            if word in MEANING_WITH_VALUE:
                kept += [word, value]
            elif MEANING.match(word):
                kept.append(word)
        options |= dict.fromkeys(ending(words, ".c", ".cpp"), kept)
    return options


def clang_tidy(args: argparse.Namespace, files: list[str]) -> Iterator[Check]:
    options = compiler_options(args)
    for name in ending(files, ".c", ".cpp"):
        # What only Kbuild compiles is left to sparse, and another architecture's to its compiler.
        if name in options or not name.startswith((*KERNEL_CODE, *SYCL, "runtime/arch/")):
            command = ["clang-tidy-19", "--quiet", name, "--", *options.get(name, [])]
            yield Check(f"clang-tidy {name}", command)


def checkpatch(args: argparse.Namespace, files: list[str]) -> Iterator[Check]:
    script = args.deps / "linux-tools/scripts/checkpatch.pl"
    batches: dict[tuple[str, ...], list[str]] = {}
    for name in ending(files, ".c", ".h"):
        if not name.startswith(OPENCL_C):
            ignored = [f"--ignore={k}" for k, v in UNWANTED_ADVICE.items() if name.startswith(v)]
            batches.setdefault(tuple(ignored), []).append(name)
    # It takes as long to start as to check a file.
    for options, names in batches.items():
        for start in range(0, len(names), CHECKPATCH_BATCH):
            batch = names[start : start + CHECKPATCH_BATCH]
            yield Check("checkpatch", ["perl", str(script), *options, *batch])


def sparse(args: argparse.Namespace, files: list[str]) -> Iterator[Check]:
    if any(name.startswith(KERNEL_CODE) for name in files):
        command = make(args, f"O={args.build}/lint", "KBUILD_FLAGS=C=2 W=1", "module")
        # The kernel's headers may draw warnings, but after any error sparse falls silent.
        faults = r"(?mi)\berror:|^(?!.*linux-headers-).*\bwarning:"
        yield Check("sparse", command, required="CHECK ", forbidden=faults)


def kernel_doc(args: argparse.Namespace, files: list[str]) -> Iterator[Check]:
    names = [name for name in ending(files, ".c", ".h") if name.startswith(KERNEL_CODE)]
    script = next(args.deps.glob("kernel/usr/lib/linux-kbuild-*/scripts/kernel-doc"))
    if names:
        yield Check("kernel-doc", [str(script), "-none", "-Wall", *names], forbidden=".")


def architecture_words(_args: argparse.Namespace, files: list[str]) -> Iterator[Check]:
    if names := [name for name in files if not name.startswith(ARCHITECTURE_PLACES)]:
        search = ["sh", "-c", 'grep -HInP "$@"; test $? = 1', "sh", ARCHITECTURE_WORDS, *names]
        yield Check("these belong in runtime/arch/ or selftests/arch/", search)


def whole_tree_tools(args: argparse.Namespace, files: list[str]) -> Iterator[Check]:
    ruff, mypy = (str(args.deps / "venv/bin" / tool) for tool in ("ruff", "mypy"))
    python = ending(files, ".py", "/compare")
    typed = [name for name in python if not name.endswith(("_test.py", "two_drivers.py"))]
    tools = [
        (["clang-format-19", "--dry-run", "--Werror"], ending(files, ".c", ".h", ".cpp", ".cl")),
        (["shellcheck", "--external-sources", "--format=gcc"], ending(files, ".sh", ".ci/run")),
        (["scripts/check_layout.py"], ending(files, ".c", ".h", ".cpp", ".cl")),
        ([ruff, "check", "--quiet", "--no-cache"], python),
        ([ruff, "format", "--quiet", "--no-cache", "--diff"], python),
        ([mypy, "--strict", f"--cache-dir={args.build}/lint/mypy"], typed),
    ]
    for command, names in tools:
        if names:
            yield Check(Path(command[0]).name, command + names)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--deps", type=Path, default=Path("build/deps"))
    parser.add_argument("path", nargs="*", help="files or directories; default: all")
    args = parser.parse_args()
    # The makes that run here are not children of the one that started us.
    os.environ.pop("MAKEFLAGS", None)
    files = source_files(args.path)
    if not files:
        sys.exit(f"lint: no file in {' '.join(args.path)}")

    linters = (sparse, kernel_doc, architecture_words, whole_tree_tools, clang_tidy, checkpatch)
    checks = [check for linter in linters for check in linter(args, files)]
    failures = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for check, complaint in zip(checks, pool.map(Check.run, checks), strict=True):
            if complaint is not None:
                failures += 1
                print(f"== {check.title}\n{complaint}", end="", flush=True)
    print(f"lint: {failures} of {len(checks)} checks found fault in {len(files)} files")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
