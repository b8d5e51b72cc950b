"""The Estimation tab."""

from functools import partial

from PySide6.QtCore import QTimer

from engine.cases.health import influence
from engine.progress import Progress
from engine.project.forecaster import Forecaster
from engine.project.planned import Input
from engine.project.project import Project
from engine.project.results import Estimate
from see_gui.tabs.estimation.analogue_table import AnalogueTable
from see_gui.tabs.estimation.headline import Headline
from see_gui.tabs.estimation.input_form import InputForm
from see_gui.tabs.estimation.planned_list import PlannedList
from see_gui.tabs.tab import Context, Tab
from see_gui.widgets.basics import Card, column, holder, label, scrolling, split
from see_gui.widgets.empty_state import OrEmpty

_GRACE_MS = 120  # an estimate that arrives sooner replaces the last one without a flicker between them


class EstimationTab(Tab):
    title = "Estimation"
    help_page = "estimation"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.estimate: Estimate | None = None  # the one on screen, while it is current
        self.forecaster: Forecaster | None = None
        self._fitting = ""
        self._asked: tuple[object, ...] = ()
        self._order: tuple[str, list[str]] = ("", [])
        self.planned_list, self.form = PlannedList(context), InputForm()
        self.headline, self.analogues = Headline(), AnalogueTable(self.jobs)
        self.result = OrEmpty(holder(column(self.headline, (self.analogues, 1))))
        left = Card(self.planned_list, label("What you know", "heading"), (scrolling(column(self.form)), 1))
        left.body.setContentsMargins(12, 8, 8, 8)
        self.page = OrEmpty(split((left, 290), (self.result, 960)))
        self.setLayout(column(self.page))
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._mark_stale)
        self.planned_list.chosen.connect(self.refresh)
        self.form.edited.connect(self._set_input)
        self.result.show_empty("Learning from your history…", "")

    def refresh(self) -> None:
        if self.is_blocked(self.page):
            self.estimate = None
            return
        self.page.show_content()
        project, planned = self.document.project, self.planned_list.current
        self.planned_list.refresh()
        if self._order[0] == project.cases.fingerprint:
            self.form.set_features(project.cases, self._order[1])
        self.form.setEnabled(self._order[0] == project.cases.fingerprint)
        self.form.show_planned(planned)
        self._show(project.current_estimate(planned))
        basis = project.basis(project.recipe)
        if self.forecaster is None or self.forecaster.basis != basis:
            self._fit(project, basis)
            return
        self._fitting = ""
        self.jobs.drop("fit")
        if self._asked != (asked := (self.forecaster, project.cases, planned)):
            self._asked, forecaster = asked, self.forecaster
            self.jobs.start(
                "estimate",
                "",
                lambda _: forecaster.estimate(project, planned),
                self._record,
                failed=self._fail,
            )

    def _fit(self, project: Project, basis: str) -> None:
        if self._fitting != basis:
            self._fitting, self._asked = basis, ()
            self.jobs.drop("estimate")
            self.jobs.start(
                "fit",
                "Learning from your history",
                partial(_fit, project),
                self._fitted,
                partial=self._take_order,
                failed=self._fail,
                cancelled=partial(self._fail, "You cancelled it."),
            )

    def _take_order(self, order: tuple[str, list[str]]) -> None:
        self._order = order
        self.refresh()

    def _fitted(self, result: tuple[Forecaster, tuple[str, list[str]]]) -> None:
        self.forecaster, self._order = result
        self.refresh()

    def _record(self, estimate: Estimate) -> None:
        self.document.record(lambda project: project.with_estimates([estimate]))

    def _fail(self, message: str) -> None:
        self._grace.stop()
        self.result.show_empty("No estimate", message, "Try again", self._retry)

    def _retry(self) -> None:
        self._fitting, self._asked = "", ()
        self.result.show_empty("Learning from your history…", "")
        self.refresh()

    def _show(self, estimate: Estimate | None) -> None:
        if estimate is None:
            if self.estimate is not None:
                self._grace.start()
        else:
            self._grace.stop()
            self.result.show_content()
            self.result.content.setEnabled(True)
            self.headline.show_estimate(estimate, self.document.cases.unit)
            if estimate is not self.estimate:
                self.analogues.show_estimate(estimate)
        self.estimate = estimate

    def _mark_stale(self) -> None:
        self.result.content.setEnabled(False)
        self.headline.basis.setText("Out of date. Working on the new estimate…")

    def _set_input(self, name: str, value: Input | None) -> None:
        place = self.planned_list.place
        planned = self.planned_list.current.with_input(name, value)
        self.document.edit(
            "change an input", lambda project: project.with_planned(place, planned), f"{place} {name}"
        )


def _fit(project: Project, progress: Progress) -> tuple[Forecaster, tuple[str, list[str]]]:
    order = project.cases.fingerprint, list(influence(project.cases))
    progress.partial(order)  # the form can be filled in while a slow recipe is still learning
    return Forecaster.fit(project, progress), order
