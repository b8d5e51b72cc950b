"""Why this number: a bar for each step from a typical project to the estimate."""

import numpy as np

from engine.project.estimate import Driver, Estimate
from see_gui.charts.axis import shortened
from see_gui.charts.chart import Chart
from see_gui.core import formats
from see_gui.core.theme import colours


def driver_name(driver: Driver, most: int = 100) -> str:
    if driver.value is None:
        return driver.name
    value = shortened(formats.an_input(driver.value), most // 2 - 2)
    return f"{shortened(formats.readable(driver.name), most - 3 - len(value))} = {value}"


def driver_effect(driver: Driver, multiplies: bool) -> str:
    return (
        formats.factor(driver.after / driver.before)
        if multiplies
        else formats.signed(driver.after - driver.before)
    )


class DriverBars(Chart):
    def __init__(self) -> None:
        super().__init__(
            "Why this number",
            tip="SHAP values: how far each input moves the estimate from a typical project.",
        )
        self._estimate: Estimate | None = None
        self._unit = ""

    def show_estimate(self, estimate: Estimate, unit: str) -> None:
        if self._estimate is None or (estimate.drivers, unit) != (self._estimate.drivers, self._unit):
            self._estimate, self._unit = estimate, unit
            self.redraw()

    def draw(self) -> None:
        if self._estimate is None or not self._estimate.drivers:
            return
        drivers, multiplies, palette = self._estimate.drivers, self._estimate.drivers_multiply, colours()
        before, after = np.array([(one.before, one.after) for one in drivers]).T
        rows, ends = np.arange(1, len(drivers) + 1), (before[0], after[-1])
        effects = [driver_effect(one, multiplies) for one in drivers]
        texts = [formats.amount(ends[0]), *effects, formats.amount(ends[1])]
        self.name_rows(["A typical project", *(driver_name(one, 30) for one in drivers), "This project"])
        self.x_axis.describe(
            formats.with_unit("Effort", self._unit), log=multiplies, write=formats.ticks_for(after.max())
        )
        self.line(
            np.append(before, ends[1]).repeat(2),
            np.add.outer(np.arange(len(rows) + 1), [0, 1]).ravel(),
            palette.outline,
            width=1,
            connect="pairs",
        )
        for chosen, colour in ((after > before, palette.series[1]), (after <= before, palette.series[0])):
            self.bars(before[chosen], after[chosen], rows[chosen] - 0.36, rows[chosen] + 0.36, colour)
        self.dots(ends, [0, len(rows) + 1], palette.text, size=8, opacity=1)
        rightmost = [ends[0], *np.maximum(before, after), ends[1]]
        self.notes(rightmost, range(len(texts)), texts)
        low, high = self.x_axis.place([min(*before, *after), max(rightmost)])
        room = (high - low) or abs(high) * 0.1 or 1
        self.frame(
            [self.x_axis.value_at(low - 0.04 * room), self.x_axis.value_at(high + 0.3 * room)],
            [-0.6, len(rows) + 1.6],
            0,
        )

        def describe(spot: int) -> str:
            step = f"from {formats.amount(before[spot])} to {formats.amount(after[spot], self._unit)}"
            return f"{driver_name(drivers[spot])}\n{effects[spot]}: {step}"

        self.hover(np.full(len(rows), np.nan), rows, describe)
