"""What inputs could change: all of them as a tornado, or one as a curve."""

import numpy as np

from engine.cases.profile import suits_log_axis
from engine.estimation.what_if import Response
from see_gui.charts.axis import shortened
from see_gui.charts.chart import DASHED, Chart
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.widgets.basics import Part


class _Responses(Chart):
    responses: list[Response]
    effort, unit = 0.0, ""

    def __init__(self, title: str, *tools: Part, tip: str = "") -> None:
        super().__init__(title, *tools, tip=tip)
        self.responses = []

    def show_responses(self, responses: list[Response], effort: float, unit: str) -> None:
        if (responses, effort, unit) != (self.responses, self.effort, self.unit):
            self.responses, self.effort, self.unit = responses, effort, unit
            self.redraw()


class Tornado(_Responses):
    def __init__(self) -> None:
        tip = "Each input goes from a low to a high value in your history, or across the span that you gave."
        super().__init__("What each input could change", tip=tip)

    def draw(self) -> None:
        if not self.responses:
            return
        palette, rows, ends = colours(), np.arange(len(self.responses)), [one.ends for one in self.responses]
        low, high = (np.array([pair[side][1] for pair in ends]) for side in (0, 1))
        values = [[shortened(formats.an_input(pair[side][0]), 12) for pair in ends] for side in (0, 1)]
        self.name_rows([shortened(formats.readable(one.name), 30) for one in self.responses])
        self.x_axis.describe(
            formats.with_unit("Estimate", self.unit), log=True, write=formats.ticks_for(high.max())
        )
        middle = np.clip(self.effort, low, high)
        self.bars(low, middle, rows - 0.34, rows + 0.34, palette.series[0])
        self.bars(middle, high, rows - 0.34, rows + 0.34, palette.series[1])
        self.line([self.effort] * 2, [-0.5, len(rows) - 0.5], palette.text, width=1)
        self.notes(low, rows, values[0], side=-1)
        self.notes(high, rows, values[1])
        least, most = min(*low, self.effort), max(*high, self.effort)
        room = max(most / least, 1.1) ** 0.4
        self.frame([least / room, most * room], [-0.5, len(rows) - 0.5], 0)

        def describe(spot: int) -> str:
            lines = (
                f"{formats.an_input(value)}: {formats.amount(effort, self.unit)}"
                for value, effort in ends[spot]
            )
            return "\n".join([self.responses[spot].name, *lines])

        self.hover(np.full(len(rows), np.nan), rows, describe)


class ResponseCurve(_Responses):
    def draw(self) -> None:
        if not self.responses:
            return
        (response,), palette = self.responses, colours()
        x = (
            np.array(response.values, dtype=float)
            if response.is_number
            else np.arange(len(response.values), dtype=float)
        )
        step = -(-len(x) // 10)
        names = [
            shortened(str(value), 55 * step // len(x)) * (not place % step)
            for place, value in enumerate(response.values)
        ]
        self.x_axis.describe(
            response.name,
            log=response.is_number and suits_log_axis(x),
            names=None if response.is_number else names,
        )
        self.y_axis.describe(formats.with_unit("Estimate", self.unit), log=suits_log_axis(response.efforts))
        across = x if response.is_number else np.array([-0.5, len(x) - 0.5])
        self.line(across[[0, -1]], [self.effort] * 2, palette.faint, width=1, style=DASHED)
        if response.is_number:
            self.line(x, response.efforts, palette.series[0])
        self.dots(x, response.efforts, palette.series[0], size=5 if response.is_number else 11, opacity=1)
        self.frame(across, [*response.efforts, self.effort], 0.06)
        self.hover(
            x,
            response.efforts,
            lambda spot: (
                f"{formats.an_input(response.values[spot])}: {formats.amount(response.efforts[spot], self.unit)}"
            ),
        )
