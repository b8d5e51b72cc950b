"""Productivity over the years and by category."""

from dataclasses import astuple

import pandas as pd

from engine.analyses.productivity import Productivity, groupings, productivity
from engine.cases.casebase import CaseBase
from engine.cases.descriptions import size_columns
from see_gui.charts.productivity import ProductivityChart
from see_gui.core import formats, odds_sentences
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.view import View
from see_gui.widgets.basics import STRETCH, Card, Choice, column, holder, label, row, split
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView

_COLUMNS = ("Year", "Category", "Projects", "From", "Median", "To")
_TIPS = {
    "From": "A quarter of the projects are below this.",
    "To": "A quarter of the projects are above this.",
}


class TrendView(View):
    is_of_one_project = False

    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        self.found: LiveResult[Productivity] = LiveResult(context.jobs, "trend", "", forecasting.changed.emit)
        self.measure, self.by = (
            Choice(name, chosen=lambda _: self.refresh(), longest=32) for name in ("Size", "Category")
        )
        self.sentence, self.chart = label(wrap=True), ProductivityChart()
        writers = dict.fromkeys(("From", "Median", "To"), formats.amount) | {
            "Year": lambda year: f"{year:.0f}"
        }
        self.table = TableCard(
            "Figures", TableView("Productivity", FrameModel(writers, _TIPS), widest=200), context.jobs
        )
        self._cases: CaseBase | None = None
        top = Card(
            self.sentence, row(label("Size", "muted"), self.measure, label("By", "muted"), self.by, STRETCH)
        )
        super().__init__(
            context, forecasting, holder(column(top, (split((self.chart, 460), (self.table, 490)), 1)))
        )

    def refresh(self) -> None:
        cases = self.document.cases
        if cases is not self._cases:
            self._cases = cases
            self.measure.offer({one.name: formats.readable(one.name) for one in size_columns(cases)})
            self.by.offer(
                {None: "No category"} | {one.name: formats.readable(one.name) for one in groupings(cases)}
            )
        size, by = (cases.column(one.value) if one.value else None for one in (self.measure, self.by))
        self.found.follow((cases, size, by), lambda _: productivity(cases, size, by))
        if self.found.failure:
            self.show_empty(
                "No trend to show", self.found.failure, "Go to the case base", self.context.show_case_base
            )
        elif self.show_state(self.found, "Working it out…", "") and (found := self.found.result):
            self.sentence.setText(odds_sentences.trend(found, cases.unit))
            self.chart.show_productivity(found, cases.unit)
            rates = [*found.categories, *found.category_years] or found.years or [found.overall]
            table = pd.DataFrame(map(astuple, rates), columns=_COLUMNS).astype({"Year": float})
            self.table.view.source.set_frame(
                table[["Category", "Year", "Median", "Projects", "From", "To"]].dropna(axis=1, how="all")
            )
