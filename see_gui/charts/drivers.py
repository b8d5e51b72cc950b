"""Why this number: a bar for each step from a typical project to the estimate."""

import numpy as np

from engine.project.estimate import Driver, Estimate
from see_gui.charts.axis import shortened
from see_gui.charts.rows import RowChart
from see_gui.core import formats, odds_sentences
from see_gui.core.spelling import Spelling
from see_gui.core.theme import colours


def driver_name(driver: Driver, spelling: Spelling) -> str:
    if driver.value is None:
        return driver.name
    return f"{shortened(formats.readable(driver.name), 50)} = {shortened(spelling(driver.name, driver.value), 48)}"


def driver_effect(driver: Driver, multiplies: bool) -> str:
    return (
        formats.factor(driver.after / driver.before)
        if multiplies
        else formats.signed(driver.after - driver.before)
    )


class DriverBars(RowChart):
    def __init__(self) -> None:
        super().__init__(
            "Why this number",
            tip="SHAP values: how far each input moves the estimate from a typical project.",
        )
        self._estimate: Estimate | None = None
        self._spelling: Spelling | None = None

    def show_estimate(self, estimate: Estimate, spelling: Spelling) -> None:
        if self._estimate is None or (estimate.drivers, spelling) != (self._estimate.drivers, self._spelling):
            self._estimate, self._spelling = estimate, spelling
            self.redraw()

    def row_name(self, name: str) -> str:
        """Where it is too long, the input's name and its value share the room."""
        start, equals, value = name.partition(" = ")
        room, width = self.room_for_names - 2, self.fontMetrics().horizontalAdvance
        end = self.fitted(equals + value, max(room - width(start), room / 2))
        return self.fitted(start, room - width(end) + 1) + end

    def draw(self) -> None:
        spelling = self._spelling
        if self._estimate is None or spelling is None or not self._estimate.drivers:
            return
        drivers = self._estimate.leading_drivers(max(self.room_for_rows - 2, 2))
        unit, multiplies, palette = spelling.cases.unit, self._estimate.drivers_multiply, colours()
        names = [driver_name(one, spelling) for one in drivers]
        before, after = np.array([(one.before, one.after) for one in drivers]).T
        rows, ends = np.arange(1, len(drivers) + 1), (before[0], after[-1])
        effects = [driver_effect(one, multiplies) for one in drivers]
        texts = [formats.amount(ends[0]), *effects, formats.amount(ends[1])]
        self.name_rows(["A typical project", *names, "This project"])
        self.x_axis.describe(
            formats.with_unit(odds_sentences.quantity(unit), unit),
            log=multiplies,
            write=formats.ticks_for(after.max()),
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
        self.frame_rows([ends[0], *np.minimum(before, after), ends[1]], rightmost, [""] * len(texts), texts)

        def describe(spot: int) -> str:
            step = f"from {formats.amount(before[spot])} to {formats.amount(after[spot], unit)}"
            return f"{names[spot]}\n{effects[spot]}: {step}"

        self.hover(np.full(len(rows), np.nan), rows, describe)
