"""A timesheet's hours, joined to a list of projects or issues by key or by name."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from engine.errors import InputError, counted, listed, quoted
from engine.runtime.arrays import Ints
from engine.tables.survey import Survey
from engine.trackers.entries import Booked, Entries, keys_in, put_totals, usual_key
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


def _owners(entries: Entries, column: str, row_of: Mapping[str, int]) -> Ints:
    survey = Survey(entries.grid.columns[column])
    rows = [next((row_of[key] for key in keys_in(text) if key in row_of), -1) for text in survey.texts]
    return np.array(rows)[survey.codes]


def join(
    items: Grid, entries: Entries, key: str | None, booked: Mapping[str, Booked], into: str | None = None
) -> tuple[str, str]:
    """Gives the list its hours. Returns their column, and the timesheet's that matched most."""
    names, row_of, sheet = _identifiers(items), dict[str, int](), entries.grid
    for name in reversed(names):
        keys = pd.Series(items.keys(name)).drop_duplicates(
            keep=False
        )  # a name that two rows share names neither
        row_of |= {key: row for key, row in zip(keys, keys.index, strict=True) if key}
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
    matches = {name: _owners(entries, name, row_of) for name in columns}
    key = max(matches, key=lambda name: np.count_nonzero(matches[name] >= 0))
    if ((owners := matches[key]) < 0).all():
        raise InputError(NOTHING_JOINS)
    keys_of = [items.keys(name) for name in names]
    earlier = [
        next((booked[key] for key in keys if key in booked), None) for keys in zip(*keys_of, strict=True)
    ]
    hours, first, last = entries.totals(owners, earlier)
    spent = next((name for name in items.fields.all("spent") if name in items.numbers), None)
    into = (
        into or spent or (_LOGGED if entries.time in items.columns or key == entries.time else entries.time)
    )
    if into in items.numbers:  # a timesheet may cover only part of the time that the list knows of
        is_replaced = np.array([one is not None for one in earlier]) & ~np.isnan(hours)
        hours = np.where(is_replaced, hours, np.fmax(items.floats(into), hours))
    put_totals(items, into, sheet.units[entries.time], (hours, first, last))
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
    if idle := [quoted(text) for text in shown[~np.isin(np.arange(len(items)), owners)]]:
        items.notes.append(f"In the list but not in the timesheet: {listed(idle, 12)}.")
    items.notes += sheet.notes
    return into, key
