"""The recipe's error on unseen cases at each number of inputs, against its error with all of them."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtGui import QColor

from engine.errors import counted
from engine.evaluation.recipe_front import Point, RecipeFront
from engine.selection.front import Subset
from see_gui.charts.chart import DASHED
from see_gui.core import formats
from see_gui.core.theme import colours, translucent
from see_gui.tabs.selection.front_chart import FrontChart, Spot, written_share


def written_closely(error: float) -> str:
    """Points near the line differ by less than one percent."""
    return f"{formats.fixed(100 * error, 1)}%"


class RecipeChart(FrontChart):
    found: RecipeFront | None

    def __init__(self) -> None:
        super().__init__("Fewer inputs against error")

    def steps(self) -> Sequence[Subset]:
        return self.found.points if self.found else ()

    def height_of(self, subset: Subset) -> float:
        return subset.unseen.error if isinstance(subset, Point) and subset.unseen else subset.error

    def draw(self) -> None:
        if (found := self.found) is None:
            return
        palette, every = colours(), found.all_features
        blue, orange, *_ = palette.series
        self.x_axis.describe("Number of inputs", whole=True)
        self.y_axis.describe("Typically within", write=formats.fine_percent)
        tested = [(one, one.unseen) for one in found.points if one.unseen]
        spots: list[Spot] = [(one, unseen.error, "On unseen cases") for one, unseen in tested]
        legend, sizes = [], [len(one.features) for one, _ in tested]
        if tested:
            edges = [[unseen.low for _, unseen in tested], [unseen.high for _, unseen in tested]]
            low, high = (pg.PlotCurveItem(sizes, edge) for edge in edges)
            self.plot.addItem(pg.FillBetweenItem(low, high, translucent(blue, 0.14)))
            legend += [
                ("●", blue, "On unseen cases"),
                ("■", translucent(blue, 0.3).name(QColor.NameFormat.HexArgb), "Could be chance"),
            ]
        self.line([0, 1.25 * found.inputs + 1.5], [every, every], orange, width=1.5, style=DASHED)
        searched = [len(one.features) for one in found.points], [one.error for one in found.points]
        self.line(*searched, palette.faint, width=1)
        self.dots(*searched, palette.faint, size=6, opacity=1)
        spots += [(one, one.error, "As searched, which flatters") for one in found.points]
        unseen_errors = [unseen.error for _, unseen in tested]
        self.line(sizes, unseen_errors, blue)
        self.dots(sizes, unseen_errors, blue, size=10, opacity=1)
        legend += [("╍", orange, "Every input"), ("•", palette.faint, "As searched")]
        labels = [(found.inputs, every, f"All {counted(found.inputs, 'input')}: {written_share(every)}")]
        if (best := found.suggestion) and len(best.features) < found.inputs:
            labels.insert(0, (len(best.features), self.height_of(best), f"Suggested: {len(best.features):,}"))
        self.finish(spots, legend, labels, written_closely)
        y = [every, *(error for _, error, _ in spots), *(unseen.low for _, unseen in tested)]
        y += [min(unseen.high, 1.25 * max(y)) for _, unseen in tested]
        # At least a fifth either way, so that a flat curve looks flat.
        self.frame([0.6, found.inputs + 0.4], [min(*y, 0.8 * every), max(*y, 1.2 * every)], 0.04)
