"""Charts that compare methods."""

from collections.abc import Sequence

import numpy as np

from engine.evaluation.evaluation import Evaluation
from engine.evaluation.scores import RADAR_METRICS, radar_shares
from engine.metrics import METRIC_NAMES
from engine.recipe import title_of
from engine.runtime.arrays import Floats
from see_gui.charts.chart import DASHED, Chart
from see_gui.core import formats
from see_gui.core.theme import colours, translucent

_MOST_ON_RADAR = 4


class ComparisonChart(Chart):
    def draw_boxes(self, names: Sequence[str], boxes: Floats) -> None:
        """`boxes` is methods x five percentiles of the relative error."""
        rows, blue = np.arange(len(names)), colours().series[0]
        self.name_rows(names)
        self.x_axis.describe("Relative error", write=formats.fine_percent)
        self.line(boxes[:, [0, 4]].ravel(), rows.repeat(2), colours().muted, width=1, connect="pairs")
        self.bars(boxes[:, 1], boxes[:, 3], rows - 0.3, rows + 0.3, translucent(blue, 0.55))
        self.line(
            boxes[:, 2].repeat(2), np.add.outer(rows, [-0.3, 0.3]).ravel(), colours().text, connect="pairs"
        )
        self.frame([0, min(boxes[:, 4].max(), 1.8 * boxes[:, 3].max())], [-0.5, len(rows) - 0.5], 0.01)

        def describe(spot: int) -> str:
            low, lower, middle, upper, high = map(formats.percent, boxes[spot])
            spread = f"Half: {lower} to {upper}\nNine in ten: {low} to {high}"
            return f"{names[spot]}\nMedian {middle}\n{spread}"

        self.hover(np.full(len(rows), np.nan), rows, describe)

    def draw_radar(self, names: Sequence[str], shares: Floats) -> None:
        """`shares` is methods x metrics."""
        palette = colours()
        angles = np.pi / 2 - 2 * np.pi * np.arange(len(RADAR_METRICS) + 1) / len(RADAR_METRICS)
        x, y = np.cos(angles), np.sin(angles)
        for side in ("left", "bottom"):
            self.plot.hideAxis(side)
        self.plot.setAspectLocked()
        for radius in (0.5, 1):
            self.line(radius * x, radius * y, palette.outline, width=1, style=DASHED)
        spokes_x, spokes_y = np.outer(x[:-1], [0, 1]).ravel(), np.outer(y[:-1], [0, 1]).ravel()
        self.line(spokes_x, spokes_y, palette.border, width=1, connect="pairs")
        for place, metric in enumerate(RADAR_METRICS):
            self.note(
                x[place],
                y[place],
                METRIC_NAMES[metric],
                (0.5 - 0.55 * x[place], 0.5 + 0.5 * y[place]),
                palette.muted,
            )
        for radii, colour in reversed(list(zip(shares, palette.series, strict=False))):
            self.line(np.append(radii, radii[0]) * x, np.append(radii, radii[0]) * y, colour)
        self.explain([("━", colour, name) for name, colour in zip(names, palette.series, strict=False)])
        self.frame([-1.6, 1.6], [-1.1, 1.3], 0)

        def describe(spot: int) -> str:
            method, metric = divmod(spot, len(RADAR_METRICS))
            share = formats.percent(shares[method, metric])
            return f"{names[method]}\n{METRIC_NAMES[RADAR_METRICS[metric]]}: {share} of the best"

        self.hover((shares * x[:-1]).ravel(), (shares * y[:-1]).ravel(), describe)


class _OfEvaluation(ComparisonChart):
    found: Evaluation | None = None

    def show_evaluation(self, found: Evaluation | None) -> None:
        if found is not self.found:
            self.found = found
            self.redraw()


class ErrorBoxes(_OfEvaluation):
    def draw(self) -> None:
        if scores := self.found and self.found.scores:
            self.draw_boxes([title_of(one.name) for one in scores], np.array([one.box for one in scores]))


class Radar(_OfEvaluation):
    def draw(self) -> None:
        if scores := self.found and self.found.scores[:_MOST_ON_RADAR]:
            self.draw_radar(
                [title_of(one.name) for one in scores], radar_shares([one.metrics for one in scores])
            )
