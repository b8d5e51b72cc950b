"""The chance that a backlog is done by each date."""

from datetime import date

import numpy as np

from engine.estimation.backlog import Backlog
from engine.project.timescale import after
from see_gui.charts.chart import DASHED, Chart
from see_gui.charts.labels import Labels
from see_gui.core import formats
from see_gui.core.theme import colours, translucent

_CHANCES = np.arange(2, 97) / 100


class FinishCurve(Chart):
    def __init__(self) -> None:
        super().__init__("Chance that all is done within")
        self._shown: tuple[Backlog | None, date | None] = None, None
        self.redraw()

    def show_backlog(self, backlog: Backlog | None, due: date | None) -> None:
        if (backlog, due) != self._shown:
            self._shown = backlog, due
            self.redraw()

    def draw(self) -> None:
        (backlog, due), palette = self._shown, colours()
        self.y_axis.describe("Chance", write=formats.percent)
        if backlog is None:
            self.say_instead("Type a capacity to see the dates.")
            return
        weeks = np.quantile(backlog.weeks, _CHANCES)
        self.x_axis.describe(f"Weeks from {formats.day(backlog.start)}")
        self.bars(
            [backlog.weeks_at(0.1)], [backlog.weeks_at(0.9)], [0], [1], translucent(palette.series[0], 0.1)
        )
        self.line(weeks, _CHANCES, palette.series[0], width=2.5)
        marked = [
            (backlog.weeks_at(chance), chance, formats.day(backlog.finish(chance))) for chance in (0.5, 0.8)
        ]
        points, along = [one[:2] for one in marked], list(zip(weeks.tolist(), _CHANCES.tolist(), strict=True))
        self.dots([x for x, _ in points], [y for _, y in points], palette.series[0], size=9, opacity=1)
        if due:
            due_weeks = (due - backlog.start).days / 7
            self.line([due_weeks] * 2, [0, 1], palette.series[1], style=DASHED)
            along += [(due_weeks, chance) for chance in _CHANCES[::2].tolist()]
        self.plot.addItem(Labels(marked, points, along), ignoreBounds=True)
        self.frame(weeks, [0, 1], 0.02)
        self.hover(
            weeks,
            _CHANCES,
            lambda spot: (
                f"{formats.percent(_CHANCES[spot])} by {formats.day(after(backlog.start, 7 * weeks[spot]))}"
            ),
        )
