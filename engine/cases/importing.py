"""From a table to a case base: a new one, or more rows for one that exists."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.cases import editing
from engine.cases.casebase import CaseBase, included
from engine.cases.cells import in_known_percent, read_cells
from engine.cases.roles import effort_rivals, guess_roles
from engine.cases.rows import rows_that_are_not_cases
from engine.cases.schema import Column, Role
from engine.errors import InputError, listed, quoted
from engine.tables.labels import as_text, match_key
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table
from engine.tables.vocabulary import HOURS_IN, known_unit

_BRACKETED = re.compile(r"\(.*\)|\[.*\]")
NO_SHARED_COLUMN = "None of this table's columns has the name of a column in the case base."


def untouched(table: Table, source: str = "", like: CaseBase | None = None) -> CaseBase:
    """The table as it was read. Its columns have no roles yet, or those of their namesakes in `like`."""
    roles = (
        {theirs: like.column(ours).role for ours, theirs in matching_columns(like, table).items()}
        if like
        else {}
    )
    columns = tuple(
        Column(
            name,
            kind,
            role if (role := roles.get(name, Role.IGNORED)).suits(kind) else Role.IGNORED,
            unit=table.units[name],
        )
        for name, kind in table.kinds.items()
    )
    return CaseBase(
        columns, table.frame, included(len(table.frame)), np.arange(len(table.frame)), source=as_text(source)
    )


def find_column(cases: CaseBase, name: str) -> Column:
    for same in (str, match_key):
        for column in cases.columns:
            if same(column.name) == same(name):
                return column
    names = listed([quoted(column.name) for column in cases.columns], 12)
    raise InputError(f"There is no column {quoted(name)}; the columns are {names}.")


def import_cases(
    table: Table, source: str = "", effort: str | None = None, fixed_kinds: frozenset[str] = frozenset()
) -> CaseBase:
    """Without `effort`, the effort column is guessed, and stays unset if the guess would be a toss-up."""
    cases = untouched(table, source)
    if effort is not None:
        effort = find_column(cases, effort).name
        if cases.column(effort).kind is not Kind.NUMBER:
            column = Column(effort, Kind.NUMBER)
            read_cells(column, table.frame[effort].tolist(), table.row_numbers)  # names the row of the file
            cases = editing.set_kind(cases, [effort], Kind.NUMBER)
    elif len(rivals := effort_rivals(cases)) == 1:
        effort = rivals[0].name
    cases = guess_roles(cases, effort, fixed_kinds)
    return replace(cases, exclusions=rows_that_are_not_cases(cases))


def why_no_effort(cases: CaseBase) -> str:
    rivals = [
        f"{quoted(one.name)} ({one.filled:,} of {len(cases):,} rows filled)" for one in effort_rivals(cases)
    ]
    if rivals:
        return f"More than one column could be the effort: {listed(rivals)}."
    numbers = [quoted(column.name) for column in cases.columns if column.kind is Kind.NUMBER]
    return "No column looks like the effort" + (
        f"; those with numbers are {listed(numbers, 8)}." if numbers else ": none holds numbers."
    )


def reading_like(cases: CaseBase, options: ReadOptions) -> ReadOptions:
    """Options under which another file's columns get the kinds of their namesakes in the case base."""
    return replace(options, kinds={**{column.name: column.kind for column in cases.columns}, **options.kinds})


def _without_unit(name: str) -> str:
    return match_key(_BRACKETED.sub("", name) or name)


def _measure_the_same(name: str, other: str) -> bool:
    """Of names that differ in brackets: "Size (FP)" is "Size" but not "Size (KLOC)", and days convert to hours."""
    units = {known_unit("".join(_BRACKETED.findall(one))) for one in (name, other)}
    is_bare = _without_unit(name) in (match_key(name), match_key(other))
    return is_bare or units <= HOURS_IN.keys()


def matching_columns(cases: CaseBase, table: Table) -> dict[str, str]:
    """The table's name for each column of the case base that it has, whatever its case, position or bracketed unit."""
    matched: dict[str, str] = {}
    for key in (str, match_key, _without_unit):
        taken = set(matched.values())
        theirs = {key(name): name for name in table.kinds if name not in taken}
        for name in (column.name for column in cases.columns if column.name not in matched):
            other = theirs.get(key(name))
            if other and (key is not _without_unit or _measure_the_same(name, other)):
                matched[name] = theirs.pop(key(name))
    return matched


def values_for(cases: CaseBase, column: Column, table: Table, name: str) -> pd.Series:
    """One of the table's columns in the kind and the unit of a column of the case base."""
    values, theirs = table.frame[name], Column(name, table.kinds[name], unit=table.units[name])
    if theirs.kind is not column.kind:
        return read_cells(column, values.tolist(), table.row_numbers)
    # The same name in both tables says nothing about a unit that the user has since corrected.
    unit, own = (
        theirs.measured_in if theirs.unit or match_key(name) != match_key(column.name) else "",
        column.measured_in,
    )
    if column.kind is Kind.NUMBER and unit and own and unit != own:
        if not {unit, own} <= HOURS_IN.keys():
            raise InputError(f"{quoted(name)} is in {unit}, but the case base has it in {own}.")
        return values * HOURS_IN[unit] / HOURS_IN[own]
    return in_known_percent(column, cases.frame[column.name], values, theirs.unit == "%")


def _destinations(cases: CaseBase, table: Table, matched: Mapping[str, str]) -> list[int]:
    """The row that each of the table's rows updates, by name; rows past the end are new."""
    name = cases.with_role(Role.NAME)
    waiting: dict[str, list[int]] = {}
    keys = [""] * len(table.frame)
    if name and name.name in matched:
        for row, value in reversed(list(enumerate(cases.frame[name.name]))):
            waiting.setdefault(match_key(value), []).append(row)
        keys = [
            "" if pd.isna(value) else match_key(value)
            for value in values_for(cases, name, table, matched[name.name])
        ]
    fresh = iter(range(len(cases), len(cases) + len(keys)))
    return [waiting[key].pop() if waiting.get(key) else next(fresh) for key in keys]


def merge_cases(cases: CaseBase, table: Table) -> tuple[CaseBase, int, int]:
    """Appends or updates by project name and keeps the roles. Also returns the rows added and updated."""
    matched = matching_columns(cases, table)
    if not matched:
        raise InputError(NO_SHARED_COLUMN)
    rows = _destinations(cases, table, matched)
    added = sum(row >= len(cases) for row in rows)
    merged = editing.add_rows(cases, added)
    for name, kind in table.kinds.items():
        if name not in matched.values():
            reason = "It came with a later import, and has not been checked."
            merged = editing.add_column(merged, Column(name, kind, Role.IGNORED, reason, table.units[name]))
            matched[name] = name
    for ours, theirs in matched.items():
        merged = editing.put_values(
            merged, ours, rows, values_for(merged, merged.column(ours), table, theirs)
        )
    # The import's own verdicts are made anew for the rows that it touched; the user's exclusions stay.
    touched = np.isin(np.arange(len(merged)), rows)
    before = np.concatenate([rows_that_are_not_cases(cases), included(added)])
    exclusions = np.where(
        touched & (merged.exclusions == before), rows_that_are_not_cases(merged), merged.exclusions
    )
    return replace(merged, exclusions=exclusions), added, len(rows) - added
