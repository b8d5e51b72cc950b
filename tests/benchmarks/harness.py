"""Timing and reporting for the benchmarks. Every speed target is a ratio to something timed in the same run."""

import time

import numpy as np

MISSED = "**missed**"


def timed(work, repeats=1):
    """The shortest of some runs, in seconds, and the last result."""
    seconds = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return min(seconds), result


def line(*cells):
    return "| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |"


def heading(*names):
    return f"\n{line(*names)}\n{'|---' * len(names)}|"


TARGETS = heading("Work", "Measured", "Target", "")


def figure(work, measured, target="", is_met=None):
    return line(work, measured, target, "" if is_met is None else "met" if is_met else MISSED)


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(list(values)))))
