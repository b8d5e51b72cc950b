"""A newer table of past projects, merged into a project so that nothing is lost or doubled."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.cases import editing
from engine.cases.casebase import CaseBase, included
from engine.cases.cells import Value, levels_of, plain_value, read_cells, read_stored, share_levels, speller
from engine.cases.identity import NEW, Identity
from engine.cases.provenance import Former, Provenance
from engine.cases.reasons import Reason
from engine.cases.roles import reconsider_roles
from engine.cases.rows import AUTOMATIC, rows_that_are_not_cases
from engine.cases.schema import Column, Role
from engine.errors import InputError, listed, quoted
from engine.importing.changes import Changes, Known, Rulings, find_changes
from engine.importing.outdated import find_outdated
from engine.importing.review import Review
from engine.project.actuals import awaiting_actuals, cases_of, finish
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.runtime.arrays import Bools, Ints
from engine.tables.options import Kind
from engine.tables.reader import Table

NO_SHARED_COLUMN = "None of this table's columns has the name of a column in the case base."


def _on_shared_levels(
    column: Column, known: pd.Series, new: pd.Series, notes: list[str]
) -> tuple[pd.Series, pd.Series]:
    try:
        return share_levels(column, known, new)
    except InputError:  # a word that has no place on the column's scale
        levels = levels_of(known)
        spell = speller(column, levels)
        strays = [
            level for level in levels_of(new.cat.remove_unused_categories()) if spell(level) not in levels
        ]
        notes.append(
            f"In {quoted(column.name)}, {listed(list(map(quoted, strays)))} became a gap: it is not on the scale."
        )
        return share_levels(column, known, new.mask(new.isin(strays)))


def _ready_for(cases: CaseBase, table: Table, notes: list[str]) -> tuple[CaseBase, pd.DataFrame]:
    """The case base with room for the table's values, and those values in its types."""
    shared, values = [name for name in table.kinds if name in cases.frame], {}
    if not shared:
        raise InputError(NO_SHARED_COLUMN)
    for name in shared:
        new, is_empty = table.frame[name], not cases.frame[name].count()
        if table.kinds[name] is not cases.column(name).kind:
            fitted = _in_own_kind(cases.column(name), new) if not is_empty or not new.count() else None
            cases, new = (
                (editing.set_kind(cases, [name], table.kinds[name]), new)
                if fitted is None
                else (cases, fitted)
            )
        if is_empty and table.units[name] and not cases.column(name).measured_in:
            cases = editing.set_unit(cases, name, table.units[name])
        known, values[name] = _on_shared_levels(cases.column(name), cases.frame[name], new, notes)
        if known.dtype != cases.frame[name].dtype:
            cases = replace(cases, frame=cases.frame.assign(**{name: known}))
    return cases, pd.DataFrame(values)


def _in_own_kind(column: Column, values: pd.Series) -> pd.Series | None:
    """Names are read as text. They stay numbers if they still are, which "007" and "4 days" are not."""
    if (
        column.kind is Kind.NUMBER
        and not values.dropna().astype("str").str.fullmatch(r"(?:0|[1-9][0-9]{0,14})(?:\.0)?").all()
    ):
        return None
    try:
        return read_cells(column, values.tolist())
    except InputError:
        return None


def _erasable(cases: CaseBase) -> list[str]:
    """A tracker's export is its whole state: a reopened item loses its resolution, and an estimate is withdrawn."""
    fields = cases.fields
    return [*fields.all("resolution", "resolved", "epic", "parent"), *(one.name for one in cases.features)]


def _known(cases: CaseBase, names: Collection[str], erasable: Collection[str]) -> Known:
    imported, provenance = cases.frame, cases.provenance
    for name in (name for name in names if name in provenance.edits):
        column, edits = cases.column(name), provenance.edits[name]
        cells = imported[name].to_numpy(dtype=object, copy=True)
        cells[cases.rows_of(list(edits))] = list(edits.values())
        imported = imported.assign(**{name: _like(column, cases.frame[name], cells.tolist())})
    gone = {
        name: _like(cases.column(name), cases.frame[name], [row.get(name) for row in provenance.deleted])
        for name in names
        if provenance.deleted
    }
    return Known(cases.frame, imported, pd.DataFrame(gone), erasable)


