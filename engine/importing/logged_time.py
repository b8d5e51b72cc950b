"""Time that earlier files brought, and that a newer list of items does not show by itself."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.cases.bookings import Bookings
from engine.cases.casebase import CaseBase
from engine.cases.editing import exclude_rows
from engine.cases.reasons import Reason
from engine.cases.rows import rows_that_are_not_cases
from engine.cases.schema import Role
from engine.cases.statuses import open_rows
from engine.errors import listed, quoted
from engine.runtime.arrays import Bools, Objects
from engine.tables.labels import as_text
from engine.tables.options import Kind
from engine.tables.reader import Table
from engine.trackers.grid import as_key
from engine.trackers.joining import booked_hours
from engine.units import HOURS, WorkingCalendar, factor
from engine.vocabulary import cell_meanings


def keys_of(frame: pd.DataFrame, names: list[str]) -> list[Objects]:
    """For each of these columns that the frame has."""
    return [
        np.array(
            [as_key(as_text(cell)) if pd.notna(cell) else "" for cell in frame[name].tolist()], dtype=object
        )
        for name in names
        if name in frame
    ]


def among(keys: list[Objects], others: list[Objects], count: int) -> Bools:
    wanted = {key for column in others for key in column} - {""}
    return np.array([any(column[row] in wanted for column in keys) for row in range(count)], dtype=bool)


def with_booked_time(table: Table, cases: CaseBase, booked: Bookings, calendar: WorkingCalendar) -> Table:
    """A list that comes after its timesheets has their sums, as it would have together with them."""
    name, effort = cases.with_role(Role.NAME), cases.target_column
    if not (booked.timesheets and name and effort and name.name in table.frame) or booked.are_cases:
        return table
    keys = keys_of(table.frame, [name.name, *cases.fields.all("key", "title")])
    scale = factor(HOURS, effort.measured_in, calendar) if effort.measured_in else 1.0
    sums = booked_hours(keys, booked) * (scale or np.nan)
    own = table.frame.get(effort.name, pd.Series(np.nan, table.frame.index))
    if own.dtype != float:
        return table
    known = dict(zip(keys_of(cases.frame, [name.name])[0], cases.frame[effort.name].tolist(), strict=True))
    # A gap stays one where the project has as much already.
    is_more = sums > own.fillna(pd.Series([known.get(key, np.nan) for key in keys[0]], own.index)).fillna(0)
    if not is_more.any():
        return table
    return replace(
        table,
        frame=table.frame.assign(**{effort.name: np.where(is_more, sums, own)}),
        kinds={**table.kinds, effort.name: Kind.NUMBER},
        units={effort.name: effort.unit, **table.units},
    )


def _apart_from_their_stories(cases: CaseBase) -> Bools:
    """Sub-tasks that are rows of their own although their story is one too, since they came in another file."""
    fields, frame = cases.fields, cases.frame
    if not (fields.first("parent") and (kind := fields.first("type"))):
        return np.zeros(len(cases), dtype=bool)
    is_sub_task = np.array(["subtask" in cell_meanings(as_text(one)) for one in frame[kind]], dtype=bool)
    parents, keys = (keys_of(frame, fields.all(field)) for field in ("parent", "key"))
    return np.asarray(is_sub_task & among(parents, keys, len(cases)))


def _are_counted(cases: CaseBase) -> Bools:
    return np.asarray((cases.exclusions == "") | open_rows(cases))


def without_counted_sub_tasks(cases: CaseBase, table: Table, folded: list[str]) -> CaseBase:
    """Rows whose time their story has: those just `folded` into it, and any that the tracker's own sum covers."""
    key = cases.fields.all("key")[:1]
    keys = keys_of(cases.frame, key)
    is_counted = among(keys, [np.array(folded, dtype=object)], len(cases))
    if cases.fields.first("spent_total"):
        is_counted |= _apart_from_their_stories(cases)
    is_freed = (cases.exclusions == Reason("in-parent")) & ~is_counted
    if is_freed.any() and (is_freed := is_freed & among(keys, keys_of(table.frame, key), len(cases))).any():
        cases = replace(
            cases, exclusions=np.where(is_freed, rows_that_are_not_cases(cases), cases.exclusions)
        )
    rows = np.flatnonzero(is_counted & _are_counted(cases))
    return exclude_rows(cases, rows.tolist(), Reason("in-parent")) if len(rows) else cases


def about_split_stories(before: CaseBase, after: CaseBase, table: Table, folded: list[str]) -> str:
    """Without the tracker's own sum, a story's time is only whole in a file that has all its sub-tasks."""
    fields = after.fields
    if any(name in table.frame for name in fields.all("spent_total")) or not fields.are_of_items:
        return ""
    here = {*folded, *(key for column in keys_of(table.frame, fields.all("key")) for key in column)}
    lacking = [
        story
        for task, story in before.provenance.bookings.parents.items()
        if task not in here and story in here
    ]
    keys = keys_of(after.frame, fields.all("key"))
    is_split = among(keys, [np.array(lacking, dtype=object)], len(after))
    is_apart = (
        _apart_from_their_stories(after) & _are_counted(after) & among(keys, [np.array([*here])], len(after))
    )
    is_split |= among(keys, [one[is_apart] for one in keys_of(after.frame, fields.all("parent"))], len(after))
    names = listed([quoted(after.name_of(row)) for row in np.flatnonzero(is_split).tolist()], 3)
    return names and (
        f"This file has only some of the story and sub-tasks of {names}, so their time may be incomplete. "
        "Import the parts of an export together, or export the sum over sub-tasks too."
    )
