"""The report on all planned work, whose first page is enough for a steering committee."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from engine.errors import InputError, counted, listed
from engine.estimation.forecaster import Forecaster
from engine.estimation.outlook import Outlook, timings
from engine.estimation.plan import PortfolioPlan, estimate_all
from engine.estimation.portfolio import CONFIDENCE
from engine.estimation.scheduler import Scheduler
from engine.project.project import Project
from engine.runtime.progress import Progress
from see_gui.core import formats, odds_sentences, sentences
from see_gui.report import basis, drawings
from see_gui.report.basis import say
from see_gui.report.blocks import (
    HALF,
    WIDTH,
    Block,
    Bullets,
    Callout,
    Figures,
    Heading,
    Paragraph,
    Report,
    Rest,
    Table,
    Tile,
    Tiles,
)

_ON_FIRST_PAGE, _MOST_DRAWN, _MOST_LISTED, _MOST_REMARKS = 18, 16, 200, 25
_LONG_BACKLOG, _FIRST_CAUTIONS = 30, 3


def _cells(values: Sequence[Any] | Any, write: Callable[[Any], str], count: int) -> list[str]:
    return [] if values is None else ["" if value is None else write(value) for value in values[:count]]


def _status(one: Outlook, title: str) -> str:
    """With the item's own title, since a key such as "APP-12" tells a committee nothing."""
    marks = [title] * bool(title) + ["Judgement"] * bool(one.planned.judgement)
    if (chance := one.chance_of_override) is not None:
        marks.append(f"Overridden to {formats.exact(one.figure)}, whose chance is {formats.chance(chance)}")
    return ". ".join(marks)


def _projects(plan: PortfolioPlan, count: int) -> Table:
    totals, shown, unit = plan.portfolio.totals, plan.portfolio.counted[:count], plan.project.cases.unit
    assert totals is not None
    columns = {
        "Project": [one.planned.name for one in shown],
        formats.with_unit("50/50", unit): [formats.short(one.estimate.effort) for one in shown],
        "P80": [formats.short(one.efforts.at(CONFIDENCE)) for one in shown],
        formats.with_unit("Duration", shown[0].scale.label): [
            formats.short(one.duration.effort) if one.duration else "" for one in shown
        ],
        "Share of risk": _cells(totals.risk_shares, formats.percent, count),
        "Running P80": _cells(totals.running_at(CONFIDENCE), formats.short, count),
        "Fits the budget": _cells(plan.within_budget, formats.chance, count),
        "Done by the date": _cells(plan.by_due_date, formats.chance, count),
    }
    return Table.of(columns, details=[_status(one, plan.project.title_of(one.planned)) for one in shown])


def _own_odds(plan: PortfolioPlan) -> Table:
    shown = plan.portfolio.counted[:_MOST_LISTED]
    odds, teams = [one.odds(plan.today) for one in shown], [one.team() for one in shown]
    columns = {
        "Average team": ([one and one.middle for one in teams], odds_sentences.people),
        "Finish at P80": ([one.finish(CONFIDENCE) for one in shown], formats.day),
        "Own budget": ([one.budget for one in odds], formats.exact),
        "Within budget": ([one.chance_budget for one in odds], formats.chance),
        formats.with_unit("Deadline", shown[0].scale.label): (
            [None if one.chance_deadline is None else one.deadline for one in odds],
            formats.amount,
        ),
        "On time": ([one.chance_deadline for one in odds], formats.chance),
        "Both": ([one.chance_both for one in odds], formats.chance),
    }
    cells = {title: _cells(values, write, len(shown)) for title, (values, write) in columns.items()}  # type: ignore[arg-type]
    table = Table.of({"Project": [one.planned.name for one in shown], **cells})
    return replace(table, rows=[row for row in table.rows if any(row[1:])])


