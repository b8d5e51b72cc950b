"""The past projects behind an estimate: untick one, or compare it with the project at hand."""

from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace
from PySide6.QtCore import Qt, Signal

from engine.cases.descriptions import Describer
from engine.errors import InputError
from engine.project.estimate import Estimate
from engine.project.planned import LeftOut, PlannedProject
from engine.tables.labels import as_text
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.tabs.estimation.comparison import ComparisonDialog
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.widgets.basics import button
from see_gui.widgets.frame_model import CHECK, DISPLAY, FrameModel, Index
from see_gui.widgets.prompts import TextDialog
from see_gui.widgets.table import TableCard, TableView

_TIPS = {
    "Analogue": "A past project that resembles this one. Untick it to leave it out.",
    "Description": "What the history says about it.",
    "Shared words": "The most telling words that it has in common with this one.",
    "Year": "When it took place.",
    "Size": "Its size, by the measure that goes best with effort.",
    "Similarity": "100% means the same in everything that is known.",
    "Actual": "The effort that it really took.",
    "Duration": "How long it really took.",
    "Adjusted": "Its effort, corrected for the ways in which this project differs.",
    "Weight": "How much it counts. Analogues that are nearer, and agree with the rest, count more.",
    "Differs in": "The inputs in which it differs most.",
}
_WRITERS = {
    "Similarity": formats.percent,
    "Weight": formats.percent,
    "Year": lambda year: f"{year:.0f}",
    "Size": formats.measure,
    "Duration": formats.measure,
    "Actual": formats.measure,
    "Adjusted": formats.measure,
}
_ABOUT = {"Description": "text", "Year": "year", "Size": "size", "Duration": "duration"}
_USUAL = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_CHECKABLE = _USUAL | Qt.ItemFlag.ItemIsUserCheckable


class _AnalogueModel(FrameModel):
    toggled = Signal(int)

    def __init__(self) -> None:
        super().__init__(_WRITERS, _TIPS)
        self.cases: list[int | None] = []
        self.left_out = 0  # the first rows

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            _CHECKABLE if not index.column() and self.cases[self.order[index.row()]] is not None else _USUAL
        )

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == CHECK and self.flags(index) == _CHECKABLE:
            return (
                Qt.CheckState.Unchecked if self.order[index.row()] < self.left_out else Qt.CheckState.Checked
            )
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = CHECK) -> bool:
        self.toggled.emit(int(self.order[index.row()]))
        return True


class AnalogueTable(TableCard):
    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        self._document, self._forecasting, self._model = context.document, forecasting, _AnalogueModel()
        self._shown: object = None
        self._describer: Describer | None = None
        self.compare = button(
            "Compare…", self._compare, "This project and the selected analogue, side by side", "link"
        )
        super().__init__("Analogues", TableView("Analogues", self._model), context.jobs, self.compare)
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.doubleClicked.connect(self._compare)
        self._model.toggled.connect(self._toggle)

    def show_estimate(self, estimate: Estimate, planned: PlannedProject) -> None:
        if self._shown == (shown := (estimate.analogues, planned.left_out, self._document.cases)):
            return
        self._shown, analogues = shown, sorted(estimate.analogues, key=lambda one: -one.weight)
        rows: list[tuple[object, ...]] = [
            (one.name, np.nan, np.nan, np.nan, np.nan, f"Left out: {one.reason}") for one in planned.left_out
        ]
        rows += [
            (
                one.name,
                one.similarity,
                one.effort,
                one.adjusted_effort,
                one.weight,
                ", ".join(map(formats.readable, one.differs_in)),
            )
            for one in analogues
        ]
        self._model.cases = [*(one.case for one in planned.left_out), *(one.case for one in analogues)]
        self._model.left_out = len(planned.left_out)
        frame = self._described(
            pd.DataFrame(rows, columns=[name for name in _TIPS if name not in (*_ABOUT, "Shared words")])
        )
        if any(one.shared_words for one in analogues) or self._document.cases.title_column in planned.inputs:
            words = [", ".join(one.shared_words[:3]) for one in analogues]
            # A tracker's items are matched by their words, and projects by their figures.
            place = (
                1 + ("Description" in frame)
                if self._document.cases.fields.are_of_items
                else len(frame.columns)
            )
            frame.insert(place, "Shared words", [""] * len(planned.left_out) + words)
        self._model.set_frame(frame)
        self._fit(is_synthetic=any(one.parents for one in analogues))
        count = formats.number(estimate.analogue_count)
        listed = "" if len(analogues) == estimate.analogue_count else f"{len(analogues)} of "
        year = self._document.cases.price_year
        self.heading.setText(
            f"Past projects behind it ({listed}{count})" + f", at the prices of {year}" * bool(year)
        )

    def _fit(self, *, is_synthetic: bool) -> None:
        names, view = self._model.names, self.view
        widest = 330 if is_synthetic else 150 if "Description" in names else 200
        view.setColumnWidth(0, min(view.width_for(0, has_ticks=True), widest))
        for name, width in {"Description": 190, "Shared words": 130, "Differs in": 260}.items():
            if name in names:  # the last one stretches from its width
                view.setColumnWidth(names.index(name), 80 if name == names[-1] else width)

    def _described(self, frame: pd.DataFrame) -> pd.DataFrame:
        """With whatever the history can say of them."""
        if self._describer is None or self._describer.cases is not self._document.cases:
            self._describer = Describer.of(self._document.cases)
        about = list(map(self._describer.describe, self._model.cases))
        for title, field in _ABOUT.items():
            if any(cells := [getattr(one, field) for one in about]):
                frame[title] = pd.Series(cells, dtype="str" if field == "text" else float)
        return frame[[name for name in _TIPS if name in frame]]

    def _toggle(self, row: int) -> None:
        planned, case, name = (
            self._forecasting.planned,
            self._model.cases[row],
            str(self._model.frame.iloc[row, 0]),
        )
        others = tuple(one for one in planned.left_out if one.case != case)

        def leave_out(reason: str) -> None:
            if not as_text(reason) or case is None:
                raise InputError("Give a reason; it goes into the report.")
            self._forecasting.edit(
                "leave out an analogue",
                replace(planned, left_out=(*others, LeftOut(case, name, as_text(reason)))),
            )

        if others != planned.left_out:
            self._forecasting.edit("use an analogue again", replace(planned, left_out=others))
        else:
            TextDialog(
                self,
                "Leave out an analogue",
                "Reason",
                leave_out,
                f"Why is {name} no guide to this project?",
                "Leave out",
            ).open()

    def _compare(self) -> None:
        rows, ids = self.view.selected_block()[0], self._document.cases.ids
        real = [
            case
            for place, case in enumerate(self._model.cases)
            if case is not None and (place in rows or not rows) and case in ids
        ]
        if real:
            ComparisonDialog(
                self, self._document.cases, self._forecasting.planned, int(np.flatnonzero(ids == real[0])[0])
            ).open()
        else:
            self._document.announced.emit(
                "Select a real past project to compare with; a synthetic one names its parents."
            )
