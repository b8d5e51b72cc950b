"""Text and trackers' exports: what the wording gains, in time order, and what a large backlog costs."""

import json
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from engine import make_estimator
from engine.importing.draft import Decisions, Origin, make_draft
from tests.benchmarks.harness import TARGETS, figure, in_new_process
from tests.data import DATA, imported, project_from

POINTS = sorted((DATA / "tasks").glob("points-*.csv"))
SPRING = sorted((DATA / "tasks").glob("jira-spring-*.csv"))
FOREST = """
import sys, time, numpy as np, pandas as pd, scipy.sparse
from sklearn.ensemble import RandomForestRegressor
from sklearn.feature_extraction.text import TfidfVectorizer
table = pd.read_csv(sys.argv[1])
words = TfidfVectorizer(min_df=2).fit_transform(table["Summary"] + " " + table["Description"].fillna(""))
X = scipy.sparse.hstack([words, pd.get_dummies(table[["Issue Type", "Assignee"]], dtype=float)], "csr")
done = (table["Status"] == "Done").to_numpy()
began = time.perf_counter()
forest = RandomForestRegressor(2, n_jobs=2, random_state=0)  # each takes seconds, so two stand for a hundred
forest.fit(X[done], np.log(table["Time Spent"][done])).predict(X[~done])
print(49 * (time.perf_counter() - began))
"""


def later_part(cases, order, without=(), share=0.5, refits=5, is_dated=True, ranges=False):
    """Columns of actual, 50/50, P10 and P90 if wanted, and the median of what came before."""
    training, found = cases.training, []
    rows = np.argsort(times := order.to_numpy(dtype=float)[training.rows], kind="stable")
    features, effort = training.features.drop(columns=list(without)).iloc[rows], training.effort[rows]
    for start, end in pairwise(np.linspace((1 - share) * len(rows), len(rows), refits + 1).astype(int)):
        dates = times[rows[:start]] if is_dated else None
        model, new = make_estimator().fit(features[:start], effort[:start], dates=dates), features[start:end]
        figures = [
            effort[start:end],
            model.predict(new),
            *(model.predict_quantiles(new, [0.1, 0.9]).T if ranges else ()),
        ]
        found.append(np.column_stack([*figures, np.full(end - start, np.median(effort[:start]))]))
    return np.vstack(found).T


def mae(actual, estimated, *_):
    return np.abs(actual - estimated).mean()


def coverage(actual, _, low, high, *__):
    return f"; 80% ranges hold {np.mean((low <= actual) & (actual <= high)):.0%}"


def accuracy():
    sip, spring = (
        imported("Sip-task-info.csv"),
        make_draft(*Origin.read_all(SPRING), Decisions(), None).project.cases,
    )
    created = spring.frame["Created"].astype("int64")
    for title, cases, order, own, texts in (
        ("SiP", sip, sip.frame["TaskNumber"], "HoursEstimate", ["Summary"]),
        ("Jira Spring", spring, created, "Original Estimate", ["Summary", "Description"]),
    ):  # fmt: skip
        for left_out, target in (([own], 0.94 if cases is sip else None), ([], 1.005)):
            run = partial(later_part, cases, order, is_dated=cases is spring)
            worded, plain = run(left_out, ranges=bool(left_out)), run(left_out + texts)
            ratio = mae(*worded) / mae(*plain)
            yield figure(
                f"{title}, later half, {'without' if left_out else 'with'} the team's estimate: MAE over no text's",
                f"{ratio:.3f}" + (coverage(*worded) if left_out else ""),
                *((str(target), ratio <= target) if target else ()),
            )
    ratios = {}
    for path in POINTS:
        cases = project_from(path).cases
        actual, estimated, *_, median = later_part(
            cases, cases.frame["issuekey"].str.split("-").str[1], (), 0.2, 1
        )
        ratios[path.stem.removeprefix("points-")] = mae(actual, estimated) / mae(actual, median)
    mean, each = (
        np.mean(list(ratios.values())),
        ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items()),
    )
    is_met = mean <= 0.97 and max(ratios.values()) <= 1.06
    yield figure(
        "Story points, last fifth: MAE over the median's",
        f"{mean:.3f} ({each})",
        "0.97, none above 1.06",
        is_met,
    )


