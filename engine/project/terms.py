"""Read a budget, a deadline or a date, as it is typed or as a table holds it."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

import pandas as pd
from msgspec.structs import replace as changed

from engine.cases.cells import PLAIN_STYLE, read_into
from engine.cases.durations import days_in
from engine.cases.schema import Column
from engine.errors import InputError, quoted
from engine.project.inputs import read_effort
from engine.project.planned import Terms
from engine.project.project import Project
from engine.project.timescale import Timescale
from engine.tables.dates import parse_date
from engine.tables.options import Kind, ReadOptions
from engine.units import TIME, Unit, as_unit, factor, parse_unit
from engine.vocabulary import mentions

_LONGEST = 100  # characters


def efforts_in(project: Project, unit: Unit | None) -> float:
    """How much of the history's effort one of this unit is. A bid in money goes by the hourly rate."""
    conversions, effort = project.conversions, project.cases.target_column
    own = effort.measured_in if effort else None
    is_money = effort is not None and mentions(effort.name, "cost")
    if unit is None or (own is None and unit.is_money == is_money):
        return unit.scale if unit else 1.0
    if own and (direct := factor(replace(unit, clock=None), own, conversions.calendar)):
        return direct
    theirs, ours = conversions.hours_in(unit.name), own and conversions.hours_in(own.name)
    if theirs and ours:
        return theirs / ours
    remedy = (
        "Set the cost of an hour, in that currency, to convert it." if own else "Give the effort its unit."
    )
    raise InputError(
        f"It is in {unit.name}, and the history in {project.cases.unit or 'no known unit'}. {remedy}"
    )


def durations_in(scale: Timescale, unit: Unit | None) -> float:
    """How much of the history's duration one of this unit is."""
    if unit is None:
        return 1.0
    if unit.dimension != TIME:
        raise InputError(f"{quoted(unit.name)} is no unit of time.")
    if scale.unit is None:
        raise InputError(f"It is in {unit.name}, and the history's durations have no unit. Give them one.")
    return (
        1.0
        if unit.name == scale.unit.name and unit.clock in (None, scale.unit.clock)
        else days_in(unit) / days_in(scale.unit)
    )


def _quantity(text: str, style: ReadOptions) -> tuple[float, Unit | None]:
    """A number, and the unit of time or the currency that it names."""
    figure, spelled = re.findall(r"(?s)^(.*?)(\D*)$", text.strip()[:_LONGEST])[0]
    unit = parse_unit(spelled, is_time=True)
    is_time = unit is not None and unit.dimension == TIME
    try:
        reading = read_into(Column("Cost", Kind.NUMBER), None, [figure if is_time else text], None, style)
        value = float(reading.values.iloc[0])
    except InputError:
        value = 0
    if not 0 < value < 1e100:
        raise InputError(f"{quoted(text)} is not one number above zero.")
    return value, unit if is_time else as_unit(reading.unit)


def read_budget(project: Project, text: str, style: ReadOptions = PLAIN_STYLE) -> float:
    """In the effort's unit."""
    with suppress(InputError):
        return read_effort(project.cases, text, style)
    value, unit = _quantity(text, style)
    return value * efforts_in(project, unit)


def read_duration(project: Project, text: str, style: ReadOptions = PLAIN_STYLE) -> float:
    """In the duration's unit. "9m" is nine months, since no deadline is in minutes."""
    value, unit = _quantity(re.sub(r"(?i)(?<=[\d ])m$", " months", text.strip()), style)
    return value * durations_in(Timescale.of(project.cases, project.conversions), unit)


def read_day(text: str, style: ReadOptions = PLAIN_STYLE) -> date:
    try:
        day = read_into(Column("Date", Kind.DATE), None, [text], None, style).values.iloc[0]
    except InputError as error:
        raise InputError(str(error).removeprefix('Row 1, column "Date": ')) from error
    if pd.isna(day) or parse_date(text, True) is None:
        raise InputError(f"{quoted(text)} is not a date.")
    return date(day.year, day.month, day.day)


def with_deadline(project: Project, terms: Terms, text: str, style: ReadOptions = PLAIN_STYLE) -> Terms:
    """A length of time or a date; nothing takes the deadline away."""
    if not text.strip():
        return changed(terms, deadline=None, due=None)
    if parse_date(text, True) is None:
        return changed(terms, deadline=read_duration(project, text, style), due=None)
    if Timescale.of(project.cases, project.conversions).unit is None:
        raise InputError("A date needs the unit of the history's durations. Give them one.")
    return changed(terms, deadline=None, due=read_day(text, style))
