#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Boots a kernel with virtme-ng, loads halter.ko, and runs a shell command there.

The exit status is the command's, or 125 if the guest failed: it did not run, it hung, its kernel
complained, or the module leaked or would not unload. vm-guest.sh is the other half.
"""

import argparse
import contextlib
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import termios
import threading
import tty
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

GUEST_FAILED = 125
STOCK_LINUX = "6.12"
QEMU = "qemu-system-x86_64"

# QEMU's masked AVX loads touch the lanes that are masked off, and so fault beside a guard page.
EMULATED_ISA = "sse4"

# Recording task names for a trace patches the scheduler's code, and emulated QEMU can go on running
# the breakpoint that the kernel puts there meanwhile.
KERNEL_OPTIONS = ("mitigations=off", "sysctl.kernel.panic_on_oops=1", "trace_options=norecord-cmd")

# Poisons and tracks the allocations that the module may make, so that misuse and leaks show.
STOCK_KERNEL_OPTION = "slub_debug=FZPU,kmalloc-*,halter*"
DEBUG_KERNEL_OPTION = "kasan_multi_shot"

# The variables that the guest is given.
PASSED_ON = re.compile(r"HALTER_.*|STRESS_.*|TERM")

KERNEL_COMPLAINT = re.compile(
    r"WARNING:|\bBUG\b|Oops|Call Trace:|Kernel panic|UBSAN:|\*ERROR\*|blocked for more than"
    r"|detected stall|vm-guest: error:"
)

# How the kernel tells of an allocation that failed, which under fault injection is no complaint.
FAILED_ALLOCATION = re.compile(
    r"((?:vmalloc error|page allocation failure):(?:.*\n){1,5}?.*)Call Trace:"
)

Sink = Callable[[bytes], object]


class GuestError(Exception):
    """The guest failed, as against the command that it ran."""


@dataclass
class Machine:
    build: Path
    deps: Path
    kvm: bool
    debug: bool
    linux: str

    @property
    def suffix(self) -> str:
        return "" if self.linux == STOCK_LINUX else f"-{self.linux}"

    @property
    def kernel(self) -> Path:
        return self.deps / ("debug-kernel" if self.debug else f"kernel{self.suffix}")

    @property
    def module(self) -> Path:
        return self.build / ("module-debug" if self.debug else f"module{self.suffix}") / "halter.ko"

    @property
    def log(self) -> Path:
        return self.build / "vm.log"

    @property
    def cpus(self) -> int:
        return max(2, min(4, len(os.sched_getaffinity(0))))

    @property
    def environment(self) -> dict[str, str]:
        """What Halter must be told in the guest, and wherever programs are compiled for it."""
        return {} if self.kvm else {"HALTER_ISA": EMULATED_ISA}


def kvm_works(deps: Path) -> bool:
    """Nested and sandboxed hosts may offer a /dev/kvm that cannot run a kernel, so boot one."""
    if not os.access("/dev/kvm", os.R_OK | os.W_OK):
        return False
    record = deps / "kvm-probe"
    boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    with contextlib.suppress(OSError):
        if record.read_text().startswith(boot):
            return record.read_text().endswith("True")
    probe = [QEMU, "-accel", "kvm", "-cpu", "host", "-m", "512", "-nodefaults", "-no-reboot"]
    probe += ["-display", "none", "-serial", "stdio", "-kernel", str(deps / "kernel/vmlinuz")]
    probe += ["-append", "console=ttyS0 quiet panic=-1"]
    try:
        result = subprocess.run(
            probe, stdin=subprocess.DEVNULL, capture_output=True, timeout=10, check=False
        )
        works = b"Unable to mount root" in result.stdout
    except subprocess.TimeoutExpired:
        works = False
    record.write_text(f"{boot} {works}")
    return works


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--deps", type=Path, default=Path("build/deps"))
    parser.add_argument("--accel", choices=("auto", "kvm", "emulate"), default="auto")
    parser.add_argument("--vm-timeout", type=float, default=900, metavar="SECONDS")
    parser.add_argument("--debug-kernel", action="store_true", help="boot the one with KASAN")
    parser.add_argument("--linux", default=STOCK_LINUX, metavar="SERIES", help="the one to boot")


def machine_from(args: argparse.Namespace) -> Machine:
    deps = args.deps.resolve()
    kvm = kvm_works(deps) if args.accel == "auto" else args.accel == "kvm"
    return Machine(args.build.resolve(), deps, kvm, args.debug_kernel, args.linux)


def job_script(machine: Machine, command: str) -> str:
    """The guest's first command: it hands the host's settings to vm-guest.sh."""
    guest = Path(__file__).resolve().with_name("vm-guest.sh")
    settings = {
        "HOME": str(Path.home()),
        "PATH": f"{machine.build}:{os.environ['PATH']}:/usr/sbin:/sbin",
        "MODULE_FILE": str(machine.module),
        **machine.environment,
        **{k: v for k, v in os.environ.items() if PASSED_ON.fullmatch(k)},
    }
    words = ["env", *(f"{name}={value}" for name, value in settings.items())]
    words += ["bash", f"/run/host{guest}", str(Path.cwd()), str(machine.build), str(machine.deps)]
    words += [str(machine.kernel)]
    return f"exec {shlex.join([*words, command])}\n"


def port_options(ports: dict[str, int]) -> list[str]:
    """virtme-ng's own ports need udev in the guest, and its console carries the kernel's log."""
    options = ["-device", "virtio-serial-pci,id=ports"]
    for name, fd in ports.items():
        kind = "pipe" if name == "input" else "file"
        options += ["-chardev", f"{kind},id={name},path=/proc/self/fd/{fd}"]
        options += ["-device", f"virtserialport,bus=ports.0,name={name},chardev={name}"]
    return options


def virtme_command(machine: Machine, job: str, ports: dict[str, int]) -> list[str]:
    options = (*KERNEL_OPTIONS, DEBUG_KERNEL_OPTION if machine.debug else STOCK_KERNEL_OPTION)
    # The host's files once more, with a page cache, and with nothing mounted over them.
    start = "mkdir /run/host && mount -t 9p -o ro,cache=loose,msize=524288 host /run/host"
    return [
        str(machine.deps / "venv/bin/virtme-run"),
        f"--kimg={(machine.kernel / 'vmlinuz').resolve()}",
        f"--busybox={machine.deps / 'kernel/busybox'}",
        f"--cpus={machine.cpus}",
        "--memory=3G",
        "--mods=auto",
        "--force-9p",
        "--force-initramfs",
        "--overlay-rwdir=/etc",
        "--show-boot-console",
        *([] if machine.kvm else ["--disable-kvm"]),
        *(f"--kopt={option}" for option in options),
        f"--script-sh={start} && . {shlex.quote('/run/host' + job)}",
        "--qemu-opts",
        *("-virtfs", "local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap"),
        *port_options(ports),
    ]


def pump(source: int, sink: Sink) -> threading.Thread:
    """Drains source to its end, even if the sink's reader goes away."""

    def copy() -> None:
        while data := os.read(source, 65536):
            with contextlib.suppress(BrokenPipeError):
                sink(data)

    thread = threading.Thread(target=copy, daemon=True)
    thread.start()
    return thread