def write_export(path, finished, waiting):
    """Real titles and descriptions, paired at random and joined by a second description, so that few are the same."""
    random, count = np.random.default_rng(0), finished + waiting
    real = pd.concat(map(pd.read_csv, POINTS)).fillna("")
    first, second = (real.sample(count, replace=True, random_state=seed).reset_index() for seed in (0, 1))
    is_done = np.arange(count) < finished
    seconds = (first["storypoint"] * random.lognormal(0, 0.6, count) * 60 + 1).round() * 60
    pd.DataFrame(
        {
            "Issue key": [f"BIG-{number}" for number in range(1, count + 1)],
            "Summary": first["title"] + " " + second["title"].str.split().str[-1],
            "Description": first["description"] + " " + second["description"].str[:120],
            "Issue Type": random.choice(["Story", "Bug", "Task"], count),
            "Assignee": random.choice([*(f"user{number}" for number in range(20)), ""], count),
            "Status": np.where(is_done, "Done", "To Do"),
            "Time Spent": seconds.where(is_done),
        }
    ).to_csv(path, index=False)
    return path


def use_the_window(path, folder):
    from PySide6.QtWidgets import QApplication, QDialog

    from see_gui.shell.app import prepare
    from see_gui.shell.driver import Driver, keep_settings_in
    from see_gui.tabs.estimation.tab import EstimationTab
    from tests.benchmarks import window as benchmark

    benchmark.PATIENCE = 200
    keep_settings_in(folder)
    prepare(app := QApplication([]))
    driver = Driver(Path(folder))
    window, watch = driver.window, benchmark.Stopwatch(driver.window)
    window.files.open_path(Path(path))
    driver.settle()
    window.findChild(QDialog).accept()
    tab = window.workspace.show_tab(EstimationTab)
    watch.measure("all", app.processEvents, lambda: not window.jobs.current)
    tab.pages.show_page("Estimate")
    tab.planned_list.select(7)
    driver.settle()
    title = "Export the forum posts as a file"
    for end in range(1, len(title)):
        editor = tab.form.fields["Summary"].editor
        watch.measure(
            "typing",
            lambda editor=editor, end=end: editor.setText(title[:end]),
            lambda: tab.estimate is not None,
        )
        time.sleep(0.02)
    print(json.dumps({name: (np.median(seconds), stall) for name, (seconds, stall) in watch.results.items()}))
    window.close_without_asking()


def speed(folder):
    path = write_export(Path(folder, "large.csv"), 10_000, 500)
    ours, memory, _ = in_new_process("main.py", "estimate", path, "--json")
    theirs, _, other_trees = in_new_process("-c", FOREST, path)
    theirs += float(other_trees)
    yield figure(
        "Import 10,000 items with descriptions and estimate 500, against TF-IDF and a forest",
        f"{theirs / ours:.0f}x faster, {memory:.2f} GB",
        "2x, under 1 GB",
        theirs >= 2 * ours and memory < 1,
    )
    path = write_export(Path(folder, "backlog.csv"), 10_000, 2_000)
    found = json.loads(in_new_process("-m", "tests.benchmarks.trackers", path, folder)[2])
    (seconds, stall), (redrawn, typing_stall) = found["all"], found["typing"]
    yield figure("The portfolio of 2,000 open items", f"{seconds:.1f} s; longest stall {1000 * stall:.0f} ms")
    yield figure(
        "Typing a title there",
        f"redrawn in {1000 * redrawn:.0f} ms; longest stall {1000 * typing_stall:.0f} ms",
        "100 ms each",
        max(redrawn, typing_stall) <= 0.1,
    )


def report():
    yield TARGETS
    yield from accuracy()
    with tempfile.TemporaryDirectory() as folder:
        yield from speed(folder)


if __name__ == "__main__":
    use_the_window(*sys.argv[1:])
