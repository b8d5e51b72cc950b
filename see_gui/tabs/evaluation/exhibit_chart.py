"""A paper's figure, drawn from its table."""

import numpy as np

from engine.evaluation.experiments.experiment import Exhibit
from engine.runtime.arrays import Floats
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.tabs.evaluation.charts import ComparisonChart

_MOST_ROWS, _MOST_NAMED = 12, 8  # of a heatmap


class ExhibitChart(ComparisonChart):
    exhibit: Exhibit | None = None

    def show_exhibit(self, exhibit: Exhibit) -> None:
        if exhibit is not self.exhibit:
            self.exhibit = exhibit
            self.heading.setText(exhibit.caption)
            self.redraw()

    def draw(self) -> None:
        if self.exhibit is None:
            return
        table, figure = self.exhibit.table, self.exhibit.figure
        rows, series = list(map(str, table.iloc[:, 0])), list(map(str, table.columns[1:]))
        values = table.iloc[:, 1:].to_numpy(dtype=float)
        self.plot.showAxes((figure != "radar", False, False, figure != "radar"))
        self.plot.setAspectLocked(False)
        self.plot.invertY(False)
        self.explain([])
        if figure == "radar":
            self.draw_radar(series, values.T)
        elif figure == "boxes":
            self.draw_boxes(rows, values)
        elif figure == "bars":
            self._draw_bars(rows, series, np.nan_to_num(values))
        else:
            self._draw_heatmap(list(map(formats.readable, rows[:_MOST_ROWS])), series, values[:_MOST_ROWS])

    def _draw_bars(self, rows: list[str], series: list[str], values: Floats) -> None:
        palette, width = colours(), 0.8 / len(series)
        self.x_axis.describe("Model", names=rows)
        self.y_axis.describe("Gain over the baseline", write=lambda gain: f"{formats.number(gain, 4)}%")
        lefts = np.add.outer(np.arange(len(rows)), np.arange(len(series)) * width - 0.4)
        for left, heights, colour in zip(lefts.T, values.T, palette.series, strict=False):
            self.bars(left, left + 0.9 * width, 0 * heights, heights, colour)
        self.line([-0.5, len(rows) - 0.5], [0, 0], palette.muted, width=1)
        self.explain([("■", colour, name) for name, colour in zip(series, palette.series, strict=False)])
        self.frame([-0.5, len(rows) - 0.5], [0, *values.flat])

        def describe(spot: int) -> str:
            place, one = divmod(spot, len(series))
            return f"{rows[place]}\n{series[one]}: {formats.signed(values[place, one])}%"

        self.hover((lefts + width / 2).ravel(), np.full(values.size, np.nan), describe)

    def _draw_heatmap(self, rows: list[str], series: list[str], values: Floats) -> None:
        palette, (down, across) = colours(), np.divmod(np.arange(values.size), len(series))
        blue, orange, *_ = palette.series
        self.name_rows(rows)
        if (values >= 0).all() and len(series) <= _MOST_NAMED:
            self.x_axis.describe("Model family", names=series)
            darkest = 1.8 * float(values.max())  # beyond every value, so cells stay pale enough for text
            self.heatmap(values, 0, darkest, [palette.surface, blue])
            self.notes(across, down, list(map(formats.percent, values.ravel().tolist())), side=0)
        else:
            reach = float(np.quantile(np.abs(values), 0.97))
            self.x_axis.describe(
                "Cases, from least to most effort", whole=True, write=lambda place: formats.number(place + 1)
            )
            self.heatmap(values, -reach, reach, [blue, palette.surface, orange])
            self.explain([("■", blue, "Lowers effort"), ("■", orange, "Raises effort")])
        self.frame([-0.5, len(series) - 0.5], [-0.5, len(rows) - 0.5], 0)
        self.hover(
            across,
            down,
            lambda spot: f"{rows[down[spot]]}\n{series[across[spot]]}: {formats.measure(values.item(spot))}",
        )
