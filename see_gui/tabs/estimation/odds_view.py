"""Will it fit: the chance of a budget, of a deadline, and of both."""

from datetime import date
from functools import partial

from msgspec.structs import replace

from engine.estimation.design_to_cost import CostOfScope
from engine.estimation.outlook import Outlook
from engine.project.planned import Terms
from engine.project.terms import read_budget, read_day, with_deadline
from engine.project.timescale import Timescale
from engine.units import rounded
from see_gui.charts.joint_cloud import JointCloud
from see_gui.charts.s_curve import SCurve
from see_gui.charts.scope_cost import ScopeCost
from see_gui.core import formats, odds_sentences
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.theme import GAP, TIGHT
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.schedule_figures import ScheduleFigures
from see_gui.tabs.estimation.term_field import TermField
from see_gui.tabs.estimation.view import View
from see_gui.widgets.basics import Card, column, holder, label, row, show_text, split
from see_gui.widgets.figures import Figures

_TIPS = {
    "Within budget": "The chance that the budget is enough.",
    "On time": "The chance of finishing by the deadline.",
    "Both": "The joint confidence level. Projects that overrun also tend to be late, so it is not the product.",
}


class OddsView(View):
    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        self.scope: LiveResult[CostOfScope | None] = LiveResult(
            context.jobs, "scope", "", forecasting.changed.emit
        )
        self.budget = TermField(
            "Budget", "Your budget, or a vendor's bid. 2.5M and 300k will do.", self._take_budget
        )
        self.deadline = TermField(
            "Deadline", "A length of time, such as 9 months, or a date.", self._take_deadline
        )
        self.start = TermField(
            "Start date", "It gives finish dates. Without it, a deadline counts from today.", self._take_start
        )
        self.figures, self.schedule = Figures(_TIPS, "title"), ScheduleFigures()
        self.verdict, self.problem = label(wrap=True), label(look="problem", wrap=True)
        self.cloud, self.curve, self.scope_cost = JointCloud(), SCurve(), ScopeCost()
        self.cloud.moved.connect(self._drag)
        self.curve.moved.connect(self._drag_budget)
        fields = row(self.budget, self.deadline, self.start)
        top = Card(
            row(fields, (self.figures, 1), spacing=3 * GAP),
            self.problem,
            self.verdict,
            self.schedule,
            spacing=TIGHT + 2,
        )
        charts = split((holder(row(self.cloud, self.curve)), 590), (self.scope_cost, 360))
        super().__init__(context, forecasting, holder(column(top, (charts, 1))))

    def _set(self, terms: Terms, series: str) -> None:
        self.forecasting.edit(f"change the {series}", replace(self.forecasting.planned, terms=terms), series)
        self.refresh()

    def _take_budget(self, text: str) -> None:
        project = self.document.project
        budget = read_budget(project, text, formats.typing_style_in(project)) if text else None
        self._set(replace(self.forecasting.planned.terms, budget=budget), "budget")

    def _take_deadline(self, text: str) -> None:
        project = self.document.project
        self._set(
            with_deadline(project, self.forecasting.planned.terms, text, formats.typing_style_in(project)),
            "deadline",
        )

    def _take_start(self, text: str) -> None:
        start = read_day(text, formats.typing_style()) if text else None
        self._set(replace(self.forecasting.planned.terms, start=start), "start date")

    def _drag_budget(self, budget: float) -> None:
        self._set(replace(self.forecasting.planned.terms, budget=rounded(budget, 3)), "budget")

    def _drag(self, budget: float, deadline: float) -> None:
        """A limit that was typed stays exactly as it is, unless its own line moved."""
        terms, (was_budget, was_deadline) = self.forecasting.planned.terms, self.cloud.limits
        if terms.budget is None or budget != rounded(was_budget, 3):
            terms = replace(terms, budget=budget)
        if not (terms.deadline or terms.due) or deadline != rounded(was_deadline, 3):
            terms = replace(terms, deadline=deadline, due=None)
        self._set(terms, "budget and deadline")

    def _show_terms(self) -> None:
        project, planned = self.document.project, self.forecasting.planned
        terms, scale = planned.terms, Timescale.of(project.cases, project.conversions)
        self.budget.show_value(terms.budget, project.cases.unit, planned.name)
        self.deadline.show_value(terms.due or terms.deadline, "" if terms.due else scale.label, planned.name)
        self.start.show_value(terms.start, owner=planned.name)
        self.deadline.setVisible(self.forecasting.expects_duration)
        self.start.setVisible(self.forecasting.expects_duration and scale.unit is not None)
        show_text(
            self.problem,
            " ".join(filter(None, (one.problem for one in (self.budget, self.deadline, self.start)))),
        )

    def _show_outlook(self, outlook: Outlook) -> None:
        unit, odds, curve = self.document.cases.unit, outlook.odds(date.today()), self.scope.result
        chances = zip(_TIPS, (odds.chance_budget, odds.chance_deadline, odds.chance_both), strict=True)
        self.figures.show_figures(
            {name: formats.chance(chance) for name, chance in chances if chance is not None}
        )
        said = odds_sentences.shortfalls(outlook, odds, unit) or [
            "Type a budget, or drag the chart, to see its chance."
        ]
        said.append(odds_sentences.joint_level(outlook, unit))
        said += [odds_sentences.buys(curve.bought_by(odds.budget))] if curve and odds.budget else []
        self.verdict.setText(" ".join(filter(None, said)))
        self.schedule.show_outlook(outlook, unit, is_expected=outlook.duration is not None)
        self.cloud.setVisible(outlook.cloud is not None)
        self.curve.setVisible(outlook.cloud is None)
        if outlook.cloud:
            self.cloud.show_outlook(outlook, unit, odds.budget, odds.deadline)
        else:
            self.curve.show_range(outlook.efforts, unit)
            self.curve.show_budget(odds.budget)
        if self.scope.is_finished or outlook.planned.judgement:
            self.scope_cost.setHidden(curve is None)
            self.scope_cost.show_curve(curve, odds.budget, unit)

    def refresh(self) -> None:
        forecaster, planned, outlook = (
            self.forecasting.forecaster,
            self.forecasting.planned,
            self.forecasting.outlook,
        )
        if forecaster is None or planned.judgement:
            self.scope.forget()
        else:
            work = partial(CostOfScope.of, forecaster, self.document.cases, planned)
            self.scope.follow((forecaster, self.document.cases, planned.inputs, planned.left_out), work)
        self._show_terms()
        if self.can_show(outlook is not None) and outlook:
            self._show_outlook(outlook)
