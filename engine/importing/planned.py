"""A table of planned projects, merged into those that are planned already."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.cells import plain_value, read_stored
from engine.cases.counters import is_counter
from engine.cases.identity import NEW, Identity
from engine.cases.importing import reading_like
from engine.errors import InputError, listed, quoted
from engine.importing.backlog import backlog_rows
from engine.importing.changes import Changes, Known, Rulings, find_changes
from engine.importing.planned_terms import Stated, read_stated, restated, with_stated
from engine.importing.review import Review
from engine.project.inputs import as_inputs
from engine.project.planned import UNNAMED, Input, PlannedProject, free_name
from engine.project.project import Project
from engine.tables.labels import as_text
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table, interpret
from engine.tables.sheet import Sheet


def reading_planned(cases: CaseBase, options: ReadOptions) -> ReadOptions:
    return replace(reading_like(cases, options), keeps_spans=True)


def holds_actuals(cases: CaseBase, table: Table) -> bool:
    effort = cases.target_column
    return bool(
        effort and effort.name in table.frame and 2 * table.frame[effort.name].count() > len(table.frame)
    )


def sheet_of_plans(cases: CaseBase, sheets: Sequence[Sheet], options: ReadOptions) -> str | None:
    """In a workbook that holds the history too: the sheet with most of its features, but without actuals."""
    found = {}
    for sheet in (one for one in sheets if not one.is_hidden and len(sheets) > 1):
        with suppress(InputError):  # notes, or a chart
            table = interpret([sheet], options)
            if not holds_actuals(cases, table):
                found[sheet.name] = sum(one.name in table.kinds for one in cases.features)
    return max(found, key=found.__getitem__) if any(found.values()) else None


def _title(cases: CaseBase, table: Table) -> str | None:
    """The column that names the table's projects."""
    others = [name for name in table.kinds if name not in cases.frame]
    titles = [name for name in others if naming.is_title(name) or naming.is_identifier(name)]
    texts = [name for name in others if table.kinds[name] is Kind.TEXT]
    candidates = [
        Identity.of(cases).name,
        *sorted(titles, key=lambda name: table.kinds[name] is Kind.NUMBER),
        *texts,
    ]
    return next((name for name in candidates if name in table.kinds and table.frame[name].count()), None)


def _rows_of(cases: CaseBase, table: Table, stated: Stated | None) -> list[PlannedProject]:
    """Their names are as the table has them, so not yet distinct."""
    features = [column for column in cases.features if column.name in table.kinds]
    if not features and not (stated and any(stated.judgements)):
        wanted = listed([quoted(column.name) for column in cases.features], 8)
        raise InputError(f"No column has the name of one of the history's features: {wanted}.")
    inputs: list[dict[str, Input]] = [{} for _ in range(len(table.frame))]
    for column in features:
        values = table.frame[column.name]
        values = values if table.kinds[column.name] is column.kind else read_stored(column, values.tolist())
        for known, value in zip(
            inputs, as_inputs(cases, column, values, table.span_ends.get(column.name)), strict=True
        ):
            if value is not None:
                known[column.name] = value
    title = _title(cases, table)
    cells = table.frame[title].tolist() if title else [None] * len(inputs)
    names = (
        f"{UNNAMED} {row}" if plain_value(cell) is None else as_text(cell)
        for row, cell in enumerate(cells, start=1)
    )
    rows = [
        PlannedProject(name, known, imported=dict(known), imported_name=name)
        for name, known in zip(names, inputs, strict=True)
    ]
    for key in Identity.of(cases).keys:  # by which the history will know them, under whatever name
        if key in table.kinds and not is_counter(table.frame[key]):
            rows = [
                one if cell is None else changed(one, imported=(one.imported or {}) | {key: cell})
                for one, cell in zip(rows, map(plain_value, table.frame[key].tolist()), strict=True)
            ]
    return with_stated(rows, stated) if stated else rows


def _distinctly_named(projects: Sequence[PlannedProject], taken: set[str]) -> list[PlannedProject]:
    named = []
    for planned in projects:
        named.append(changed(planned, name=free_name(planned.name, taken)))
        taken.add(named[-1].name)
    return named


def planned_from(cases: CaseBase, table: Table, stated: Stated | None = None) -> list[PlannedProject]:
    """A planned project for each row of a table that was read like the case base."""
    return _distinctly_named(_rows_of(cases, table, stated), set())


def _as_imported(planned: PlannedProject) -> PlannedProject:
    return changed(planned, name=planned.imported_name or planned.name, inputs=planned.imported or {})


def _frame(projects: Sequence[PlannedProject], title: str, columns: Sequence[str]) -> pd.DataFrame:
    cells: dict[str, list[object]] = {
        title: [one.name if one.has_name and not one.scenario_of else None for one in projects]
    }
    cells |= {
        name: [None if one.scenario_of else one.inputs.get(name) for one in projects] for name in columns
    }
    return pd.DataFrame(cells, dtype=object)


