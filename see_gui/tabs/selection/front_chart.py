"""What both fronts' charts share: choosing a point by click or key, zooming, and labels."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from engine.errors import counted
from engine.selection.front import Subset
from see_gui.charts.chart import DASHED, Chart
from see_gui.charts.labels import Labels
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.tabs.selection.subset_card import named
from see_gui.widgets.basics import button

Spot = tuple[Subset, float, str]  # a subset, where it is drawn, and what that error is
_KEY = Qt.Key
_STEPS = {_KEY.Key_Left: -1, _KEY.Key_Up: -1, _KEY.Key_Right: 1, _KEY.Key_Down: 1}
_STEPS |= {_KEY.Key_Home: -9999, _KEY.Key_End: 9999}
_ZOOMS = {_KEY.Key_Plus: 0.7, _KEY.Key_Equal: 0.7, _KEY.Key_Minus: 1 / 0.7}
_TIP = "Click a point, or use the arrow keys. Scroll, or press + and -, to zoom; drag to move."


def written_share(error: float) -> str:
    """Whole percents would not tell small errors apart."""
    return formats.percent(error) if error >= 0.0995 else f"{formats.fixed(100 * error, 1)}%"


class FrontChart(Chart):
    chosen = Signal(tuple)

    def __init__(self, title: str) -> None:
        self.whole = button("Show all", self.reset_zoom, "Undo the zoom (0)", "link")
        super().__init__(title, self.whole, tip=_TIP)
        self.whole.hide()
        self.found: Any = None
        self.current: Subset | None = None
        self.held: Subset | None = None  # to compare the current one with
        self.labels: Labels | None = None
        self._drawn: Sequence[Spot] = ()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Pareto front")
        self.setAccessibleDescription(_TIP)
        self.plot.setMouseEnabled(True, True)
        self.plot.vb.sigRangeChangedManually.connect(lambda _: self.whole.show())
        self.picked.connect(self._pick)

    def steps(self) -> Sequence[Subset]:
        """The points that the arrow keys go through, by size."""
        raise NotImplementedError

    def height_of(self, subset: Subset) -> float:
        return subset.error

    def show_front(self, found: Any, current: Subset | None, held: Subset | None) -> None:
        if found is not self.found or (current, held) != (self.current, self.held):
            if found is None or self.found is None or found.input_digest != self.found.input_digest:
                self.whole.hide()
            self.found, self.current, self.held = found, current, held
            self.redraw()

    def reset_zoom(self) -> None:
        self.whole.hide()
        self.redraw()

    def frame(self, x: Any, y: Any, padding: float = 0.05) -> None:
        if self.whole.isHidden():  # the user has not zoomed
            self.plot.setLimits(xMin=0, xMax=1.25 * max(x) + 1, yMin=-0.1 * max(y), yMax=4 * max(y) or 1)
            super().frame(x, y, padding)

    def _pick(self, spot: int) -> None:
        self.setFocus()
        self.chosen.emit(self._drawn[spot][0].features)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current = Qt.Key(event.key()), self.current
        if self.found is None or key not in (*_STEPS, *_ZOOMS, _KEY.Key_0):
            super().keyPressEvent(event)
        elif key in _STEPS:
            steps, size = self.steps(), len(current.features) if current else 0
            place = max(sum(len(one.features) <= size for one in steps) - 1, 0)
            self.chosen.emit(steps[min(max(place + _STEPS[key], 0), len(steps) - 1)].features)
        elif key in _ZOOMS:
            self.plot.vb.scaleBy(
                [_ZOOMS[key]] * 2, current and (len(current.features), self.height_of(current))
            )
            self.whole.show()
        else:
            self.reset_zoom()

    def ring(self, subset: Subset, colour: str, size: int, symbol: str = "o", **pen: Any) -> None:
        x, y = [len(subset.features)], [self.height_of(subset)]
        self.dots(x, y, colour, size=size, opacity=0, symbol=symbol, pen=pg.mkPen(colour, **pen))

    def finish(
        self,
        spots: list[Spot],
        legend: list[tuple[str, str, str]],
        labels: Sequence[tuple[float, float, str]],
        write: Callable[[float], str],
    ) -> None:
        """Rings the chosen points, and adds to `spots` any that the user made."""
        palette = colours()
        for one, style in ((self.held, DASHED), (self.current, Qt.PenStyle.SolidLine)):
            if one:
                self.ring(one, palette.text, 22, width=2, style=style)
            if one and all(set(one.features) != set(other.features) for other, _, _ in spots):
                self.dots([len(one.features)], [one.error], palette.series[2], size=10, opacity=1)
                spots.append((one, one.error, "Your own subset"))
                legend.append(("●", palette.series[2], "Yours"))
        if self.held and self.current and self.held != self.current:
            pair = {"A": self.held, "B": self.current}
            labels = [
                *((len(one.features), self.height_of(one), name) for name, one in pair.items()),
                *labels,
            ]
        self.explain(list(dict.fromkeys(legend)))
        self._drawn = spots
        x, y = [len(one.features) for one, _, _ in spots], [error for _, error, _ in spots]
        curves = [
            np.column_stack(one.getData()) for one in self.plot.items if isinstance(one, pg.PlotCurveItem)
        ]
        along = [
            point for curve in curves for ends in pairwise(curve) for point in np.linspace(*ends, 12).tolist()
        ]
        self.labels = Labels(labels, list(zip(x, y, strict=True)), along)
        self.plot.addItem(self.labels, ignoreBounds=True)

        def describe(spot: int) -> str:
            one, error, what = spots[spot]
            return (
                f"{what}: {write(error)}\n{counted(len(one.features), 'feature')}: {named(one.features, 8)}"
            )

        self.hover(x, y, describe)
