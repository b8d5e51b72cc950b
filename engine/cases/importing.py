"""From a table to a new case base."""

from dataclasses import replace

import numpy as np

from engine.cases.casebase import NOTHING_FINISHED, CaseBase, included
from engine.cases.cells import as_known
from engine.cases.editing import set_unit
from engine.cases.exports import likely_effort, point_columns, refine_roles
from engine.cases.provenance import Former, Provenance
from engine.cases.roles import effort_rivals, guess_roles
from engine.cases.rows import rows_that_are_not_cases
from engine.cases.schema import Column, Role
from engine.errors import InputError, listed, quoted
from engine.runtime.progress import SILENT, Progress
from engine.tables.labels import as_text, match_key
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table


def untouched(table: Table, source: str = "", like: CaseBase | None = None) -> CaseBase:
    """The table as it was read. Its columns have no roles yet, or those of their namesakes in `like`."""
    roles = {column.name: column.role for column in (like.columns if like else ())}
    columns = tuple(
        Column(
            name,
            kind,
            role if (role := roles.get(name, Role.IGNORED)).suits(kind) else Role.IGNORED,
            unit=table.units[name],
        )
        for name, kind in table.kinds.items()
    )
    written = {
        name: {Kind.TEXT: Former(Column(name, Kind.TEXT, Role.IGNORED), texts)}
        for name, texts in table.written.items()
    }
    count = len(table.frame)
    return CaseBase(
        columns,
        table.frame,
        included(count),
        np.arange(count),
        source=as_text(source),
        provenance=Provenance(former=written),
    )


def find_column(cases: CaseBase, name: str) -> Column:
    for same in (str, match_key):
        for column in cases.columns:
            if same(column.name) == same(name):
                return column
    names = listed([quoted(column.name) for column in cases.columns], 12)
    raise InputError(f"There is no column {quoted(name)}; the columns are {names}.")


def import_cases(
    table: Table,
    source: str = "",
    effort: str | None = None,
    fixed_kinds: frozenset[str] = frozenset(),
    name: str | None = None,
    progress: Progress = SILENT,
) -> CaseBase:
    """Without `effort`, the effort column is guessed, and stays unset if the guess would be a toss-up."""
    cases = untouched(table, source)
    effort = find_column(cases, effort).name if effort is not None else likely_effort(cases)
    if effort in point_columns(cases):
        cases = set_unit(cases, effort, "points")
    cases = refine_roles(guess_roles(cases, effort, fixed_kinds, progress.part(0, 0.7)), name)
    progress.report(0.7, "Looking for unfinished and repeated rows")
    return replace(cases, exclusions=rows_that_are_not_cases(cases))


def why_no_effort(cases: CaseBase) -> str:
    if cases.is_all_unfinished:
        return NOTHING_FINISHED
    rivals = [
        f"{quoted(one.name)} ({one.filled:,} of {len(cases):,} rows filled)" for one in effort_rivals(cases)
    ]
    if len(rivals) > 1:
        return f"More than one column could be the effort: {listed(rivals)}."
    numbers = [quoted(column.name) for column in cases.columns if column.kind is Kind.NUMBER]
    return "No column looks like the effort" + (
        f"; those with numbers are {listed(numbers, 8)}." if numbers else ": none holds numbers."
    )


def reading_like(cases: CaseBase, options: ReadOptions) -> ReadOptions:
    """Options under which another file's columns arrive in the names, kinds and units of the case base."""
    known = (as_known(column, cases.frame[column.name]) for column in cases.columns)
    # New names may be words where past ones were numbers.
    named = cases.with_role(Role.NAME)
    return replace(
        options,
        known=tuple(
            replace(one, kind=Kind.TEXT, is_name=True) if named and one.name == named.name else one
            for one in known
        ),
    )
