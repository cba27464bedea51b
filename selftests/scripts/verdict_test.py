#!/usr/bin/env python3
# SPDX-License-Identifier: MIT
"""The runner takes nothing for a pass that is not one, from a test program or from the guest."""

import sys

sys.path.insert(0, "scripts")

import ktap
import vm

TWO = "TAP version 13\n1..2\nok 1 a\n"

# name: output, exit status, totals
PROGRAMS = {
    "passes": (TWO + "ok 2 b\n", 0, "2 passed, 0 failed"),
    "failure": (TWO + "not ok 2 b\n", 1, "1 passed, 1 failed"),
    "failure_with_status_0": (TWO + "not ok 2 b\n", 0, "1 passed, 1 failed"),
    "skip": (TWO + "ok 2 b # SKIP why\n", 0, "1 passed, 0 failed, 1 skipped"),
    "expected_failure": (TWO + "ok 2 b # XFAIL\n", 0, "1 passed, 0 failed, 1 skipped"),
    "short_plan": (TWO, 0, "1 passed, 1 failed"),
    "no_plan": ("ok 1 a\n", 0, "1 passed, 1 failed"),
    "empty_plan": ("1..0\n", 0, "0 passed, 1 failed"),
    "silence": ("", 0, "0 passed, 1 failed"),
    "crash_at_exit": (TWO + "ok 2 b\n", -11, "2 passed, 1 failed"),
    "time_out": (TWO + "ok 2 b\n", None, "2 passed, 1 failed"),
    "bad_status": (TWO + "ok 2 b\n", 3, "2 passed, 1 failed"),
    "sanitizer": (TWO + "a.c:1:2: runtime error: shift\nok 2 b\n", 0, "2 passed, 1 failed"),
}

STARTED = "vm-guest: started\nhalter: loading out-of-tree module taints kernel.\n"
ENDED = "vm-guest: status 7\nvm-guest: finished\n"

# name: log, whether it ended in time, the command's status or a part of the complaint
GUESTS = {
    "status": (STARTED + ENDED, True, 7),
    "warning_at_boot": ("WARNING: firmware\n" + STARTED + ENDED, True, 7),
    "warning": (STARTED + "WARNING: CPU: 0 PID: 1\n" + ENDED, True, "WARNING"),
    "bad_free": (STARTED + "BUG kmalloc-64: Poison overwritten\n" + ENDED, True, "Poison"),
    "oops_after_the_end": (STARTED + ENDED + "Oops: 0002\n", True, "Oops"),
    "leak": (STARTED + "vm-guest: status 0\nvm-guest: error: leaked\n", True, "leaked"),
    "hang_in_rmmod": (STARTED + "vm-guest: status 0\n", False, "time limit"),
    "death": (STARTED, True, "died"),
    "no_boot": ("", True, "did not start"),
}


def guest_is_judged(log, in_time, want):
    try:
        return vm.judge(log, in_time) == want
    except vm.GuestError as error:
        return isinstance(want, str) and want in str(error)


def main():
    results = {
        f"program.{name}": str(ktap.judge(output, status).totals) == want
        for name, (output, status, want) in PROGRAMS.items()
    }
    results |= {f"guest.{name}": guest_is_judged(*case) for name, case in GUESTS.items()}
    print(f"KTAP version 1\n1..{len(results)}")
    for number, (name, right) in enumerate(results.items(), 1):
        print(f"{'ok' if right else 'not ok'} {number} {name}")
    return int(not all(results.values()))


if __name__ == "__main__":
    sys.exit(main())
