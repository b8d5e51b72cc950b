"""The Estimation tab."""

from collections.abc import Callable
from datetime import date
from functools import partial

from PySide6.QtCore import QTimer

from engine.estimation.forecaster import input_order
from engine.importing.backlog import backlog_rows
from engine.project.actuals import commit
from engine.project.estimate import Estimate
from engine.project.planned import Input, PlannedProject
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.pending_input import finish_typing
from see_gui.report.command import ask_for_report
from see_gui.tabs.estimation import decisions
from see_gui.tabs.estimation.estimate_view import EstimateView
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.input_form import InputForm
from see_gui.tabs.estimation.odds_view import OddsView
from see_gui.tabs.estimation.planned_list import PlannedList
from see_gui.tabs.estimation.portfolio_view import PortfolioView
from see_gui.tabs.estimation.record_view import RecordView
from see_gui.tabs.estimation.trend_view import TrendView
from see_gui.tabs.estimation.view import View
from see_gui.tabs.estimation.what_if_view import WhatIfView
from see_gui.tabs.tab import Tab
from see_gui.widgets.basics import (
    STRETCH,
    Card,
    button,
    column,
    holder,
    label,
    menu_of,
    row,
    scrolling,
    split,
)
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.pages import Pages


class EstimationTab(Tab):
    title = "Estimation"
    help_page = "estimation"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        forecasting = self.forecasting = Forecasting(self, context)
        self._order: LiveResult[tuple[str, ...]] = LiveResult(
            self.jobs, "inputs", "", self._refresh_if_visible
        )
        self._waiting: tuple[PlannedProject, Callable[[], None]] | None = None
        self.planned_list, self.form = PlannedList(context, forecasting), InputForm(self.document)
        self.pages = Pages(
            "Views",
            {
                "Estimate": partial(EstimateView, context, forecasting),
                "What if": partial(WhatIfView, context, forecasting, self.planned_list.add_scenario),
                "Odds": partial(OddsView, context, forecasting),
                "Portfolio": partial(PortfolioView, context, forecasting),
                "Trend": partial(TrendView, context, forecasting),
                "Track record": partial(RecordView, context, forecasting),
            },
        )
        self.revisions = {
            "Override the estimate…": lambda: decisions.OverrideDialog(
                self, forecasting, self.document.project
            ).open(),
            "Three-point judgement…": self._judge,
            "Assumptions and notes…": lambda: decisions.NotesDialog(self, forecasting).open(),
            "Units, cost and prices…": lambda: decisions.UnitsDialog(self, self.document).open(),
        }
        self.commit = button(
            "Commit",
            partial(self._when_ready, self._commit),
            "Freeze this estimate in the ledger, with today's date",
        )
        self.record = button(
            "Record actual…",
            partial(decisions.ask_for_actual, self, self.document, forecasting),
            "The project is over: make it a past project",
        )
        self.report = button(
            "Report…",
            partial(self._when_ready, self._report),
            "A basis of estimate, or under Portfolio a report on all planned work, as PDF and HTML",
            "primary",
        )
        tools = row(
            self.pages.bar,
            STRETCH,
            button("Revise", menu_of(self.revisions)),
            self.commit,
            self.record,
            self.report,
        )
        hint = (
            "Leave out what you don't know. For a number you can give a span: 300 to 450, or 300 / 350 / 450."
        )
        left = Card(
            self.planned_list, label("What you know", "heading", tip=hint), (scrolling(column(self.form)), 1)
        )
        left.body.setContentsMargins(12, 8, 8, 8)
        self.page = OrEmpty(split((left, 290), (holder(column(tools, (self.pages, 1), spacing=6)), 960)))
        self.judge = button(
            "Give a three-point judgement instead…", self._judge, "A low, a likely and a high figure", "link"
        )
        self.page.offer(self.judge)
        self.setLayout(column(self.page))
        self.pages.show_page("Portfolio" if len(backlog_rows(self.document.cases)) > 1 else "Estimate")
        self.pages.shown.connect(self._refresh_if_visible)
        forecasting.changed.connect(self._refresh_if_visible)
        self.form.edited.connect(self._set_input)

    @property
    def estimate(self) -> Estimate | None:
        return self.forecasting.estimate

    def refresh(self) -> None:
        project = self.document.project
        if not any(one.judgement for one in project.planned) and self.is_blocked(self.page):
            return
        self.page.show_content()
        if project.cases.obstacle:
            self._order.forget()
            self.form.set_features(project.cases, [column.name for column in project.cases.features])
        else:
            self._order.follow(project.input_digest(), partial(input_order, project, self.context.memo))
        self.forecasting.update()
        self.planned_list.refresh()
        if self._order.result:
            self.form.set_features(project.cases, self._order.result)
        self.form.setEnabled(self._order.result is not None or bool(project.cases.obstacle))
        self.form.show_planned(self.forecasting.planned)
        estimate = self.estimate
        for action in (
            self.commit,
            self.report,
        ):  # they keep their look between keystrokes, and check again when used
            action.setEnabled(
                bool(self.forecasting.planned.judgement)
                or (
                    self.forecasting.forecaster is not None
                    and (estimate is None or estimate.range is not None)
                )
            )
        view = self.pages.currentWidget()
        assert isinstance(view, View)
        if project.cases.obstacle and not self.forecasting.planned.judgement and view.is_of_one_project:
            view.show_empty(
                "The history cannot estimate this yet", project.cases.obstacle, "Judge it…", self._judge
            )
        else:
            view.refresh()
        if self._waiting:
            QTimer.singleShot(0, self, self._go_on)

    def _set_input(self, name: str, value: Input | None) -> None:
        self.forecasting.edit("change an input", self.forecasting.planned.with_input(name, value), name)

    def _when_ready(self, action: Callable[[], None]) -> None:
        """The last keystroke counts, so the action waits for the estimate that follows from it."""
        if finish_typing(self):
            self._waiting = self.forecasting.planned, action
            self._go_on()

    def _go_on(self) -> None:
        if self._waiting and (self._waiting[0] != self.forecasting.planned or self.forecasting.failure):
            self._waiting = None
        if self._waiting and self.forecasting.is_fitted and self.forecasting.outlook:
            action, self._waiting = self._waiting[1], None
            action()

    def _report(self) -> None:
        """Of all the planned work while the portfolio is shown, and otherwise of the project at hand."""
        forecasting = self.forecasting
        planned = None if self.pages.title == "Portfolio" else forecasting.planned
        ask_for_report(self, self.context, forecasting.forecaster, forecasting.scheduler, planned)

    def _judge(self) -> None:
        decisions.JudgementDialog(self, self.forecasting, self.document.project).open()

    def _commit(self) -> None:
        entries, outlook = len(self.document.project.ledger), self.forecasting.outlook
        if self.document.edit(
            "commit an estimate",
            lambda project: commit(
                project, self.forecasting.place, date.today(), outlook.duration if outlook else None
            ),
        ):
            now = "now" if len(self.document.project.ledger) > entries else "already"
            self.document.announced.emit(
                f"The estimate for {self.forecasting.planned.name} is {now} in the ledger, under Track record."
            )
