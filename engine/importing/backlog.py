"""A history's unfinished rows are the planned work, and follow it through every import."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import replace

import numpy as np
from msgspec.structs import replace as changed

from engine.cases.casebase import CaseBase
from engine.cases.cells import plain_value
from engine.cases.reasons import Reason
from engine.cases.schema import Role
from engine.cases.statuses import open_rows
from engine.errors import listed, quoted
from engine.importing.keys import among, keys_of
from engine.importing.planned_terms import priorities_of, restated
from engine.project.actuals import finish
from engine.project.planned import Input, PlannedProject, Terms, free_name
from engine.project.project import Project
from engine.runtime.arrays import Bools, Ints
from engine.tables.labels import as_text
from engine.vocabulary import cell_meanings


def _are_epics(cases: CaseBase) -> Bools:
    name = cases.fields.first("type")
    types = cases.frame[name].tolist() if name else [""] * len(cases)
    is_epic = {one: bool(cell_meanings(as_text(one)) & {"epic", "feature"}) for one in set(types)}
    return np.array([is_epic.get(one, False) for one in types], dtype=bool)


def backlog_rows(cases: CaseBase) -> Ints:
    """The open rows, but for epics whose items are rows too, which a total would count twice."""
    is_open = open_rows(cases)
    if is_open.any() and cases.fields.are_of_items and (is_epic := _are_epics(cases)).any():
        keys, parents = (
            keys_of(cases.frame, cases.fields.all(*one)) for one in (["key"], ["parent", "epic"])
        )
        is_open &= ~(is_epic & among(keys, parents, len(cases)))
    return np.flatnonzero(is_open)


def vanished_rows(project: Project, after: CaseBase, missing: Ints) -> tuple[int, ...]:
    """Planned items that a file with most of the others lacks. They were deleted, or only filtered out."""
    counted = {one.imported_name for one in project.planned if one.is_counted}
    rows = backlog_rows(project.cases)
    gone = np.intersect1d(rows, missing).tolist()
    if 2 * len(gone) > len(rows):
        return ()
    still_open = after.ids[backlog_rows(after)]
    return tuple(
        row for row in gone if project.cases.name_of(row) in counted and project.cases.ids[row] in still_open
    )


def set_aside_for_good(cases: CaseBase) -> list[str]:
    """A sentence for each kind of row that is neither learned from nor still open."""
    sentences, endings = [], defaultdict[str, list[str]](list)
    for why, count in Counter(cases.set_aside[~cases.usable & ~open_rows(cases)].tolist()).most_common():
        if (reason := Reason.of(why)).code == "unfinished":
            endings[reason.details[0]].append(f"{reason.details[1]} ({count:,})")
        else:
            sentences.append(f"{why} ({count:,}).")
    return [
        *(f"Dropped, by {quoted(name)}: {listed(values)}." for name, values in endings.items()),
        *sentences,
    ]


def _as_planned(cases: CaseBase, rows: Ints) -> list[PlannedProject]:
    columns = {
        one.name: list(map(plain_value, cases.frame[one.name].iloc[rows].tolist())) for one in cases.features
    }
    projects, taken, terms = [], set[str](), [Terms(priority=one) for one in priorities_of(cases, rows)]
    for place, row in enumerate(rows.tolist()):
        inputs: dict[str, Input] = {
            name: cell for name, cells in columns.items() if (cell := cells[place]) is not None
        }
        taken.add(name := free_name(cases.name_of(row), taken))
        projects.append(
            PlannedProject(
                name,
                inputs,
                imported=dict(inputs),
                imported_name=name,
                terms=terms[place],
                imported_terms=terms[place],
            )
        )
    return projects


def _updated(planned: PlannedProject, now: PlannedProject) -> PlannedProject:
    """What the user typed stays."""
    before = planned.imported or {}
    typed = {name for name in {*before, *planned.inputs} if before.get(name) != planned.inputs.get(name)}
    inputs = {name: value for name, value in now.inputs.items() if name not in typed}
    inputs |= {name: value for name, value in planned.inputs.items() if name in typed}
    return changed(restated(planned, now), inputs=inputs, imported=now.imported, imported_name=now.name)


def _following_keys(project: Project, before: CaseBase) -> tuple[Project, set[str]]:
    """An item that moved to another project has a new key. Also gives what the formerly open items are called now."""
    cases, rows = project.cases, backlog_rows(before)
    names = [one.name for one in _as_planned(before, rows)]
    moved = {
        name: cases.name_of(now)
        for name, row, now in zip(names, rows.tolist(), cases.rows_of(before.ids[rows]).tolist(), strict=True)
        if now >= 0 and cases.with_role(Role.NAME) and cases.name_of(now) != before.name_of(row)
    }
    was_open = {moved.get(name, name) for name in names}
    if not moved:
        return project, was_open
    taken = {one.name for one in project.planned}
    renamed = {old: new for old, new in moved.items() if new not in taken}

    def follow(one: PlannedProject) -> PlannedProject:
        return changed(
            one,
            name=renamed.get(one.name, one.name),
            imported_name=moved.get(one.imported_name, one.imported_name),
            scenario_of=one.scenario_of and renamed.get(one.scenario_of, one.scenario_of),
        )

    planned, dropped = (tuple(map(follow, some)) for some in (project.planned, project.dropped))
    return replace(project, planned=planned, dropped=dropped), was_open


def _reopened(project: Project, ids: Collection[int]) -> Project:
    """These cases are planned again, with what the user had added, and their commitments await an actual."""
    taken = {one.name for one in project.planned}
    back = [
        one
        for one in project.finished
        if one.case in ids and taken.isdisjoint(plan.name for plan in (one.planned, *one.scenarios))
    ]
    if not back:
        return project
    entries = {entry for one in back for entry in one.planned.commitments}
    ledger = (
        changed(one, case=None, actual=None) if n in entries else one for n, one in enumerate(project.ledger)
    )
    return replace(
        project.with_more_planned(plan for one in back for plan in (one.planned, *one.scenarios)),
        finished=tuple(one for one in project.finished if one not in back),
        ledger=tuple(ledger),
    )


def with_backlog(project: Project, before: CaseBase | None = None) -> tuple[Project, list[str]]:
    """`before` is the case base ahead of this import. Whatever the user deleted from the plan stays deleted."""
    cases = project.cases
    waiting = {one.name: one for one in _as_planned(cases, backlog_rows(cases))}
    project, was_open = _following_keys(project, before) if before else (project, set())
    if not waiting and not was_open:
        return project, []
    known = set(before.ids.tolist()) if before else set()
    again = {
        name: int(cases.ids[row])
        for row in backlog_rows(cases).tolist()
        if cases.ids[row] in known and (name := cases.name_of(row)) not in was_open
    }
    project = _reopened(project, set(again.values()))
    usable = {cases.name_of(row): row for row in np.flatnonzero(cases.usable).tolist()}
    ended = (
        one
        for one in project.planned
        if one.imported_name in was_open.difference(waiting) and not one.scenario_of
    )
    project = finish(
        project, {usable[one.imported_name]: one for one in ended if one.imported_name in usable}
    )
    planned, left, stranded = [], [], []
    has_scenarios = {one.scenario_of for one in project.planned}
    for one in () if project.planned == Project.planned else project.planned:
        source = None if one.scenario_of else one.imported_name or one.name
        if source in waiting:
            planned.append(
                changed(_updated(one, waiting.pop(source)), is_ticked=one.is_ticked or source in again)
            )
        elif source not in was_open:
            planned.append(one)
        elif one.notes or one.override or one.commitments or one.name in has_scenarios:
            planned.append(changed(one, is_ticked=False))
            stranded.append(quoted(one.name))
        else:
            left.append(quoted(one.name))
    gone = {one.imported_name for one in project.dropped}
    taken = {one.name for one in planned}
    for one in (one for one in waiting.values() if one.name not in gone):
        planned.append(changed(one, name=free_name(one.name, taken)))
        taken.add(planned[-1].name)
    fates = {
        "Open again, and back in the plan": [quoted(name) for name in again if name not in gone],
        "Dropped, or ended without an effort to learn from, so no longer planned": left,
        "Dropped, or ended without an effort, so out of the total but still listed with what you added": stranded,
    }
    notes = [f"{fate}: {listed(names)}." for fate, names in fates.items() if names]
    now = tuple(planned) or Project.planned
    return project if now == project.planned else replace(project, planned=now), notes
