"""Time entries: a row each time that somebody worked on something. Their sums are the cases."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.errors import InputError, counted, listed, quoted
from engine.runtime.arrays import Floats, Ints, Objects
from engine.tables.labels import match_key
from engine.tables.options import Kind, ReadOptions
from engine.tables.survey import Survey
from engine.trackers.grid import Grid, as_key
from engine.trackers.times import convert_to_hours
from engine.vocabulary.fields import has_sign

FIRST_ENTRY, LAST_ENTRY = "First entry", "Last entry"
_KEYS = ("entry_issue", "entry_task", "entry_description", "title", "entry_project")
_OF_ENTRIES = (*_KEYS, "entry_time", "entry_date", "entry_person", "entry_note", "entry_sign")
_FEWEST_KEYS = 3
_ISSUE = re.compile(r"\b[A-Z][A-Z0-9]+-\d+\b|#\d+\b")


def _is_stopwatch(text: str) -> bool:
    return re.fullmatch(r"\d+:\d\d:\d\d", text) is not None


class Booked(NamedTuple):
    """What a project already holds of one piece of work. The times are in seconds since 1970."""

    hours: float
    first: float
    last: float


def keys_in(text: str) -> list[str]:
    """What an entry may go by: all its text, or an issue that it mentions, as in "ABC-12 review"."""
    return [as_key(part) for part in (text, *_ISSUE.findall(text))]


def _time_column(grid: Grid) -> str | None:
    names = grid.filled(grid.fields.all("entry_time"))
    return next((name for name in names if Survey(grid.columns[name]).looks_like_numbers), None)


def date_column(grid: Grid) -> str | None:
    names = grid.filled(grid.fields.all("entry_date"))
    return next((name for name in names if Survey(grid.columns[name]).looks_like_dates), None)


def usual_key(grid: Grid) -> str | None:
    """The issue, or else the task, the description or the project: the first that most entries have."""
    filled = {name: keys[keys != ""] for name in grid.fields.all(*_KEYS) for keys in [grid.keys(name)]}
    common = [name for name, keys in filled.items() if 2 * len(keys) >= len(grid)]
    return next((name for name in common if len(set(filled[name])) >= _FEWEST_KEYS), next(iter(common), None))


def holds_entries(grid: Grid, options: ReadOptions, *, is_expected: bool = False) -> bool:
    """A date, a length of time and what it was for; and either fields that only entries have, or repeats.

    Beside another table a timesheet `is_expected`, and may be no more than names and hours.
    """
    fields = grid.fields
    if not (fields.first("entry_time") and fields.first(*_KEYS)):
        return False
    time, key, has_signs = _time_column(grid), usual_key(grid), bool(fields.first("entry_sign"))
    if is_expected and time and key and len(grid.columns) == len(fields.all(*_OF_ENTRIES)):
        return True
    # A time tracker's summary has no dates, but writes its sums as a stopwatch does.
    has_signs |= bool(
        time
        and key in fields.all("entry_description", "entry_task")
        and not fields.are_of_items
        and np.mean([*map(_is_stopwatch, grid.texts(time)[:50])]) > 0.8
    )
    if not (time and key and (has_signs or date_column(grid))):
        return False
    keys = grid.keys(key)
    repeats = 1 - len(set(keys[keys != ""])) / np.count_nonzero(keys != "")
    if not repeats and fields.first("status", "resolution", "created", "points"):
        return False
    sizes = [name for name in grid.columns if naming.is_size(name) or naming.is_forecast(name)]
    if any(pd.Series(grid.keys(name)).groupby(keys).nunique().gt(1).mean() > 0.3 for name in sizes):
        return False  # each row was sized by itself
    if has_signs or (fields.first("entry_person") and key in fields.all("entry_issue") and repeats):
        return True
    lengths = grid.read(time, Kind.NUMBER, options, asks=False)
    is_short = lengths.values.quantile(0.9) <= (24 * 60 if "minut" in time.casefold() else 24)
    return bool(is_short and repeats >= 0.2 and lengths.unit in ("", "hours", "minutes"))


@dataclass(frozen=True, eq=False)
class Entries:
    grid: Grid
    time: str  # the column of hours
    hours: Floats
    dates: Floats  # seconds since 1970

    @classmethod
    def of(cls, grid: Grid, options: ReadOptions, time: str | None = None) -> Entries:
        """`time` names the column to add up, if the user has chosen one."""
        chosen = next((name for name in grid.columns if time and match_key(name) == match_key(time)), None)
        likeliest = max(grid.columns, key=naming.effort_likeness)
        time = chosen or _time_column(grid) or (likeliest if naming.effort_likeness(likeliest) else None)
        if time and time not in grid.numbers:
            convert_to_hours(grid, [time], options, of_entries=True)
        if time is None or time not in grid.numbers:
            raise InputError("No column looks like the time to add up. Name the effort column.")
        dates = np.full(len(grid), np.nan)
        if date := date_column(grid):
            read = grid.read(date, Kind.DATE, options).values
            dates = np.where(read.isna(), np.nan, read.to_numpy().astype("datetime64[s]").astype(float))
        return cls(grid, time, grid.floats(time), dates)

    def names(self, key: str, *, is_chosen: bool) -> Objects:
        """What each entry is for. Unless the user chose the column, one without an issue goes by its task."""
        grid, names = self.grid, self.grid.texts(key)
        if is_chosen:
            return names
        project = grid.fields.first("entry_project")
        if project and key in grid.fields.all("entry_task"):  # every project has its own "Design"
            projects = grid.texts(project)
            if pd.Series(projects).groupby(names).nunique().drop("", errors="ignore").gt(1).any():
                names = np.where((names != "") & (projects != ""), projects + ": " + names, names)
        for other in grid.fields.all("entry_task", "entry_description"):
            names = np.where(names == "", grid.texts(other), names)
        return names

    def totals(self, owners: Ints, earlier: list[Booked | None]) -> tuple[Floats, Objects, Objects]:
        """Each owner's hours and the dates of its first and last entry. An owner of -1 is nobody.

        Hours that were booked earlier stay, unless these entries cover their time and so replace them.
        """
        hours, first, last = np.array([one or (np.nan,) * 3 for one in earlier], dtype=float).reshape(-1, 3).T
        entries = pd.DataFrame({"hours": self.hours, "date": self.dates})
        stays = (first < entries["date"].min()) | (last > entries["date"].max())
        is_known = stays[owners] & (self.dates >= first[owners]) & (self.dates <= last[owners])
        groups, everyone = entries[~is_known].groupby(owners[~is_known]), range(len(earlier))
        sums = groups["hours"].sum(min_count=1).reindex(everyone).to_numpy()
        ends = (
            pick(groups["date"].agg(how).reindex(everyone).to_numpy(), np.where(stays, known, np.nan))
            for pick, how, known in ((np.fmin, "min", first), (np.fmax, "max", last))
        )
        dates = [np.where(np.isnan(end), "", end.astype("datetime64[s]").astype(object)) for end in ends]
        return np.where(stays, hours + np.nan_to_num(sums), sums), dates[0], dates[1]

    def amount(self, rows: np.ndarray) -> str:
        total = f"{np.nansum(self.hours[rows]):,.1f}".removesuffix(".0")
        return f"{total} {self.grid.units[self.time]}".strip()


def _prevailing(cells: Objects, owners: Ints, weights: Floats, count: int) -> tuple[Objects, float]:
    """Each owner's cell with the most time behind it, and the share of owners that have no other."""
    codes, distinct = pd.factorize(cells)
    is_used = (owners >= 0) & (cells != "")
    pairs = (
        pd.Series(weights[is_used])
        .groupby([owners[is_used], codes[is_used]])
        .sum()
        .sort_values(kind="stable")
    )
    chosen, their_owners = (
        np.full(count, "", dtype=object),
        pairs.index.get_level_values(0).to_numpy(dtype=int),
    )
    chosen[their_owners] = distinct[pairs.index.get_level_values(1).to_numpy(dtype=int)]
    several = np.bincount(owners[owners >= 0], minlength=count) > 1
    return chosen, float(
        (np.bincount(their_owners, minlength=count)[several] <= 1).mean()
    ) if several.any() else 1.0


