"""Run one of the papers' experiments, on this project and on other files, and show its tables and figures."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.errors import InputError
from engine.evaluation.experiments import ExperimentName
from engine.evaluation.experiments.experiment import Exhibit, Study
from engine.evaluation.experiments.export import export_exhibits
from engine.evaluation.experiments.presets import EXPERIMENTS
from engine.evaluation.trials import Trial
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.tabs.evaluation.exhibit_chart import ExhibitChart
from see_gui.tabs.evaluation.experiment_form import ExperimentForm
from see_gui.tabs.tab import Tab
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import Card, Choice, button, column, holder, row, scrolling, split
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView, export_with

_JOB = "experiment"


def _written(value: float) -> str:
    return formats.fixed(value, 3) if abs(value) < 100 else formats.measure(value)


class ExperimentView(Tab):
    """Its results span several files, so they are exported and not saved with the project."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.name: ExperimentName = "mase"
        self._results: dict[ExperimentName, tuple[object, list[Exhibit], bool]] = {}
        self._done: dict[Hashable, Trial] = {}
        self._running: ExperimentName | None = None
        self._shown: Exhibit | None = None
        self.form = ExperimentForm(context, self._refresh_if_visible)
        self.run = button("Run", self.start, "Run the experiment with these settings", "primary")
        self.export = button(
            "Export all…", self._export, "Save every table, and in Excel the figures too", "link"
        )
        self.exhibit = Choice("Table or figure", chosen=lambda _: self._show_exhibit())
        self.notice, self.chart = Notice(), ExhibitChart("")
        self.table = TableCard("Results", TableView("Results", FrameModel()), self.jobs)
        self.table.export_button.hide()
        exhibit = split((self.chart, 330), (self.table, 210), vertical=True)
        results = column(self.notice, row((self.exhibit, 1), self.export), (exhibit, 1), spacing=6)
        self.page = OrEmpty(holder(results))
        settings = Card((scrolling(column(self.form)), 1), self.run)
        self.setLayout(column(split((settings, 330), (self.page, 920))))

    @property
    def exhibits(self) -> list[Exhibit]:
        return self._results[self.name][1] if self.name in self._results else []

    def show_experiment(self, name: ExperimentName) -> None:
        self.name = name
        self._refresh_if_visible()

    def _study(self) -> Study:
        own, *others = self.form.data_sets()
        own = replace(own, protocol=self.form.fixed_split(EXPERIMENTS[self.name]))
        return Study([own, *others], self.form.variant, self.document.project.seed, self._done)

    def _inputs(self) -> object:
        try:
            return EXPERIMENTS[self.name].inputs(self._study())
        except InputError:  # a condition that is half typed
            return None

    def refresh(self) -> None:
        experiment = EXPERIMENTS[self.name]
        is_running = _JOB in self.jobs.current and self._running == self.name
        self.form.show_experiment(experiment)
        self.run.setEnabled(not is_running and not self.document.cases.obstacle)
        if self.is_blocked(self.page):
            return
        if not self.exhibits:
            detail = (
                f"From the {experiment.paper} paper. Choose the data sets and the settings, and press Run."
            )
            self.page.show_empty("Running…" if is_running else experiment.title, "" if is_running else detail)
            return
        self.page.show_content()
        inputs, exhibits, is_finished = self._results[self.name]
        is_current = inputs == self._inputs()
        stopped = "" if is_finished or is_running else "Stopped early, so some tables are missing."
        self.notice.say(
            stopped if is_current else "Out of date: the cases or the settings have changed since."
        )
        self.export.setEnabled(is_current)
        self.exhibit.offer({one.caption: one.caption for one in exhibits})
        self._show_exhibit()

    def _show_exhibit(self) -> None:
        exhibit = next(one for one in self.exhibits if one.caption == self.exhibit.value)
        if exhibit is self._shown:
            return
        self._shown, model = exhibit, self.table.view.source
        self.chart.setVisible(exhibit.figure is not None)
        if exhibit.figure:
            self.chart.show_exhibit(exhibit)
        table = exhibit.table.rename(columns=lambda name: name.replace(": ", "\n"))
        model.writers = dict.fromkeys(table.select_dtypes(float).columns, _written)
        model.set_frame(table)
        self.table.heading.setText("The numbers behind it" if exhibit.figure else exhibit.caption)
        self.table.view.fit_columns()

    def start(self) -> None:
        try:
            study = self._study()
        except InputError as error:
            self.document.refused.emit(str(error))
            return
        name = self._running = self.name
        inputs = self._inputs()

        def keep(exhibits: list[Exhibit], is_finished: bool = False) -> None:
            self._results[name] = inputs, exhibits, is_finished
            self._refresh_if_visible()

        def fail(message: str) -> None:
            self.document.refused.emit(message)
            self._refresh_if_visible()

        self._results.pop(name, None)
        self.jobs.start(
            _JOB,
            "Running the experiment",
            partial(EXPERIMENTS[name].run, study),
            partial(keep, is_finished=True),
            partial=keep,
            failed=fail,
            cancelled=self._refresh_if_visible,
        )
        self.refresh()

    def _export(self) -> None:
        exhibits, read = self.exhibits, list(self.form.files)

        def write(path: Path) -> None:
            if path.exists() and any(one.exists() and one.samefile(path) for one in read):
                raise InputError(
                    f"{path.name} is one of the data sets, so it stays as it is. Name another file."
                )
            export_exhibits(path, exhibits)

        export_with(self, self.jobs, EXPERIMENTS[self.name].title, write)