def _updated(project: Project, rows: Sequence[PlannedProject], changes: Changes, title: str) -> Project:
    planned = list(project.planned)
    for name, cells in changes.cells.items():
        for row in cells.rows[cells.is_taken].tolist() if name != title else ():
            planned[changes.known_of[row]] = planned[changes.known_of[row]].with_input(
                name, rows[row].inputs[name]
            )
    for row in np.flatnonzero(changes.known_of != NEW).tolist():
        old = restated(planned[changes.known_of[row]], rows[row])
        name = rows[row].name if rows[row].has_name else old.imported_name
        planned[changes.known_of[row]] = changed(
            old, imported=(old.imported or {}) | rows[row].inputs, imported_name=name
        )
    project = replace(project, planned=tuple(planned))
    for row in (
        changes.cells[title].rows[changes.cells[title].is_taken].tolist() if title in changes.cells else ()
    ):
        place, taken = int(changes.known_of[row]), {one.name for one in project.planned}
        project = project.with_planned(
            place, changed(project.planned[place], name=free_name(rows[row].name, taken))
        )
    return project


def _vanished(project: Project, changes: Changes, *, is_whole: bool) -> list[int]:
    """Imported projects that the whole plan lacks, or a file with most of the others."""
    cases = project.cases
    items = set(map(cases.name_of, backlog_rows(cases).tolist()))  # which follow the history instead
    imported = {
        place
        for place, one in enumerate(project.planned)
        if one.imported and not one.scenario_of and one.imported_name not in items
    }
    gone = sorted(imported.intersection(changes.missing.tolist()))
    return gone if 2 * len(gone) <= len(imported) or (is_whole and len(gone) < len(imported)) else []


def _with_same_key(
    project: Project, rows: Sequence[PlannedProject], changes: Changes, gone: list[int]
) -> dict[int, int]:
    """Under whatever name."""
    found = {}
    for key in Identity.of(project.cases).keys[:1]:
        places = {(project.planned[place].imported or {}).get(key): place for place in gone}
        for row in changes.added.tolist():
            if (cell := (rows[row].imported or {}).get(key)) is not None and cell in places:
                found[row] = places.pop(cell)
    return found


def _renamed(
    project: Project, rows: Sequence[PlannedProject], changes: Changes, gone: list[int]
) -> dict[int, int]:
    """ "Portal" has gone, and "Portal (phase 1)" has come with the very same inputs."""
    come = defaultdict[str, list[int]](list)
    for row in changes.added.tolist():
        come[repr(sorted((rows[row].imported or {}).items()))].append(row)
    found = {}
    for place in gone:
        old = _as_imported(project.planned[place])
        alike = come[repr(sorted(old.inputs.items()))]
        if len(alike) == 1 and len(old.inputs) > 1:
            shorter, longer = sorted(
                (set(re.findall(r"\w+", one.name.casefold())) for one in (old, rows[alike[0]])), key=len
            )
            if shorter <= longer:
                found[alike[0]] = place
    return found


def merge_planned(project: Project, table: Table, rulings: Rulings, *, is_whole: bool = False) -> Review:
    """Projects that the user deleted, or that have finished since, are not planned again.

    `is_whole` says that every imported plan came from an earlier state of this table.
    """
    cases, stated = project.cases, read_stated(project, table)
    rows, title = _rows_of(cases, table, stated), _title(cases, table) or " Project"
    if not any(one.inputs or one.judgement for one in rows):
        raise InputError("The table says nothing about any feature of the history.")
    columns = [column.name for column in cases.features if column.name in table.kinds]
    gone = [*project.dropped, *(one.planned for one in project.finished)]
    known = Known(
        _frame(project.planned, title, columns),
        _frame(list(map(_as_imported, project.planned)), title, columns),
        _frame([one if one.imported is None else _as_imported(one) for one in gone], title, columns),
    )
    new, identity = _frame(rows, title, columns), Identity(title, are_guesses=True)
    changes = find_changes(known, new, identity, rulings)
    left = _vanished(project, changes, is_whole=is_whole)
    if renamed := _renamed(project, rows, changes, left) | _with_same_key(project, rows, changes, left):
        changes = find_changes(known, new, identity, replace(rulings, matches={**renamed, **rulings.matches}))
    after, back = _updated(project, rows, changes, title), changes.gone_of[~changes.is_left_out]
    for place in sorted(rulings.removed.intersection(changes.missing.tolist()), reverse=True):
        after = after.without_planned([one.name for one in after.planned].index(project.planned[place].name))
    after = replace(
        after, dropped=tuple(one for place, one in enumerate(project.dropped) if place not in back)
    )
    if len(changes.added):
        after = after.with_more_planned(
            _distinctly_named([rows[row] for row in changes.added], {one.name for one in after.planned})
        )
    absent = [
        quoted(column.name) for column in cases.features if not any(column.name in one.inputs for one in rows)
    ]
    notes = [f"Not in the table: {listed(absent, 3)}."] * bool(absent)
    notes += [f"Also taken from the table: {listed(list(map(quoted, stated.columns)), 8)}."] * bool(
        stated.columns
    )
    vanished = tuple(
        one
        for one in _vanished(project, changes, is_whole=is_whole)
        if one not in rulings.removed and project.planned[one].is_counted
    )
    return Review(after, changes, title, rulings, {}, (*notes, *stated.notes), vanished=vanished)
