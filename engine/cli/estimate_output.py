"""What `precedent estimate` prints, for programs and for people."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import msgspec

from engine.cases.descriptions import Describer, size_noun
from engine.cli.output import amount, table
from engine.estimation.design_to_cost import CostOfScope, Purchase
from engine.estimation.forecaster import Forecaster
from engine.estimation.outlook import Outlook
from engine.estimation.plan import PortfolioPlan
from engine.estimation.portfolio import CONFIDENCE, reach
from engine.project.estimate import Analogue, Range
from engine.tables.labels import as_text

_MOST_PRINTED = 8
_MOST_DESIGNED = 50  # projects; design to cost takes fifty estimates for each
_CHANCES = {"p10": 0.1, "p50": 0.5, "p80": 0.8, "p90": 0.9}


def _figures(spread: Range) -> dict[str, float]:
    return {"expected": spread.expected, "p10": spread.at(0.1), "p80": spread.at(0.8), "p90": spread.at(0.9)}


def _headline(name: str, effort: float, spread: Range, unit: str, kind: str = "50/50") -> str:
    figures = {key: amount(value) for key, value in _figures(spread).items()}
    return "{name}: {effort} ({kind}). 80% range {p10} to {p90}, P80 {p80}, expected {expected}.".format(
        name=as_text(name), effort=f"{amount(effort)} {unit}".strip(), kind=kind, **figures
    )


def _chance(share: float) -> str:
    """No outcome is certain, so none is rounded to 0% or 100%."""
    if 0.005 < share < 0.995:
        return f"a {share:.0%} chance"
    return f"a chance of {'under 1%' if share < 0.5 else 'over 99%'}"


def _against(name: str, limit: str, chance: float, shortfall: float) -> str:
    side = "short of" if shortfall > 0 else "above"
    return f"{name} {limit.strip()}: {_chance(chance)}, and {amount(abs(shortfall))} {side} the P80."


class Printer:
    def __init__(self, plan: PortfolioPlan, forecaster: Forecaster | None) -> None:
        self._plan, self._forecaster, self._portfolio = plan, forecaster, plan.portfolio
        self._cases, self._describer = plan.project.cases, Describer.of(plan.project.cases)
        self._places = {one.planned.name: place for place, one in enumerate(plan.portfolio.counted)}
        totals = plan.portfolio.totals
        self._by_place = {
            "risk_share": totals.risk_shares if totals else None,
            "running_p80": totals.running_at(CONFIDENCE) if totals else None,
            "chance_running_budget": plan.within_budget,
            "chance_by_due": plan.by_due_date,
        }

    def _purchase(self, one: Outlook) -> Purchase | None:
        budget = one.planned.terms.budget
        if not budget or not self._forecaster or len(self._portfolio.outlooks) > _MOST_DESIGNED:
            return None
        curve = CostOfScope.of(self._forecaster, self._cases, one.planned)
        return curve.bought_by(budget) if curve else None

    def _analogue(self, one: Analogue) -> dict[str, Any]:
        about = self._describer.describe(one.case)
        known = {
            "description": about.text,
            "year": about.year,
            "size": about.size,
            "duration": about.duration,
        }
        return msgspec.structs.asdict(one) | known

    def _schedule(self, one: Outlook) -> dict[str, Any]:
        duration, durations, team = one.duration, one.durations, one.team()
        if duration is None or durations is None or one.cloud is None:
            return dict.fromkeys(("duration", "team", "team_range", "finish", "joint"))
        budget, deadline = one.balanced()
        return {
            "duration": {
                **_figures(durations),
                "p50": duration.effort,
                "unit": one.scale.name,
                "typical_error": duration.typical_error,
                "cautions": duration.cautions,
            },
            "team": team and team.middle,
            "team_range": team and {"p10": team.low, "p90": team.high},
            "finish": one.finish(0.5) and {key: one.finish(chance) for key, chance in _CHANCES.items()},
            "joint": {"correlation": one.cloud.correlation, "budget_70": budget, "deadline_70": deadline},
        }

    def _record(self, one: Outlook) -> dict[str, Any]:
        estimate, planned, place = one.estimate, one.planned, self._places.get(one.planned.name)
        fields = msgspec.structs.asdict(estimate)
        bought = self._purchase(one)
        return {
            "name": estimate.name,
            "title": self._plan.project.title_of(planned),
            "effort": estimate.effort,
            **_figures(one.efforts),
            **self._schedule(one),
            **asdict(one.odds(self._plan.today)),
            "buys": bought and {"column": bought.column.name, "size": bought.size, "bound": bought.bound},
            "override": planned.override,
            "chance_override": one.chance_of_override,
            "scenario_of": planned.scenario_of,
            "counted": planned.is_counted,
            "priority": planned.terms.priority,
            **{
                key: None if values is None or place is None else float(values[place])
                for key, values in self._by_place.items()
            },
            **{key: value for key, value in fields.items() if key not in ("input_digest", "range")},
            "analogues": list(map(self._analogue, estimate.analogues)),
        }

    def records(self) -> dict[str, Any]:
        plan, portfolio, backlog = self._plan, self._portfolio, self._plan.backlog
        within, by_date = plan.within_budget, plan.by_due_date
        return {
            "estimates": list(map(self._record, portfolio.outlooks)),
            "total": portfolio.totals
            and {
                "effort": portfolio.total.at(0.5),
                **_figures(portfolio.total),
                "contingency": portfolio.contingency,
                "shared_overrun": portfolio.shared.correlation,
                "shared_overrun_source": portfolio.shared.source,
                "with_overrides": portfolio.own_total,
                "budget": plan.project.envelope.budget,
                "chance_budget": None if within is None else float(within[-1]),
                "reach": None if within is None else reach(within),
            },
            "backlog": backlog
            and {
                "start": backlog.start,
                "rate": backlog.rate,
                "rate_source": "history" if backlog.throughput else "capacity",
                "weeks": {key: backlog.weeks_at(chance) for key, chance in _CHANCES.items()},
                "finish": {key: backlog.finish(chance) for key, chance in _CHANCES.items()},
                "due": plan.project.envelope.due,
                "chance_due": None if by_date is None else float(by_date[-1]),
                "reach": None if by_date is None else reach(by_date),
            },
        }

    def _schedule_lines(self, one: Outlook) -> Iterator[str]:
        if one.duration and one.durations:
            yield _headline("Duration", one.duration.effort, one.durations, one.scale.label)
            yield from one.duration.cautions
        if team := one.team():
            yield (
                f"Average team: {amount(team.middle, 2)} people, 80% range {amount(team.low, 2)} to "
                f"{amount(team.high, 2)}."
            )
        if finish := one.finish(0.5):
            yield f"Finish: {finish} (50/50). 80% range {one.finish(0.1)} to {one.finish(0.9)}, P80 {one.finish(0.8)}."

    def _odds_lines(self, one: Outlook) -> Iterator[str]:
        odds, unit = one.odds(self._plan.today), self._cases.unit
        if odds.budget and odds.chance_budget is not None:
            yield _against(
                "Budget", f"{amount(odds.budget, 6)} {unit}", odds.chance_budget, odds.budget_shortfall or 0
            )
        if odds.deadline is not None and odds.chance_deadline is not None:
            limit = f"{amount(odds.deadline)} {one.scale.label}"
            yield _against("Deadline", limit, odds.chance_deadline, odds.deadline_shortfall or 0)
        if odds.chance_both is not None:
            yield f"Both together: {_chance(odds.chance_both)}."
        if bought := self._purchase(one):
            noun = size_noun(bought.column) or f"in {bought.column.name}"
            yield (
                f"This budget buys {('about', 'more than', 'less than')[bought.bound]} "
                f"{amount(bought.size, 2)} {noun} at P80."
            )

    def _analogue_table(self, one: Outlook) -> str:
        leading = sorted(one.estimate.analogues, key=lambda one: -one.weight)[:_MOST_PRINTED]
        about = [self._describer.describe(analogue.case) for analogue in leading]
        columns = {
            "Analogue": [analogue.name for analogue in leading],
            "Description": [known.text[:40] for known in about],
            "Year": [str(known.year or "") for known in about],
            "Size": [amount(known.size, 4) if known.size else "" for known in about],
            "Similarity": [f"{analogue.similarity:.0%}" for analogue in leading],
            "Actual": [amount(analogue.effort, 6) for analogue in leading],
            "Duration": [amount(known.duration) if known.duration else "" for known in about],
            "Adjusted": [amount(analogue.adjusted_effort) for analogue in leading],
            "Weight": [f"{analogue.weight:.0%}" for analogue in leading],
            "Shared words": [", ".join(analogue.shared_words[:3]) for analogue in leading],
            "Differs in": [", ".join(analogue.differs_in) for analogue in leading],
        }
        shown = {title: cells for title, cells in columns.items() if any(cells)}
        more = one.estimate.analogue_count - len(leading)
        return table(
            list(shown), list(zip(*shown.values(), strict=True))
        ) + f"\nand {more:,} more, which --json lists" * bool(more)

    def _text(self, one: Outlook) -> str:
        estimate, unit = one.estimate, self._cases.unit
        lines = [
            _headline(
                f"{estimate.name} {self._plan.project.title_of(one.planned)}",
                estimate.effort,
                one.efforts,
                unit,
                "judged" if estimate.is_judgement else "50/50",
            )
        ]
        if override := one.planned.override:
            figure = f"{amount(override.effort, 6)} {unit}".strip()
            lines.append(
                f"Overridden to {figure}, which has {_chance(one.chance_of_override or 0)} of being "
                f"enough: {override.reason}."
            )
        lines += [*self._schedule_lines(one), *self._odds_lines(one), *estimate.own_cautions]
        return "\n".join([*lines, self._analogue_table(one)] if estimate.analogues else lines)

    def _total_lines(self) -> Iterator[str]:
        plan, portfolio, envelope = self._plan, self._portfolio, self._plan.project.envelope
        total, count, unit = portfolio.total, len(portfolio.counted), self._cases.unit
        if count > 1:
            yield _headline(
                f"Total, if overruns are {portfolio.shared.correlation:.0%} shared",
                total.at(0.5),
                total,
                unit,
            )
            yield f"Contingency, from 50/50 to P80: {amount(portfolio.contingency)}."
        if count > 1 and envelope.budget and plan.within_budget is not None:
            limit = f"{amount(envelope.budget, 6)} {unit}"
            yield _against(
                "Budget for all", limit, plan.within_budget[-1], total.at(CONFIDENCE) - envelope.budget
            )
            yield f"At 80% it reaches {reach(plan.within_budget):,} of the {count:,} projects, in order of priority."
        if (backlog := plan.backlog) and (count > 1 or envelope.capacity or envelope.due):
            rate = f"{'the recent rate of ' * bool(backlog.throughput)}{amount(backlog.rate)} {unit}".strip()
            yield (
                f"At {rate} a week from {backlog.start}, all is done by {backlog.finish(0.5)} (50/50), "
                f"or {backlog.finish(0.8)} at P80."
            )
        if plan.by_due_date is not None:
            yield f"By {envelope.due}, {reach(plan.by_due_date):,} of the {count:,} are done at 80%."

    def texts(self) -> list[str]:
        total = "\n".join(self._total_lines()) if self._portfolio.totals else ""
        return [
            *map(self._text, self._portfolio.outlooks),
            *filter(None, [total, "\n".join(self._plan.history_cautions)]),
        ]
