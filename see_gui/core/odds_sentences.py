"""What the window and the reports say about schedules, budgets, portfolios and productivity."""

from engine.analyses.productivity import Productivity, Rate
from engine.cases.descriptions import size_noun
from engine.errors import counted, listed, quoted
from engine.estimation.cautions import in_brief
from engine.estimation.design_to_cost import Purchase
from engine.estimation.outlook import JOINT_LEVEL, Odds, Outlook
from engine.estimation.plan import PortfolioPlan
from engine.estimation.portfolio import CONFIDENCE, reach
from engine.estimation.shared_overrun import SharedOverrun
from engine.units import parse_unit
from see_gui.core import formats

_MOST_ABOUT_HISTORY = 3


def quantity(unit: str) -> str:
    known = parse_unit(unit)
    return "Cost" if known and known.is_money else "Effort"


def people(count: float) -> str:
    return formats.number(count, 2)


def schedule_figures(outlook: Outlook) -> dict[str, tuple[str, str]]:
    """By caption: the 50/50 figure, and its 80% range."""
    duration, durations, label = outlook.duration, outlook.durations, outlook.scale.label
    if duration is None or durations is None:
        return {}
    low, high = (formats.short(durations.at(chance)) for chance in (0.1, 0.9))
    figures = {"Duration": (formats.short(duration.effort, label), f"{low} to {high}")}
    if team := outlook.team():
        noun = "person" if people(team.middle) == "1" else "people"
        figures["Average team"] = (
            f"{people(team.middle)} {noun}",
            f"{people(team.low)} to {people(team.high)}",
        )
    first, middle, last = (outlook.finish(chance) for chance in (0.1, 0.5, 0.9))
    if first and middle and last:
        figures["Finish"] = formats.day(middle), f"{formats.day(first)} to {formats.day(last)}"
    return figures


def lacking_for_team(outlook: Outlook, unit: str) -> str:
    """What the user can do to get a team size."""
    if outlook.duration is None or outlook.scale.people:
        return ""
    if outlook.scale.unit is None:
        return "needs the duration's unit"
    return (
        "needs the cost of an hour" if quantity(unit) == "Cost" else "" if unit else "needs the effort's unit"
    )


def against_p80(what: str, shortfall: float, p80: float, unit: str) -> str:
    if abs(shortfall) < 0.01 * p80:
        return f"The {what} is within 1% of the P80."
    shortfall, digits = formats.gap(p80 - shortfall, p80, is_first_exact=True)
    side = "short of" if shortfall > 0 else "above"
    by = formats.short(abs(shortfall), unit, 3)
    return f"The {what} is {by} {side} the P80 of {formats.short(p80, digits=digits)}."


def shortfalls(outlook: Outlook, odds: Odds, unit: str) -> list[str]:
    said = []
    if odds.budget_shortfall is not None:
        said.append(against_p80("budget", odds.budget_shortfall, outlook.efforts.at(0.8), unit))
    if odds.deadline_shortfall is not None and outlook.durations:
        said.append(
            against_p80("deadline", odds.deadline_shortfall, outlook.durations.at(0.8), outlook.scale.label)
        )
    return said


def joint_level(outlook: Outlook, unit: str) -> str:
    if outlook.cloud is None:
        return ""
    budget, deadline = outlook.balanced()
    pair = f"{formats.short(budget, unit)} and {formats.short(deadline, outlook.scale.label)}"
    return f"For a {formats.percent(JOINT_LEVEL)} chance of both, allow {pair}."


def buys(bought: Purchase) -> str:
    size, noun = formats.short(float(f"{bought.size:.2g}")), size_noun(bought.column)
    scope = f"{('about', 'more than', 'less than')[bought.bound]} {size}"
    if noun:
        return f"This budget buys {scope} {noun} at P80."
    return f"This budget buys {scope} at P80, measured in {formats.readable(bought.column.name)}."


def shared_overrun(shared: SharedOverrun) -> str:
    return {
        "chosen": "as chosen",
        "assumed": "assumed, since the history has too few dates",
        "history": f"as measured over {counted(shared.periods, shared.period)} of the history",
    }[shared.source]


