"""One or more files as one table, with a row for each piece of work. Any other table is read as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases import naming
from engine.cases.bookings import Bookings
from engine.cases.casebase import CaseBase
from engine.cases.schema import Role
from engine.errors import InputError, listed, quoted
from engine.runtime.arrays import Objects
from engine.runtime.progress import SILENT, Progress
from engine.tables.labels import as_text, match_key
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table, lay_out, read_laid_out
from engine.tables.sheet import Sheet
from engine.trackers import entries as timesheets
from engine.trackers.entries import Entries, holds_entries
from engine.trackers.grid import Grid, as_key, stacked
from engine.trackers.hierarchy import Level, has_levels, roll_up
from engine.trackers.joining import join
from engine.trackers.lists import fold_repeated_columns, fold_tree
from engine.trackers.times import convert_timestamps, convert_to_hours, with_likelier_day_order
from engine.units import HOURS, factor, split_heading
from engine.vocabulary.fields import WORDING, Fields

_TIMES = ("spent", "spent_total", "estimate", "estimate_total")


@dataclass(frozen=True)
class Shaping:
    """None leaves a choice to the reader."""

    level: Level | None = None
    sum_by: str | None = None  # "" keeps every entry as a case


@dataclass(frozen=True)
class Shape:
    """What was made of the rows, and what else could be."""

    has_levels: bool = False
    effort: str | None = None  # the column that holds the sums
    summed_by: str | None = None
    keys: tuple[str, ...] = ()  # the timesheet's columns
    is_joined: bool = False
    bookings: Bookings | None = None  # with the earlier ones
    folded: frozenset[str] = frozenset()  # the keys of the items that count in another
    is_timesheet: bool = False  # no list came with the entries

    @property
    def name(self) -> str | None:
        return None if self.is_joined else self.summed_by


@dataclass(frozen=True, eq=False)
class Purpose:
    """What the table is read for."""

    effort: str | None = None  # as the user named it
    cases: CaseBase | None = None  # what it is to join
    is_planned: bool = False

    @property
    def booked(self) -> Bookings:
        return self.cases.provenance.bookings if self.cases else Bookings()


def _is_export(grid: Grid, purpose: Purpose) -> bool:
    tree = (name.removesuffix(" 1") for name in grid.columns)
    return Fields(tree).are_of_items or bool(purpose.cases and purpose.cases.fields.are_of_items)


def _tidy_columns(grid: Grid, options: ReadOptions, purpose: Purpose) -> None:
    times = [
        name
        for name in grid.columns
        if (unit := split_heading(name)[1])
        and unit.base == "seconds"
        and (naming.effort_likeness(name) or naming.is_own_estimate(name))
    ]
    if _is_export(grid, purpose):
        fold_tree(grid)
        fold_repeated_columns(grid)
        fields = grid.fields
        times = list(dict.fromkeys([*fields.all(*_TIMES), *(name for name in times if name in grid.columns)]))
        convert_timestamps(grid, fields.all("created", "resolved"))
        for kind, names in (
            (Kind.TEXT, fields.all("title", "name", "description")),
            (Kind.SEVERAL, fields.all("labels", "sprint")),
            (
                Kind.CATEGORY,
                fields.all(
                    "assignee", "type", "status", "status_category", "resolution", "epic", "iteration"
                ),
            ),
        ):
            grid.kinds = dict.fromkeys(grid.filled(names), kind) | grid.kinds
    convert_to_hours(grid, times, options)
    for name in grid.numbers.intersection(grid.fields.all("estimate", "estimate_total")):
        numbers = grid.floats(name)  # trackers write 0 where nobody estimated
        grid.put_numbers(name, np.where(numbers > 0, numbers, np.nan), grid.units[name])


def _item_identities(grid: Grid) -> Objects:
    """Two projects may each have a number 12, so a bare number goes with its title."""
    key, title = grid.fields.first("key"), grid.fields.first("title")
    if key is None:
        return _row_identities(grid)
    keys = grid.keys(key)
    return np.where([one.isdigit() for one in keys], keys + "\n" + grid.keys(title), keys) if title else keys


def _row_identities(grid: Grid) -> Objects:
    cells = pd.DataFrame(dict(sorted(grid.columns.items())), dtype=object).astype(str)
    return pd.util.hash_pandas_object(cells, index=False).to_numpy().astype(object)


def _as_list(cases: CaseBase, like: Grid) -> Grid:
    """What a timesheet may name of the cases, and their efforts."""
    name, effort = cases.with_role(Role.NAME), cases.target_column
    if name is None or effort is None:
        raise InputError("These are time entries, and the case base has no column of names to join them to.")
    others = (
        one.name
        for one in cases.columns
        if one.reason and one.role is Role.IGNORED and naming.is_identifier(one.name)
    )
    columns = {
        one: np.array([as_text(cell) if pd.notna(cell) else "" for cell in cases.frame[one]], dtype=object)
        for one in dict.fromkeys([name.name, *cases.fields.all("key", "title"), *others])
    }
    grid = Grid(like.sheet, like.header_row, columns, np.arange(1, len(cases) + 1), {})
    grid.put_numbers(effort.name, cases.frame[effort.name].to_numpy(), effort.unit)
    return grid


def _in_unit_of(entries: Entries, cases: CaseBase | None, options: ReadOptions) -> Entries:
    """So that sums can be compared with the case base's, and added to them."""
    effort = cases and cases.target_column
    if not effort or not effort.measured_in or entries.grid.units[entries.time] != HOURS.name:
        return entries
    if (scale := factor(HOURS, effort.measured_in, options.calendar)) is None:
        raise InputError(
            f"These are time entries, but {quoted(effort.name)} is in {effort.measured_in}. To estimate time instead, "
            "start a new project from the list and its timesheets together."
        )
    entries.grid.units[entries.time] = effort.measured_in.name
    return replace(entries, scale=scale)


