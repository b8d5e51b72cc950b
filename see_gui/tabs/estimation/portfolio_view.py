"""Every planned project, their total against a budget, and when they will be done."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import partial

from msgspec.structs import replace as changed
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QTabBar

from engine.errors import counted
from engine.estimation.forecaster import Forecaster
from engine.estimation.outlook import Timing, timings
from engine.estimation.plan import PortfolioPlan, estimate_all
from engine.estimation.portfolio import CONFIDENCE
from engine.estimation.scheduler import Scheduler
from engine.project.actuals import commit_all
from engine.project.estimate import Estimate
from engine.project.project import Project
from engine.project.terms import read_budget, read_day
from engine.runtime.progress import Progress
from engine.tables.options import ReadOptions
from see_gui.charts.finish_curve import FinishCurve
from see_gui.charts.s_curve import SCurve
from see_gui.core import formats, odds_sentences, sentences
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.pending_input import finish_typing
from see_gui.core.theme import CAPTION_GAP, TIGHT, WIDE
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.portfolio_table import PortfolioTable
from see_gui.tabs.estimation.term_field import TermField
from see_gui.tabs.estimation.view import View
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import STRETCH, Card, button, column, holder, label, row, split
from see_gui.widgets.figures import Figures
from see_gui.widgets.frame_model import Index

_SHARED = "0% means that each project has its own luck; 100% that when one overruns, all do. More gives a wider range."
_TIPS = sentences.RANGE_TIPS | {"Contingency": "What takes the total from 50/50 to P80."}
_CHANCE_TIPS = {
    "Within budget": "The chance that the budget covers every ticked project.",
    "On time": "The chance that every ticked project is done by the due date.",
}
_FROM_HISTORY = -1


@dataclass(frozen=True, eq=False)
class _Estimated:
    estimates: list[Estimate]
    timed: list[Timing]


def _estimate(
    project: Project, forecaster: Forecaster | None, scheduler: Scheduler | None, progress: Progress
) -> _Estimated:
    planned = project.planned
    return _Estimated(
        estimate_all(project, planned, forecaster, progress), timings(project, planned, scheduler, progress)
    )


class PortfolioView(View):
    is_of_one_project = False

    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        # Apart, so that a tick or a budget adds up again without estimating again.
        self._estimated: LiveResult[_Estimated] = LiveResult(
            context.jobs, "estimates", "Estimating", self._store
        )
        self.plan: LiveResult[PortfolioPlan] = LiveResult(
            context.jobs, "portfolio", "", forecasting.changed.emit
        )
        self.kind, self.number = label(look="muted"), label(look="figure")
        self.figures, self.chances = Figures(_TIPS, "title"), Figures(_CHANCE_TIPS, "title")
        self.curve, self.finish_curve = SCurve("Chance that a budget is enough"), FinishCurve()
        self.budget = self._field(
            "Budget", "For all the ticked projects together.", "budget", self._read_amount
        )
        self.capacity = self._field(
            "Capacity a week",
            "The effort that gets done in a week. Without it, the history's recent weeks are resampled.",
            "capacity",
            self._read_amount,
            "the history's",
        )
        self.start = self._field("Start date", "When work on the list begins.", "start", read_day, "today")
        self.due = self._field("Due date", "See how much of the list is done by then.", "due", read_day)
        self.shared = QSpinBox(suffix="%", maximum=100, singleStep=10)
        self.shared.setKeyboardTracking(False)
        self.shared.setAccessibleName("Shared overruns")
        self.shared.setToolTip(formats.tip(_SHARED))
        self.shared.valueChanged.connect(self._set_shared)
        self.measure = button("Use the history's", partial(self._set_shared, _FROM_HISTORY), look="link")
        self._shared_cell = holder(
            column(label("Overruns shared", "muted", tip=_SHARED), row(self.shared, self.measure), spacing=2)
        )
        self.question = QTabBar(expanding=False, usesScrollButtons=False)
        self.question.setAccessibleName("Question")
        for title in ("Budget", "Dates"):
            self.question.addTab(title)
        self.question.currentChanged.connect(lambda _: self.refresh())
        self.verdict, self.cautions = label(wrap=True), Notice()
        top = row(column(self.kind, self.number, spacing=CAPTION_GAP), (self.figures, 1), spacing=WIDE)
        fields = row(self.budget, self._shared_cell, self.capacity, self.start, self.due)
        headline = Card(
            top,
            row(self.question, fields, self.chances, STRETCH, spacing=WIDE),
            self.verdict,
            spacing=TIGHT + 2,
        )
        headline.body.setContentsMargins(16, 8, 16, 10)
        self.commit = button(
            "Commit all", self._commit, "Freeze every ticked project's estimate in the ledger", "link"
        )
        more = button("Import…", context.imports.choose_planned, "Add planned projects from a file", "link")
        self.table = PortfolioTable(context, self.commit, more)
        for part in (self.capacity, self.start, self.due, self.finish_curve, self.measure):
            part.hide()
        self.chances.show_figures({})
        self.table.view.clicked.connect(self._select)
        below = split((self.table, 660), (holder(row(self.curve, self.finish_curve)), 290))
        super().__init__(context, forecasting, holder(column(headline, self.cautions, (below, 1))))

    def _select(self, index: Index) -> None:
        """The form on the left, and the other views, follow the row."""
        self.forecasting.place = int(self.table.view.source.order[index.row()])
        self.forecasting.changed.emit()

    def _read_amount(self, text: str, style: ReadOptions) -> float:
        return read_budget(self.document.project, text, style)

    def _field(
        self,
        title: str,
        tip: str,
        name: str,
        read: Callable[[str, ReadOptions], object],
        placeholder: str = "none",
    ) -> TermField:
        def take(text: str) -> None:
            value = read(text, formats.typing_style_in(self.document.project)) if text else None
            self.document.edit(
                f"change the {title.lower()}",
                lambda project: replace(project, envelope=changed(project.envelope, **{name: value})),
                title,
            )
            self.refresh()

        return TermField(title, tip, take, placeholder)

    def _set_shared(self, percent: int) -> None:
        shared = None if percent == _FROM_HISTORY else percent / 100
        self.document.edit(
            "change shared overruns", lambda project: replace(project, shared_overrun=shared), "shared"
        )

    def _store(self) -> None:
        found = self._estimated.result
        self.document.record(lambda project: project.with_estimates(found.estimates if found else ()))

    def _commit(self) -> None:
        if not finish_typing(self) or (found := self._estimated.result) is None:
            return
        project = self.document.project
        durations = {
            place: found.timed[place][0] for place, one in enumerate(project.planned) if one.is_counted
        }
        if self.document.edit(
            "commit the portfolio",
            lambda now: commit_all(now.with_estimates(found.estimates), durations, date.today()),
        ):
            now = "now" if len(self.document.project.ledger) > len(project.ledger) else "already"
            self.document.announced.emit(
                f"The ledger {now} has {counted(len(durations), 'project')}, under Track record."
            )

    def _follow(self) -> None:
        project, forecaster, scheduler = (
            self.document.project,
            self.forecasting.forecaster,
            self.forecasting.scheduler,
        )
        if self.forecasting.is_fitted:
            known = [(one.name, one.inputs, one.left_out, one.judgement) for one in project.planned]
            self._estimated.follow(
                (forecaster, scheduler, known), partial(_estimate, project, forecaster, scheduler)
            )
        else:
            self._estimated.forget()
        if (found := self._estimated.result) is None:
            self.plan.forget()
            return

        def add_up(progress: Progress) -> PortfolioPlan:
            plan = PortfolioPlan.make(
                project, found.estimates, found.timed, forecaster, date.today(), progress
            )
            plan.projects_table  # noqa: B018 (worked out here, and not while the window waits)
            return plan

        inputs = (
            found,
            project.planned,
            project.cases,
            project.envelope,
            project.shared_overrun,
            project.conversions,
        )
        self.plan.follow(inputs, add_up)

    def _show_fields(self, asks_dates: bool) -> str:
        """Gives what is wrong with any of them."""
        envelope, unit = self.document.project.envelope, self.document.cases.unit
        self.budget.show_value(envelope.budget, unit)
        self.capacity.show_value(envelope.capacity)
        self.start.show_value(envelope.start)
        self.due.show_value(envelope.due)
        for part in (self.budget, self._shared_cell, self.curve):
            part.setVisible(not asks_dates)
        for part in (self.capacity, self.start, self.due, self.finish_curve):
            part.setVisible(asks_dates)
        self.measure.setVisible(self.document.project.shared_overrun is not None)
        return " ".join(
            filter(None, (one.problem for one in (self.budget, self.capacity, self.start, self.due)))
        )

    def _show_total(self, plan: PortfolioPlan, asks_dates: bool) -> str:
        portfolio, unit, envelope = plan.portfolio, plan.project.cases.unit, plan.project.envelope
        total, chances = portfolio.total, plan.by_due_date if asks_dates else plan.within_budget
        contingency, digits = formats.gap(total.at(0.5), total.at(CONFIDENCE))
        write = partial(formats.short if total.at(0.9) >= 1e6 else formats.amount, digits=digits)
        self.number.setText(write(total.at(0.5), unit))
        self.figures.show_figures(
            sentences.range_figures(total, write) | {"Contingency": write(contingency, digits=3)}
        )
        self.chances.show_figures(
            {}
            if chances is None
            else {"On time" if asks_dates else "Within budget": formats.chance(chances[-1])}
        )
        self.curve.digits = digits
        self.curve.show_range(total, unit)
        self.curve.show_budget(envelope.budget)
        self.finish_curve.show_backlog(plan.backlog, envelope.due)
        if asks_dates:
            return (
                odds_sentences.backlog_dates(plan)
                or "The history has too few dates for a weekly rate. Type a capacity."
            )
        said = odds_sentences.budget_reach(plan) or "Simulated, since neither 50/50 figures nor P80s add up."
        shared = f"Shared overruns are {odds_sentences.shared_overrun(portfolio.shared)}."
        return " ".join(filter(None, [said, odds_sentences.overrides(plan), shared]))

    def refresh(self) -> None:
        self._follow()
        plan, asks_dates = self.plan.result, self.question.currentIndex() == 1
        problem = self._show_fields(asks_dates)
        if not self.can_show(plan is not None, self._estimated.failure or self.plan.failure) or plan is None:
            return
        portfolio = plan.portfolio
        with QSignalBlocker(self.shared):
            self.shared.setValue(round(100 * portfolio.shared.correlation))
        self.kind.setText(f"Total of {counted(len(portfolio.counted), 'project')} (50/50)")
        self.commit.setEnabled(bool(portfolio.counted))
        if portfolio.counted:
            self.verdict.setText(self._show_total(plan, asks_dates))
        else:
            self.number.setText("Nothing")
            self.verdict.setText("Tick at least one project.")
            for part in (self.figures, self.chances):
                part.show_figures({})
            for chart in (self.curve, self.finish_curve):
                chart.hide()
        self.cautions.say(problem or odds_sentences.cautions(plan))
        self.table.show_plan(plan)
