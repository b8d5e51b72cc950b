"""The chance of finishing within any budget, with a budget line to drag."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from engine.project.estimate import Range
from see_gui.charts.chart import Chart
from see_gui.core import formats
from see_gui.core.theme import colours, translucent
from see_gui.widgets.basics import Part

_CHANCES = np.arange(1, 100) / 100


class SCurve(Chart):
    moved = Signal(float)  # by the user

    def __init__(self, title: str = "Chance of finishing within", *tools: Part) -> None:
        super().__init__(title, *tools, tip="Drag the line, or use the arrow keys, to try a budget.")
        self.range: Range | None = None
        self._unit = ""
        self.digits: int | None = None  # of the read-out, where figures beside the chart have more than usual
        self._budget: float | None = None  # None follows the P80
        self.budget_line = pg.InfiniteLine(movable=True)
        self.budget_line.setCursor(Qt.CursorShape.SizeHorCursor)
        self.budget_line.sigDragged.connect(self._follow_drag)  # a lambda here would keep the chart alive
        self.read_out = pg.TextItem()
        self.plot.getViewBox().sigResized.connect(self._follow_size)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_range(self, spread: Range | None, unit: str, *, keep_budget: bool = True) -> None:
        if spread != self.range or unit != self._unit:
            self.range, self._unit, self._budget = spread, unit, self._budget if keep_budget else None
            self.redraw()

    def draw(self) -> None:
        self.y_axis.describe("Chance", write=formats.percent)
        if self.range is None:
            self.say_instead("Measuring the range…")
            return
        spread, palette = self.range, colours()
        efforts = np.array([spread.at(chance) for chance in _CHANCES])
        self.x_axis.describe(
            formats.with_unit("Budget", self._unit),
            log=efforts[-2] > 12 * efforts[1],
            write=formats.ticks_for(efforts[-1]),
        )
        self.bars([spread.at(0.1)], [spread.at(0.9)], [0], [1], translucent(palette.series[0], 0.1))
        self.line(efforts, _CHANCES, palette.series[0], width=2.5)
        self.dots([spread.at(0.5)], [0.5], palette.series[0], size=9, opacity=1)
        self.budget_line.setPen(pg.mkPen(palette.series[1], width=2))
        self.budget_line.setHoverPen(pg.mkPen(palette.series[1], width=4))
        self.budget_line.setBounds(self.x_axis.place(efforts[[0, -1]]).tolist())
        self.read_out.setColor(palette.text)
        self.read_out.fill = pg.mkBrush(translucent(palette.surface, 0.7))
        for item in (self.budget_line, self.read_out):
            self.plot.addItem(item)
        self.frame(efforts, [0, 1], 0.02)
        self._place_budget()
        self.hover(
            efforts,
            _CHANCES,
            lambda spot: (
                f"{formats.percent(_CHANCES[spot])} within {formats.amount(efforts[spot], self._unit)}"
            ),
        )

    @property
    def budget(self) -> float:
        assert self.range is not None
        return (
            self.range.at(0.8)
            if self._budget is None
            else min(max(self._budget, self.range.at(0.01)), self.range.at(0.99))
        )

    def _follow_drag(self) -> None:
        self.set_budget(self.x_axis.value_at(self.budget_line.value()))

    def _follow_size(self) -> None:
        self.show_budget(self._budget)

    def set_budget(self, budget: float) -> None:
        self.show_budget(budget)
        self.moved.emit(budget)

    def show_budget(self, budget: float | None) -> None:
        self._budget = budget
        if self.range:
            self._place_budget()

    def _place_budget(self) -> None:
        assert self.range is not None
        # The line stops at the end of the chart, but the text is of the budget itself.
        budget, place = self._budget or self.budget, float(self.x_axis.place(self.budget))
        chance = self.range.chance_within(budget)
        self.budget_line.setValue(place)
        self.read_out.setText(
            f"{formats.chance(chance)} within\n{formats.short(budget, self._unit, self.digits)}"
        )
        left, right = self.plot.viewRange()[0]
        # The text goes right of the line if it fits there, and never leaves the plot.
        across, width = self.plot.getViewBox().width(), self.read_out.textItem.boundingRect().width()
        line = across * (place - left) / (right - left)
        start = line + 2 if line + 2 + width <= across else max(line - 2 - width, 0)
        self.read_out.setAnchor(((line - start) / width, 0.5))
        self.read_out.setPos(place, 0.2 if chance > (0.45 if start > line else 0.82) else 0.9)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -0.01, Qt.Key.Key_Right: 0.01}.get(Qt.Key(event.key()))
        if step and self.range:
            self.set_budget(self.range.at(self.range.chance_within(self.budget) + step))
        else:
            super().keyPressEvent(event)
