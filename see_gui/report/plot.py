"""Axes for a report's charts. Ticks are thinned by their measured widths, so labels never collide."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from see_gui.core import formats
from see_gui.core.theme import LIGHT
from see_gui.report.sketch import SMALL, SMALL_MUTED, Box, Dots, Label, Line, Point, Sketch, Style

_TICK, _CLEARANCE = Style(7, LIGHT.muted), 9


@dataclass(frozen=True)
class Scale:
    title: str
    low: float
    high: float
    is_log: bool = False
    write: Callable[[float], str] | None = None
    least_step: float = 0

    @classmethod
    def around(cls, title: str, values: Any, *, may_be_log: bool = True) -> Scale:
        low, high = float(np.min(values)), float(np.max(values))
        low, high = (low, high) if high > low * 1.001 else (low * 0.9, high * 1.1 or 1)
        return cls(title, low, high, may_be_log and low > 0 and high > 8 * low)

    def share(self, values: Any) -> Any:
        bend = np.log if self.is_log else np.asarray
        low, high = bend([self.low, self.high])
        return (bend(np.clip(np.asarray(values, dtype=float), self.low, self.high)) - low) / (high - low)

    def label(self, value: float) -> str:
        return (self.write or formats.ticks_for(self.high))(value)

    def _candidates(self) -> Iterator[list[float]]:
        """From the most ticks to the fewest."""
        if self.is_log:
            decades = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
            for steps in ((1, 2, 5), (1, 3)):
                yield [step * 10.0**decade for decade in decades for step in steps]
            for every in range(1, 100):
                yield [10.0**decade for decade in decades[::every]]
        power = 10.0 ** math.floor(math.log10((self.high - self.low) / 10))
        for step in (max(power * one, self.least_step) for one in (1, 2, 5, 10, 20, 50, 100, 1000)):
            yield [
                n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)
            ]

    def ticks(self, length: float, room: Callable[[str], float]) -> list[float]:
        for candidate in self._candidates():
            ticks = [tick for tick in candidate if self.low <= tick <= self.high * (1 + 1e-9)]
            placed = [(length * self.share(tick), room(self.label(tick)) / 2) for tick in ticks]
            if len(ticks) <= 10 and all(
                b - a >= first + second + _CLEARANCE for (a, first), (b, second) in pairwise(placed)
            ):
                return ticks
        return []


class Plot:
    """The area within the axes of a sketch."""

    def __init__(self, sketch: Sketch, x: Scale, left: float, right: float, top: float) -> None:
        self.sketch, self._x, self.left, self.right, self.top, self.bottom = (
            sketch,
            x,
            left,
            right,
            top,
            sketch.height - 27,
        )
        self._y: Scale | None = None

    @classmethod
    def with_axes(
        cls, width: float, height: float, x: Scale, y: Scale, legend: Sequence[tuple[str, str]] = ()
    ) -> Plot:
        """The upright axis has its title above it, and the legend's colours and names stand opposite."""
        sketch, ticks = Sketch(width, height), y.ticks(height - 45, lambda _: 11)
        plot = cls(
            sketch, x, max((_TICK.width(y.label(tick)) for tick in ticks), default=0) + 5, width - 2, 18
        )
        plot._y, right = y, width
        for colour, name in reversed(legend):
            sketch.add(
                Label(right, 5, name, _TICK, 1),
                Box((right := right - _TICK.width(name)) - 10, 4, 7, 2.5, colour),
            )
            right -= 18
        sketch.add(Label(0, 5, _TICK.wrap(y.title, right, 1)[0], _TICK))
        for tick in ticks:
            level = float(plot.y(tick))
            sketch.add(
                Label(plot.left - 5, level, y.label(tick), _TICK, 1),
                Line([(plot.left, level), (plot.right, level)], LIGHT.border, 0.4),
            )
        plot._draw_x()
        return plot

    @classmethod
    def with_rows(
        cls,
        width: float,
        names: Sequence[str],
        x: Scale,
        margins: tuple[float, float] = (0, 0),
        least_height: float = 0,
    ) -> tuple[Plot, list[float]]:
        """With the middle of each row. Long names wrap. `margins` leave room for text beside the marks."""
        room = min(max(map(SMALL.width, names)) + 1, 0.45 * width)
        wrapped = [SMALL.wrap(name, room, 3) for name in names]
        heights = np.array([len(lines) * SMALL.leading + 4 for lines in wrapped])
        heights += min(max(least_height - 29 - heights.sum(), 0) / len(names), 10)
        middles, sketch = (heights.cumsum() - heights / 2).tolist(), Sketch(width, heights.sum() + 29)
        for lines, middle in zip(wrapped, middles, strict=True):
            sketch.write(0, middle - len(lines) * SMALL.leading / 2, lines, SMALL)
        plot = cls(sketch, x, room + 10 + margins[0], width - 2 - margins[1], 0)
        plot._draw_x()
        return plot, middles

    def _draw_x(self) -> None:
        sketch, scale = self.sketch, self._x
        sketch.add(Line([(self.left, self.bottom), (self.right, self.bottom)], LIGHT.outline, 0.7))
        for tick in scale.ticks(self.right - self.left, _TICK.width):
            place, text = float(self.x(tick)), scale.label(tick)
            middle = min(place, sketch.width - _TICK.width(text) / 2)
            sketch.add(
                Line([(place, self.bottom), (place, self.bottom + 3)], LIGHT.outline, 0.7),
                Label(middle, self.bottom + 9, text, _TICK, 0.5),
            )
        (title,) = SMALL_MUTED.wrap(scale.title, sketch.width, 1)
        middle = min((self.left + self.right) / 2, sketch.width - SMALL_MUTED.width(title) / 2)
        sketch.add(Label(middle, self.bottom + 21, title, SMALL_MUTED, 0.5))

    def x(self, values: Any) -> Any:
        return self.left + (self.right - self.left) * self._x.share(values)

    def y(self, values: Any) -> Any:
        assert self._y is not None
        return self.bottom - (self.bottom - self.top) * self._y.share(values)

    def points(self, x: Any, y: Any) -> list[Point]:
        return list(zip(self.x(x).tolist(), self.y(y).tolist(), strict=True))

    def line(self, x: Any, y: Any, colour: str, width: float = 1.6, *, is_dashed: bool = False) -> None:
        self.sketch.add(Line(self.points(x, y), colour, width, is_dashed))

    def dots(self, x: Any, y: Any, colour: str, radius: float = 2.5, opacity: float = 1) -> None:
        self.sketch.add(Dots(self.points(x, y), colour, radius, opacity))

    def bar(self, first: float, second: float, middle: float, colour: str, height: float = 8) -> None:
        left, right = sorted(self.x([first, second]).tolist())
        self.sketch.add(Box(left, middle - height / 2, max(right - left, 0.7), height, colour, 1))

    def mark(self, x: float, y: float, text: str) -> None:
        """A point on a rising curve, with its text on the side where the curve is not."""
        ((across, level),) = self.points([x], [y])
        is_right = across + 7 + SMALL.width(text) <= self.right
        label = (
            Label(across + 6, level + 8, text) if is_right else Label(across - 6, level - 8, text, align=1)
        )
        self.sketch.add(Box(label.left - 1.5, label.y - 4.5, SMALL.width(text) + 3, 9, LIGHT.surface), label)
        self.dots([x], [y], LIGHT.series[0])
