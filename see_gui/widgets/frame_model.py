"""A DataFrame as a Qt table model. It sorts and filters on whole columns, so it stays quick on large ones."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal

from see_gui.core import formats

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
# Views ask for each cell's roles by number, and looking up an enum's value each time would be slow.
DISPLAY, EDIT, TOOLTIP, ALIGNMENT, FOREGROUND, BACKGROUND, CHECK = (
    role.value
    for role in (
        Role.DisplayRole,
        Role.EditRole,
        Role.ToolTipRole,
        Role.TextAlignmentRole,
        Role.ForegroundRole,
        Role.BackgroundRole,
        Role.CheckStateRole,
    )
)
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_ROOT = QModelIndex()


class FrameModel(QAbstractTableModel):
    filled = Signal()

    def __init__(
        self, writers: Mapping[str, Callable[[Any], str]] | None = None, tips: Mapping[str, str] | None = None
    ) -> None:
        """`writers` turn a column's values into text; `tips` explain its heading."""
        super().__init__()
        self.writers, self.tips = dict(writers or {}), dict(tips or {})
        self.frame = pd.DataFrame()
        self.names: list[str] = []
        self.order = np.empty(0, dtype=int)  # the frame's row for each row shown
        self._arrays: dict[int, Any] = {}
        self._plain_writers: dict[int, Callable[[Any], str]] = {}
        self._alignments: list[int] = []
        self._sorting: tuple[str, bool] | None = None
        self._wanted = ""

    def set_frame(self, frame: pd.DataFrame, *, keep_order: bool = False) -> None:
        """With `keep_order`, an edited row stays where it is even if it no longer sorts there."""
        names = list(map(str, frame.columns))
        is_same_shape = names == self.names and len(frame) == len(self.frame)
        if not is_same_shape:
            self.beginResetModel()
        self.frame, self.names, self._arrays, self._plain_writers = frame, names, {}, {}
        self._alignments = [_RIGHT if dtype.kind in "fiu" else _LEFT for dtype in frame.dtypes]
        if not is_same_shape:
            self.order = self._arranged()
            self.endResetModel()
        elif keep_order or not (self._sorting or self._wanted):
            self.redraw()
        else:
            self._rearrange()
        self.filled.emit()

    def redraw(self) -> None:
        if len(self.order) and self.names:
            self.dataChanged.emit(
                self.index(0, 0), self.index(len(self.order) - 1, len(self.names) - 1), [DISPLAY]
            )
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.names) - 1)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting = (
            (self.names[column], order == Qt.SortOrder.AscendingOrder)
            if 0 <= column < len(self.names)
            else None
        )
        self._rearrange()

    def find_text(self, text: str) -> None:
        self._wanted = text.strip().casefold()
        self._rearrange()

    def _rearrange(self) -> None:
        self.beginResetModel()
        self.order = self._arranged()
        self.endResetModel()

    def _arranged(self) -> np.ndarray:
        rows = np.arange(len(self.frame))
        if self._sorting and self._sorting[0] in self.names:
            values = self.frame[self._sorting[0]].reset_index(drop=True)
            key = (lambda texts: texts.str.casefold()) if values.dtype == "str" else None
            rows = values.sort_values(ascending=self._sorting[1], kind="stable", key=key).index.to_numpy()
        if self._wanted and self.names:
            rows = rows[np.any([self._matches(name) for name in self.names], axis=0)[rows]]
        return rows

    def _matches(self, name: str) -> np.ndarray:
        """Words match anywhere in a cell; numbers match whole, and dates by their year."""
        values = self.frame[name]
        if values.dtype.kind in "fiuMb":
            numbers = values.dt.year if values.dtype.kind == "M" else values
            return np.asarray(numbers == pd.to_numeric(self._wanted.replace(",", "."), errors="coerce"))
        codes, distinct = pd.factorize(values)
        write = self.writers.get(name, str)
        return np.array([self._wanted in write(value).casefold() for value in distinct.tolist()] + [False])[
            codes
        ]

    def _array(self, column: int) -> Any:
        if column not in self._arrays:
            values = self.frame.iloc[:, column]
            self._arrays[column] = values.array if values.dtype.kind == "M" else values.to_numpy()
        return self._arrays[column]

    def value(self, index: Index) -> Any:
        return self._array(index.column())[self.order[index.row()]]

    def _written(self, column: int, value: Any) -> str:
        if value is None or value != value:
            return ""
        if column not in self._plain_writers:  # one column never mixes 1770 with 17,700
            values = self._array(column)
            is_large = values.dtype == float and (np.abs(values) >= formats.GROUPED_FROM).any()
            self._plain_writers[column] = formats.number if is_large else formats.cell
        return self.writers.get(self.names[column], self._plain_writers[column])(value)

    def text(self, index: Index) -> str:
        return self._written(index.column(), self.value(index))

    def sample(self, column: int, count: int) -> list[str]:
        """The first texts of a column, and that of its largest number."""
        values, rows = self._array(column), self.order[:count].tolist()
        if self._alignments[column] == _RIGHT and len(values):
            rows.append(int(np.fmax(np.abs(values), 0).argmax()))
        return [self._written(column, values[row]) for row in rows]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return self.text(index)
        if role == ALIGNMENT:
            return self._alignments[index.column()]
        if role == TOOLTIP and len(text := self.text(index)) > 20:
            return formats.tip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return int(self.order[section]) + 1 if role == DISPLAY and section < len(self.order) else None
        if section >= len(self.names):
            return None
        if role == ALIGNMENT:
            return self._alignments[section]
        if role == TOOLTIP:
            return formats.tip(self.tips.get(self.names[section], ""))
        return self.names[section] if role == DISPLAY else None
