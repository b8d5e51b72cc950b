"""Tables up to the limits, from the file to an estimate with its range, each in a new process."""

import json
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from engine.estimation.forecaster import Forecaster
from engine.estimation.warm_up import warm_up
from engine.importing.draft import Decisions, Origin, make_draft
from engine.runtime.progress import SILENT, Progress
from tests.benchmarks.harness import TARGETS, figure, heading, in_new_process, line

SHAPES = ((10_000, 10), (100_000, 10), (1_000_000, 10), (1_000_000, 20), (2_000, 1_000), (20_000, 1_000))


def tasks(rows, columns):
    random = np.random.default_rng()
    size = random.lognormal(4, 1, rows).round(1) + 1
    table = {
        "ID": [f"T-{row}" for row in range(rows)],
        "Size": size,
        "Team": random.choice([f"Team {letter}" for letter in "ABCDEFGHIJKL"], rows),
        "Type": random.choice(["Bug", "Story", "Task"], rows),
        "Priority": random.choice(["Low", "Medium", "High"], rows),
        "Risk": random.integers(1, 6, rows),
        "Finished": (np.datetime64("2015-01-01") + random.integers(3_650, size=rows)).astype(str),
        "Effort (hours)": (size**0.9 * random.lognormal(1, 0.4, rows)).round(2),
    }
    return pd.DataFrame(
        table | {f"x{n}": random.lognormal(3, 0.7, rows).round(2) for n in range(columns - len(table))}
    )


def to_an_estimate(path):
    """Seconds to import, then to estimate; and the longest that a cancel would have waited."""
    warm_up(SILENT)
    looks = [time.perf_counter()]
    progress = Progress(is_cancelled=lambda: looks.append(time.perf_counter()))
    project = make_draft(Origin.read(path), Decisions(), None, progress).project
    imported = time.perf_counter()
    assert Forecaster.fit(project, progress).estimate(project, project.planned[0], progress).range
    looks.append(time.perf_counter())
    return imported - looks[0], looks[-1] - imported, np.diff(sorted(looks)).max()


def report():
    yield heading("Rows x columns", "Import, s", "Estimate with its range, s", "Longest step, s", "Peak GB")
    totals = {}
    with tempfile.TemporaryDirectory() as folder:
        for shape in SHAPES:
            tasks(*shape).to_csv(path := Path(folder, "tasks.csv"), index=False)
            _, memory, output = in_new_process("-m", __name__, path)
            seconds = json.loads(output)
            totals[shape] = sum(seconds[:2])
            yield line("{:,} x {:,}".format(*shape), *(f"{one:.1f}" for one in (*seconds, memory)))
    yield TARGETS
    for (rows, columns), larger in pairwise(SHAPES):
        if larger == (10 * rows, columns):
            ratio = totals[larger] / totals[rows, columns]
            work = f"From {rows:,} to {larger[0]:,} rows of {columns:,} columns"
            yield figure(work, f"{ratio:.1f}x the time", "12x", ratio <= 12)


if __name__ == "__main__":
    print(json.dumps(to_an_estimate(Path(sys.argv[1]))))
