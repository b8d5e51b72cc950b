"""The planned projects as a table: tick them in or out, and give them an order of priority."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt

from engine.errors import InputError, quoted
from engine.estimation.cautions import in_brief
from engine.estimation.plan import PortfolioPlan
from engine.project.planned import PlannedProject
from engine.project.project import Project
from see_gui.core import formats, sentences
from see_gui.core.context import Context
from see_gui.core.document import Document
from see_gui.core.pending_input import finish_typing
from see_gui.widgets.basics import Part
from see_gui.widgets.frame_model import CHECK, DISPLAY, EDIT, TOOLTIP, FrameModel, Index
from see_gui.widgets.table import TableCard, TableView, export

_TIPS = {
    "Project": "Untick it to leave it out of the total.",
    "Priority": "Type a number: the lowest goes first, and those without one go last, in the order of the list.",
    "Most like": "The analogue that reads most like it. The estimate rests on more than this one.",
    "Which took": "The effort that this past item really took.",
    "Cautions": "Why the history is a weak guide to this project. Point at a cell to read it in full.",
    "Basis": "The history, or a three-point judgement.",
    "Expected": sentences.RANGE_TIPS["Expected"],
    "Share of risk": "Its part of the uncertainty in the total.",
    "Running P80": "The P80 of this project together with all that go before it.",
    "Fits the budget": "The chance that the budget covers this project and all that go before it.",
    "Done by the date": "The chance that this project and all that go before it are done by the due date.",
}
_LEADING = (
    "Project",
    "Title",
    "Priority",
    "50/50",
    "Fits the budget",
    "Done by the date",
    "Cautions",
    "Share of risk",
    "Running P80",
    "Override",
    "Basis",
)
_OF_ITEMS = ("Project", "Title", "50/50", "Most like", "Which took")  # these lead in a tracker's backlog
_WIDTHS = {"Title": 170, "Most like": 175}
_AMOUNTS = (
    "Which took,50/50,Override,Expected,P10,P80,P90,Running P80,Budget,Deadline,Duration,Duration P10,Duration "
    "P80,Duration P90,Team"
)
_CHANCES = (
    "Fits the budget,Done by the date,Chance of override,Chance of budget,Chance of deadline,Chance of both"
)
_USUAL = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


def _priority(text: str) -> float | None:
    if text.strip() and not (text.strip().isdecimal() and len(text.strip()) < 10):
        raise InputError(f"{quoted(text)} is no priority. Type a whole number: 1 goes first.")
    return float(text) if text.strip() else None


class _Model(FrameModel):
    """Ticks come straight from the project, so they never wait for the total."""

    def __init__(self, document: Document) -> None:
        writers = dict.fromkeys(_AMOUNTS.split(","), formats.short) | dict.fromkeys(
            _CHANCES.split(","), formats.chance
        )
        super().__init__({**writers, "Share of risk": formats.percent}, _TIPS)
        self._document = document

    def _planned(self, index: Index) -> PlannedProject | None:
        """None while the table is behind the list."""
        place, planned = int(self.order[index.row()]), self._document.project.planned
        return (
            planned[place]
            if place < len(planned) and planned[place].name == self.frame.iat[place, 0]
            else None
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        planned = (
            self._planned(index)
            if index.isValid() and self.names[index.column()] in ("Project", "Priority")
            else None
        )
        if planned is None or planned.scenario_of:
            return _USUAL
        return _USUAL | (Qt.ItemFlag.ItemIsEditable if index.column() else Qt.ItemFlag.ItemIsUserCheckable)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if (
            role == CHECK
            and not index.column()
            and (planned := self._planned(index))
            and not planned.scenario_of
        ):
            return Qt.CheckState.Checked if planned.is_ticked else Qt.CheckState.Unchecked
        if role == TOOLTIP and self.names[index.column()] == "Cautions" and self.text(index):
            return formats.tip(formats.with_readable_names(self.value(index), self._document.cases.frame))
        return self.text(index) if role == EDIT else super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        planned, place = self._planned(index), int(self.order[index.row()])

        def change(project: Project) -> Project:
            assert planned is not None
            if index.column():
                return project.with_planned(
                    place, replace(planned, terms=replace(planned.terms, priority=_priority(str(value))))
                )
            return project.with_planned(place, replace(planned, is_ticked=not planned.is_ticked))

        is_done = planned is not None and self._document.edit(
            "change a priority" if index.column() else "tick a project", change
        )
        self.redraw()
        return is_done


class PortfolioTable(TableCard):
    def __init__(self, context: Context, *tools: Part) -> None:
        super().__init__(
            "Planned projects", TableView("Planned projects", _Model(context.document)), context.jobs, *tools
        )
        self.view.horizontalHeader().setStretchLastSection(True)
        self._document = context.document
        self.plan: PortfolioPlan | None = None

    def show_plan(self, plan: PortfolioPlan) -> None:
        if plan is self.plan:
            return
        self.plan, table, before = plan, plan.projects_table, self.view.source.names
        estimates = (one.estimate for one in plan.portfolio.outlooks if one.estimate.doubts)
        briefs = {" ".join(one.own_cautions): in_brief(one).capitalize() for one in estimates}
        self.view.source.writers["Cautions"] = lambda said: briefs.get(said, said)
        if not any(one.judgement for one in plan.project.planned):
            table = table.drop(columns="Basis")
        table = (
            table.drop(columns=["Unit", "Counted"], errors="ignore")
            .replace("", None)
            .dropna(axis=1, how="all")
        )
        table = table.assign(Priority=table.get("Priority", float("nan")))
        is_backlog = "Title" in table and plan.project.cases.fields.are_of_items
        order = [
            name for name in dict.fromkeys((*_OF_ITEMS * is_backlog, *_LEADING, *table)) if name in table
        ]
        self.view.source.set_frame(table[order], keep_order=True)
        if order != before:
            self.view.setColumnWidth(0, min(self.view.width_for(0, has_ticks=True), 240))
            for name in _WIDTHS.keys() & order:
                self.view.setColumnWidth(order.index(name), _WIDTHS[name])

    def _export(self) -> None:
        """With the total and the inputs."""
        plan = self.plan
        if finish_typing(self) and plan:
            now = self._document.project
            if (plan.project.planned, plan.project.envelope, plan.project.cases) != (
                now.planned,
                now.envelope,
                now.cases,
            ):
                self._document.announced.emit("The total is being worked out again. Export it in a moment.")
            else:
                export(self, self._jobs, "Portfolio", plan.tables)
