"""Timing and reporting for the benchmarks. Every speed target is a ratio to something timed in the same run."""

import re
import subprocess
import sys
import time

import numpy as np
import pandas as pd

from tests.data import DATA, ROOT, projects, spring_backlog, timed_projects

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


def markdown(table, pattern="{:z.3f}"):
    yield heading(*table)
    for row in table.itertuples(index=False):
        yield line(*(pattern.format(cell) if isinstance(cell, float) else cell for cell in row))


TARGETS = heading("Work", "Measured", "Target", "")


def figure(work, measured, target="", is_met=None):
    return line(work, measured, target, "" if is_met is None else "met" if is_met else MISSED)


def without_targets(text):
    """Targets are for maintainers. The docs get only the work and what was measured."""

    def cut(table):
        rows = table[1].strip().splitlines()
        return "\n".join([heading("Work", "Measured"), *(line(*row[2:].split(" | ")[:2]) for row in rows)])

    return re.sub(re.escape(TARGETS) + r"((?:\n\|.*)*)", cut, text)


def with_tables(page, name, lines):
    """The page, with a benchmark's tables between its markers if it has them."""
    tables = without_targets("\n".join(lines))
    return re.sub(
        rf"(?s)(<!-- {name} -->).*?(<!-- end -->)", lambda ends: f"{ends[1]}\n{tables}\n\n{ends[2]}", page
    )


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(list(values)))))


# A process inherits its parent's peak memory, so a small one stands between.
_GO_BETWEEN = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print("\\n", time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def in_new_process(*arguments):
    """Seconds, peak memory in GB and output of a Python process, started in the checkout."""
    command = [sys.executable, "-c", _GO_BETWEEN, sys.executable, *map(str, arguments)]
    printed = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    *output, seconds, peak = printed.rsplit(maxsplit=2)
    return float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e9, "".join(output)


def wide_table(random, rows=1_000, columns=1_000):
    """Only x0 and x1 matter."""
    wide = pd.DataFrame(random.lognormal(3, 0.7, (rows, columns)).round(1)).add_prefix("x")
    return wide.assign(Effort=(wide["x0"] * wide["x1"] ** 0.5 * random.lognormal(2, 0.4, rows)).round())


def histories(folder):
    """Each history's title and file. The generated ones are new in every run, so nothing can be tuned to them."""
    random = np.random.default_rng()
    count, seed = int(random.integers(100, 400)), int(random.integers(2**31))
    finished = np.datetime64("2015-01-01") + random.integers(3_650, size=count)
    fresh = (
        timed_projects(count, seed)
        .assign(Finished=finished)
        .join(projects(count, seed, gaps=0.05)[0].iloc[:, 1:])
    )
    fresh.to_csv(folder / "fresh.csv", index=False)
    wide_table(random).to_csv(folder / "wide.csv", index=False)
    return {
        "15 cases": DATA / "kemerer.arff",
        "Fresh, 100 to 400": folder / "fresh.csv",
        "499": DATA / "china.arff",
        "Jira, 100 open": spring_backlog(folder / "jira.csv", 100),
        "SiP": DATA / "Sip-task-info.csv",
        "CESAW": DATA / "CESAW_task_fact.csv",
        "1,000 x 1,000": folder / "wide.csv",
    }
