"""Which methods to compare, and on which splits."""

from dataclasses import replace

from msgspec.structs import replace as changed
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from engine.analyses.evaluation import known_methods
from engine.errors import InputError
from engine.evaluation.plans import CURRENT, EvaluationPlan
from engine.evaluation.splits import Protocol, make_splits
from engine.recipe import title_of
from engine.tables.options import Kind
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.tabs.evaluation.measures import about_method
from see_gui.widgets.basics import STRETCH, Card, column, label, row
from see_gui.widgets.condition import ConditionEditor
from see_gui.widgets.prompts import FormDialog
from see_gui.widgets.settings_form import Setting, SettingsForm, Span

_SCHEMES = {
    "k-fold": "Repeated k-fold",
    "leave-one-out": "Leave one out",
    "hold-out": "Repeated hold-out",
    "condition": "Fixed, by a condition",
    "time": "Time order",
}
_PROTOCOL = (
    Setting(
        "scheme", "Splits", "How the cases are divided into those to learn from and those to test.", _SCHEMES
    ),
    Setting(
        "folds",
        "Folds",
        "How many parts are tested in turn.",
        Span(2, 100),
        lambda one: one.scheme in ("k-fold", "time"),
    ),
    Setting(
        "repeats",
        "Repeats",
        "How often the cases are shuffled and divided anew.",
        Span(1, 100),
        lambda one: one.scheme in ("k-fold", "hold-out"),
    ),
    Setting(
        "test_share",
        "Share tested",
        "The share of the cases that is tested.",
        Span(0.05, 0.95, 2, 0.05),
        lambda one: one.scheme in ("hold-out", "time"),
    ),
)


class PlanDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self._document, project = document, document.project
        self.methods = QListWidget()
        self.methods.setAccessibleName("Methods")
        self._names = [CURRENT, *known_methods(project)]
        for name in self._names:
            item = QListWidgetItem("The current recipe" if name == CURRENT else title_of(name), self.methods)
            item.setToolTip(formats.tip(about_method(name)))
            item.setCheckState(
                Qt.CheckState.Checked if name in project.plan.methods else Qt.CheckState.Unchecked
            )
        orders = {None: "The date column"} | {
            c.name: formats.readable(c.name)
            for c in project.cases.columns
            if c.kind in (Kind.NUMBER, Kind.DATE, Kind.ORDERED)
        }
        order = Setting(
            "order_by",
            "Ordered by",
            "Only earlier cases are learned from.",
            orders,
            lambda one: one.scheme == "time",
        )
        self.protocol = SettingsForm((*_PROTOCOL, order))
        self.condition, self._condition_title = ConditionEditor(), label("Train on the cases where")
        self.condition.set_cases(project.cases)
        if project.plan.protocol.train_on:
            self.condition.show_condition(project.plan.protocol.train_on)
        self.ranges = QCheckBox("Check how often the recipes' 80% ranges hold")
        self.ranges.setChecked(project.plan.checks_ranges)
        right = column(self.protocol, self._condition_title, self.condition, self.ranges, STRETCH)
        super().__init__(
            parent,
            "What to compare",
            row((Card(self.methods, margin=6), 2), (right, 3), spacing=16),
            verb="Run",
        )
        self.resize(720, 520)
        self.protocol.edited.connect(self._show_protocol)
        self._show_protocol(project.plan.protocol)

    def _show_protocol(self, protocol: Protocol) -> None:
        self.protocol.show_value(protocol)
        for part in (self.condition, self._condition_title):
            part.setVisible(protocol.scheme == "condition")

    def apply(self) -> None:
        self.ok.setFocus()
        protocol = self.protocol.value
        protocol = changed(
            protocol, train_on=self.condition.condition() if protocol.scheme == "condition" else None
        )
        make_splits(self._document.cases, protocol, 0)  # refuses splits that cannot be made
        ticked = tuple(
            name
            for place, name in enumerate(self._names)
            if self.methods.item(place).checkState() == Qt.CheckState.Checked
        )
        if not ticked:
            raise InputError("Tick at least one method.")
        plan = EvaluationPlan(protocol=protocol, methods=ticked, checks_ranges=self.ranges.isChecked())
        self._document.edit("change the evaluation", lambda project: replace(project, plan=plan))
