"""The MASE paper's front and its baselines, over a faint cloud of the subsets tried."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.project.results import FeatureSearch
from engine.recipe import Objective
from engine.selection.front import Subset
from see_gui.charts.chart import DASHED
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.recipe.settings import OBJECTIVES
from see_gui.tabs.selection.front_chart import FrontChart, written_share

# Each baseline's name, its pyqtgraph symbol, and the same shape for the legend.
_BASELINES = {
    "nofs": ("All features", "s", "□"),
    "fsfs": ("Forward", "t2", "▷"),
    "bsfs": ("Backward", "t3", "◁"),
    "sofs": ("Genetic", "d", "◇"),
}


def written_error(error: float, objective: Objective) -> str:
    return formats.measure(error) if objective == "mae" else written_share(error)


class PaperChart(FrontChart):
    found: FeatureSearch | None

    def __init__(self) -> None:
        super().__init__("Fewer features against plain analogy's error")

    def steps(self) -> Sequence[Subset]:
        return self.found.selection.front if self.found else ()

    def draw(self) -> None:
        if self.found is None:
            return
        found, palette = self.found, colours()
        selection, nested = found.selection, found.nested
        self.x_axis.describe("Number of features", whole=True)
        write = partial(written_error, objective=selection.objective)
        self.y_axis.describe(
            OBJECTIVES[selection.objective],
            write=formats.tick if selection.objective == "mae" else formats.fine_percent,
        )
        spots = [(one, one.error, "On the front") for one in selection.front]
        sizes, errors = [len(one.features) for one in selection.front], [one.error for one in selection.front]
        cloud = np.array(selection.cloud_sizes) + np.random.default_rng(0).uniform(
            -0.22, 0.22, len(selection.cloud_sizes)
        )
        self.dots(cloud, selection.cloud_errors, palette.faint, size=4, opacity=0.28)
        legend = [("●", palette.series[0], "As searched")]
        if nested:
            unseen = list(map(nested.error_of, selection.front))
            self.line(sizes, unseen, palette.series[1], style=DASHED)
            self.dots(sizes, unseen, palette.series[1], size=10, opacity=1, symbol="t1")
            spots += [
                (one, error, "On unseen cases") for one, error in zip(selection.front, unseen, strict=True)
            ]
            legend.append(("▲", palette.series[1], "On unseen cases"))
        for method, one in found.baselines.items():
            name, symbol, mark = _BASELINES[method]
            self.ring(one, palette.muted, 15, symbol, width=1.2)
            spots.append((one, one.error, f"{name} ({method.upper()})"))
            legend.append((mark, palette.muted, name))
        self.line(sizes, errors, palette.series[0])
        self.dots(sizes, errors, palette.series[0], size=10, opacity=1)
        names: dict[Subset, list[str]] = {selection.knee: ["knee"]}
        if found.suggestion:
            names.setdefault(found.suggestion, []).append("suggested")
        labels = [(len(one.features), one.error, ", ".join(words)) for one, words in names.items()]
        self.finish(spots, legend, labels, write)
        x, y = [len(one.features) for one, _, _ in spots], [error for _, error, _ in spots]
        # The worst of the cloud would squeeze the front into a corner.
        top = max(*y, float(np.median(selection.cloud_errors or y)))
        self.frame(
            [0.6, max(*x, *selection.cloud_sizes) + 0.4],
            [min(y) - 0.1 * (top - min(y)), top + 0.05 * (top - min(y))],
            0.03,
        )
