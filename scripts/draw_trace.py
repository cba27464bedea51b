#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Draws the slices and the timeouts in a trace from "halter run --trace" as SVG."""

import argparse
import json
import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

WIDTH, LEFT, RIGHT, TOP, ROW, GAP = 840, 48, 24, 56, 34, 6

# Each has a contrast of at least 3:1 on white and on a dark page, so one picture serves both.
INK = "#768390"
COLOURS = ("#e5484d", "#c47f00", "#3b82f6", "#2a9d6a", "#a560e8")


@dataclass
class Slice:
    track: tuple[int, int]
    kernel: str
    start: float
    end: float = math.inf


@dataclass
class Trace:
    """Times are in milliseconds."""

    tracks: dict[tuple[int, int], str]
    slices: list[Slice]
    timeouts: list[tuple[float, str]]


def read(path: Path) -> Trace:
    trace = Trace({}, [], [])
    running: dict[tuple[int, int], Slice] = {}
    last = 0.0
    for event in json.loads(path.read_text().rstrip(",\n") + "]"):
        track, time = (event["pid"], event["tid"]), event["ts"] / 1000
        last = max(last, time)
        if event["name"] == "thread_name" and event["args"]["name"].startswith("CU "):
            trace.tracks[track] = event["args"]["name"]
        elif event["ph"] == "B":
            running[track] = Slice(track, event["name"], time)
            trace.slices.append(running[track])
        elif event["ph"] == "E" and track in running:
            running.pop(track).end = time
        elif event.get("args", {}).get("status") == "timeout":
            trace.timeouts.append((time + event["dur"] / 1000, event["name"]))
    for unfinished in running.values():
        unfinished.end = last
    return trace


def text(x: float, y: float, words: str, colour: str = INK, anchor: str = "start") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return f'<text {place} fill="{colour}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def tick_step(span: float) -> float:
    power = 10.0 ** math.floor(math.log10(span / 10))
    return next(power * factor for factor in (1, 2, 5, 10) if span <= 10 * power * factor)


def draw(trace: Trace) -> str:
    origin = min(s.start for s in trace.slices)
    span = max([s.end for s in trace.slices] + [time for time, _ in trace.timeouts]) - origin
    scale = (WIDTH - LEFT - RIGHT) / (span or 1)
    rows = {track: TOP + i * (ROW + GAP) for i, track in enumerate(sorted(trace.tracks))}
    bottom = TOP + len(rows) * (ROW + GAP)
    kernels = sorted({s.kernel for s in trace.slices}, key=lambda k: (-len(k), k))
    colours = {kernel: COLOURS[i % len(COLOURS)] for i, kernel in enumerate(kernels)}

    parts = [text(0, y + ROW / 2 + 5, trace.tracks[track]) for track, y in rows.items()]
    x = float(LEFT)
    for kernel, colour in colours.items():
        count = sum(s.kernel == kernel for s in trace.slices)
        words = f"kernel '{kernel}', {count} slice{'s' * (count != 1)}"
        parts += [box(x, 6, 12, 12, colour), text(x + 18, 17, words)]
        x += 36 + 7.5 * len(words)
    for s in trace.slices:
        # A gap keeps neighbours apart, and even the briefest slice shows.
        width = max((s.end - s.start) * scale - 1, 1)
        x = LEFT + (s.start - origin) * scale
        parts.append(box(x, rows[s.track], width, ROW, colours[s.kernel]))
    for time, kernel in trace.timeouts:
        x, colour = LEFT + (time - origin) * scale, colours.get(kernel, INK)
        parts.append(box(x - 1, TOP - 24, 2, bottom - TOP + 24, colour))
        parts.append(text(x + 7, TOP - 11, f"'{kernel}' is stopped at its limit", colour))
    parts.append(box(LEFT, bottom, WIDTH - LEFT - RIGHT, 1, INK))
    step = tick_step(span or 1)
    for i in range(int(span / step) + 1):
        x = LEFT + i * step * scale
        parts.append(box(x, bottom, 1, 5, INK))
        parts.append(text(x, bottom + 21, f"{i * step:g} ms", anchor="middle"))

    size = f'width="{WIDTH}" height="{bottom + 28}" viewBox="0 0 {WIDTH} {bottom + 28}"'
    font = 'font-family="sans-serif" font-size="14"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>'
    title = "<title>Slices of kernels on each compute unit, over time</title>"
    return "\n".join(["<!-- SPDX-License-Identifier: MIT -->", head, title, *parts, "</svg>"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trace", type=Path)
    path = parser.parse_args().trace
    try:
        trace = read(path)
    except (OSError, ValueError, KeyError, TypeError) as error:
        sys.exit(f"cannot read the trace {path}: {error}")
    if not trace.slices:
        sys.exit(f"{path} has no slices")
    print(draw(trace))


if __name__ == "__main__":
    main()
