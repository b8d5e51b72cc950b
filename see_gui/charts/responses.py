"""What inputs could change: all of them as a tornado, or one as a curve."""

import numpy as np

from engine.cases.profile import suits_log_axis
from engine.estimation.what_if import Response
from see_gui.charts.chart import DASHED
from see_gui.charts.rows import RowChart
from see_gui.core import formats
from see_gui.core.spelling import YES_NO, Spelling
from see_gui.core.theme import colours
from see_gui.widgets.basics import Part


class _Responses(RowChart):
    responses: list[Response]
    spelling: Spelling
    effort = 0.0

    def __init__(self, title: str, *tools: Part, tip: str = "") -> None:
        super().__init__(title, *tools, tip=tip)
        self.responses = []

    def show_responses(self, responses: list[Response], effort: float, spelling: Spelling) -> None:
        if (responses, effort) != (self.responses, self.effort) or spelling != self.spelling:
            self.responses, self.effort, self.spelling = responses, effort, spelling
            self.redraw()

    @property
    def unit(self) -> str:
        return self.spelling.cases.unit


class Tornado(_Responses):
    def __init__(self) -> None:
        tip = "Each input goes from a low to a high value in your history, or across the span that you gave."
        super().__init__("What each input could change", tip=tip)

    def draw(self) -> None:
        if not self.responses:
            return
        palette, shown = colours(), self.responses[: self.room_for_rows]
        rows, ends = np.arange(len(shown)), [one.ends for one in shown]
        low, high = (np.array([pair[side][1] for pair in ends]) for side in (0, 1))
        self.name_rows([formats.readable(one.name) for one in shown])
        values = [
            [self.fitted(self.spelling(one.name, one.ends[side][0]), 0.38 * self.plot_width) for one in shown]
            for side in (0, 1)
        ]
        self.x_axis.describe(
            formats.with_unit("Estimate", self.unit), log=True, write=formats.ticks_for(high.max())
        )
        middle = np.clip(self.effort, low, high)
        self.bars(low, middle, rows - 0.34, rows + 0.34, palette.series[0])
        self.bars(middle, high, rows - 0.34, rows + 0.34, palette.series[1])
        self.line([self.effort] * 2, [-0.5, len(rows) - 0.5], palette.text, width=1)
        self.notes(low, rows, values[0], side=-1)
        self.notes(high, rows, values[1])
        self.frame_rows(np.minimum(low, self.effort), np.maximum(high, self.effort), *values)

        def describe(spot: int) -> str:
            lines = (
                f"{self.spelling(shown[spot].name, value)}: {formats.amount(effort, self.unit)}"
                for value, effort in ends[spot]
            )
            return "\n".join([formats.readable(shown[spot].name), *lines])

        self.hover(np.full(len(rows), np.nan), rows, describe)


class ResponseCurve(_Responses):
    def draw(self) -> None:
        if not self.responses:
            return
        (response,), palette = self.responses, colours()
        names = [self.spelling(response.name, value) for value in response.values]
        is_number = response.is_number and not set(names) <= set(YES_NO)
        efforts, name = response.efforts, formats.readable(response.name)
        title, write = formats.with_unit("Estimate", self.unit), formats.ticks_for(float(efforts.max()))
        places = np.array(response.values if is_number else range(len(names)), dtype=float)
        ends = places[[0, -1]] if is_number else np.array([-0.5, len(places) - 0.5])
        # The frame takes in a tenth either way, so that a trifling difference looks like one.
        # Names read best in rows, as long as there is room for them.
        if not is_number and len(names) <= self.room_for_rows:
            self.name_rows(names)
            self.x_axis.describe(title, log=suits_log_axis(efforts), write=write)
            order = slice(None, None, -1)
        else:
            self.without_rows()
            self.x_axis.describe(
                name, log=is_number and suits_log_axis(places), names=None if is_number else names
            )
            self.y_axis.describe(title, log=suits_log_axis(efforts), write=write)
            order = slice(None)
        (x, y), level, framed = (
            one[order]
            for one in (
                (places, efforts),
                (ends, [self.effort] * 2),
                (ends, [*efforts, 0.9 * self.effort, 1.1 * self.effort]),
            )
        )
        self.line(level[0], level[1], palette.faint, width=1, style=DASHED)
        if is_number:
            self.line(x, y, palette.series[0])
        self.dots(x, y, palette.series[0], size=5 if is_number else 10, opacity=1)
        self.frame(framed[0], framed[1], 0.06 if is_number else 0.04)
        self.hover(x, y, lambda spot: f"{names[spot]}: {formats.amount(efforts[spot], self.unit)}")
