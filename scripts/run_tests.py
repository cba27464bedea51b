#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Runs the programs in selftests/, which make has built, and ends with the totals."""

import argparse
import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path

import ktap
import vm

HOST_TIMEOUT = 240
GUEST_TIMEOUT = 480

# Directories of OpenCL and Level Zero applications, which are started under "halter run".
APPLICATIONS = ("bench", "builtins", "compiler", "gpu", "level_zero", "opencl", "promises")

# Prefixes of tests to which the module adds little, and which take long under emulation.
HOST_ONLY = (
    "bench/mix",
    "bench/tools",
    "builtins/",
    "compiler/link",
    "compiler/refusal",
    "gpu/buffer",
    "gpu/build",
    "gpu/command",
    "level_zero/model",
    "opencl/link",
    "promises/",
    "level_zero/abi",
    "level_zero/link",
    "level_zero/module",
    "level_zero/report",
)

# Prefixes of tests of the GPU's engine. They run on a stand-in for its driver, unless with --gpu.
FOR_GPU = ("gpu/", "level_zero/gpu")

# With --gpu, these run on it too.
ALSO_ON_GPU = (
    "builtins/accuracy",
    "builtins/common",
    "builtins/convert",
    "builtins/exact_maths",
    "builtins/integer",
    "builtins/relational",
    "compiler/barrier",
    "compiler/bulk",
    "compiler/random",
    "compiler/total",
    "compiler/types",
    "level_zero/deadlock",
    "level_zero/second_ring",
    "opencl/endless",
)

# Has a Level Zero loader check every call.
VALIDATION = {"ZE_ENABLE_VALIDATION_LAYER": "1", "ZE_ENABLE_PARAMETER_VALIDATION": "1"}

# Directories whose tests have no meaning without the module.
GUEST_ONLY = ("module", "stress")

# Those in hosts/ need packages of their own. These run with them, under ThreadSanitizer.
THREADED = ("callback", "control", "fault", "lifetime", "native", "soak", "terminate", "thread")

# The OpenCL application that the tests in module/ start.
TENANT = Path("selftests/module/tenant.c")

INSTRUCTION_SETS = Path("selftests/arch", os.uname().machine, "isas")


@dataclass
class Test:
    source: Path

    @property
    def directory(self) -> str:
        return self.source.parent.name

    @property
    def name(self) -> str:
        return f"{self.directory}/{self.source.stem.removesuffix('_test')}"

    @property
    def suits_guest(self) -> bool:
        return not self.name.startswith(HOST_ONLY)

    @property
    def compiled(self) -> bool:
        return self.source.suffix in (".c", ".cpp")


@dataclass
class Stage:
    """Some of the tests, and one way to run them."""

    name: str
    tests: list[Test]
    build: Path
    device: str = "embedded"
    environment: dict[str, str] = field(default_factory=dict)
    has_gpu: bool = False

    def command(self, test: Test) -> list[str]:
        program = str(self.build / test.source.with_suffix("") if test.compiled else test.source)
        if test.directory in APPLICATIONS or test.source == TENANT:
            run = [str(self.build / "halter"), "run", "--device", self.device]
            if self.has_gpu:
                return [*run, "--engine", "gpu", "--", program]
            if test.name.startswith(FOR_GPU) and test.compiled:
                standin = f"LD_LIBRARY_PATH={self.build}/selftests/gpu/standin"
                if loader := self.environment.get("LD_LIBRARY_PATH"):
                    standin += f":{loader}"
                return ["env", standin, *run, "--engine", "gpu", "--", program]
            return [*run, "--", program]
        if test.directory == "device" and test.compiled:
            return [program, "-V", "module" if self.device == "embedded" else "embedded"]
        return [program]


@dataclass
class Outcome:
    title: str
    command: list[str]
    output: str
    verdict: ktap.Verdict
    seconds: float
    verbose: bool


def stress_seconds() -> float:
    """What a long stress adds to every time limit."""
    setting = os.environ.get("STRESS_SECONDS") or "0"
    if not setting.isdecimal():
        sys.exit(f"STRESS_SECONDS must be a whole number, not '{setting}'")
    return int(setting)


def kill_session(leader: int) -> None:
    """The harness gives each case a process group of its own, so killpg() would miss it."""
    for pid in (int(name) for name in os.listdir("/proc") if name.isdigit()):
        with contextlib.suppress(ProcessLookupError, PermissionError):
            if os.getsid(pid) == leader:
                os.kill(pid, signal.SIGKILL)


def like_guest(machine: vm.Machine) -> dict[str, str]:
    """Makes the host compile what the guest will look for in the cache."""
    return machine.environment | {"HALTER_UNITS": str(machine.cpus)}