def _chosen_key(grid: Grid, wanted: str | None) -> str | None:
    found = next((name for name in grid.columns if wanted and match_key(name) == match_key(wanted)), None)
    if wanted and not found:
        names = listed(list(map(quoted, grid.columns)), 12)
        raise InputError(f"There is no column {quoted(wanted)} to sum by; the columns are {names}.")
    return found


def _with_entries(
    items: Grid | None, logs: list[tuple[str, Grid]], options: ReadOptions, shaping: Shaping, purpose: Purpose
) -> tuple[Grid, Shape]:
    cases, sheet = purpose.cases, stacked([grid for _, grid in logs])
    key, booked = _chosen_key(sheet, shaping.sum_by), purpose.booked
    files = [(file, len(grid)) for file, grid in logs]
    entries = _in_unit_of(Entries.of(sheet, files, options, purpose.effort), cases, options)
    keys = tuple(name for name in sheet.filled(list(sheet.columns)) if name != entries.time)
    effort = cases.target_column.name if cases and cases.target_column else None
    if items is None and cases and not booked.are_cases:
        items = _as_list(cases, sheet)
    if items is not None:
        effort, key, sheets = join(items, entries, key, booked, effort)
        return items, Shape(
            effort=effort,
            summed_by=key,
            keys=keys,
            is_joined=True,
            bookings=changed(booked, timesheets=sheets),
        )
    named = cases and cases.with_role(Role.NAME)
    is_chosen, earlier = key is not None, named and (named.heading or named.name)
    key = key or (earlier if earlier in sheet.columns else timesheets.usual_key(sheet))
    assert key is not None  # or these would not have been taken for entries
    known = {as_key(name): name for name in map(cases.name_of, range(len(cases)))} if cases else {}
    grid, sheets = timesheets.summed(entries, key, booked.timesheets, known, is_chosen=is_chosen)
    return grid, Shape(
        effort=entries.time, summed_by=key, keys=keys, bookings=Bookings(sheets, are_cases=True)
    )


def _add_wording(grid: Grid, shape: Shape, purpose: Purpose) -> None:
    fields, cases = grid.fields, purpose.cases
    if cases:
        named = cases.with_role(Role.NAME) if WORDING in cases.frame else None
        name = named and (named.heading or named.name)
    elif shape.name:
        is_worded = np.mean([" " in text or not text[-1].isdigit() for text in grid.texts(shape.name)]) > 0.5
        name = shape.name if is_worded and fields.all("title") in ([], [shape.name]) else None
    else:
        name = fields.first("title", "name") if fields.are_of_items and not fields.first("key") else None
    if name and name in grid.columns and WORDING not in grid.columns:
        grid.columns[WORDING], grid.kinds[WORDING] = grid.columns[name], Kind.TEXT


