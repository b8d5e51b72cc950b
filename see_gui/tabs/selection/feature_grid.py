"""Features by points of the front: tick them by hand, pin or bar them, and see which recur."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from PySide6.QtCore import QModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from engine.recipe import Search
from engine.selection.front import Subset
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.widgets.frame_model import ALIGNMENT, BACKGROUND, CHECK, DISPLAY, FOREGROUND, FrameModel, Index
from see_gui.widgets.pinned_columns import PinnedColumns
from see_gui.widgets.table import TableView

_LEADING = ["Feature", "Rule", "Chosen"]
_TIPS = {
    "Feature": "Tick features to score a subset of your own.",
    "Rule": "A pinned feature is in every subset, and a barred one in none.",
    "Chosen": "How often it was chosen when the search was repeated on parts of the history.",
}


class _GridModel(FrameModel):
    ticked = Signal(str, bool)

    def __init__(self) -> None:
        super().__init__({"Feature": formats.readable, "Chosen": formats.percent}, _TIPS)
        self.current: tuple[str, ...] = ()
        self.current_column = -1

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return usual if index.column() else usual | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        column = index.column()
        if role == CHECK and not column:
            return Qt.CheckState.Checked if self.value(index) in self.current else Qt.CheckState.Unchecked
        if role == BACKGROUND and column == self.current_column:
            return QColor(colours().selection)
        if column >= len(_LEADING) and role in (ALIGNMENT, FOREGROUND):
            return Qt.AlignmentFlag.AlignCenter if role == ALIGNMENT else QColor(colours().series[0])
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT and section >= len(_LEADING):
            return Qt.AlignmentFlag.AlignCenter
        return super().headerData(section, orientation, role)

    def setData(self, index: Index, value: Any, role: int = CHECK) -> bool:
        self.ticked.emit(self.value(index), Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


class FeatureGrid(TableView):
    chosen = Signal(tuple)

    def __init__(self) -> None:
        self._grid = _GridModel()
        super().__init__("Features", self._grid)
        self._names: list[str] = []
        self._points: list[tuple[str, ...]] = []
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self._pinned = PinnedColumns(self, 1)
        self._pinned.pin([0])
        self._pinned.copies[0].setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self._pinned.copies[0].setShowGrid(False)
        self._grid.ticked.connect(self.tick)
        self.clicked.connect(self._choose_point)

    @property
    def selected_features(self) -> list[str]:
        return [self._names[place] for place in self.selected_block()[0]]

    def tick(self, name: str, is_in: bool) -> None:
        self.chosen.emit(
            tuple(one for one in self._names if (is_in if one == name else one in self._grid.current))
        )

    def _choose_point(self, index: QModelIndex) -> None:
        if index.column() >= len(_LEADING):
            self.chosen.emit(self._points[index.column() - len(_LEADING)])

    def show_grid(
        self,
        names: list[str],
        search: Search,
        subsets: Sequence[Subset],
        shares: Mapping[str, float],
        current: tuple[str, ...],
        is_finished: bool,
    ) -> None:
        self._points = [one.features for one in subsets]
        if is_finished:  # not sooner, or rows would jump about during a search
            known = set(names)
            on_front = [name for point in self._points for name in point if name in known]
            names = list(dict.fromkeys([*on_front, *names]))
        if names != self._names:
            self._names = names
            self.clearSelection()
        rules = dict.fromkeys(search.pinned, "pinned") | dict.fromkeys(search.barred, "barred")
        leading = [
            names,
            [rules.get(name, "") for name in names],
            [shares.get(name, float("nan")) for name in names],
        ]
        points = {
            str(len(point)): ["●" if name in point else "" for name in names]
            for point in map(set, self._points)
        }
        self._grid.current, before = current, self._grid.current_column
        self._grid.current_column = next(
            (len(_LEADING) + n for n, point in enumerate(self._points) if set(point) == set(current)), -1
        )
        self._grid.tips = _TIPS | {
            size: f"The best subset of {size} features. Click a cell to see it." for size in points
        }
        self._grid.set_frame(pd.DataFrame(dict(zip(_LEADING, leading, strict=True)) | points))
        self.setColumnHidden(1, not rules)
        if self._grid.current_column not in (before, -1):
            QTimer.singleShot(0, self, self._reveal_current)  # once it has its size

    def _reveal_current(self) -> None:
        if self._grid.current_column >= 0:
            self.updateGeometries()
            self._pinned.reveal(self._grid.current_column)

    def fit_columns(self) -> None:
        header, width = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        header.setMinimumSectionSize(20)
        header.setDefaultSectionSize(width("00") + 16)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.setColumnWidth(
            0, min(max(width(formats.readable(name)) for name in ("Feature", *self._names[:200])) + 48, 210)
        )
        for column in (1, 2):
            self.setColumnWidth(column, width("Chosen") + 16)
