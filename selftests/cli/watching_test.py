#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""halter graph, halter run --trace and the picture, on the embedded device."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from xml.etree import ElementTree

BUILD = os.environ["BUILD_DIR"]
PROBE, DEADLOCK = f"{BUILD}/selftests/cli/probe", f"{BUILD}/samples/deadlock"
ANSWER = "kernel void k(global int *p) { *p = 42; }"
ENDLESS = "kernel void k(global int *p) { *p += 1; for (;;); }"
DRAW = Path("scripts/draw_trace.py").resolve()
TRACE = Path("trace.json")


def halter(*arguments, status=0):
    command = ["halter", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == status, done
    return done.stdout + done.stderr


def refuses(cause, *arguments):
    output = halter(*arguments, status=125)
    assert output.startswith("halter: error: ") and cause in output, output


@contextlib.contextmanager
def started(*arguments):
    command = ["halter", "run", "--log=off", *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(find):
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def graph_with(pid, word):
    command = ["halter", "graph", "--json", str(pid)]
    output = subprocess.run(command, capture_output=True, check=False).stdout
    return word in output and json.loads(output)


def events(**wanted):
    found = json.loads(TRACE.read_text().removesuffix(",\n") + "]")
    return [event for event in found if wanted.items() <= event.items()]


def graph_marks_a_ring():
    with started("--deadlock=warn", "--grace=10ms", "--error-exitcode=1", DEADLOCK) as process:
        graph = eventually(lambda: graph_with(process.pid, b'"host"'))
        dot = halter("graph", process.pid)
    marks = [(node["type"], node["mark"]) for node in graph["nodes"]]
    assert marks == [("command", "ring"), ("command", "ring"), ("host", "stuck")], graph
    edges = [(edge["from"], edge["to"], edge.get("mark")) for edge in graph["edges"]]
    assert edges == [(1, 2, "ring"), (2, 1, "ring"), (3, 2, None)], graph
    assert "appended by zeCommandListAppendMemoryFill" in graph["nodes"][0]["details"][0], graph
    assert dot.startswith("digraph") and dot.count("color=red") == 2, dot


def names_are_escaped():
    name = b'a"b\\c\n\xff&\xc3\xa9'
    program = Path(os.fsdecode(name)).absolute()
    program.symlink_to(PROBE)
    with started("--trace", TRACE, program, ENDLESS) as process:
        graph = eventually(lambda: graph_with(process.pid, b'"running"'))
    assert graph["nodes"][0]["kernel"] == "k", graph
    assert events(name="process_name")[0]["args"]["name"] == name.decode(errors="replace")


def graph_names_the_cause_of_a_refusal():
    refuses("one process id", "graph")
    refuses("bad process id '1x'", "graph", "1x")
    refuses("there is no process", "graph", 2**31 - 1)
    refuses("does not use Halter", "graph", os.getpid())
    with started(PROBE, ENDLESS) as process:
        eventually(lambda: graph_with(process.pid, b"nodes"))
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        refuses("is stopped", "graph", process.pid)


def top_says_what_it_needs():
    refuses("takes no argument", "top", "1")
    if not Path("/sys/module/halter").exists():
        refuses("top needs the module: halter.ko is not loaded", "top")


def trace_has_slices_timeouts_and_a_picture():
    halter("run", "--trace", TRACE, f"{BUILD}/samples/timeline")
    assert len(events(ph="B")) == len(events(ph="E"))
    assert any(event["args"]["end"] == "stopped" for event in events(ph="E"))
    assert events(cat="command", name="endless")[0]["args"]["status"] == "timeout"
    assert "kernel 'endless'" in events(cat="report", name="timeout")[0]["args"]["text"]
    assert len(events(cat="submit")) == len(events(cat="command"))
    svg = ElementTree.fromstring(subprocess.check_output([DRAW, TRACE]))
    assert "'endless' is stopped at its limit" in svg.itertext()


def trace_has_dependencies():
    halter("run", "--trace", TRACE, DEADLOCK, "fixed")
    (wait,) = events(flow_in=True)
    (source,) = events(flow_out=True, bind_id=wait["bind_id"])
    assert "Fill" in source["name"] and "Copy" in wait["name"] and source["ts"] < wait["ts"]


def trace_of_a_killed_program_shows_what_ran():
    with started("--trace", TRACE, PROBE, ENDLESS):
        eventually(lambda: TRACE.exists() and '"B"' in TRACE.read_text())
    assert events(ph="B", name="k") and not events(ph="E")


def processes_share_a_trace_which_only_the_option_empties():
    script = 'cd /; "$0" "$1" & halter run "$0" "$1"; wait'
    TRACE.write_text("[\nstale")
    halter("run", "--trace", TRACE, "sh", "-c", script, PROBE, ANSWER)
    assert len({event["pid"] for event in events(ph="B")}) == 2
    halter("run", "env", f"HALTER_TRACE={TRACE}", PROBE, ANSWER)
    assert len({event["pid"] for event in events(ph="B")}) == 3


def a_bad_trace_file_is_named():
    refuses("No such file or directory", "run", "--trace", "absent/trace", "true")
    refuses("not a regular file", "run", "--trace", "/dev/null", "true")
    Path("program").write_text("precious")
    refuses("something other than a trace", "run", "--trace", "program", "argument")
    assert Path("program").read_text() == "precious"
    output = halter("run", "env", "HALTER_TRACE=absent/trace", PROBE, ANSWER)
    assert output.startswith("42\nhalter: error: cannot write the trace, /"), output


def a_full_trace_ends_between_events():
    halter("run", PROBE, ANSWER)
    script = 'ulimit -f 512; exec "$0" -n 2000 "$1"'
    output = halter("run", "--trace", TRACE, "sh", "-c", script, PROBE, ANSWER)
    assert output.count("File too large") == 1 and output.startswith("42\n"), output
    assert events(ph="B")


CASES = [
    graph_marks_a_ring,
    names_are_escaped,
    graph_names_the_cause_of_a_refusal,
    top_says_what_it_needs,
    trace_has_slices_timeouts_and_a_picture,
    trace_has_dependencies,
    trace_of_a_killed_program_shows_what_ran,
    processes_share_a_trace_which_only_the_option_empties,
    a_bad_trace_file_is_named,
    a_full_trace_ends_between_events,
]


def main():
    failed = False
    print(f"KTAP version 1\n1..{len(CASES)}")
    for number, case in enumerate(CASES, 1):
        with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
            try:
                case()
                print(f"ok {number} {case.__name__}")
            except (AssertionError, ValueError, LookupError):
                print("# " + traceback.format_exc().replace("\n", "\n# "))
                print(f"not ok {number} {case.__name__}")
                failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
