"""What a column's name says about its role. The words themselves are in `engine.vocabulary`."""

from functools import lru_cache

from engine.cases.reasons import Reason
from engine.units import TIME, Clock, split_heading
from engine.vocabulary import ends_with, mentions, names_identifier, says_only, terms

_OUTCOMES = {
    "duration": "named-duration",
    "defects": "named-defects",
    "productivity": "named-productivity",
    "against_plan": "named-against-plan",
}
_TIME_UNITS = tuple(
    f"unit:{clock}{unit}"
    for clock in ("", "person-", "calendar-")
    for unit in ("seconds", "minutes", "hours", "days", "weeks", "months", "years")
)


def _time_unit(name: str) -> str:
    unit = split_heading(name)[1]
    return unit.base if unit and unit.dimension == TIME and not is_year(name) else ""


def _names_work(name: str) -> bool:
    """Hours and person-days are work; plain days and weeks may be a duration."""
    unit = split_heading(name)[1]
    return _time_unit(name) in ("seconds", "minutes", "hours") or bool(unit and unit.clock is Clock.WORK)


def _names_money(name: str) -> bool:
    unit = split_heading(name)[1]
    return mentions(name, "cost") or bool(
        unit
        and unit.is_money
        and says_only(name, "actual", "total", "thing", f"unit:{unit.base}", "scale:1000")
    )


def _is_actual(name: str) -> bool:
    """ "Hours used" and "Budget used" are recorded afterwards; "Language used" is not."""
    is_amount = mentions(name, "effort", "time", "cost", "forecast", "size", "date", "count") or bool(
        _time_unit(name)
    )
    return mentions(name, "actual") or (
        mentions(name, "recorded") and (is_amount or says_only(name, "recorded"))
    )


def is_forecast(name: str) -> bool:
    """A figure that the team put down beforehand."""
    return (
        mentions(name, "forecast") and not _is_actual(name) and not mentions(name, "against_plan", "accuracy")
    )


def is_size(name: str) -> bool:
    return (
        mentions(name, "size")
        and not mentions(name, "rate", "effort", "team", "cost", "defects")
        and not _names_work(name)
    )


def is_amount(name: str) -> bool:
    return (
        mentions(name, "capacity", "size", "time", "count", "rating")
        or bool(split_heading(name)[1])
        or "number" in name.casefold()
    )


def is_own_estimate(name: str) -> bool:
    """A forecast of effort itself, and not of size, duration or anything else."""
    return (
        is_forecast(name)
        and says_only(name, "forecast", "time", "effort", "thing", "team", *_TIME_UNITS)
        and not mentions(name, "calendar")
    )


def is_own_cost_estimate(name: str) -> bool:
    """The same for a history in money: "Estimate (EUR)", "Estimated cost"."""
    bare, unit = split_heading(name)
    return (
        is_forecast(name)
        and (unit is None or unit.is_money)
        and says_only(" ".join(bare), "forecast", "cost", "total", "thing", "team")
    )


@lru_cache(maxsize=4_096)
def effort_likeness(name: str) -> float:
    """How much a name sounds like the recorded effort; 0 if not at all."""
    if (
        mentions(name, "forecast", "capacity", "rate")
        or _outcome(name)
        or is_size(name)
        or names_identifier(name)
    ):
        return 0.0
    signs = (
        (mentions(name, "effort"), 4.0),
        (_names_work(name), 3.0 if _time_unit(name) in ("seconds", "minutes", "hours") else 4.0),
        (_names_money(name) or _time_unit(name) == "days", 1.6),
        (mentions(name, "time") or bool(_time_unit(name)), 0.5),
    )
    score = max((weight for is_there, weight in signs if is_there), default=0.0)
    score += 1.6 * _is_actual(name) + (1.0 if score else 0.5) * mentions(name, "total")
    unit = set(split_heading(name)[0])
    known = {"effort", "time", "cost", "actual", "recorded", "thing", "total", "team", "completion"}
    unexplained = any(term.text in unit and term.meanings.isdisjoint(known) for term in terms(name))
    return max(score - 0.5 * unexplained, 0.0)


def _outcome(name: str) -> str | None:
    if mentions(name, "length") and says_only(name, "length", "thing", "time", *_TIME_UNITS):
        return _OUTCOMES["duration"]
    return next((code for meaning, code in _OUTCOMES.items() if mentions(name, meaning)), None)


def _outcome_in_numbers(name: str) -> str | None:
    if mentions(name, "rate", "kind") and not mentions(name, "effort"):
        return None
    is_time = (
        mentions(name, "time")
        and mentions(name, "thing", "phase")
        and says_only(name, "time", "thing", "phase")
    )
    if mentions(name, "effort") or _names_work(name) or is_time:
        return "named-effort"
    if _names_money(name):
        return "named-cost"
    is_bare = bool(_time_unit(name)) and says_only(name, "time", "thing", "calendar", *_TIME_UNITS)
    return "named-duration" if is_bare else None


def hindsight(name: str, is_number: bool) -> Reason | None:
    """Why the name suggests something that is known only once the project is over."""
    if is_forecast(name) or mentions(name, "capacity"):
        return None
    code = _outcome(name) or (_outcome_in_numbers(name) if is_number else None)
    if not code and _is_actual(name) and not is_size(name):
        code = "named-actual"
    return Reason(code) if code else None


def is_phase(name: str) -> bool:
    return mentions(name, "phase") and says_only(name, "phase", "time", *_TIME_UNITS)


def is_total(name: str) -> bool:
    return mentions(name, "total") and says_only(name, "total")


def is_title(name: str) -> bool:
    return mentions(name, "thing", "title") and says_only(
        name.removesuffix("code").removesuffix("Code"), "thing", "title"
    )


def is_identifier(name: str) -> bool:
    """Unlike "Screens number", "Task number" and "ID" leave no doubt."""
    return is_key(name) or (names_identifier(name) and says_only(name, "identifier", "thing"))


def names_project_or_client(name: str) -> bool:
    """ "Project ID" and "Customer" do; "Project type" and "Number of clients" do not."""
    parts = ("project", "client", "identifier", "key", "title")
    return mentions(name, "project", "client") and says_only(name, *parts)


def is_numbering(name: str) -> bool:
    """ "No." and "#" do not say of what, as "Task number" does."""
    return says_only(name, "identifier")


def is_key(name: str) -> bool:
    return ends_with(name, "key") or (mentions(name, "key") and says_only(name, "key", "thing"))


def is_year(name: str) -> bool:
    is_named = mentions(name, "year") or any(
        term.text.endswith("year") for term in terms(name) if not term.meanings
    )
    return is_named and not mentions(name, "capacity", "duration", "rate")


def is_ending(name: str) -> bool:
    return mentions(name, "ending") and not is_forecast(name)


def is_completion(name: str) -> bool:
    """Such as "Completed?" or "% done"."""
    return mentions(name, "completion") and says_only(name, "completion", "unit:%")


def speaks_of_status(name: str) -> bool:
    return mentions(name, "status")


def is_status(name: str) -> bool:
    """Of the work itself: "Issue status", but not "Customer status"."""
    return speaks_of_status(name) and says_only(name, "status", "thing", "kind", "title", "completion")