def _how_far(reached: int, plan: PortfolioPlan) -> str:
    projects = plan.portfolio.counted
    if reached in (0, len(projects)):
        return ("all of them" if reached > 1 else "it") if reached else "not even the first"
    count, last = formats.number(len(projects)), projects[reached - 1].planned.name
    if reached == 1:
        return f"only the first of the {count}, {last}"
    return f"the first {formats.number(reached)} of {count} by priority, down to {last}"


def budget_reach(plan: PortfolioPlan) -> str:
    budget, unit = plan.project.envelope.budget, plan.project.cases.unit
    if budget is None or plan.within_budget is None:
        return ""
    p80 = plan.portfolio.total.at(CONFIDENCE)
    said = against_p80("budget", p80 - budget, p80, unit)
    if len(plan.within_budget) > 1:
        said += f" At 80% it covers {_how_far(reach(plan.within_budget), plan)}."
    return said


def overrides(plan: PortfolioPlan) -> str:
    if (own := plan.portfolio.own_total) is None:
        return ""
    chance = formats.chance(plan.portfolio.total.chance_within(own))
    return (
        f"The total ignores overrides. With them the figures add up to {formats.short(own, plan.project.cases.unit)}, "
        f"and the chance that this is enough is {chance}."
    )


def cautions(plan: PortfolioPlan) -> str:
    """Those about the history once, and then the projects that have some of their own."""
    said = plan.history_cautions[:_MOST_ABOUT_HISTORY]
    by_doubt: dict[str, list[str]] = {}
    for one in sorted(plan.portfolio.counted, key=lambda one: -one.estimate.effort):
        if doubt := in_brief(one.estimate):
            by_doubt.setdefault(doubt, []).append(quoted(one.planned.name, 40))
    if groups := [f"{listed(names, 2)} ({doubt})" for doubt, names in by_doubt.items()]:
        said.append(f"The history is a weak guide to {'; '.join(groups)}.")
    return formats.with_readable_names(" ".join(said), plan.project.cases.frame)


def backlog_dates(plan: PortfolioPlan) -> str:
    backlog, due = plan.backlog, plan.project.envelope.due
    if backlog is None:
        return ""
    rate = f"{formats.short(backlog.rate, plan.project.cases.unit)} a week"
    if past := backlog.throughput:
        rate += f", the rate of the {counted(len(past.weeks), 'week')} to {formats.day(past.until)}"
    said = (
        f"At {rate}, work that starts on {formats.day(backlog.start)} is done by {formats.day(backlog.finish(0.5))} "
        f"(50/50), or by {formats.day(backlog.finish(CONFIDENCE))} at P80."
    )
    if backlog.is_held_up:
        said += (
            f" The duration of {plan.portfolio.counted[max(backlog.longest)].planned.name} sets that date."
        )
    if due and plan.by_due_date is not None:
        said += f" Done by {formats.day(due)} at 80%: {_how_far(reach(plan.by_due_date), plan)}."
    return said


def rate_title(found: Productivity, unit: str) -> str:
    noun = size_noun(found.size).replace("lines", "line").removesuffix("s")
    each = f"of a {noun}" if noun else f"for each unit of {formats.readable(found.size.name)}"
    return f"{quantity(unit)} {each}"


def trend(found: Productivity, unit: str) -> str:
    def figure(rate: Rate, unit: str = "") -> str:
        return formats.short(float(f"{rate.median:.2g}"), unit)

    title = rate_title(found, unit)
    subject = f"The median {title[0].lower()}{title[1:]}"
    if found.ends and found.is_clear:
        (first, last), turn = found.ends, found.turn
        verb, began = "fell" if last.median < first.median else "rose", turn or first
        said = f"{subject} {verb} from about {figure(began)} in {began.year} to {figure(last, unit)} in {last.year}."
        said += f" In {first.year} it was {figure(first)}." if turn else ""
    else:
        years = (
            f", with no clear change from {found.ends[0].year} to {found.ends[1].year}" if found.ends else ""
        )
        said = f"{subject} is about {figure(found.overall, unit)}{years}."
    if found.by and found.extremes:
        least, most = found.extremes
        said += (
            f" By {formats.readable(found.by.name)}, it runs from {figure(least)} for {least.category} "
            f"to {figure(most)} for {most.category}."
        )
    return said
