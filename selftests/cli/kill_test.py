#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Killing a build at any moment leaves no wrong cache entry and no process. KILL_ROUNDS says how often."""

import contextlib
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = int(os.environ.get("KILL_ROUNDS", "8"))
PROBE = f"{os.environ['BUILD_DIR']}/selftests/cli/probe"
RESULTS = ["1", "2"]
SOURCES = [f"kernel void k(global int *p) {{ *p = {n}; }}" for n in RESULTS]


def session(leader):
    """The names of the live processes in a session, by their ids."""
    members = {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            head, _, tail = path.read_text().rpartition(") ")
            state, _, _, session_id = tail.split()[:4]
            if int(session_id) == leader and state != "Z":
                members[int(path.parent.name)] = head.partition("(")[2]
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


def kill_one(process, is_victim):
    while process.poll() is None:
        for pid, name in session(process.pid).items():
            if is_victim(pid == process.pid, name):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                    return True
    return False


def at_random_moments(is_victim):
    chance, span, kills = random.Random(1), 0.2, 0
    while kills < ROUNDS:
        with tempfile.TemporaryDirectory() as cache:
            began = time.monotonic()
            process = start(cache, *SOURCES)
            time.sleep(chance.uniform(0, span))
            kills += kill_one(process, is_victim)
            finish(process)
            assert finish(start(cache, *SOURCES)) == RESULTS
            span = (time.monotonic() - began) * 0.8


def the_application():
    at_random_moments(lambda is_leader, name: is_leader)


def the_compiler():
    at_random_moments(lambda is_leader, name: name == "halter-cc")


def a_tool_or_the_process_that_waits():
    at_random_moments(lambda is_leader, name: name in ("clang", "ld.bfd", "halter-build"))


def tools_that_would_never_end_go_too():
    with tempfile.TemporaryDirectory() as directory:
        os.mkfifo(f"{directory}/silent.h")
        for victim in ("probe", "halter-build", "halter-cc"):
            process = start(directory, f'#include "{directory}/silent.h"')
            while "clang" not in session(process.pid).values():
                assert process.poll() is None
            assert kill_one(process, lambda is_leader, name, victim=victim: name == victim)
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
