"""The joint confidence level: a cloud of outcomes, the 70% curve, and a cross-hair to drag."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from engine.estimation.outlook import JOINT_LEVEL, Outlook
from engine.runtime.arrays import Floats
from engine.units import rounded
from see_gui.charts.chart import Chart
from see_gui.core import formats, odds_sentences
from see_gui.core.theme import colours, translucent

_DOTS = 900
_STEPS = {Qt.Key.Key_Left: (0, -1), Qt.Key.Key_Right: (0, 1), Qt.Key.Key_Down: (-1, 0), Qt.Key.Key_Up: (1, 0)}


class JointCloud(Chart):
    moved = Signal(float, float)  # the budget and the deadline, by the user

    def __init__(self) -> None:
        tip = "Each dot is one way in which the project may end. Drag the cross-hair, or use the arrow keys."
        super().__init__("Budget and deadline together", tip=tip)
        self._outlook: Outlook | None = None
        self._unit, self.limits = "", (1.0, 1.0)
        self._outcomes: Floats = np.empty((2, 0))
        self.budget_line, self.deadline_line = (
            pg.InfiniteLine(angle=angle, movable=True) for angle in (0, 90)
        )
        self.handle, self.read_out = pg.TargetItem(size=14, symbol="o"), pg.TextItem()
        self._inside, self._outside = (
            pg.ScatterPlotItem(size=4, pen=None),
            pg.ScatterPlotItem(size=4, pen=None),
        )
        self.handle.setCursor(Qt.CursorShape.SizeAllCursor)
        self.handle.sigPositionChanged.connect(self._follow_handle)
        for line in (self.budget_line, self.deadline_line):
            line.sigDragged.connect(self._follow_lines)
        self._is_placing = False
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def show_outlook(self, outlook: Outlook, unit: str, budget: float | None, deadline: float | None) -> None:
        """A limit that is not set starts on the curve."""
        old, self._outlook = self._outlook, outlook
        balanced = outlook.balanced()
        self.limits = budget or balanced[0], balanced[1] if deadline is None else deadline
        is_same = old and (old.efforts, old.durations, old.cloud, old.scale) == (
            outlook.efforts,
            outlook.durations,
            outlook.cloud,
            outlook.scale,
        )
        if not is_same or unit != self._unit:
            self._unit = unit
            self.redraw()
        elif not self._is_due:
            self._place()

    def draw(self) -> None:
        outlook, palette = self._outlook, colours()
        if outlook is None or outlook.durations is None:
            return
        efforts, durations = (
            one.outcomes(np.array([0.005, 0.995])) for one in (outlook.efforts, outlook.durations)
        )
        for axis, title, unit, ends in (
            (self.x_axis, "Duration", outlook.scale.label, durations),
            (self.y_axis, odds_sentences.quantity(self._unit), self._unit, efforts),
        ):
            axis.describe(
                formats.with_unit(title, unit), log=ends[1] > 8 * ends[0], write=formats.ticks_for(ends[1])
            )
        self._outcomes, frontier = outlook.outcomes()[:, :_DOTS], outlook.frontier()
        self._inside.setBrush(translucent(palette.series[0], 0.6))
        self._outside.setBrush(translucent(palette.faint, 0.5))
        for item in (self._outside, self._inside):
            self.plot.addItem(item)
        self.line(frontier[1], frontier[0], palette.series[2], width=2.5)
        self.frame(durations, efforts, 0.02)
        for line, axis, ends in (
            (self.budget_line, self.y_axis, efforts),
            (self.deadline_line, self.x_axis, durations),
        ):
            line.setPen(pg.mkPen(palette.series[1], width=1.5))
            line.setHoverPen(pg.mkPen(palette.series[1], width=4))
            line.setBounds(axis.place(ends).tolist())
            self.plot.addItem(line)
        self.handle.setPen(palette.series[1], width=2)
        self.handle.setBrush(palette.surface)
        self.read_out.setColor(palette.text)
        self.read_out.fill = pg.mkBrush(translucent(palette.surface, 0.85))
        for item in (self.read_out, self.handle):
            self.plot.addItem(item)
        level = formats.percent(JOINT_LEVEL)
        self.explain(
            [
                ("●", palette.series[0], "Within both"),
                ("●", palette.faint, "Over either"),
                ("━", palette.series[2], f"{level} chance of both"),
            ]
        )
        self.hover(
            frontier[1],
            frontier[0],
            lambda spot: (
                f"{level} within {formats.amount(frontier[0, spot], self._unit)} and "
                f"{formats.amount(frontier[1, spot], outlook.scale.label)}"
            ),
        )
        self._place()

    def _place(self) -> None:
        assert self._outlook is not None
        (budget, deadline), (efforts, durations) = self.limits, self._outcomes
        is_inside = (efforts <= budget) & (durations <= deadline)
        for item, chosen in ((self._inside, is_inside), (self._outside, ~is_inside)):
            item.setData(self.x_axis.place(durations[chosen]), self.y_axis.place(efforts[chosen]))
        self.budget_line.setValue(float(self.y_axis.place(budget)))
        self.deadline_line.setValue(float(self.x_axis.place(max(deadline, 1e-9))))
        x, y, self._is_placing = self.deadline_line.value(), self.budget_line.value(), True
        self.handle.setPos(x, y)
        self._is_placing = False
        (left, right), (bottom, top) = self.plot.viewRange()
        self.read_out.setText(
            f"Both: {formats.chance(self._outlook.odds_of(budget, deadline).chance_both or 0)}"
        )
        # The curve lies up and to the right, so the text goes down and to the left wherever there is room.
        self.read_out.setAnchor(
            (
                1.15 if x > left + 0.22 * (right - left) else -0.15,
                -0.3 if y > bottom + 0.12 * (top - bottom) else 1.3,
            )
        )
        self.read_out.setPos(x, y)

    def _move(self, budget: float, deadline: float) -> None:
        self.moved.emit(rounded(budget, 3), rounded(max(deadline, 0.01), 3))

    def _follow_lines(self, line: pg.InfiniteLine) -> None:
        if line is self.budget_line:
            self._move(self.y_axis.value_at(line.value()), self.limits[1])
        else:
            self._move(self.limits[0], self.x_axis.value_at(line.value()))

    def _follow_handle(self) -> None:
        if not self._is_placing:
            x, y = (
                np.clip(self.handle.pos().x(), *self.deadline_line.bounds()),
                np.clip(self.handle.pos().y(), *self.budget_line.bounds()),
            )
            self._move(self.y_axis.value_at(y), self.x_axis.value_at(x))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if steps := _STEPS.get(Qt.Key(event.key())):
            self._move(self.limits[0] * 1.02 ** steps[0], self.limits[1] * 1.02 ** steps[1])
        else:
            super().keyPressEvent(event)
