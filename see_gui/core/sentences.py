"""What the headline and the report say about an estimate."""

from collections.abc import Callable

from engine.cases.casebase import CaseBase
from engine.project.conversions import Conversions
from engine.project.estimate import Estimate, Range
from engine.project.planned import Override
from see_gui.core import formats

RANGE_TIPS = {
    "80% range": "Eight projects in ten end up in this range; one below it and one above.",
    "P80 budget": "A budget with an 80% chance of being enough.",
    "Expected": "The average outcome. Add up these, not 50/50 figures, which would leave a total short.",
}
_CHECKERS = {"atlm": "regression (ATLM)", "lp4ee": "linear programme (LP4EE)", "forest": "random forest"}
UNSUPPORTED = "This history cannot support an estimate"


def range_figures(spread: Range | None, write: Callable[[float], str] = formats.amount) -> dict[str, str]:
    if spread is None:
        return dict.fromkeys(RANGE_TIPS, "…")
    low, high, budget, expected = map(
        write, (spread.at(0.1), spread.at(0.9), spread.at(0.8), spread.expected)
    )
    return dict(zip(RANGE_TIPS, (f"{low} to {high}", budget, expected), strict=True))


def overridden(estimate: Estimate, override: Override, unit: str) -> str:
    source = "judgement" if estimate.is_judgement else "history"
    said = f"The {source} says {formats.amount(estimate.effort, unit)}"
    if estimate.range:
        chance = formats.chance(estimate.range.chance_within(override.effort))
        said += f", and the range is still its own: the chance that the override is enough is {chance}"
    return f"{said}. Reason: {override.reason}."


def accuracy(estimate: Estimate) -> str:
    if estimate.is_judgement:
        return "This is a three-point judgement: no past project stands behind it."
    if estimate.typical_error is None:
        return "Measuring how far it can be off…"
    return f"Given every input, it is typically within {formats.percent(estimate.typical_error)} on your history."


def prices(cases: CaseBase) -> str:
    return f"Amounts are at the prices of {cases.price_year}." if cases.price_year else ""


def equivalents(effort: float, unit: str, conversions: Conversions) -> str:
    found = conversions.equivalents(effort, unit)
    if not found:
        return ""
    terms = [
        f"{formats.number(conversions.hours_a_day)} h a day",
        f"{formats.number(conversions.days_a_month)} days a month",
    ]
    if conversions.hourly_rate:
        terms.append(f"{formats.number(conversions.hourly_rate)} {conversions.currency}".strip() + " an hour")
    return f"In other terms: {' or '.join(formats.amount(*one) for one in found)} (at {', '.join(terms)})."


def cross_check(others: dict[str, float], disagreeing: list[str], unit: str) -> str:
    if not others:
        return "No other method does well enough on this history to serve as a cross-check."
    said = " and ".join(
        f"a {_CHECKERS[name]} gives {formats.short(effort, unit)}" for name, effort in others.items()
    )
    if not disagreeing:
        return (
            f"As a cross-check, {said}. {'They broadly agree' if len(others) > 1 else 'That broadly agrees'}."
        )
    who = "Both disagree" if len(disagreeing) > 1 else f"The {_CHECKERS[disagreeing[0]]} disagrees"
    return f"As a cross-check, {said}. {who} with the estimate, so look at the analogues with care."
