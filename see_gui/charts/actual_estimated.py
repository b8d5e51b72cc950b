"""Actual against estimated effort. Points on the diagonal were estimated exactly."""

from collections.abc import Callable

import numpy as np

from engine.cases.profile import suits_log_axis
from engine.runtime.arrays import Floats
from see_gui.charts.chart import DASHED, MOST_POINTS, Chart
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.widgets.basics import Part


class ActualEstimated(Chart):
    def __init__(self, title: str = "Actual against estimated", *tools: Part) -> None:
        super().__init__(title, *tools, tip="Points below the diagonal were underestimated.")
        self._actual: Floats = np.empty(0)
        self._estimated: Floats = np.empty(0)
        self._name_of: Callable[[int], str] = str
        self._unit = ""

    def show_estimates(
        self, actual: Floats, estimated: Floats, name_of: Callable[[int], str], unit: str
    ) -> None:
        self._actual, self._estimated, self._name_of, self._unit = actual, estimated, name_of, unit
        self.redraw()

    def draw(self) -> None:
        step = max(-(-len(self._actual) // MOST_POINTS), 1)
        actual, estimated = self._actual[::step], self._estimated[::step]
        both = np.concatenate([actual, estimated])
        short_unit = self._unit * (len(self._unit) <= 6)  # the chart is low, and both axes share the unit
        for axis, title, unit in (
            (self.x_axis, "Actual", self._unit),
            (self.y_axis, "Estimated", short_unit),
        ):
            axis.describe(
                formats.with_unit(title, unit),
                log=suits_log_axis(both),
                write=formats.ticks_for(float(both.max(initial=0))),
            )
        if not len(both):
            self.say_instead("Each project appears here once its actual is known.")
        else:
            ends = [both.min(), both.max()]
            self.line(ends, ends, colours().faint, width=1, style=DASHED)
            self.dots(
                actual, estimated, colours().series[0], size=7 if len(actual) < 300 else 4, opacity=0.65
            )
            self.frame(ends, ends)

        def describe(spot: int) -> str:
            figures = f"Actual {formats.measure(actual[spot])}, estimated {formats.measure(estimated[spot])}"
            return f"{self._name_of(spot * step)}\n{figures} {self._unit}"

        self.hover(actual, estimated, describe)
