"""Effort against any feature."""

from datetime import datetime, timedelta

import numpy as np

from engine.cases.casebase import CaseBase
from engine.cases.cells import as_numbers, levels_of
from engine.cases.naming import is_size
from engine.cases.profile import suits_log_axis
from engine.cases.schema import Role
from engine.tables.options import Kind
from see_gui.charts.chart import MOST_POINTS, Chart
from see_gui.core import formats, odds_sentences
from see_gui.core.theme import colours
from see_gui.widgets.basics import Choice

_MOST_NAMES = 10


class EffortPlot(Chart):
    def __init__(self) -> None:
        self.feature = Choice("Column to plot effort against", chosen=lambda _: self.redraw())
        super().__init__("Effort against", self.feature)
        self.complete_heading(self.feature)
        self._cases: CaseBase | None = None
        self.rows = np.empty(0, dtype=int)

    def set_cases(self, cases: CaseBase) -> None:
        self._cases = cases
        columns = sorted(
            cases.columns,
            key=lambda c: (c.role is not Role.FEATURE, not (c.kind is Kind.NUMBER and is_size(c.name))),
        )
        plotted = (
            c for c in columns if c.kind is not Kind.TEXT and c.role not in (cases.target.role, Role.NAME)
        )
        self.feature.offer({column.name: formats.readable(column.name) for column in plotted})
        self.redraw()

    def draw(self) -> None:
        cases = self._cases
        if cases is None or self.feature.value is None:
            return
        column, quantity = cases.column(self.feature.value), odds_sentences.quantity(cases.unit)
        values = cases.frame[column.name]
        x = as_numbers(values)
        known = np.flatnonzero(cases.usable & ~np.isnan(x))
        rows = self.rows = known[:: max(1, -(-len(known) // MOST_POINTS))]
        x, y, title = x[rows], cases.effort[rows], formats.with_unit(column.name, column.unit)
        if column.kind.has_levels:
            levels = levels_of(values)
            self.x_axis.describe(
                title, names=list(map(column.label, levels)) if len(levels) <= _MOST_NAMES else []
            )
            x = x + np.random.default_rng(0).uniform(
                -0.15, 0.15, len(x)
            )  # so that points do not hide each other
        elif column.kind is Kind.DATE:
            self.x_axis.describe(
                title,
                whole=True,
                write=lambda days: formats.cell(datetime(1970, 1, 1) + timedelta(min(max(days, -7e5), 2e6))),
            )
        else:
            self.x_axis.describe(title, log=suits_log_axis(x), write=formats.ticks_for(x.max(initial=0)))
        self.y_axis.describe(
            formats.with_unit(quantity, cases.unit),
            log=suits_log_axis(y),
            write=formats.ticks_for(float(y.max(initial=0))),
        )
        self.heading.setText(
            f"{f'Sampled {quantity.lower()}' if len(rows) < len(known) else quantity} against"
        )
        self.dots(x, y, colours().series[0], size=7 if len(x) < 300 else 4, opacity=0.65)
        self.frame(x, y, 0.07)

        def describe(spot: int) -> str:
            value = column.label(formats.cell(values.iloc[rows[spot]]))
            return f"{cases.name_of(rows[spot])}\n{title}: {value}\n{formats.number(y[spot])} {cases.unit}"

        self.hover(x, y, describe)
