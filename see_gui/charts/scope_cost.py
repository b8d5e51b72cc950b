"""Design to cost: the P80 budget at each size."""

import numpy as np

from engine.estimation.design_to_cost import CostOfScope
from see_gui.charts.chart import DASHED, Chart
from see_gui.core import formats
from see_gui.core.theme import colours


class ScopeCost(Chart):
    def __init__(self) -> None:
        super().__init__(
            "What a budget buys", tip="The P80 budget at each size, with the other inputs as they are."
        )
        self._shown: tuple[CostOfScope | None, float | None, str] = None, None, ""

    def show_curve(self, curve: CostOfScope | None, budget: float | None, unit: str) -> None:
        if (curve, budget, unit) != self._shown:
            self._shown = curve, budget, unit
            self.redraw()

    def draw(self) -> None:
        (curve, budget, unit), palette = self._shown, colours()
        if curve is None:
            return
        sizes, budgets = curve.sizes, curve.budgets
        self.x_axis.describe(
            formats.with_unit(curve.column.name, curve.column.unit),
            log=True,
            write=formats.ticks_for(sizes[-1]),
        )
        self.y_axis.describe(
            formats.with_unit("P80 budget", unit), log=True, write=formats.ticks_for(budgets[-1])
        )
        self.line(sizes, budgets, palette.series[0], width=2.5)
        if budget and not (bought := curve.bought_by(budget)).bound:
            corner = np.array([[sizes[0], bought.size, bought.size], [budget, budget, budgets[0]]])
            self.line(corner[0], corner[1], palette.series[1], width=1.5, style=DASHED)
            self.dots([bought.size], [budget], palette.series[1], size=9, opacity=1)
        self.frame(sizes, budgets, 0.02)
        self.hover(
            sizes,
            budgets,
            lambda spot: f"{formats.amount(sizes[spot])}: {formats.amount(budgets[spot], unit)}",
        )