def _describes_one_entry(grid: Grid, name: str) -> bool:
    fields = grid.fields
    if name in fields.all("entry_time", "entry_date", "entry_sign", "entry_note", "entry_description"):
        return True
    return has_sign(name, "address") or bool(naming.hindsight(name, is_number=True))


def summed(entries: Entries, key: str, booked: Mapping[str, Booked], *, is_chosen: bool) -> Grid:
    """A row for each piece of work, with whatever its entries agree on."""
    grid = entries.grid
    names = entries.names(key, is_chosen=is_chosen)
    owners, keys = pd.factorize(np.array([as_key(name) or None for name in names], dtype=object))
    if not len(keys):
        raise InputError(f"{quoted(key)} is empty, so nothing can be summed by it.")
    weights, fields = np.nan_to_num(entries.hours), grid.fields
    columns = {key: _prevailing(names, owners, weights, len(keys))[0]}
    always = {*fields.all("entry_project", "entry_client", "entry_task"), fields.first("entry_person")}
    for name in grid.filled([name for name in grid.columns if name not in (key, entries.time)]):
        if not _describes_one_entry(grid, name):
            cells, agreement = _prevailing(grid.columns[name], owners, weights, len(keys))
            if agreement >= 0.8 or name in always:
                columns[name] = cells
    hours, first, last = entries.totals(owners, [booked.get(one) for one in keys])
    grid.notes.append(f"Summed {counted(len(grid), 'time entry', 'time entries')} by {quoted(key)}.")
    if (owners < 0).any():
        grid.notes.append(f"Left out {entries.amount(owners < 0)} without a value in {quoted(key)}.")
    if dropped := [
        quoted(name) for name in grid.filled(list(grid.columns)) if name not in (*columns, entries.time)
    ]:
        grid.notes.append(f"Not kept, since they describe single entries: {listed(dropped)}.")
    grid.row_numbers = grid.row_numbers[owners >= 0][np.unique(owners[owners >= 0], return_index=True)[1]]
    grid.columns, grid.kinds[key] = columns, Kind.TEXT
    put_totals(grid, entries.time, grid.units[entries.time], (hours, first, last))
    return grid


def put_totals(grid: Grid, name: str, unit: str, totals: tuple[Floats, Objects, Objects]) -> None:
    grid.put_numbers(name, totals[0], unit)
    if (totals[1] != "").any():
        grid.columns |= {FIRST_ENTRY: totals[1], LAST_ENTRY: totals[2]}
