"""Timing and reporting for the benchmarks. Every target is a ratio to something timed in the same run."""

import time
from dataclasses import dataclass


def timed(work, repeats=1):
    """The shortest of some runs, in seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return min(seconds), result


@dataclass
class Figure:
    work: str
    measured: str
    target: str = ""
    is_met: bool | None = None

    def __str__(self):
        verdict = {True: "met", False: "MISSED", None: ""}[None if self.is_met is None else bool(self.is_met)]
        return f"| {self.work} | {self.measured} | {self.target} | {verdict} |"
