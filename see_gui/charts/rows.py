"""The base of charts with a named row for each bar, and texts beside the bars. Both get the room that they need."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from see_gui.charts.chart import Chart
from see_gui.charts.notes import CLEARANCE

_NAMES_SHARE = 0.52  # of the width, at most
_LEAST_SPAN = 0.2  # in decades, or as a share of the figures, so that a trifling step looks like one
_MARGINS = 20  # pixels across, beside the names and the plot


class RowChart(Chart):
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    @property
    def room_for_rows(self) -> int:
        line = self.fontMetrics().height()
        return max(
            int((self.view.height() - 2 * line - 18) / (line + 1)), 1
        )  # the rest is the axis and its title

    @property
    def room_for_names(self) -> float:
        return float(_NAMES_SHARE * self.view.width())

    def fitted(self, text: str, room: float) -> str:
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room))

    def row_name(self, name: str) -> str:
        return self.fitted(name, self.room_for_names)

    def name_rows(self, names: Sequence[str]) -> None:
        super().name_rows(names)
        self.y_axis.setWidth(
            max(self.fontMetrics().horizontalAdvance(self.row_name(one)) for one in names) + 12
        )

    def without_rows(self) -> None:
        self.plot.invertY(False)
        self.y_axis.setWidth(None)

    @property
    def plot_width(self) -> float:
        return float(self.view.width() - self.y_axis.fixedWidth - _MARGINS)

    def frame_rows(self, low: Any, high: Any, left: Sequence[str], right: Sequence[str]) -> None:
        """Each bar runs from `low` to `high`, between its texts."""
        before, after = (
            np.array([self.fontMetrics().horizontalAdvance(text) + CLEARANCE + 2 for text in texts])
            for texts in (left, right)
        )
        low, high = self.x_axis.place(low), self.x_axis.place(high)
        # The scale is set by the pair of one row's start and another's end that needs the most room.
        free = np.maximum(self.plot_width - np.add.outer(after, before), 20)
        least = _LEAST_SPAN * (1 if self.x_axis.is_log else np.abs(high).max() or 1) / max(self.plot_width, 1)
        pixel = max((np.subtract.outer(high, low) / free).max(), least)
        start, end = (low - before * pixel).min(), (high + after * pixel).max()
        spare = max(pixel * self.plot_width - (end - start), 0) / 2
        self.plot.setXRange(start - spare, end + spare, 0)
        self.plot.setYRange(-0.5, len(right) - 0.5, 0)