def _have_typed_actuals(cases: CaseBase) -> Bools:
    """Rows whose effort no file has given. Their date and inputs may be no more than a plan's guesses."""
    edits = cases.provenance.edits.get(cases.target_column.name, {}) if cases.target_column else {}
    return np.isin(cases.ids, [case for case, was in edits.items() if was is None])


def _like(column: Column, known: pd.Series, cells: list[object]) -> pd.Series:
    values = read_stored(column, cells)
    return values.astype(object) if column.kind.has_levels and values.dtype != known.dtype else values


def _with_new_columns(
    cases: CaseBase, table: Table, rows: Ints, seen: Collection[str], notes: list[str]
) -> CaseBase:
    names = [name for name in table.kinds if name not in cases.frame and table.headings[name] not in seen]
    for name in names:
        cases = editing.add_column(
            cases, Column(name, table.kinds[name], Role.IGNORED, Reason("unchecked"), table.units[name])
        )
        cases = editing.put_values(cases, name, rows[rows != NEW].tolist(), table.frame[name][rows != NEW])
    if names:
        notes.append(f"New, and not used until you give a role: {listed(list(map(quoted, names)))}.")
    return cases


def _edits_after(cases: CaseBase, changes: Changes, name: str, rows: Ints) -> dict[int, Value | None]:
    """An edit lasts as long as it differs from the file, and remembers what the file says now."""
    new, edits = changes.table[name], dict(cases.provenance.edits.get(name, {}))
    if edits and not changes.only_adds:
        is_said_again = (changes.known_of != NEW) & new.notna().to_numpy()
        for case in cases.ids[rows[is_said_again]].tolist():
            edits.pop(case, None)
    if cells := changes.cells.get(name):
        kept = cells.rows[~cells.is_taken]
        edits |= zip(cases.ids[rows[kept]].tolist(), map(plain_value, new.iloc[kept].tolist()), strict=True)
    return edits


def _keeping_text(provenance: Provenance, name: str, texts: pd.Series) -> Provenance:
    """`texts` is what the file wrote, by the cases' ids, so that a change of kind can give it back."""
    former = dict(provenance.former.get(name, {}))
    earlier = former.get(Kind.TEXT, Former(Column(name, Kind.TEXT, Role.IGNORED), texts.iloc[:0]))
    former[Kind.TEXT] = replace(earlier, values=pd.concat([earlier.values, texts]))
    return provenance.with_former(name, former)


def _with_cells(cases: CaseBase, changes: Changes, table: Table, rows: Ints) -> CaseBase:
    """`rows` says where each of the table's rows goes."""
    names = list(map(str, changes.table.columns))
    taken = {name: found for name in names if len(found := changes.taken_in(name))}
    if taken:
        values = {
            name: (rows[found].tolist(), changes.table[name].iloc[found]) for name, found in taken.items()
        }
        cases = editing.put_columns(cases, values)
    provenance = cases.provenance
    for name in names:
        if (edits := _edits_after(cases, changes, name, rows)) != provenance.edits.get(name, {}):
            provenance = provenance.with_edits(name, edits)
        if name in taken and name in table.written and cases.column(name).kind is not Kind.TEXT:
            texts = table.written[name][table.written[name].index.isin(taken[name])]
            provenance = _keeping_text(provenance, name, texts.set_axis(cases.ids[rows[texts.index]]))
    return cases if provenance is cases.provenance else replace(cases, provenance=provenance)


def _with_verdicts(before: CaseBase, after: CaseBase, rows: Ints) -> CaseBase:
    """The import's own exclusions are made anew. The user's stay, and so do rows that the user let back in."""
    earlier = np.concatenate([rows_that_are_not_cases(before), included(len(after) - len(before))])
    is_open = (after.exclusions == "") & (earlier == "")
    excluded = np.flatnonzero(after.exclusions != "")
    is_open[excluded] = [Reason.of(reason).code in AUTOMATIC for reason in after.exclusions[excluded]]
    verdicts = rows_that_are_not_cases(after)
    is_open &= np.isin(np.arange(len(after)), rows) | (verdicts != earlier)
    return replace(after, exclusions=np.where(is_open, verdicts, after.exclusions))