def writer(fd: int) -> Sink:
    def write(data: bytes) -> None:
        while data:
            data = data[os.write(fd, data) :]

    return write


def boot(machine: Machine, job: str, output: Sink, timeout: float | None) -> bool:
    """Returns whether the guest ended in time. With no timeout it is given our standard input."""
    ports, ours = {}, {}
    ports["input"], ours["input"] = os.pipe()
    ours["output"], ports["output"] = os.pipe()
    ours["errors"], ports["errors"] = os.pipe()
    with (
        machine.log.open("wb", buffering=0) as log,
        subprocess.Popen(
            virtme_command(machine, job, ports),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            pass_fds=list(ports.values()),
            start_new_session=True,
            env={**os.environ, "PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"},
        ) as guest,
    ):
        assert guest.stdout
        for fd in ports.values():
            os.close(fd)
        pumps = [
            pump(guest.stdout.fileno(), log.write),
            pump(ours["output"], output),
            pump(ours["errors"], writer(2)),
        ]
        if timeout is None:
            pump(0, writer(ours["input"]))
        try:
            guest.wait(timeout)
        except subprocess.TimeoutExpired:
            return False
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(guest.pid, signal.SIGKILL)
            for thread in pumps:
                thread.join()
            for fd in ours.values():
                os.close(fd)
    return True


def judge(log: str, in_time: bool) -> int:
    """Returns the command's exit status, if the guest's log shows nothing amiss."""
    _, started, session = log.partition("vm-guest: started")
    status = re.search(r"vm-guest: status (\d+)", session)
    if complaint := KERNEL_COMPLAINT.search(session):
        lines = session[session.rfind("\n", 0, complaint.start()) + 1 :].splitlines()
        raise GuestError("\n".join(["the guest's log has a complaint:", *lines[:80]]))
    if in_time and status and "vm-guest: finished" in session:
        return int(status[1])
    if not in_time:
        reason = "the guest was ended at its time limit (VM_TIMEOUT)"
    else:
        reason = "the guest died" if started else "the guest did not start"
    raise GuestError("\n".join([f"{reason}; its log ends:", *log.splitlines()[-30:]]))


def run(machine: Machine, command: str, output: Sink, timeout: float | None) -> int:
    """Runs command in a new guest and returns its exit status, or raises GuestError."""
    with tempfile.NamedTemporaryFile("w", prefix="vm-job.", dir=machine.build) as job:
        job.write(job_script(machine, command))
        job.flush()
        in_time = boot(machine, job.name, output, timeout)
    log = machine.log.read_text(errors="replace")
    return judge(FAILED_ALLOCATION.sub(r"\1", log) if machine.debug else log, in_time)


@contextlib.contextmanager
def raw_terminal() -> Iterator[None]:
    saved = termios.tcgetattr(0)
    tty.setraw(0)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSADRAIN, saved)


def run_shell(machine: Machine) -> int:
    columns, rows = shutil.get_terminal_size()
    shell = f"script -qec 'stty rows {rows} cols {columns}; exec bash' /dev/null </run/input"
    print("Booting; leave the shell to end the guest.", file=sys.stderr)
    with raw_terminal():
        return run(machine, shell, writer(1), None)


def exit_on_signals() -> None:
    """Unwinds instead of dying at once, so that no child is left running."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _frame: sys.exit(128 + received))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument("command", nargs="?", help="default: a shell, or standard input")
    args = parser.parse_args()
    exit_on_signals()
    machine = machine_from(args)
    try:
        if not args.command and os.isatty(0):
            return run_shell(machine)
        command = args.command or (sys.stdin.read() if sys.stdin else "")
        return run(machine, command, writer(1), args.vm_timeout)
    except GuestError as error:
        print(f"vm: {error}\nvm: the whole log is in {machine.log}", file=sys.stderr)
        return GUEST_FAILED


if __name__ == "__main__":
    sys.exit(main())
