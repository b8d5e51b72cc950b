"""Real and synthetic cases, as points and as distributions."""

from typing import Any

import numpy as np

from engine.analyses.augmentation import Augmented
from engine.cases.profile import suits_log_axis
from engine.runtime.arrays import Floats
from see_gui.charts.axis import Axis, shortened
from see_gui.charts.chart import Chart
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.widgets.basics import Choice

_COMPONENTS = {0: "PCA component 1", 1: "PCA component 2"}


def _columns(augmented: Augmented) -> dict[Any, str]:
    return {name: formats.readable(name) for name in (augmented.effort_name, *augmented.real.names)}


class CasePlane(Chart):
    def __init__(self) -> None:
        self.across, self.up = (Choice(name, chosen=lambda _: self.redraw()) for name in ("Across", "Up"))
        super().__init__("Cases", self.across, self.up, tip="Point at a synthetic case to see its parents.")
        for choice in (self.across, self.up):
            choice.setToolTip(
                formats.tip(
                    "The two PCA components are the flat view that shows most of how the cases differ."
                )
            )
        self.augmented: Augmented | None = None
        self.links: Any = None
        self._real: Floats = np.empty((0, 2))
        self._synthetic: Floats = np.empty((0, 2))
        self.hovered.connect(self.link_to_parents)

    def show_cases(self, augmented: Augmented) -> None:
        if augmented is not self.augmented:
            self.augmented = augmented
            self.across.offer(_COMPONENTS | _columns(augmented))
            self.up.offer({1: _COMPONENTS[1]} | _COMPONENTS | _columns(augmented))
            self.redraw()

    def _along(self, augmented: Augmented, axis: Axis, chosen: int | str) -> tuple[Floats, Floats]:
        if isinstance(chosen, int):
            axis.describe(_COMPONENTS[chosen])
            return augmented.plane[0][:, chosen], augmented.plane[1][:, chosen]
        feature, (real, synthetic) = augmented.feature(chosen), augmented.values(chosen)
        real, synthetic = real[augmented.shown_real], synthetic[augmented.shown]
        if feature.is_continuous:
            axis.describe(formats.readable(chosen), log=suits_log_axis(real))
            return real, synthetic
        levels, random = np.union1d(real, synthetic), np.random.default_rng(len(axis.orientation))
        axis.describe(
            formats.readable(chosen),
            names=[shortened(str(feature.decode(one) or "gap"), 12) for one in levels]
            if len(levels) <= 10
            else [],
        )
        first, second = (
            np.searchsorted(levels, values) + random.uniform(-0.2, 0.2, len(values))
            for values in (real, synthetic)
        )
        return first, second

    def draw(self) -> None:
        augmented, (blue, orange, *_) = self.augmented, colours().series
        if augmented is None:
            return
        x, y = (
            self._along(augmented, self.x_axis, self.across.value),
            self._along(augmented, self.y_axis, self.up.value),
        )
        self._real, self._synthetic = np.column_stack([x[0], y[0]]), np.column_stack([x[1], y[1]])
        self.dots(x[1], y[1], orange, size=6, opacity=0.5, symbol="t1")
        self.dots(x[0], y[0], blue, size=8 if len(x[0]) < 300 else 5, opacity=0.85)
        self.links = self.line([], [], colours().text, width=1.5)
        sampled = f" ({formats.number(len(x[1]))} of them)" if len(x[1]) < len(augmented.synthetic) else ""
        self.explain([("●", blue, "Real"), ("▲", orange, f"Synthetic{sampled}")])
        every_x, every_y = np.concatenate(x[::-1]), np.concatenate(y[::-1])
        self.frame(every_x, every_y)
        self.hover(every_x, every_y, self._describe_case)

    def _describe_case(self, spot: int) -> str:
        assert self.augmented is not None
        augmented, synthetic = self.augmented, self.augmented.synthetic
        effort = formats.readable(augmented.effort_name)
        if spot >= len(self._synthetic):
            case = augmented.shown_real[spot - len(self._synthetic)]
            return f"{augmented.names[case]}\n{effort}: {formats.measure(augmented.real.effort[case])}"
        first, second = (augmented.names[parent] for parent in synthetic.parents[spot])
        mix = f"{formats.percent(synthetic.mix[spot])} {first}, {formats.percent(1 - synthetic.mix[spot])} {second}"
        return f"Synthetic: {mix}\n{effort}: {formats.measure(synthetic.effort[spot])}"

    def link_to_parents(self, spot: int) -> None:
        points = np.empty((0, 2))
        if self.augmented and 0 <= spot < len(self._synthetic):
            first, second = self._real[
                np.searchsorted(self.augmented.shown_real, self.augmented.synthetic.parents[spot])
            ]
            points = np.array([first, self._synthetic[spot], second])
        self.links.setData(self.x_axis.place(points[:, 0]), self.y_axis.place(points[:, 1]))


class BeforeAndAfter(Chart):
    def __init__(self) -> None:
        self.feature = Choice("Feature", chosen=lambda _: self.redraw())
        super().__init__("Before and after", self.feature)
        self._augmented: Augmented | None = None

    def show_cases(self, augmented: Augmented) -> None:
        if augmented is not self._augmented:
            self._augmented = augmented
            self.feature.offer(_columns(augmented))
            self.redraw()

    def draw(self) -> None:
        if self._augmented is None:
            return
        found, (blue, orange, *_) = self._augmented.distribution(self.feature.value), colours().series
        names = found.names and [shortened(name, 50 // len(found.names)) for name in found.names]
        self.x_axis.describe(formats.readable(self.feature.value), log=found.is_log, names=names)
        self.y_axis.describe("Share of cases", write=formats.fine_percent)
        edges = self.x_axis.place(found.edges)
        start, middle, end = (
            [self.x_axis.value_at(place) for place in edges[:-1] + share * np.diff(edges)]
            for share in (0.1, 0.5, 0.9)
        )
        self.bars(start, middle, 0 * found.real, found.real, blue)
        self.bars(middle, end, 0 * found.real, found.augmented, orange)
        self.explain([("■", blue, "Real"), ("■", orange, "With synthetic")])
        self.frame(found.edges, [0, 1.05 * max(*found.real, *found.augmented)], 0)

        def describe(spot: int) -> str:
            name = (
                found.names[spot]
                if found.names
                else " to ".join(map(formats.measure, found.edges[spot : spot + 2]))
            )
            before, after = formats.percent(found.real[spot]), formats.percent(found.augmented[spot])
            return f"{name}\nReal {before}, with synthetic {after}"

        self.hover(middle, np.full(len(middle), np.nan), describe)