def _is_over(cases: CaseBase) -> np.ndarray:
    effort, is_over = cases.target_column, np.zeros(len(cases), dtype=bool)
    if effort:
        is_over = cases.frame[effort.name].to_numpy() > 0
    excluded = np.flatnonzero(cases.exclusions != "")
    is_over[excluded] &= np.array(
        [Reason.of(why).code not in AUTOMATIC for why in cases.exclusions[excluded]], dtype=bool
    )
    return is_over


def _ended(project: Project, before: CaseBase, rows: Ints, rulings: Rulings) -> dict[int, PlannedProject]:
    """Only a row whose actual arrives now ends a planned project. An older one of that name was another."""
    waiting, has_arrived = awaiting_actuals(project), _is_over(project.cases)
    has_arrived[: len(before)] &= ~_is_over(before)
    ended, by_name = cases_of(waiting, project.cases, has_arrived), {one.name: one for one in waiting}
    for row, name in rulings.finishes.items():
        ended = {other: one for other, one in ended.items() if other != rows[row] and one.name != name}
        if name in by_name and rows[row] != NEW:
            ended[int(rows[row])] = by_name[name]
    return ended


def merge_history(
    project: Project,
    table: Table,
    rulings: Rulings,
    seen: Collection[str] = (),
    *,
    keeps_all_rows: bool = False,
    is_export: bool = False,
    dates: Sequence[str] = (),
    is_by_name: bool = False,
) -> Review:
    """`table` was read like the case base. Of its other columns, those `seen` before were deleted, and stay out.

    `dates` are the columns by which it may turn out to be older than the case base. `is_by_name` says that
    its rows are sums of time by name, so that a name is enough however many cells differ.
    """
    notes: list[str] = []
    before, values = _ready_for(project.cases, table, notes)
    known = _known(before, list(map(str, values)), _erasable(before) if is_export else ())
    identity = Identity.of(before)
    identity = replace(identity, are_guesses=True, counters=()) if is_by_name else identity
    changes = find_changes(known, values, identity, rulings)
    is_typed, recorded = _have_typed_actuals(before), {one.case for one in project.finished}
    if awaited := {
        row: one
        for row, one in changes.doubts.items()
        if is_typed[one] and one in changes.missing and before.ids[one] in recorded
    }:
        ruled = replace(rulings, matches={**awaited, **rulings.matches})
        changes = find_changes(known, values, identity, ruled)
    outdated = None if rulings.takes_older else find_outdated(known.imported, changes, dates, is_typed)
    if outdated:
        changes = replace(changes, cells={}, only_adds=True)
    rows = changes.known_of.copy()
    rows[changes.added] = len(before) + np.arange(len(changes.added))
    cases = _with_cells(editing.add_rows(before, len(changes.added)), changes, table, rows)
    cases = _with_new_columns(cases, table, rows, seen, notes)
    if len(back := changes.gone_of[(changes.gone_of != NEW) & ~changes.is_left_out]):
        deleted = tuple(row for place, row in enumerate(cases.provenance.deleted) if place not in back)
        cases = replace(cases, provenance=replace(cases.provenance, deleted=deleted))
    if len(touched := rows[np.concatenate([changes.added, changes.updated])]):
        cases = reconsider_roles(cases if keeps_all_rows else _with_verdicts(before, cases, touched))
    if now_used := [
        quoted(one.name) for one in cases.features if before.column(one.name).role is not Role.FEATURE
    ]:
        notes.append(f"Now filled well enough to be used: {listed(now_used)}.")
    if len(changes.added) and identity.effort not in values:
        notes.append(
            "Its new rows are used once a timesheet brings their time."
            if before.provenance.bookings.timesheets
            else "The table lacks the effort column, so its new rows are not used."
        )
    after = project if cases is before else project.with_cases(cases)
    ended = _ended(after, before, rows, rulings)
    awaiting, after = tuple(one.name for one in awaiting_actuals(after)), finish(after, ended)
    if removed := sorted(rulings.removed.intersection(changes.missing.tolist())):
        after = after.with_cases(editing.delete_rows(after.cases, removed, for_good=False))
    finished = {int(np.argmax(rows == row)): one.name for row, one in ended.items()}
    return Review(
        after,
        changes,
        identity.name,
        rulings,
        finished,
        tuple(notes),
        awaiting,
        before.title_column,
        outdated=outdated,
    )
