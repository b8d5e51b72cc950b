"""A planned project and a past one, side by side."""

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QHeaderView, QWidget

from engine.cases.casebase import CaseBase
from engine.cases.cells import plain_value
from engine.cases.schema import Role
from engine.project.planned import PlannedProject
from see_gui.core import formats
from see_gui.core.spelling import YES_NO, Spelling
from see_gui.core.theme import MARGIN
from see_gui.widgets.basics import STRETCH, Card, button, column, label, row
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableView


def side_by_side(cases: CaseBase, planned: PlannedProject, case: int) -> pd.DataFrame:
    """Features first, then whatever else is known about the past project."""
    rows, spelling = [], Spelling(cases)
    for one in sorted(
        (c for c in cases.columns if c.role is not Role.NAME), key=lambda c: c.role is not Role.FEATURE
    ):
        ours, theirs = planned.likely_inputs.get(one.name), plain_value(cases.frame[one.name].iloc[case])
        difference = "" if ours is None or theirs is None else "same" if ours == theirs else "differs"
        is_feature = one.role is Role.FEATURE
        past = spelling(one.name, theirs) if is_feature else one.label(formats.cell(theirs))
        if isinstance(ours, float) and isinstance(theirs, float) and ours != theirs and past not in YES_NO:
            difference = (
                formats.factor(ours / theirs) if min(ours, theirs) > 0 else formats.signed(ours - theirs)
            )
        own = spelling(one.name, planned.inputs.get(one.name)) if is_feature else ""
        rows.append((formats.with_unit(one.name, one.unit), own, past, difference))
    return pd.DataFrame(rows, columns=["", "This project", "The analogue", "Difference"])


class ComparisonDialog(QDialog):
    def __init__(self, parent: QWidget, cases: CaseBase, planned: PlannedProject, case: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Side by side")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = TableView("Side by side", FrameModel())
        self.view.source.set_frame(side_by_side(cases, planned, case))
        self.view.setColumnWidth(0, 260)
        for place in (1, 2):
            self.view.horizontalHeader().setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        card = Card(label(f"{planned.name} and {cases.name_of(case)}", "heading", wrap=True), (self.view, 1))
        self.setLayout(
            column((card, 1), row(STRETCH, button("Close", self.accept, look="primary")), margin=MARGIN)
        )
        self.resize(880, 500)
