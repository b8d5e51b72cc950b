"""Every feature through the command line and the Python API, each in a new process, with its peak memory."""

import re
import tempfile
from pathlib import Path
from subprocess import CalledProcessError

from engine.tables.export import export_tables
from tests.benchmarks.harness import TARGETS, figure, heading, histories, in_new_process, line
from tests.data import project_from

API = """
import sys, time
from engine import make_estimator, read_table, select_features
from pathlib import Path
from tests.data import project_from
path = sys.argv[1]
training = project_from(Path(path)).cases.training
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
    "select_features for Recommended": "select_features(X, y, recipe='recommended')",
    "shap-mixup, fit and predict 10": "make_estimator('shap-mixup').fit(X, y).predict(new)",
}


def _if_it_applies(*arguments):
    """A history without a measure of size has no trend."""
    try:
        return in_new_process(*arguments)
    except CalledProcessError:
        if arguments[1] != "trend":
            raise


def report():
    with tempfile.TemporaryDirectory() as folder:
        files, peaks = histories(Path(folder)), []
        new = {path: Path(folder, f"new {path.stem}.csv") for path in files.values()}
        for path, target in new.items():
            inputs = project_from(path).cases.training.features[:10]
            export_tables(target, {"New": inputs})
        saved = {path: target.with_suffix(".precedent") for path, target in new.items()}
        commands = {
            "inspect": lambda path: [path],
            "import": lambda path: [saved[path], path],
            "import, again": lambda path: [saved[path], path],
            "import --planned": lambda path: [saved[path], new[path], "--planned"],
            "estimate": lambda path: [path, new[path]],
            "estimate --budget": lambda path: [saved[path], "--budget", "5000"],
            "report": lambda path: [saved[path], saved[path].with_suffix(".pdf")],
            "trend": lambda path: [path],
            "select": lambda path: [path],
            "select --recipe": lambda path: [path, "--recipe", "recommended"],
            "evaluate": lambda path: [path, "--recipes", "recommended,analogy", "--repeats", "1"],
        }
        cesaw = list(files).index("CESAW")
        yield heading("Seconds (peak GB)", *files)
        for title, arguments in commands.items():
            command = re.match(r"\w+", title)[0]
            runs = [_if_it_applies("main.py", command, *arguments(path)) for path in files.values()]
            peaks.append(runs[cesaw][1] if runs[cesaw] else 0)
            yield line(
                f"`precedent {title}`".replace(", again`", "`, again"),
                *(f"{run[0]:.1f} ({run[1]:.1f})" if run else "n/a" for run in runs),
            )
        for title, call in CALLS.items():
            runs = [in_new_process("-c", API.format(call), path) for path in files.values()]
            peaks.append(runs[cesaw][1])
            yield line(
                f"API: {title}", *(f"{float(seconds):.2f} ({memory:.1f})" for _, memory, seconds in runs)
            )
    yield TARGETS
    yield figure("Peak memory on CESAW", f"{max(peaks):.2f} GB", "1.5 GB", max(peaks) <= 1.5)
