# SPDX-License-Identifier: MIT
"""Judges a test program by its KTAP output and its exit status."""

import re
import signal
from dataclasses import dataclass, field

PLAN = re.compile(r"^1\.\.(\d+)(.*)$", re.MULTILINE)
RESULT = re.compile(r"^(ok|not ok) \d+\b *(.*)$", re.MULTILINE)
SKIP = re.compile(r"# *(SKIP|XFAIL|TODO)", re.IGNORECASE)
SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|:\d+: runtime error: ")
SUMMARY = re.compile(r"(\d+) passed, (\d+) failed(?:, (\d+) skipped)?")


@dataclass
class Totals:
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def add(self, other: "Totals") -> None:
        self.passed += other.passed
        self.failed += other.failed
        self.skipped += other.skipped

    def __str__(self) -> str:
        skipped = f", {self.skipped} skipped" if self.skipped else ""
        return f"{self.passed} passed, {self.failed} failed{skipped}"

    @staticmethod
    def parse(line: str) -> "Totals | None":
        match = SUMMARY.fullmatch(line)
        return Totals(*map(int, match.groups("0"))) if match else None


@dataclass
class Verdict:
    passed: int = 0
    failures: list[str] = field(default_factory=list)
    skips: list[str] = field(default_factory=list)

    @property
    def totals(self) -> Totals:
        return Totals(self.passed, len(self.failures), len(self.skips))


def breakdown(output: str, status: int | None, results: int) -> str | None:
    """What went wrong with the program as a whole, if anything."""
    plan = PLAN.search(output)
    if status is None:
        return "timed out"
    if status < 0:
        return f"killed by signal {-status} ({signal.strsignal(-status)})"
    if not plan:
        return f"printed no plan (exit status {status})"
    if int(plan[1]) != results:
        return f"planned {plan[1]} tests and reported {results} (exit status {status})"
    return None


def judge(output: str, status: int | None, may_be_empty: bool = False) -> Verdict:
    """status is negative for a signal, and None for a time-out."""
    verdict = Verdict()
    results = RESULT.findall(output)
    for outcome, name in results:
        if outcome != "ok":
            verdict.failures.append(name)
        elif SKIP.search(name):
            verdict.skips.append(name)
        else:
            verdict.passed += 1

    if problem := breakdown(output, status, len(results)):
        verdict.failures.append(problem)
    elif verdict.failures:
        pass
    elif SANITIZER_REPORT.search(output):
        verdict.failures.append("a sanitizer reported an error")
    elif status:
        verdict.failures.append(f"exit status {status}")
    elif not results and not may_be_empty:
        verdict.failures.append("ran no test")
    return verdict
