"""After an import: what it changed, and how the planned estimates moved."""

from collections.abc import Callable

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.estimation.movement import Movement, movements_table
from see_gui.core import formats
from see_gui.core.jobs import JobRunner
from see_gui.core.theme import MARGIN
from see_gui.importing.change_list import ChangeTable
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import STRETCH, button, column, row
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView


def _change(share: float) -> str:
    return "none" if abs(share) < 0.005 else ("+" if share > 0 else "−") + formats.percent(abs(share))


class OutcomeDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        jobs: JobRunner,
        lines: pd.DataFrame,
        moved: list[Movement],
        notes: list[str],
        review: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("What the import changed")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        writers = dict.fromkeys(("Before", "Now", "Committed"), formats.amount) | dict.fromkeys(
            ("Change", "Since committed"), _change
        )
        self.estimates, self.changes = TableView("Planned estimates", FrameModel(writers)), ChangeTable()
        self.estimates.source.set_frame(movements_table(moved).dropna(axis=1, how="all"))
        self.changes.show_lines(lines)
        remarks, estimates = Notice(look="note"), TableCard("Planned estimates", self.estimates, jobs)
        self.review = button("Undo and review…", self.accept, "Take it back, and overrule what you like")
        self.review.clicked.connect(lambda: review())
        buttons = row(self.review, STRETCH, button("Close", self.accept, look="primary"))
        self.setLayout(
            column(
                remarks, (estimates, 2), (TableCard("Rows", self.changes, jobs), 3), buttons, margin=MARGIN
            )
        )
        remarks.say(" ".join(notes[:6]))
        estimates.setVisible(bool(moved))
        self.resize(min(1020, parent.width() - 40), min(600, parent.height() - 40))
