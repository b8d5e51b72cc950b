"""A timesheet's hours, joined to a list of projects or issues by key or by name."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from engine.cases.bookings import Bookings, Timesheet
from engine.errors import InputError, counted, listed, quoted
from engine.runtime.arrays import Floats, Objects
from engine.tables.survey import Survey
from engine.trackers.booking import Log
from engine.trackers.entries import Entries, keys_in, put_sums, usual_key
from engine.trackers.grid import Grid
from engine.vocabulary import names_identifier

NOTHING_JOINS = "No time entry has the key or the name of a row in the list, so the two cannot be joined."
_LOGGED = "Hours logged"


def _identifiers(items: Grid) -> list[str]:
    """Columns that tell the list's rows apart, its keys first."""

    def tells_apart(name: str) -> bool:
        survey = Survey(items.columns[name])
        is_name = names_identifier(name) or not (survey.looks_like_numbers or survey.looks_like_dates)
        return is_name and sum(map(bool, survey.texts)) > 0.7 * len(items)

    return [name for name in dict.fromkeys([*items.fields.all("key"), *items.columns]) if tells_apart(name)]


def _rows_by_key(columns: Sequence[Objects], booked: Bookings) -> dict[str, int]:
    """The first column counts most. A name that two rows share names neither."""
    row_of: dict[str, int] = {}
    for cells in reversed(columns):
        keys = pd.Series(cells).drop_duplicates(keep=False)
        row_of |= {key: row for key, row in zip(keys, keys.index, strict=True) if key}
    return {task: row_of[story] for task, story in booked.parents.items() if story in row_of} | row_of


def booked_hours(columns: Sequence[Objects], booked: Bookings) -> Floats:
    """What the timesheets so far have for each row of a list, given its columns of keys and names."""
    row_of = _rows_by_key(columns, booked)
    entries = pd.concat(Log.of(one, row_of).entries for one in booked.timesheets)
    return entries.groupby("work")["hours"].sum(min_count=1).reindex(range(len(columns[0]))).to_numpy()


def _tasks(entries: Entries, column: str, row_of: Mapping[str, int]) -> Objects:
    """The key under which the list knows each entry's work, or else the one by which a later list may."""
    survey = Survey(entries.grid.columns[column])
    keys = [next((key for key in own if key in row_of), own[:2][-1]) for own in map(keys_in, survey.texts)]
    return np.array(keys, dtype=object)[survey.codes]


def join(
    items: Grid, entries: Entries, key: str | None, booked: Bookings, into: str | None = None
) -> tuple[str, str, tuple[Timesheet, ...]]:
    """Gives the list its hours. Returns their column, the timesheet's that matched most, and the entries so far."""
    names, sheet = _identifiers(items), entries.grid
    row_of = _rows_by_key(list(map(items.keys, names)), booked)
    columns = (
        [key]
        if key
        else [
            name
            for name in sheet.columns
            if names_identifier(name)
            or not Survey(sheet.columns[name]).looks_like_numbers
            or name == usual_key(sheet)
        ]
    )
    matches = {name: _tasks(entries, name, row_of) for name in columns}
    key = max(matches, key=lambda name: sum(task in row_of for task in matches[name]))
    owners = np.array([row_of.get(task, -1) for task in matches[key]])
    if (owners < 0).all():
        raise InputError(NOTHING_JOINS)
    sums = entries.sums(matches[key], row_of, len(items), booked.timesheets)
    spent = next((name for name in items.fields.all("spent") if name in items.numbers), None)
    into = (
        into or spent or (_LOGGED if entries.time in items.columns or key == entries.time else entries.time)
    )
    if into in items.numbers:  # a timesheet may cover only part of the time that the list knows of
        own = np.where(np.isclose(items.floats(into), sums.earlier), np.nan, items.floats(into))
        sums = sums._replace(hours=np.fmax(own, sums.hours))
    put_sums(items, into, sheet.units[entries.time], sums)
    items.questions += sheet.questions
    matched, shown = int((owners >= 0).sum()), items.texts(names[0])
    items.notes += [
        f"Joined {matched:,} of {counted(len(owners), 'time entry', 'time entries')} by {quoted(key)}."
    ]
    if (owners < 0).any():
        strays = [quoted(text) if text else "(empty)" for text in dict.fromkeys(sheet.texts(key)[owners < 0])]
        items.notes.append(
            f"In the timesheet but not in the list ({entries.amount(owners < 0)}): {listed(strays, 12)}."
        )
    if idle := [
        quoted(text) for text in shown[~np.isin(np.arange(len(items)), owners) & np.isnan(sums.earlier)]
    ]:
        items.notes.append(f"In the list but not in the timesheet: {listed(idle, 12)}.")
    items.notes += sheet.notes
    return into, key, sums.timesheets
