"""The Pareto front, over a faint cloud of the subsets tried."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from engine.errors import counted, listed
from engine.project.results import FeatureSearch
from engine.recipe import Objective
from engine.selection.front import Subset
from see_gui.charts.chart import DASHED, Chart
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.recipe.settings import OBJECTIVES
from see_gui.widgets.basics import Part

# Each baseline's name, its pyqtgraph symbol, and the same shape for the legend.
_BASELINES = {
    "nofs": ("All features", "s", "□"),
    "fsfs": ("Forward", "t2", "▷"),
    "bsfs": ("Backward", "t3", "◁"),
    "sofs": ("Genetic", "d", "◇"),
}


def written_error(error: float, objective: Objective) -> str:
    return formats.measure(error) if objective == "mae" else formats.percent(error)


class FrontChart(Chart):
    chosen = Signal(tuple)

    def __init__(self, *tools: Part) -> None:
        super().__init__(
            "Fewer features against lower error", *tools, tip="Click a point, or use the arrow keys."
        )
        self.found: FeatureSearch | None = None
        self.current: Subset | None = None
        self._subsets: list[Subset] = []
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Pareto front")
        self.picked.connect(self._pick)

    def show_front(self, found: FeatureSearch | None, current: Subset | None) -> None:
        if found is not self.found or current != self.current:
            self.found, self.current = found, current
            self.redraw()

    def _pick(self, spot: int) -> None:
        self.setFocus()
        self.chosen.emit(self._subsets[spot].features)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Up: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Down: 1,
            Qt.Key.Key_Home: -9999,
            Qt.Key.Key_End: 9999,
        }
        step = steps.get(Qt.Key(event.key()))
        if step is None or self.found is None:
            super().keyPressEvent(event)
            return
        front = self.found.selection.front
        place = front.index(
            self.found.selection.best_up_to(len(self.current.features) if self.current else 0)
        )
        self.chosen.emit(front[min(max(place + step, 0), len(front) - 1)].features)

    def draw(self) -> None:
        if self.found is None:
            return
        found, palette = self.found, colours()
        selection, nested = found.selection, found.nested
        self.x_axis.describe("Number of features", whole=True)
        self.y_axis.describe(
            OBJECTIVES[selection.objective], write=lambda error: written_error(error, selection.objective)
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
            self._ring(one, palette.muted, 15, 1.2, symbol)
            spots.append((one, one.error, f"{name} ({method.upper()})"))
            legend.append((mark, palette.muted, name))
        self.line(sizes, errors, palette.series[0])
        self.dots(sizes, errors, palette.series[0], size=10, opacity=1)
        self._name_points(found)
        if self.current:
            self._ring(self.current, palette.text, 22, 2, "o")
            if all(set(self.current.features) != set(one.features) for one, _, _ in spots):
                self.dots(
                    [len(self.current.features)], [self.current.error], palette.series[2], size=10, opacity=1
                )
                spots.append((self.current, self.current.error, "Your own subset"))
                legend.append(("●", palette.series[2], "Yours"))
        self.explain(legend)
        self._subsets = [one for one, _, _ in spots]
        x, y = [len(one.features) for one in self._subsets], [error for _, error, _ in spots]
        # The worst of the cloud would squeeze the front into a corner.
        top = max(*y, float(np.median(selection.cloud_errors or y)))
        self.frame(
            [0.6, max(*x, *selection.cloud_sizes) + 0.4],
            [min(y) - 0.1 * (top - min(y)), top + 0.05 * (top - min(y))],
            0.03,
        )

        def describe(spot: int) -> str:
            one, error, what = spots[spot]
            features = f"{counted(len(one.features), 'feature')}: {listed(list(one.features), 8)}"
            return f"{what}: {written_error(error, selection.objective)}\n{features}"

        self.hover(x, y, describe)

    def _ring(self, subset: Subset, colour: str, size: int, width: float, symbol: str) -> None:
        self.dots(
            [len(subset.features)],
            [subset.error],
            colour,
            size=size,
            opacity=0,
            symbol=symbol,
            pen=pg.mkPen(colour, width=width),
        )

    def _name_points(self, found: FeatureSearch) -> None:
        names: dict[Subset, list[str]] = {found.selection.knee: ["knee"]}
        if found.suggestion:
            names.setdefault(found.suggestion, []).append("suggested")
        for one, words in names.items():
            self.note(
                len(one.features),
                one.error,
                "   " * (one == found.selection.front[0]) + ", ".join(words),
                (0, 0.5) if one == found.selection.front[0] else (0.5, -0.45),
            )
