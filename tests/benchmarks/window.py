"""The real window: how long each feature takes, and the longest that the window does not answer meanwhile."""

import json
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog

PATIENCE = 6  # seconds that a long job is watched before it is cancelled


class Stopwatch:
    def __init__(self, window):
        self.window, self.results, self.cancels = window, {}, []

    def measure(self, name, do, is_done=None):
        """Runs the event loop until the jobs end. A timer that should tick every 2 ms shows the stalls."""
        jobs, loop, ticks = self.window.jobs, QEventLoop(), [time.perf_counter()]

        def tick():
            ticks.append(time.perf_counter())
            if (is_done() if is_done else not jobs.current) or ticks[-1] - ticks[0] > PATIENCE:
                loop.quit()

        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(tick)
        QTimer.singleShot(0, lambda: (do(), timer.start()))
        loop.exec()
        timer.stop()
        QApplication.processEvents()  # the last repaint
        ticks.append(time.perf_counter())
        seconds, stall = self.results.get(name, ([], 0))
        self.results[name] = [*seconds, ticks[-1] - ticks[0]], max(stall, np.diff(ticks).max())
        if jobs.current and not is_done:
            for view in list(jobs.current):
                jobs.cancel(view)
            QApplication.processEvents()
            self.cancels.append(time.perf_counter() - ticks[-1])
            while not jobs.is_idle:
                time.sleep(0.01)
                QApplication.processEvents()


def use_everything(path, folder):
    from see_gui.core.headless import quiet_harmless_warnings
    from see_gui.shell.app import prepare
    from see_gui.shell.driver import keep_settings_in
    from see_gui.shell.main_window import MainWindow

    keep_settings_in(folder)
    quiet_harmless_warnings()
    app = QApplication([])
    prepare(app)
    window = MainWindow()
    window.show()
    watch = Stopwatch(window)
    measure = watch.measure
    measure("Load the libraries", lambda: window.jobs.start("wait", "", lambda _: time.sleep(0.2), str))
    measure("Read the file", lambda: window.files.open_path(path))
    from see_gui.report.command import make_report
    from see_gui.shell.workspace import TABS

    measure("Import", window.findChild(QDialog).accept, lambda: window.workspace is not None)

    workspace, document = window.workspace, window.document
    cases, selection, augmentation, estimation, evaluation = (
        lambda kind=kind: workspace.show_tab(kind) for kind in TABS
    )
    measure("The first estimate", estimation, lambda: estimation().estimate is not None)
    tab = estimation()

    def has_range():
        return tab.estimate is not None and tab.estimate.range is not None

    measure("A first range", estimation, lambda: has_range() or tab.forecasting.rough_range.result)
    measure("Its final range", estimation, has_range)
    measure("Its duration, or its backlog", estimation, lambda: not window.jobs.current)
    tab.pages.show_page("Estimate")
    while window.jobs.current:
        QApplication.processEvents()
        time.sleep(0.01)
    fields = list(tab.form.fields.values())
    number = next(field for field in fields if field.column.kind == "number")
    for field in fields:
        measure(
            "Fill in an unknown input",
            lambda field=field: field.editor.setText(
                str(document.cases.frame[field.column.name].dropna().iloc[0])
            ),
        )
    for step in range(20):
        measure(
            "Change an input",
            lambda step=step: number.editor.setText(str(20 + 7 * step)),
            lambda: tab.estimate is not None,
        )
    measure(
        "What if", lambda: tab.pages.show_page("What if"), lambda: tab.pages.currentWidget().findings.result
    )
    measure("Its second opinion", estimation)
    for page in ("Odds", "Portfolio", "Trend", "Track record"):
        measure(page, partial(tab.pages.show_page, page))
    measure(
        "Report",
        lambda: make_report(
            tab.context,
            tab.forecasting.forecaster,
            tab.forecasting.scheduler,
            tab.forecasting.planned,
            [Path(folder, "report.pdf")],
        ),
    )
    measure("Refresh", window.files.imports.refresh)
    measure("Show the case base", cases)
    model = cases().table.source
    effort = [c.role for c in document.cases.columns].index("effort")
    measure("Edit, sort, find, undo", lambda: model.setData(model.index(1, effort), "77"))
    for do in (
        lambda: model.sort(effort),
        lambda: model.sort(1),
        lambda: model.find_text("a"),
        cases().table.selectAll,
        document.undo_stack.undo,
    ):
        measure("Edit, sort, find, undo", do)
    measure("Autosave and save", window.autosave.write)
    measure("Autosave and save", lambda: window.files.save_to(Path(folder, "p.precedent")))
    measure("Feature search", selection)
    measure("Feature search", selection().pages.currentWidget().start_search)
    measure("Feature search", lambda: selection().pages.show_page("The MASE paper's front").start_search())
    measure("SHAP weights", lambda: selection().pages.show_page("SHAP weights").start())
    measure("SHAP, five families", selection().pages.currentWidget().compare.click)
    measure("Evaluation", lambda: evaluation().start())
    measure("Mixup", lambda: augmentation().page.button.click())
    measure("Does Mixup help?", augmentation().check.click)
    window.close_without_asking()
    print(json.dumps([watch.results, watch.cancels]))


def report():
    # Not at the top: the measured process must start without pandas, as the app does.
    from tests.benchmarks.harness import TARGETS, figure, heading, histories, in_new_process, line

    with tempfile.TemporaryDirectory() as folder:
        files = histories(Path(folder))
        runs = [in_new_process("-m", __name__, path) for path in files.values()]
    results, cancels = zip(*(json.loads(output) for _, _, output in runs), strict=True)

    cesaw = list(files).index("CESAW")

    def cell(seconds, stall):
        typical = np.median(seconds) if len(seconds) > 2 else max(seconds)
        return f"{f'>{PATIENCE}' if typical > PATIENCE else f'{typical:.2f}'} ({1000 * stall:.0f})"

    yield heading("Seconds (longest stall, ms)", *files)
    yield from (line(name, *(cell(*one[name]) for one in results)) for name in results[0])
    yield TARGETS
    for title, chosen, target in (("up to 500 cases", results[:3], 50), ("on CESAW", [results[cesaw]], 150)):
        typical = max(1000 * np.median(one["Change an input"][0]) for one in chosen)
        yield figure(f"Change an input, {title}", f"{typical:.0f} ms", f"{target} ms", typical <= target)
    for title, is_loading, target in (
        ("Longest stall while the libraries load", True, 200),
        ("Longest stall after that", False, 100),
    ):
        stall = max(
            1000 * stall
            for one in results
            for name, (_, stall) in one.items()
            if (name == "Load the libraries") == is_loading
        )
        yield figure(title, f"{stall:.0f} ms", f"{target} ms", stall <= target)
    slowest = max(seconds for one in cancels for seconds in one)
    yield figure("Cancel frees the window", f"{1000 * slowest:.0f} ms", "500 ms", slowest <= 0.5)
    yield figure("Peak memory on CESAW", f"{runs[cesaw][1]:.2f} GB", "1.5 GB", runs[cesaw][1] <= 1.5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        use_everything(Path(sys.argv[1]), scratch)
