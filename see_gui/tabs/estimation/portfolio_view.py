"""Every planned project, and their total."""

from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox

from engine.errors import counted, listed, quoted
from engine.estimation.forecaster import Forecaster
from engine.estimation.portfolio import estimates_table, simulate_total
from engine.project.estimate import Estimate, Range
from engine.project.project import Project
from engine.runtime.progress import Progress
from see_gui.charts.s_curve import SCurve
from see_gui.core import formats, sentences
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.theme import TIGHT, WIDE
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.view import View
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import STRETCH, Card, button, column, holder, label, row, split
from see_gui.widgets.figures import Figures
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView

_SHARED = "0% means that each project has its own luck; 100% that when one overruns, all do. More gives a wider range."


@dataclass(frozen=True, eq=False)
class Portfolio:
    estimates: list[Estimate]
    table: pd.DataFrame
    total: Range
    counted: int


def _add_up(project: Project, forecaster: Forecaster, progress: Progress) -> Portfolio:
    estimates, ranges = [], []
    for done, planned in enumerate(project.planned):
        progress.report(done / len(project.planned), "Estimating every planned project")
        stored = project.current_estimate(planned)
        estimates.append(
            stored if stored and stored.range else forecaster.estimate(project, planned, progress)
        )
        if (spread := estimates[-1].standing(planned.override)[1]) and planned.scenario_of is None:
            ranges.append(spread)
    total = simulate_total(ranges, project.shared_overrun, project.seed, progress)
    return Portfolio(
        estimates,
        estimates_table(project.planned, estimates).replace("", None).dropna(axis=1, how="all"),
        total,
        len(ranges),
    )


class PortfolioView(View):
    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        self.portfolio: LiveResult[Portfolio] = LiveResult(
            context.jobs, "portfolio", "Adding up", self._store
        )
        self.kind, self.number = label(look="muted"), label(look="figure")
        self.figures, self.curve = (
            Figures(sentences.RANGE_TIPS, "title"),
            SCurve("Chance of finishing them all within"),
        )
        self.shared = QSpinBox(suffix="%", maximum=100, singleStep=10)
        self.shared.setAccessibleName("Shared overruns")
        self.shared.setToolTip(formats.tip(_SHARED))
        self.shared.setKeyboardTracking(False)
        self.shared.valueChanged.connect(self._set_shared)
        note = label(
            "Simulated, since neither 50/50 figures nor P80s add up. Scenarios are not counted.",
            "muted",
            wrap=True,
        )
        top = row(column(self.kind, self.number, spacing=0), (self.figures, 1), spacing=WIDE + 12)
        headline = Card(
            top,
            row(label("Overruns shared between projects", tip=_SHARED), self.shared, (note, 1), STRETCH),
            spacing=TIGHT,
        )
        headline.body.setContentsMargins(16, 8, 16, 10)
        writers = dict.fromkeys(("50/50", "Override", "Expected", "P10", "P80", "P90"), formats.amount)
        view = TableView(
            "Planned projects", FrameModel(writers, {"Expected": sentences.RANGE_TIPS["Expected"]})
        )
        view.horizontalHeader().setStretchLastSection(True)
        more = button("Import…", context.imports.choose_planned, "Add planned projects from a file", "link")
        self.table = TableCard("Planned projects", view, context.jobs, more)
        self.cautions = Notice()
        super().__init__(
            context,
            forecasting,
            holder(column(headline, self.cautions, (split((self.table, 580), (self.curve, 370)), 1))),
        )

    def _set_shared(self, percent: int) -> None:
        self.document.edit(
            "change shared overruns", lambda project: replace(project, shared_overrun=percent / 100), "shared"
        )

    def _store(self) -> None:
        found = self.portfolio.result
        self.document.record(lambda project: project.with_estimates(found.estimates if found else ()))

    def refresh(self) -> None:
        forecaster, project = self.forecasting.forecaster, self.document.project
        if forecaster is None:
            self.portfolio.forget()
        else:
            self.portfolio.follow(
                (forecaster, project.planned, project.shared_overrun), partial(_add_up, project, forecaster)
            )
        with QSignalBlocker(self.shared):
            self.shared.setValue(round(100 * project.shared_overrun))
        found, unit = self.portfolio.result, project.cases.unit
        if self.can_show(found is not None, self.portfolio.failure) and found:
            self.kind.setText(f"Total of {counted(found.counted, 'project')} (50/50)")
            self.number.setText(formats.amount(found.total.at(0.5), unit))
            self.figures.show_figures(sentences.range_figures(found.total))
            doubted = listed([quoted(one.name) for one in found.estimates if one.cautions], 4)
            self.cautions.say(doubted and f"Read the cautions on {doubted} before you rely on the total.")
            self.curve.show_range(found.total, unit)
            self.table.view.source.set_frame(found.table)
