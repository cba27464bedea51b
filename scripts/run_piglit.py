#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs piglit's OpenCL tests under "halter run", and judges the results.

With --guest it runs only the API tests and a sample of the others: on the embedded device, and then
on the module in a guest. The results must be the same.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import run_tests
import vm

# What Intel's CPU runtime reaches.
LEAST_PASSES = 4035
BREAKDOWNS = ("crash", "timeout", "incomplete")
TEST_TIMEOUT = 600

SAMPLE = (
    "^api@",
    "^program@bitcoin",
    "^program@execute@(get-global-id|global-offset|local-memory|constant-load|switch-case)$",
    "^program@execute@(for-loop|calls-struct|gegl-rgb-gamma-u8-to-ragabaf|pyrit-wpa-psk)$",
    "^program@execute@(image-attributes|image-read-2d|image-write-2d|sampler|mad-mix)$",
    "^program@execute@(scalar-arithmetic-long|vector-conversion|bswap|tail-calls)$",
    "^program@execute@atomic_(add-global|cmpxchg-local|int64_max-global-return)$",
    "^program@execute@builtin@builtin-(float-(sin|pow|fma|clamp)|int-rotate|uchar-add_sat)-",
    "^program@execute@(vload@vload-int-local|vstore@vstore_half-float-global)$",
)

# Of each test, or of each of its parts if it has any, as piglit counts them.
Results = dict[str, str]


def read_results(path: Path) -> Results:
    results: Results = {}
    for name, test in json.loads(path.read_text())["tests"].items():
        parts = {f"{name}@{k}": v for k, v in test["subtests"].items() if k != "__type__"}
        results |= parts
        if not parts or test["result"] in BREAKDOWNS:
            results[name] = test["result"]
    return results


def run_piglit(
    build: Path, out: Path, settings: dict[str, str], patterns: tuple[str, ...] = ()
) -> Results:
    command = [str(build / "halter"), "run", "--", "piglit", "run", "cl", str(out), "--overwrite"]
    command += ["--all-concurrent", "--log-level=dummy", f"--timeout={TEST_TIMEOUT}"]
    command += [f"--include-tests={pattern}" for pattern in patterns]
    environment = os.environ | settings | {"PIGLIT_COMPRESSION": "none"}
    if subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=False).returncode:
        sys.exit(f"{shlex.join(command)} failed")
    return read_results(out / "results.json")


def show(title: str, results: Results) -> bool:
    """Returns whether every test ran to its end."""
    for name, result in sorted(results.items()):
        if result not in ("pass", "skip"):
            print(f"{result}: {name}")
    counts = Counter(results.values())
    totals = ", ".join(f"{n} {result}" for result, n in counts.most_common())
    print(f"{title}: {totals}", flush=True)
    return not any(counts[result] for result in BREAKDOWNS)


def test_whole(build: Path, cache: str) -> bool:
    print(f"Running piglit, which takes minutes. Its results go to {build}/piglit", flush=True)
    results = run_piglit(build, build / "piglit", {"HALTER_CACHE_DIR": cache})
    whole, passes = show("piglit", results), Counter(results.values())["pass"]
    if passes < LEAST_PASSES:
        print(f"At least {LEAST_PASSES} must pass")
    return whole and passes >= LEAST_PASSES


def test_module(machine: vm.Machine, cache: str, timeout: float) -> bool:
    """The run on the host also compiles the programs, which a guest may be too slow for."""
    settings = run_tests.like_guest(machine) | {"HALTER_CACHE_DIR": cache}
    settings["HALTER_DEVICE"] = "embedded"
    host = run_piglit(machine.build, machine.build / "piglit-sample", settings, SAMPLE)
    whole = show("embedded", host)

    output = bytearray()
    command = [sys.executable, __file__, f"--build={machine.build}", f"--in-guest={cache}"]
    try:
        if vm.run(machine, shlex.join(command), output.extend, timeout):
            raise vm.GuestError("piglit did not run to its end")
    except vm.GuestError as error:
        sys.exit(f"{error}\nThe guest's whole log is in {machine.log}")
    guest = json.loads(output)
    show("module", guest)
    for name in sorted(host.keys() | guest.keys()):
        if host.get(name) != guest.get(name):
            print(f"differs: {name}: {host.get(name)} embedded, {guest.get(name)} on the module")
    return whole and host == guest and "pass" in host.values()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    vm.add_arguments(parser)
    parser.add_argument("--guest", action="store_true", help="compare the module on a sample")
    parser.add_argument("--in-guest", metavar="CACHE", help=argparse.SUPPRESS)
    args = parser.parse_args()
    vm.exit_on_signals()
    build = args.build.resolve()
    with tempfile.TemporaryDirectory(
        prefix="test-cache.", dir=None if args.in_guest else build
    ) as scratch:
        if args.in_guest:
            settings = {"HALTER_CACHE_DIR": args.in_guest, "HALTER_DEVICE": "module"}
            json.dump(run_piglit(build, Path(scratch) / "piglit", settings, SAMPLE), sys.stdout)
            return 0
        if args.guest:
            return int(not test_module(vm.machine_from(args), scratch, args.vm_timeout))
        return int(not test_whole(build, scratch))


if __name__ == "__main__":
    sys.exit(main())
