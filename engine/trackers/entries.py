"""Time entries: a row each time that somebody worked on something. Their sums are the cases."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.bookings import Timesheet
from engine.errors import InputError, counted, listed, quoted
from engine.runtime.arrays import Floats, Ints, Objects
from engine.tables.labels import match_key
from engine.tables.options import Kind, ReadOptions
from engine.tables.survey import Survey
from engine.trackers.booking import Log, book, work_of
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


class Sums(NamedTuple):
    """For each piece of work, over all the timesheets so far."""

    hours: Floats
    earlier: Floats  # before this import
    first: Objects
    last: Objects
    people: Objects  # who spent the most time on it
    timesheets: tuple[Timesheet, ...]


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
    if has_signs or (
        fields.first("entry_person") and key in fields.all("entry_issue") and (repeats or is_expected)
    ):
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
    files: Sequence[tuple[str, int]]  # where the rows are from, and how many of each
    scale: float = 1.0  # from hours to the unit of the sums

    @classmethod
    def of(
        cls, grid: Grid, files: Sequence[tuple[str, int]], options: ReadOptions, time: str | None = None
    ) -> Entries:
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
        return cls(grid, time, grid.floats(time), dates, files)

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

    def _logs(self, tasks: Objects, row_of: Mapping[str, int]) -> list[Log]:
        """A log for each file, of the entries that have a task."""
        grid, people = self.grid, np.full(len(tasks), "", dtype=object)
        for name in grid.fields.all("entry_person"):
            people = np.where(people == "", grid.texts(name), people)
        names = sorted(grid.fields.all("entry_detail", "entry_description", "entry_note"), key=match_key)
        details = pd.DataFrame({match_key(name): grid.keys(name) for name in names}, index=range(len(tasks)))
        entries = pd.DataFrame({"tasks": tasks, "people": people, "dates": self.dates, "hours": self.hours})
        entries["work"] = work_of(tasks, row_of)
        logs, start = [], 0
        for file, count in self.files:
            rows, start = start + np.flatnonzero(tasks[start : start + count] != ""), start + count
            own = details.iloc[rows].loc[:, lambda cells: (cells != "").any()]
            digests = pd.util.hash_pandas_object(own, index=False).to_numpy() >> 32 if own.size else 0
            logs.append(Log(file, tuple(map(str, own)), entries.iloc[rows].assign(details=np.int64(digests))))
        return logs

    def sums(
        self, tasks: Objects, row_of: Mapping[str, int], count: int, earlier: Sequence[Timesheet]
    ) -> Sums:
        """`tasks` has each entry's key, or "" if it has none. `row_of` says where each key's sum goes."""
        before = [Log.of(one, row_of) for one in earlier]
        logs = book(before, new := self._logs(tasks, row_of), self.grid.notes)
        was, now = (
            pd.concat([new[0].entries[:0], *(one.entries for one in some)]) for some in (before, logs)
        )
        hours, earlier_hours = (
            one.groupby("work")["hours"].sum(min_count=1).reindex(range(count)).to_numpy() * self.scale
            for one in (now, was)
        )
        hours = np.where(np.isnan(hours), 0 * earlier_hours, hours)  # all its time has moved to other work
        ends = now.groupby("work")["dates"].agg(["min", "max"]).reindex(range(count)).to_numpy().T
        first, last = np.where(np.isnan(ends), "", ends.astype("datetime64[s]").astype(object))
        people = _prevailing(
            now["people"].to_numpy(dtype=object),
            now["work"].to_numpy(),
            now["hours"].fillna(0).to_numpy(),
            count,
        )[0]
        return Sums(hours, earlier_hours, first, last, people, tuple(one.stored() for one in logs))

    def amount(self, rows: np.ndarray) -> str:
        total = f"{self.scale * np.nansum(self.hours[rows]):,.1f}".removesuffix(".0")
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


def summed(
    entries: Entries, key: str, earlier: Sequence[Timesheet], known: Mapping[str, str], *, is_chosen: bool
) -> tuple[Grid, tuple[Timesheet, ...]]:
    """A row for each piece of work, with whatever its entries agree on. `known` has earlier work's names by key."""
    grid = entries.grid
    names = entries.names(key, is_chosen=is_chosen)
    tasks = np.array(list(map(as_key, names)), dtype=object)
    owners, keys = pd.factorize(np.where(tasks == "", None, tasks))  # type: ignore[call-overload]
    if not len(keys):
        raise InputError(f"{quoted(key)} is empty, so nothing can be summed by it.")
    row_of = {one: row for row, one in enumerate(dict.fromkeys([*keys, *known]))}
    weights, fields = np.nan_to_num(entries.hours), grid.fields
    columns = {key: _prevailing(names, owners, weights, len(row_of))[0]}
    columns[key][len(keys) :] = [known[one] for one in list(row_of)[len(keys) :]]
    always = {*fields.all("entry_project", "entry_client", "entry_task"), fields.first("entry_person")}
    for name in grid.filled([name for name in grid.columns if name not in (key, entries.time)]):
        if not _describes_one_entry(grid, name):
            cells, agreement = _prevailing(grid.columns[name], owners, weights, len(row_of))
            if agreement >= 0.8 or name in always:
                columns[name] = cells
    grid.notes.append(f"Summed {counted(len(grid), 'time entry', 'time entries')} by {quoted(key)}.")
    sums = entries.sums(tasks, row_of, len(row_of), earlier)
    if (person := fields.first("entry_person")) in columns and person != key:
        columns[person] = sums.people
    if (owners < 0).any():
        grid.notes.append(f"Left out {entries.amount(owners < 0)} without a value in {quoted(key)}.")
    if dropped := [
        quoted(name) for name in grid.filled(list(grid.columns)) if name not in (*columns, entries.time)
    ]:
        grid.notes.append(f"Not kept, since they describe single entries: {listed(dropped)}.")
    numbers = grid.row_numbers[owners >= 0][np.unique(owners[owners >= 0], return_index=True)[1]]
    grid.row_numbers = np.pad(numbers, (0, len(row_of) - len(keys)), "edge")
    grid.columns, grid.kinds[key] = columns, Kind.TEXT
    put_sums(grid, entries.time, grid.units[entries.time], sums)
    # Work that these entries do not name is only concerned if some of its time has moved.
    grid.keep_rows((np.arange(len(row_of)) < len(keys)) | (sums.hours < sums.earlier))
    return grid, sums.timesheets


def put_sums(grid: Grid, name: str, unit: str, sums: Sums) -> None:
    grid.put_numbers(name, sums.hours, unit)
    if (sums.first != "").any():
        grid.columns |= {FIRST_ENTRY: sums.first, LAST_ENTRY: sums.last}
