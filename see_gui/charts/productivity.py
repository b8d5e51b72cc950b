"""Effort or cost for each unit of size: over the years, or by category where there are none."""

from collections.abc import Callable

import numpy as np

from engine.analyses.productivity import FEWEST_FOR_MEDIAN, Productivity, Rate
from engine.cases.profile import suits_log_axis
from see_gui.charts.axis import shortened
from see_gui.charts.chart import MOST_POINTS, Chart
from see_gui.core import formats, odds_sentences
from see_gui.core.theme import colours, translucent
from see_gui.widgets.basics import Part

_MOST_LINES, _MOST_BARS = 6, 16


def _read_out(rates: list[Rate], unit: str) -> Callable[[int], str]:
    def describe(spot: int) -> str:
        one = rates[spot]
        title = ", ".join(str(part) for part in (one.category, one.year) if part)
        half = f"half of them {formats.amount(one.low)} to {formats.amount(one.high)}"
        return f"{title}: median {formats.amount(one.median, unit)}\nProjects: {formats.number(one.projects)}, {half}"

    return describe


class ProductivityChart(Chart):
    def __init__(self, *tools: Part) -> None:
        super().__init__("Productivity", *tools, tip="Lower is more productive.")
        self._found: Productivity | None = None
        self._unit = ""

    def show_productivity(self, found: Productivity, unit: str) -> None:
        if (found, unit) != (self._found, self._unit):
            self._found, self._unit = found, unit
            self.heading.setText(odds_sentences.rate_title(found, unit))
            self.redraw()

    def draw(self) -> None:
        if found := self._found:
            self.plot.invertY(False)
            (self._draw_years if len(found.years) > 1 else self._draw_categories)(found)

    def _draw_years(self, found: Productivity) -> None:
        palette, dated = colours(), found.projects.dropna()
        dated = dated.iloc[:: -(-len(dated) // MOST_POINTS)]
        years, rates = dated["year"].to_numpy(float), dated["rate"].to_numpy()
        self.x_axis.describe("Year", whole=True, write=lambda year: f"{year:.0f}")
        self.y_axis.describe(
            formats.with_unit(self.heading.text(), self._unit),
            log=suits_log_axis(rates),
            write=formats.ticks_for(rates.max()),
        )
        self.dots(
            years + np.random.default_rng(0).uniform(-0.2, 0.2, len(years)),
            rates,
            palette.faint,
            size=4,
            opacity=0.45,
        )
        series = {
            str(one.category): [rate for rate in found.category_years if rate.category == one.category]
            for one in found.categories[:_MOST_LINES]
        } or {"Median": found.years}
        # The median of one or two projects would only be noise, unless there is nothing better.
        solid = {
            name: [one for one in own if one.projects >= FEWEST_FOR_MEDIAN] for name, own in series.items()
        }
        if sum(map(len, solid.values())) > len(found.years) / 2:
            series = {name: own for name, own in solid.items() if own}
        legend = [("●", palette.faint, "A project")]
        for (name, own), colour in zip(series.items(), palette.series, strict=False):
            points = [one.year for one in own], [one.median for one in own]
            self.line(*points, colour, width=2.5)
            self.dots(*points, colour, size=8, opacity=1)
            legend.append(("━", colour, shortened(name)))
        self.explain(legend)
        shown = [one for own in series.values() for one in own]
        self.frame(
            [years.min() - 0.3, years.max() + 0.3],
            [*np.quantile(rates, [0.01, 0.99]), *(one.median for one in shown)],
        )
        self.hover([one.year for one in shown], [one.median for one in shown], _read_out(shown, self._unit))

    def _draw_categories(self, found: Productivity) -> None:
        palette, shown = (
            colours(),
            sorted(found.categories[:_MOST_BARS] or [found.overall], key=lambda one: one.median),
        )
        low, median, high = np.array([(one.low, one.median, one.high) for one in shown]).T
        rows = np.arange(len(shown))
        self.name_rows([one.category or "All projects" for one in shown])
        self.x_axis.describe(
            formats.with_unit(self.heading.text(), self._unit),
            log=suits_log_axis(np.append(low, high)),
            write=formats.ticks_for(high.max()),
        )
        self.bars(low, high, rows - 0.25, rows + 0.25, translucent(palette.series[0], 0.3))
        self.dots(median, rows, palette.series[0], size=9, opacity=1)
        self.explain([("●", palette.series[0], "Median, within the middle half of the projects")])
        self.frame([*low, *high], [-0.6, len(rows) - 0.4])
        self.hover(np.full(len(rows), np.nan), rows, _read_out(shown, self._unit))