def _tiles(plan: PortfolioPlan) -> Iterator[Tile]:
    total, unit, budget = plan.portfolio.total, plan.project.cases.unit, plan.project.envelope.budget
    span = f"80% range {formats.span(total.at(0.1), total.at(0.9))}"
    contingency, digits = formats.gap(total.at(0.5), total.at(CONFIDENCE))
    yield Tile("Total (50/50)", formats.short(total.at(0.5), unit, digits), span)
    yield Tile(
        "Contingency",
        formats.short(contingency, unit, 3),
        f"{formats.percent(plan.portfolio.contingency / total.at(0.5))} on top",
    )
    yield Tile("P80 budget", formats.short(total.at(CONFIDENCE), unit, digits), "Enough 8 times in 10")
    if budget and plan.within_budget is not None:
        yield Tile(
            "Chance within budget",
            formats.chance(plan.within_budget[-1]),
            f"Budget {formats.exact(budget, unit)}",
        )


def _readable(cautions: Sequence[str], plan: PortfolioPlan) -> list[str]:
    return [formats.with_readable_names(one, plan.project.cases.frame) for one in cautions]


def _cautions(plan: PortfolioPlan) -> Iterator[str]:
    shown = plan.portfolio.counted
    yield from [basis.SYNTHETIC] * plan.project.cases.is_synthetic
    yield from [f"{sentences.UNSUPPORTED}."] * (not all(one.estimate.is_supported for one in shown))
    yield from _readable(plan.history_cautions[:_FIRST_CAUTIONS], plan)
    if doubted := sum(bool(one.estimate.own_cautions) for one in shown):
        yield (
            f"The history is a weak guide to {doubted:,} of the {counted(len(shown), 'project')}. The "
            "reasons follow, under Remarks."
        )
    if judged := sum(bool(one.planned.judgement) for one in shown):
        yield f"{counted(judged, 'project rests', 'projects rest')} on a three-point judgement, and not on the history."


def _leads_with_dates(plan: PortfolioPlan) -> bool:
    """In a long backlog no one item carries the risk, and the question is when."""
    return plan.backlog is not None and len(plan.portfolio.counted) > _LONG_BACKLOG


def _asks_for_dates(plan: PortfolioPlan) -> bool:
    envelope = plan.project.envelope
    return _leads_with_dates(plan) or bool(
        plan.backlog and (envelope.capacity or envelope.due or envelope.start)
    )


def _summary(plan: PortfolioPlan) -> Iterator[Block]:
    portfolio, unit, envelope = plan.portfolio, plan.project.cases.unit, plan.project.envelope
    total, count = portfolio.total, len(portfolio.counted)
    yield Tiles(list(_tiles(plan)), is_leading=True)
    yield say(
        "The total is as likely to be above its 50/50 figure as below.",
        "It is simulated, since neither 50/50 figures nor P80s add up." * (count > 1),
        sentences.prices(plan.project.cases),
        odds_sentences.budget_reach(plan),
        odds_sentences.overrides(plan),
    )
    if _asks_for_dates(plan):
        yield Paragraph(odds_sentences.backlog_dates(plan))
    if cautions := list(_cautions(plan)):
        yield Callout("Reasons for caution", cautions)
    digits = formats.gap(total.at(0.5), total.at(CONFIDENCE))[1]  # as in the tiles
    beside = [drawings.risk_shares(portfolio)] if count > 1 else []
    if plan.backlog and _leads_with_dates(plan):
        beside = [drawings.finish_curve(plan.backlog, envelope.due, HALF)]
    yield Figures(
        [
            drawings.budget_curve(
                total, unit, envelope.budget, portfolio.own_total, HALF if beside else WIDTH, digits
            ),
            *beside,
        ]
    )
    yield Heading("The projects, in order of priority")
    note = "The running P80 and the chances are for a project together with all above it."
    yield replace(_projects(plan, _MOST_LISTED), lead=_ON_FIRST_PAGE, note=note)


