#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""Print each kernel's share, on Halter, of the machine's peak arithmetic and bandwidth.

    roofline.py --halter build/halter --peak ./peak ./clbench ./clkernels

The peaks and the times are the best of interleaved rounds. A kernel's bandwidth is held against the
peak for the largest pass that moves no more bytes than it does, so data that fit in a cache are
judged by that cache. The share is the greater of the two, that of the nearer limit.
"""

import argparse
import re
import subprocess
import sys
from typing import NamedTuple


class Timing(NamedTuple):
    ms: float
    flops: float
    bytes: float


def lines_of(*command: str) -> list[list[str]]:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{' '.join(command)} failed with status {done.returncode}")
    return [line.split() for line in done.stdout.splitlines()]


def measure(args: argparse.Namespace) -> tuple[dict[str, float], dict[str, Timing]]:
    peaks: dict[str, float] = {}
    timings: dict[str, Timing] = {}
    for _ in range(args.rounds):
        for name, value, _unit in lines_of(args.peak):
            peaks[name] = max(float(value), peaks.get(name, 0))
        for program in args.program:
            for name, *words in lines_of(args.halter, "run", "--", program):
                timing = Timing(*map(float, words[:3]))
                timings[name] = min(timing, timings.get(name, timing))
    return peaks, timings


def row(timing: Timing, arithmetic: float, bandwidths: dict[int, float]) -> str:
    size = max((mib for mib in bandwidths if mib << 20 <= timing.bytes), default=min(bandwidths))
    text, shares = f"{timing.ms:9.2f}", []
    for work, peak in (timing.flops, arithmetic), (timing.bytes, bandwidths[size]):
        rate = work / max(timing.ms, 1e-3) / 1e6
        shares.append(rate / peak)
        text += f"{rate:9.1f}{rate / peak:9.1%}" if work else f"{'-':>9}" * 2
    return f"{text}{max(shares):9.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--halter", required=True, help="the halter command")
    parser.add_argument("--peak", required=True, help="the program that measures the peaks")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("program", nargs="+")
    peaks, timings = measure(parser.parse_args())

    arithmetic = peaks.pop("peak_arithmetic")
    bandwidths = {int(re.sub(r"\D", "", name)): rate for name, rate in peaks.items()}
    print(f"peak arithmetic {arithmetic:.1f} GFLOPS")
    print(f"{'pass, MiB':16}" + "".join(f"{mib:7}" for mib in bandwidths))
    print(f"{'peak GB/s':16}" + "".join(f"{rate:7.1f}" for rate in bandwidths.values()))
    titles = "ms", "GFLOPS", "of peak", "GB/s", "of peak", "share"
    print(f"\n{'':24}" + "".join(f"{title:>9}" for title in titles))
    for name, timing in timings.items():
        if timing.flops or timing.bytes:
            print(f"{name:24}{row(timing, arithmetic, bandwidths)}")


if __name__ == "__main__":
    main()
