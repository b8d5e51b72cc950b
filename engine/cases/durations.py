"""How long past work took: from a column of its own, or from the dates on which it began and ended."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.reasons import CHOSEN_BY_USER, Reason
from engine.cases.schema import Column, Role
from engine.features.history import FEWEST_CASES
from engine.runtime.arrays import Floats
from engine.tables.options import Kind
from engine.units import TIME, Clock, Unit, WorkingCalendar, factor, split_heading
from engine.vocabulary import mentions, says_only

_LONG_UNITS = tuple(
    f"unit:{clock}{base}" for clock in ("", "calendar-") for base in ("weeks", "months", "years")
)
_SAME_DAY, _SAME_MINUTE = 0.5, 1 / 1440  # in days: what began and ended at once still took some time


def _is_start(column: Column) -> bool:
    name = column.name
    return column.kind is Kind.DATE and mentions(name, "beginning") and not naming.is_forecast(name)


def start_column(columns: Sequence[Column]) -> Column | None:
    """A date that is named as the start; or else the one that puts the cases in order, unless that is an end."""
    dates = [one for one in columns if one.kind is Kind.DATE and one.role is not Role.DURATION]
    dates.sort(key=lambda one: (not mentions(one.name, "actual"), one.role is not Role.DATE, one.name))
    ordering = (one for one in dates if one.role is Role.DATE and not naming.is_ending(one.name))
    return next(filter(_is_start, dates), None) or next(ordering, None)


def as_durations(columns: Sequence[Column], frame: pd.DataFrame, column: Column) -> Floats:
    """The column's own numbers, or the days from the start to its dates."""
    if column.kind is not Kind.DATE:
        return frame[column.name].to_numpy(dtype=float)
    if (start := start_column(columns)) is None:
        return np.full(len(frame), np.nan)
    days = (frame[column.name] - frame[start.name]).dt.total_seconds().to_numpy() / 86_400
    return np.where(days == 0, _SAME_MINUTE if np.nan_to_num(days % 1).any() else _SAME_DAY, days)


def duration_unit(column: Column | None) -> Unit | None:
    """None unless it is known to be a unit of time."""
    if column and column.kind is Kind.DATE:
        return Unit("days", clock=Clock.CALENDAR)
    unit = column.measured_in if column else None
    return unit if unit and unit.dimension == TIME else None


def duration_label(column: Column | None) -> str:
    if (unit := duration_unit(column)) is None:
        return column.unit if column else ""
    return f"working {unit.name}" if unit.clock is Clock.WORK and unit.base == "days" else unit.name


def _names_duration(column: Column) -> bool:
    name, unit = column.name, split_heading(column.name)[1]
    if (
        column.kind is not Kind.NUMBER
        or naming.is_forecast(name)
        or mentions(name, "inactive", "rate", "effort")
    ):
        return False
    if unit and (unit.dimension != TIME or (unit.clock is Clock.WORK and unit.base != "days")):
        return False
    # "Development time (months)" and "Actual weeks" say it without the word.
    return Reason.of(column.reason).code == "named-duration" or (
        mentions(name, *_LONG_UNITS)
        and mentions(name, "time", "actual", "calendar", "recorded")
        and says_only(
            name, "time", "actual", "calendar", "recorded", "total", "thing", "phase", "date", *_LONG_UNITS
        )
    )


def likely_duration(columns: Sequence[Column], frame: pd.DataFrame) -> tuple[str, Reason] | None:
    """The column for the role, and why. The time since an item was merely created is a wait, and no duration."""
    undecided = [
        one
        for one in columns
        if one.role in (Role.AFTERWARDS, Role.FEATURE)
        and one.reason not in (CHOSEN_BY_USER, Reason("replaced", "duration"))
    ]
    found = [(one, Reason("duration")) for one in undecided if _names_duration(one)]
    if (start := start_column(columns)) and _is_start(start):
        ends = (one for one in undecided if one.kind is Kind.DATE and naming.is_ending(one.name))
        found += [(one, Reason("duration-end", start.name)) for one in ends]
    filled = {one.name: int((as_durations(columns, frame, one) > 0).sum()) for one, _ in found}

    def preference(candidate: tuple[Column, Reason]) -> tuple[object, ...]:
        name = candidate[0].name
        return (
            filled[name] < max(filled.values()) / 2,
            mentions(name, "phase"),
            candidate[0].kind is Kind.DATE,
            not mentions(name, "actual", "total"),
            -filled[name],
            name.casefold(),
        )

    best = min((one for one in found if filled[one[0].name] >= FEWEST_CASES), key=preference, default=None)
    return best and (best[0].name, best[1])


def finish_dates(columns: Sequence[Column], frame: pd.DataFrame) -> pd.Series | None:
    """When each case was finished, as nearly as the history says."""
    dates = [one for one in columns if one.kind is Kind.DATE]
    ends = [one for one in dates if one.role is Role.DURATION or naming.is_ending(one.name)]
    if ends:
        return frame[max(ends, key=lambda one: (one.role is Role.DURATION, frame[one.name].count())).name]
    start, length = start_column(columns), next((one for one in columns if one.role is Role.DURATION), None)
    if start and length and (unit := duration_unit(length)):
        days = (frame[length.name] * days_in(unit)).where(lambda days: days.between(0, 36_500))
        return frame[start.name] + pd.to_timedelta(days.round(), unit="D")
    return next((frame[one.name] for one in dates if one.role is Role.DATE), None)


def days_in(unit: Unit) -> float:
    """On the calendar. Five working days fill a week."""
    elapsed = factor(Unit(unit.base, unit.scale, Clock.CALENDAR), Unit("days"), WorkingCalendar()) or 1.0
    return elapsed * (7 / 5 if unit.clock is Clock.WORK and unit.base == "days" else 1)
