"""Every feature through the command line and the Python API, each in a new process, with its peak memory."""

import tempfile
from pathlib import Path

from engine import read_table
from engine.tables.export import export_tables
from tests.benchmarks.harness import TARGETS, figure, heading, histories, in_new_process, line

API = """
import sys, time
from engine import make_estimator, read_table, select_features
from tests.data import imported
path = sys.argv[1]
training = imported(path).training
X, y, new = training.features, training.effort, training.features[:10]
make_estimator().fit(X[:9], y[:9]).predict_expected(new)
began = time.perf_counter()
{}
print(time.perf_counter() - began)
"""
CALLS = {
    "read_table": "read_table(path)",
    "fit, predict 10": "make_estimator().fit(X, y).predict(new)",
    "the same with ranges": "make_estimator().fit(X, y).predict_quantiles(new, [0.1, 0.9])",
    "select_features": "select_features(X, y)",
    "shap-mixup, fit and predict 10": "make_estimator('shap-mixup').fit(X, y).predict(new)",
}


def report():
    with tempfile.TemporaryDirectory() as folder:
        files, peaks = histories(Path(folder)), []
        new = {path: Path(folder, f"new {path.stem}.csv") for path in files.values()}
        for path, target in new.items():
            export_tables(target, {"New": read_table(path)[:10]})
        commands = {
            "inspect": lambda path: [path],
            "estimate": lambda path: [path, new[path]],
            "select": lambda path: [path],
            "evaluate": lambda path: [path, "--recipes", "recommended,analogy", "--repeats", "1"],
        }
        yield heading("Seconds (peak GB)", *files)
        for command, arguments in commands.items():
            runs = [in_new_process("main.py", command, *arguments(path)) for path in files.values()]
            peaks.append(runs[4][1])
            yield line(
                f"`precedent {command}`", *(f"{seconds:.1f} ({memory:.1f})" for seconds, memory, _ in runs)
            )
        for title, call in CALLS.items():
            runs = [in_new_process("-c", API.format(call), path) for path in files.values()]
            peaks.append(runs[4][1])
            yield line(
                f"API: {title}", *(f"{float(seconds):.2f} ({memory:.1f})" for _, memory, seconds in runs)
            )
    yield TARGETS
    yield figure("Peak memory on CESAW", f"{max(peaks):.2f} GB", "1.5 GB", max(peaks) <= 1.5)
