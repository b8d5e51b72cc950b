"""Time in hours, and dates in the right order. Trackers seldom say what their numbers are in."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from engine.errors import listed, quoted
from engine.runtime.arrays import Floats
from engine.tables.matching import match_columns
from engine.tables.options import Kind, ReadOptions
from engine.tables.survey import Survey
from engine.trackers.grid import Grid
from engine.units import HOURS, TIME, as_unit, factor, split_heading

_PER_HOUR = {"milliseconds": 3_600_000, "seconds": 3_600, "minutes": 60, "hours": 1}
_LONGEST_ENTRY = 24  # hours
_MILLISECONDS_SINCE_1970 = (5e11, 5e12)


def _unit_by_size(numbers: Floats, grid: Grid, *, of_entries: bool, is_later: bool) -> str:
    """Of all the table's bare times together. No tracker's usual item takes 900 hours, and no entry over a day."""
    if not len(numbers := numbers[numbers > 0]):
        return "hours"
    usual, headings = np.median(numbers), set(map(str.casefold, grid.columns))

    def are_steps_of(step: int) -> bool:
        return bool(np.mean(numbers % step == 0) >= 0.8)

    if usual >= 2e6 or (usual >= 3e5 and (of_entries or are_steps_of(60_000))):
        return "milliseconds"
    is_tracked, of_jira = (
        of_entries or bool(grid.fields.first("trade")),
        not headings.isdisjoint(("issue key", "time spent")),
    )
    if usual >= 300 and are_steps_of(60) and (of_jira or is_later or usual >= 900):
        return "seconds"
    if usual >= 900 and is_tracked and are_steps_of(1):
        return "seconds"
    if of_entries:
        return "minutes" if usual > _LONGEST_ENTRY else "hours"
    of_youtrack = {"estimation", "spent time"} <= headings and usual >= 30 and are_steps_of(1)
    return "minutes" if of_youtrack or (usual >= 60 and are_steps_of(15) and not of_jira) else "hours"


def _has_spans(survey: Survey) -> bool:
    """ "2 to 4" was typed by a planner, in the history's unit."""
    return any(number and len(number.points) > 1 for number in survey.written_numbers)


def convert_to_hours(
    grid: Grid, names: Sequence[str], options: ReadOptions, *, of_entries: bool = False
) -> None:
    """Leaves alone a column that is not time after all, and one that the project keeps without a unit."""
    known, bare = match_columns(list(grid.columns), options.known), dict[str, Floats]()
    for name in names:
        survey = Survey(grid.columns[name], with_spans=options.keeps_spans)
        if not survey.looks_like_numbers or (options.keeps_spans and _has_spans(survey)):
            continue
        reading = grid.read(name, Kind.NUMBER, options)
        numbers, unit = reading.values.to_numpy(), as_unit(reading.unit) or split_heading(name)[1]
        if name in known and known[name].kind and not known[name].unit:
            grid.put_numbers(name, numbers, reading.unit)
        elif unit is None:
            bare[name] = numbers
        elif unit.dimension == TIME and unit.base in _PER_HOUR:
            grid.put_numbers(name, numbers * unit.scale / _PER_HOUR[unit.base], "hours")
        elif unit.dimension == TIME and not split_heading(name)[1] and name not in options.units:
            grid.put_numbers(name, numbers * (factor(unit, HOURS, options.calendar) or np.nan), "hours")
        else:
            grid.put_numbers(name, numbers, unit.name)
    pooled = np.concatenate([[], *bare.values()])
    found = _unit_by_size(pooled, grid, of_entries=of_entries, is_later=bool(options.known))
    for name, numbers in bare.items():
        # That they are hours is only assumed, so a unit that the user gave the column goes first.
        corrected = known[name].unit if found == "hours" and name in known else None
        grid.put_numbers(name, numbers / _PER_HOUR[found], (corrected or HOURS).name)
    converted = [quoted(name) for name, numbers in bare.items() if (numbers > 0).any()]
    if (
        found == "hours"
        and converted
        and not options.known
        and np.median(pooled[pooled > 0]) > _LONGEST_ENTRY
    ):
        grid.notes.append(f"Taken to be in hours, since the file does not say: {listed(converted)}.")
    elif found != "hours":
        grid.notes.append(f"Read as {found}, and converted to hours: {listed(converted)}.")


def convert_timestamps(grid: Grid, names: Sequence[str]) -> None:
    for name in names:
        survey = Survey(grid.columns[name])
        numbers, (low, high) = survey.plain_numbers, _MILLISECONDS_SINCE_1970
        if numbers is not None and (numbers > low).any() and not ((numbers < low) | (numbers > high)).any():
            dates = [
                datetime.fromtimestamp(number // 1000, UTC).replace(tzinfo=None) if number > 0 else ""
                for number in numbers.tolist()
            ]
            grid.columns[name] = np.array(dates, dtype=object)[survey.codes]


def with_likelier_day_order(grid: Grid, name: str | None, options: ReadOptions) -> ReadOptions:
    """A week's dates, read in the wrong order, are a month apart each."""
    if name is None or options.day_first is not None or options.usual.day_first is not None:
        return options
    survey = Survey(grid.columns[name])
    proven, example = survey.day_evidence
    if proven or not example:
        return options
    spans = {order: np.nanmax(times := survey.seconds(order)) - np.nanmin(times) for order in (True, False)}
    day_first = min(spans, key=spans.__getitem__)
    if 4 * spans[day_first] > spans[not day_first] > 0:
        return options
    grid.notes.append(f"Dates such as {example} were read with the {'day' if day_first else 'month'} first.")
    return replace(options, usual=replace(options.usual, day_first=day_first))