class Runner:
    def __init__(self, cache: Path, workers: int, timeout: float) -> None:
        self.cache = cache
        self.workers = workers
        self.timeout = timeout
        self.totals = ktap.Totals()
        self.failed: list[str] = []
        self.running: set[int] = set()

    def environment(self, stage: Stage, scratch: str) -> dict[str, str]:
        settings = ("HALTER_", "OCL_", "ZE_ENABLE_", "ZEL_")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(settings)}
        return inherited | {
            "PATH": f"{stage.build}:{os.environ['PATH']}",
            "BUILD_DIR": str(stage.build),
            "TMPDIR": scratch,
            "HALTER_CACHE_DIR": str(self.cache),
            "HALTER_DEVICE": stage.device,
            # Its guess at the bounds of a loaded library's thread-local data can crash it.
            "ASAN_OPTIONS": "allocator_may_return_null=1:intercept_tls_get_addr=0",
            "UBSAN_OPTIONS": "print_stacktrace=1",
            **stage.environment,
        }

    def execute(self, stage: Stage, test: Test) -> tuple[str, int | None]:
        """Returns the output and the exit status, which is None after a time-out."""
        with (
            tempfile.TemporaryDirectory(prefix="halter-test.") as scratch,
            tempfile.TemporaryFile("a+", errors="replace") as output,
        ):
            process = subprocess.Popen(
                stage.command(test),
                env=self.environment(stage, scratch),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
            self.running.add(process.pid)
            status = None
            with contextlib.suppress(subprocess.TimeoutExpired):
                status = process.wait(self.timeout + stress_seconds())
            kill_session(process.pid)
            process.wait()
            self.running.remove(process.pid)
            output.seek(0)
            return output.read(), status

    def run_one(self, stage: Stage, test: Test) -> Outcome:
        start = time.monotonic()
        try:
            output, status = self.execute(stage, test)
        except OSError as error:
            output, status = f"{error}\n", 127
        # All the cases of a device test may be for the other device.
        verdict = ktap.judge(output, status, may_be_empty=test.directory == "device")
        command = [f"{name}={value}" for name, value in stage.environment.items()]
        command += stage.command(test)
        title = f"{stage.name:9}{test.name}"
        verbose = test.directory == "stress" and "STRESS_SECONDS" in os.environ
        return Outcome(title, command, output, verdict, time.monotonic() - start, verbose)

    def record(self, outcome: Outcome) -> None:
        verdict = outcome.verdict
        word = "FAIL" if verdict.failures else "ok"
        print(f"{word:5}{outcome.title:40}{verdict.passed:5} ok {outcome.seconds:6.1f} s")
        for skip in verdict.skips:
            print(f"     skipped: {skip}")
        if verdict.failures or outcome.verbose:
            lines = [f"$ {shlex.join(outcome.command)}", *outcome.output.splitlines()]
            for line in lines:
                if not re.match(r"ok \d|# +(RUN|OK) ", line):
                    print(f"     | {line}")
        sys.stdout.flush()
        self.totals.add(verdict.totals)
        self.failed += [f"{outcome.title}: {failure}" for failure in verdict.failures]

    def run(self, stages: list[Stage]) -> None:
        with ThreadPoolExecutor(self.workers) as pool:
            jobs = [pool.submit(self.run_one, s, test) for s in stages for test in s.tests]
            try:
                for job in as_completed(jobs):
                    self.record(job.result())
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
                for leader in list(self.running):
                    kill_session(leader)

    def compile_tenant(self, machine: vm.Machine) -> None:
        """Only fills the cache. If it fails, so will the tests that start it."""
        self.execute(Stage("", [], machine.build, environment=like_guest(machine)), Test(TENANT))

    def run_guest(self, machine: vm.Machine, prefixes: list[str], timeout: float) -> None:
        """Runs this program again in a guest, and takes its totals for our own."""
        pending = bytearray()
        reported: list[ktap.Totals] = []

        def relay(data: bytes) -> None:
            *lines, pending[:] = (pending + data).split(b"\n")
            for line in (raw.decode(errors="replace") for raw in lines):
                if totals := ktap.Totals.parse(line):
                    reported.append(totals)
                else:
                    print(line, flush=True)

        command = [sys.executable, __file__, f"--build={machine.build}"]
        command += [f"--in-guest={self.cache}", *prefixes]
        print(f"Booting the guest ({'KVM' if machine.kvm else 'emulated'})", flush=True)
        try:
            vm.run(machine, shlex.join(command), relay, timeout + stress_seconds())
            if not reported:
                raise vm.GuestError("the tests did not run to their end")
        except vm.GuestError as error:
            print(f"FAIL guest: {error}\nThe guest's whole log is in {machine.log}")
            self.totals.failed += 1
            self.failed.append(f"guest: {str(error).splitlines()[0]}")
        for totals in reported:
            self.totals.add(totals)

    def finish(self) -> int:
        for failure in self.failed:
            print(f"failed: {failure}")
        print(self.totals)
        return int(self.totals.failed > 0 or self.totals.passed == 0)


def find_tests(prefixes: list[str]) -> list[Test]:
    tests = [Test(path) for path in sorted(Path("selftests").glob("*/*_test.*"))]
    tests = [test for test in tests if test.source.suffix in (".c", ".cpp", ".sh", ".py")]
    for prefix in prefixes:
        if not any(test.name.startswith(prefix) for test in tests):
            sys.exit(f"no test's name starts with '{prefix}'; names are like {tests[0].name}")
    return [test for test in tests if test.name.startswith(tuple(prefixes or [""]))]


def within(tests: list[Test], *directories: str) -> list[Test]:
    return [test for test in tests if test.directory in directories]


def host_instruction_sets() -> Iterator[str]:
    flags = set(Path("/proc/cpuinfo").read_text().split())
    lines = INSTRUCTION_SETS.read_text().splitlines()
    for name, *needed in (line.split() for line in lines if not line.startswith("#")):
        if not flags.issuperset(needed):
            return
        yield name


def host_stages(args: argparse.Namespace, machine: vm.Machine | None) -> list[Stage]:
    tests, build = find_tests(args.prefix), args.build.resolve()
    tests = [test for test in tests if test.directory not in GUEST_ONLY]
    if args.hosts:
        threaded = [test for test in tests if test.name.removeprefix("opencl/") in THREADED]
        hosts = Stage("embedded", within(tests, "hosts"), build)
        return [hosts, Stage("tsan", threaded, args.hosts.resolve())]
    tests = [test for test in tests if test.directory != "hosts"]
    if args.gpu:
        chosen = [t for t in tests if t.compiled and t.name.startswith(FOR_GPU + ALSO_ON_GPU)]
        return [Stage("gpu", chosen, build, has_gpu=True)]
    if args.loader:
        environment = VALIDATION | {"LD_LIBRARY_PATH": str(args.loader.resolve())}
        return [Stage("loader", within(tests, "level_zero"), build, environment=environment)]
    stages = {"embedded": Stage("embedded", tests, build)}
    *lesser, _best = host_instruction_sets()
    for isa in lesser:
        stages[isa] = Stage(isa, within(tests, "compiler"), build, environment={"HALTER_ISA": isa})
    if machine and not machine.kvm:
        # Compiling is too slow under emulation. This fills the cache with what the guest will need.
        needed = [test for test in within(tests, *APPLICATIONS) if test.suits_guest]
        stages[vm.EMULATED_ISA] = Stage(
            vm.EMULATED_ISA, needed, build, environment=like_guest(machine)
        )
    if args.sanitized:
        # A script may start programs of the system, which cannot load a sanitized library.
        compiled = [test for test in tests if test.compiled]
        stages["asan"] = Stage("asan", compiled, args.sanitized.resolve())
    return list(stages.values())


def main_in_guest(args: argparse.Namespace) -> int:
    tests = within(find_tests(args.prefix), "device", *APPLICATIONS, *GUEST_ONLY)
    tests = [test for test in tests if test.suits_guest]
    isa = {name: value for name, value in os.environ.items() if name == "HALTER_ISA"}
    # There is one device, and its tests may count on having it to themselves.
    runner = Runner(args.in_guest, 1, GUEST_TIMEOUT)
    runner.run([Stage("module", tests, args.build, "module", isa)])
    return runner.finish()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    vm.add_arguments(parser)
    parser.add_argument("--sanitized", type=Path, metavar="BUILD", help="a second build to test")
    parser.add_argument("--loader", type=Path, metavar="DIR", help="test only with this loader")
    parser.add_argument("--hosts", type=Path, metavar="BUILD", help="test hosts/, and this build")
    parser.add_argument("--gpu", action="store_true", help="test only on a real GPU")
    parser.add_argument("--guest", action="store_true", help="then test the module, in a guest")
    parser.add_argument("--guest-only", action="store_true", help="only the module's own tests")
    parser.add_argument("--in-guest", type=Path, metavar="CACHE", help=argparse.SUPPRESS)
    parser.add_argument("prefix", nargs="*", help="of the names of the tests to run")
    args = parser.parse_args()
    vm.exit_on_signals()
    if args.in_guest:
        return main_in_guest(args)

    machine = vm.machine_from(args) if args.guest or args.guest_only else None
    if args.guest_only:
        args.prefix = args.prefix or [f"{directory}/" for directory in ("device", *GUEST_ONLY)]
    if seed := os.environ.get("STRESS_SEED"):
        print(f"STRESS_SEED={seed}", flush=True)
    with tempfile.TemporaryDirectory(prefix="test-cache.", dir=args.build.resolve()) as cache:
        # A GPU's tests count on having it to themselves.
        workers = 1 if args.gpu else len(os.sched_getaffinity(0))
        runner = Runner(Path(cache), workers, HOST_TIMEOUT)
        if not args.guest_only:
            runner.run(host_stages(args, machine))
        if machine:
            runner.compile_tenant(machine)
            runner.run_guest(machine, args.prefix, args.vm_timeout)
    return runner.finish()


if __name__ == "__main__":
    sys.exit(main())
