#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Killing a build at any moment leaves no wrong cache entry and no process.

KILL_ROUNDS says how often each kind of process is killed.
"""

import contextlib
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = int(os.environ.get("KILL_ROUNDS", "5"))
PROBE = f"{os.environ['BUILD_DIR']}/selftests/cli/probe"
RESULTS = ["1", "2"]
SOURCES = [f"kernel void k(global int *p) {{ *p = {n}; }}" for n in RESULTS]


def session(leader):
    """The live processes in a session, by their ids: each a role, or else a name."""
    members = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            head, _, tail = path.read_text().rpartition(") ")
            state, parent, _, session_id = tail.split()[:4]
            if int(session_id) == leader and state != "Z":
                pid = int(path.parent.name)
                roles = {pid: "application", int(parent): "keeper"}
                members[pid] = roles.get(leader, head.partition("(")[2])
    return members


def start(cache, *arguments):
    command = ["halter", "run", f"--cache-dir={cache}", "--log=off", PROBE, *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)


def finish(process):
    output = process.communicate()[0].split()
    deadline = time.monotonic() + 30
    while left := session(process.pid):
        assert time.monotonic() < deadline, f"orphans: {left}"
        time.sleep(0.01)
    return output


def kill_one(process, victims):
    while process.poll() is None:
        for pid, name in session(process.pid).items():
            if name in victims:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                    return True
        time.sleep(0.001)
    return False


def at_random_moments(*victims):
    with tempfile.TemporaryDirectory() as cache:
        began = time.monotonic()
        finish(start(cache, *SOURCES))
    chance, span, kills = random.Random(1), time.monotonic() - began, 0
    while kills < ROUNDS:
        with tempfile.TemporaryDirectory() as cache:
            process = start(cache, *SOURCES)
            time.sleep(chance.uniform(0, span))
            kills += kill_one(process, victims)
            finish(process)
            assert finish(start(cache, *SOURCES)) == RESULTS


def the_application():
    at_random_moments("application")


def the_compiler():
    at_random_moments("halter-cc")


def a_tool_or_the_process_that_waits():
    at_random_moments("clang", "ld.bfd", "keeper")


def tools_that_would_never_end_go_too():
    with tempfile.TemporaryDirectory() as directory:
        os.mkfifo(f"{directory}/silent.h")
        for victim in ("application", "keeper", "halter-cc"):
            process = start(directory, f'#include "{directory}/silent.h"')
            while "clang" not in session(process.pid).values():
                assert process.poll() is None
                time.sleep(0.001)
            assert kill_one(process, [victim])
            finish(process)


def main():
    cases = [the_application, the_compiler, a_tool_or_the_process_that_waits]
    cases.append(tools_that_would_never_end_go_too)
    failed = False
    print(f"KTAP version 1\n1..{len(cases)}")
    for number, case in enumerate(cases, 1):
        try:
            case()
            print(f"ok {number} {case.__name__}")
        except AssertionError as error:
            print(f"# {error}\nnot ok {number} {case.__name__}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