def _remarks(plan: PortfolioPlan) -> Iterator[Block]:
    """What many projects share is said once."""
    by_remark: dict[str, list[str]] = {}
    for one in plan.portfolio.counted:
        planned, judgement = one.planned, one.planned.judgement
        said = [*_readable(one.estimate.own_cautions, plan), *filter(None, [planned.notes])]
        if planned.override:
            said.append(
                f"Overridden to {formats.exact(one.figure, plan.project.cases.unit)}: {planned.override.reason}."
            )
        if judgement:
            points = " / ".join(
                map(formats.exact, (judgement.effort.low, judgement.effort.likely, judgement.effort.high))
            )
            said.append(f"Judged at {points}{f': {judgement.reason}' * bool(judgement.reason)}.")
        for remark in said:
            by_remark.setdefault(remark, []).append(planned.name)
    by_names: dict[str, list[str]] = {}
    for remark, names in by_remark.items():
        is_all = len(names) == len(plan.portfolio.counted) > 1
        by_names.setdefault("Every project" if is_all else listed(names, 4), []).append(remark)
    items = [f"{names}: {' '.join(remarks)}" for names, remarks in by_names.items()]
    if len(items) > _MOST_REMARKS:
        items[_MOST_REMARKS:] = [f"And {len(items) - _MOST_REMARKS:,} more, which the Excel export lists."]
    if unticked := [one.name for one in plan.project.planned if not one.is_ticked and not one.scenario_of]:
        items.append(f"Left out of the total: {listed(unticked, 12)}.")
    if items:
        yield from (Heading("Remarks"), Bullets(items))


def _details(plan: PortfolioPlan) -> Iterator[Block]:
    shown, due = plan.portfolio.counted, plan.project.envelope.due
    yield Rest("The other projects")
    if len(shown) > _MOST_LISTED:
        yield Paragraph(
            f"And {len(shown) - _MOST_LISTED:,} more, which the Excel export lists.", is_muted=True
        )
    if 1 < len(shown) <= _MOST_DRAWN:
        yield Figures([drawings.project_ranges(shown, plan.project.cases.unit)])
    table = _own_odds(plan)
    if set(table.titles) - {"Project", *["Average team"] * (len(shown) > _MOST_DRAWN)}:
        yield from (Heading("Each project by itself"), table)
    if (backlog := plan.backlog) and not _leads_with_dates(plan):
        yield Heading("When it will be done")
        if not _asks_for_dates(plan):  # or else the first page has said it
            yield Paragraph(odds_sentences.backlog_dates(plan))
        yield Figures([drawings.finish_curve(backlog, due)])
    yield from _remarks(plan)


def portfolio_report(
    project: Project, forecaster: Forecaster | None, scheduler: Scheduler | None, progress: Progress
) -> Report:
    planned = project.planned
    if not any(one.is_counted for one in planned):
        raise InputError("No planned project is ticked, so there is no total to report.")
    estimates, timed = (
        estimate_all(project, planned, forecaster, progress),
        timings(project, planned, scheduler, progress),
    )
    plan = PortfolioPlan.make(project, estimates, timed, forecaster, date.today(), progress)
    shared, shown = plan.portfolio.shared, plan.portfolio.counted
    details = [
        *_details(plan),
        *basis.trend(project),
        *(basis.method(project, forecaster, scheduler) if forecaster else ()),
    ]
    limits = [
        *_readable(plan.history_cautions[_FIRST_CAUTIONS:], plan),
        f"Projects tend to overrun together. The total takes {formats.percent(shared.correlation)} "
        f"of their luck to be shared, {odds_sentences.shared_overrun(shared)}.",
        "One total in five ends outside its 80% range. Projects that are not on the list, and "
        "growth of scope beyond what the history had, are not covered.",
        *[
            "Dates assume that all of the weekly rate goes to this list. They know nothing of "
            "dependencies between projects."
        ]
        * bool(plan.backlog),
        *[basis.THREE_POINTS] * any(one.planned.judgement for one in shown),
    ]
    details += [
        Heading("Limits"),
        Bullets(limits),
        basis.provenance(project, uses_history=forecaster is not None),
    ]
    return Report(
        "Portfolio report",
        counted(len(shown), "planned project"),
        formats.day(plan.today),
        list(_summary(plan)),
        details,
    )
