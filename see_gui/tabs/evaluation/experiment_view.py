"""Run one of the papers' experiments, on this project and on other files, and show its tables and figures."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.errors import InputError, listed
from engine.evaluation.experiments import ExperimentName
from engine.evaluation.experiments.experiment import Exhibit, Study
from engine.evaluation.experiments.export import export_exhibits
from engine.evaluation.experiments.presets import EXPERIMENTS
from engine.evaluation.experiments.result import ExperimentResult
from engine.evaluation.trials import Trial
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.tabs.evaluation.exhibit_chart import ExhibitChart
from see_gui.tabs.evaluation.experiment_form import ExperimentForm
from see_gui.tabs.evaluation.measures import about_column, writer_for
from see_gui.tabs.tab import Tab
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import Card, Choice, button, column, holder, row, scrolling, split
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView, export_with

_JOB = "experiment"


class ExperimentView(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.name: ExperimentName = "mase"
        self.exhibits: list[Exhibit] = []
        self._done: dict[Hashable, Trial] = {}
        self._running: ExperimentName | None = None
        self._live: ExperimentResult | None = None
        self._listed: ExperimentResult | None = None  # whose exhibits those are
        self._run_here: set[ExperimentName] = set()  # and not read from the project's file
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
    def _is_running(self) -> bool:
        return _JOB in self.jobs.current and self._running == self.name

    @property
    def found(self) -> ExperimentResult | None:
        return self._live if self._is_running else self.document.project.results.experiments.get(self.name)

    def show_experiment(self, name: ExperimentName) -> None:
        self.name = name
        if found := self.found:
            self.form.show_settings(EXPERIMENTS[name], found)
        self._refresh_if_visible()

    def _study(self) -> Study:
        own, *others = self.form.data_sets()
        own = replace(own, protocol=self.form.fixed_split(EXPERIMENTS[self.name]))
        return Study([own, *others], self.form.variant, self.document.project.seed, self._done)

    def _doubt(self, found: ExperimentResult) -> tuple[bool, str]:
        """Whether it is current, and what to say about it."""
        try:
            digests = EXPERIMENTS[self.name].input_digests(self._study())
        except InputError:  # a condition that is half typed
            digests = ()
        # A project's file keeps the results on other files, but not their cases.
        lacks_others = bool(found.others) and not self.form.others and self.name not in self._run_here
        if digests != (found.input_digests[:1] if lacks_others else found.input_digests):
            return False, "Out of date: the cases or the settings have changed since."
        if not found.is_finished and not self._is_running:
            return True, "Stopped early, so some tables are missing."
        others = f"This also covers {listed(list(found.others))}. For a new run, add the files again."
        return True, others * lacks_others

    def refresh(self) -> None:
        experiment, found, is_running = EXPERIMENTS[self.name], self.found, self._is_running
        self.form.show_experiment(experiment)
        self.run.setEnabled(not is_running and not self.document.cases.obstacle)
        if found is not self._listed:
            self._listed, self.exhibits = found, list(map(Exhibit.of, found.tables if found else ()))
        if self.is_blocked(self.page):
            return
        if found is None or not self.exhibits:
            detail = (
                f"From the {experiment.paper} paper. Choose the data sets and the settings, and press Run."
            )
            self.page.show_empty("Running…" if is_running else experiment.title, "" if is_running else detail)
            return
        self.page.show_content()
        is_current, doubt = self._doubt(found)
        self.notice.say(doubt)
        self.export.setEnabled(is_current)
        self.exhibit.offer({one.caption: one.caption for one in self.exhibits})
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
        model.writers = {name: writer_for(name) for name in table.select_dtypes(float).columns}
        model.writers["Feature"] = formats.readable
        model.tips = {name: about_column(name) for name in table.columns}
        model.set_frame(table)
        self.table.heading.setText("The numbers behind it" if exhibit.figure else exhibit.caption)
        self.table.view.fit_columns()

    def start(self) -> None:
        try:
            study = self._study()
        except InputError as error:
            self.document.refused.emit(str(error))
            return
        self.jobs.cancel(_JOB)  # another experiment keeps what it has found
        name, self._running, self._live = self.name, self.name, None

        def grow(found: ExperimentResult) -> None:
            self._live = found
            self._refresh_if_visible()

        def keep(found: ExperimentResult | None) -> None:
            kept = self.document.project.results.experiments | ({name: found} if found else {})
            self._run_here.update([name] if found else [])
            self.document.record(lambda project: project.with_results(experiments=kept))

        def fail(message: str) -> None:
            self.document.refused.emit(message)
            self._refresh_if_visible()

        self.jobs.start(
            _JOB,
            "Running the experiment",
            partial(EXPERIMENTS[name].run_to_keep, study),
            keep,
            partial=grow,
            failed=fail,
            cancelled=lambda: keep(self._live),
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