def _own_times(grid: Grid) -> dict[str, dict[str, float]]:
    """By key and column, of the items that have a parent."""
    key, fields = grid.fields.first("key"), grid.fields
    parents = [grid.columns[name] != "" for name in fields.all("parent", "epic")]
    if key is None or not parents:
        return {}
    times = {name: grid.floats(name) for name in fields.all("spent", "estimate") if name in grid.numbers}
    keys = grid.keys(key)
    return {
        keys[row]: {name: float(own[row]) for name, own in times.items() if own[row] > 0}
        for row in np.flatnonzero(np.any(parents, axis=0)).tolist()
    }


def _are_entries(
    grid: Grid, options: ReadOptions, shaping: Shaping, purpose: Purpose, *, is_alone: bool
) -> bool:
    if purpose.is_planned or shaping.sum_by == "":
        return False
    if shaping.sum_by and is_alone:
        return True
    cases = purpose.cases
    is_like_the_cases = cases and not purpose.booked.are_cases and set(grid.columns) <= set(cases.frame)
    # A short timesheet may name each piece of work only once, and then looks like a list of its own.
    is_expected = not is_alone or bool(purpose.booked.timesheets) or bool(cases and cases.fields.are_of_items)
    return not is_like_the_cases and holds_entries(grid, options, is_expected=is_expected)


def belong_together(parts: Sequence[Sequence[Sheet]], options: ReadOptions) -> bool:
    """Whether these are parts of one export, or timesheets with or without their list."""
    grids = [Grid.of(*lay_out(sheets, options)) for sheets in parts]
    lists = [grid for grid in grids if not holds_entries(grid, options, is_expected=True)]
    return len(lists) <= 1 or all(_is_export(grid, Purpose()) for grid in lists)


def read_work(
    parts: Sequence[tuple[str, Sequence[Sheet]]],
    options: ReadOptions,
    shaping: Shaping,
    purpose: Purpose,
    progress: Progress = SILENT,
) -> tuple[Table, Shape]:
    """`parts` are each file's path and sheets."""
    laid_out = [lay_out(sheets, options) for _, sheets in parts]
    lists, logs = list[Grid](), list[tuple[str, Grid]]()
    for (file, _), grid in zip(parts, (Grid.of(*one) for one in laid_out), strict=True):
        progress.check()
        if _are_entries(grid, options, shaping, purpose, is_alone=len(parts) == 1):
            options = with_likelier_day_order(grid, timesheets.date_column(grid), options)
            logs.append((file, grid))
        else:
            _tidy_columns(grid, options, purpose)
            lists.append(grid)
    if not logs and shaping.sum_by:
        raise InputError("None of these files holds time entries, so there is nothing to sum.")
    items, shape = stacked(lists, _item_identities) if lists else None, Shape()
    if logs:
        items, shape = _with_entries(items, logs, options, shaping, purpose)
        shape = replace(shape, is_timesheet=not lists)
    assert items is not None
    if lists and _is_export(items, purpose):
        options = with_likelier_day_order(items, items.fields.first("created"), options)
        shape = replace(shape, has_levels=has_levels(items))
        times = _own_times(items)
        parents = roll_up(items, shaping.level or Level.STORIES, options, is_planned=purpose.is_planned)
        if parents and not purpose.is_planned:
            booked, shares = (
                shape.bookings or purpose.booked,
                {key: times[key] for key in parents if key in times},
            )
            booked = changed(booked, parents=booked.parents | parents, shares=booked.shares | shares)
            shape = replace(shape, bookings=booked, folded=frozenset(parents))
    _add_wording(items, shape, purpose)
    is_as_it_was = len(parts) == 1 and not (items.kinds or logs or shape.has_levels)
    sheet, layout = laid_out[0] if is_as_it_was else items.laid_out()
    table = read_laid_out(sheet, layout, options, progress)
    names = {heading: name for name, heading in table.headings.items()}
    asked = tuple(
        replace(one, column=names.get(one.column, shape.effort or one.column)) for one in items.questions
    )
    return replace(table, questions=(*asked, *table.questions)), shape
