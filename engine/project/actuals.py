"""The last steps of the case-based cycle: commit to an estimate, and learn from the outcome."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine import __version__
from engine.cases import editing
from engine.cases.casebase import CaseBase
from engine.cases.cells import plain_value
from engine.cases.counters import serial_numbers
from engine.cases.durations import start_column
from engine.cases.identity import GAP, Identity, match_rows, shared_codes
from engine.cases.naming import is_ending
from engine.cases.reasons import Reason
from engine.cases.rows import AUTOMATIC
from engine.cases.schema import Role
from engine.cases.targets import EFFORT, TARGETS
from engine.errors import InputError, quoted
from engine.project.estimate import Estimate
from engine.project.judgement import JUDGEMENT
from engine.project.ledger import Commitment, following
from engine.project.planned import FinishedProject, PlannedProject
from engine.project.project import Project
from engine.recipe import DEFAULT_RECIPE, RECIPES, checked, title_of
from engine.runtime.arrays import Bools
from engine.tables.labels import as_text
from engine.tables.options import Kind

_LONGEST_DAYS = 20_000


def _promise(entry: Commitment) -> object:
    planned = entry.planned
    return (
        planned.inputs,
        planned.override,
        planned.left_out,
        entry.column,
        f"{entry.standing[0]:.9g}",
        entry.standing[1].curve,
    )


def _entry(project: Project, planned: PlannedProject, estimate: Estimate, day: date) -> Commitment:
    target = TARGETS[estimate.target]
    cases = project.cases.for_target(target)
    column = cases.target_column
    frozen = changed(planned, commitments=(), imported=None, imported_name="", former=())
    is_own = target == EFFORT  # durations always come from the default recipe, and are never overridden
    return Commitment(
        day=day,
        planned=frozen if is_own else changed(frozen, override=None),
        estimate=estimate,
        unit=cases.unit_name if is_own else cases.unit,
        column=column.name if column else "",
        recipe=project.recipe if is_own else RECIPES[DEFAULT_RECIPE],
        recipe_name=JUDGEMENT
        if estimate.is_judgement
        else title_of(project.recipe_name if is_own else DEFAULT_RECIPE),
        seed=project.seed,
        fingerprint=cases.fingerprint,
        version=__version__,
    )


def commit_all(project: Project, durations: Mapping[int, Estimate | None], day: date) -> Project:
    """The projects at these places, with an entry for each target. Committing the same again changes nothing."""
    planned, ledger = list(project.planned), list(project.ledger)
    for place, duration in durations.items():
        estimate = project.current_estimate(planned[place])
        if estimate is None or estimate.range is None:
            raise InputError("The estimate and its range are not ready yet.")
        for one in filter(None, (estimate, duration)):
            entry = _entry(project, planned[place], one, day)
            last = project.last_commitment(project.planned[place], TARGETS[one.target])
            if not last or _promise(last) != _promise(entry):
                planned[place] = changed(
                    planned[place], commitments=(*planned[place].commitments, len(ledger))
                )
                ledger.append(checked(entry))
    is_same = len(ledger) == len(project.ledger)
    return project if is_same else replace(project, planned=tuple(planned), ledger=tuple(ledger))


def commit(project: Project, place: int, day: date, duration: Estimate | None = None) -> Project:
    return commit_all(project, {place: duration}, day)


def void(project: Project, entry: int, reason: str) -> Project:
    """It stays in the ledger, but no longer counts."""
    if not as_text(reason):
        raise InputError("Give a reason; it stays in the ledger.")
    voided = changed(project.ledger[entry], voided=as_text(reason))
    return replace(project, ledger=(*project.ledger[:entry], voided, *project.ledger[entry + 1 :]))


def awaiting_actuals(project: Project) -> list[PlannedProject]:
    """The planned projects, and those that were committed and then deleted from the list."""
    linked = {entry for planned in project.planned for entry in planned.commitments}
    waiting = {
        one.name: one for one in project.planned if one.scenario_of is None and (one.has_name or one.inputs)
    }
    for place, entry in enumerate(project.ledger):
        if entry.is_open and place not in linked and entry.planned.scenario_of is None:
            known = waiting.get(entry.planned.name, entry.planned)
            waiting[known.name] = changed(known, commitments=(*known.commitments, place))
    return list(waiting.values())


def as_rows(projects: Sequence[PlannedProject], name: str | None, columns: Iterable[str]) -> pd.DataFrame:
    """Planned projects as rows that can be matched with others."""
    inputs = [planned.likely_inputs for planned in projects]
    cells = {column: [known.get(column) for known in inputs] for column in columns if column != name}
    names = {name: [planned.name if planned.has_name else None for planned in projects]} if name else {}
    return pd.DataFrame(cells | names, index=range(len(projects)), dtype=object)


def _carries_on_numbering(planned: pd.Series, past: pd.Series, among: Bools) -> bool:
    """Projects 13 and 14, planned after 1 to 12, have the numbers that the history will give them."""
    numbers, earlier = serial_numbers(planned), serial_numbers(past[~among])
    return (
        numbers is not None and earlier is not None and past.is_unique and bool(numbers.min() > earlier.min())
    )


def _match(projects: Sequence[PlannedProject], cases: CaseBase, among: Bools) -> dict[int, int]:
    """Each marked row that is one of the projects, with that project's place."""
    if not projects or not among.any():
        return {}
    name = Identity.of(cases).name
    known = as_rows(projects, name, (column.name for column in cases.features))
    rows = pd.DataFrame({column: _plain(cases.frame[column]) for column in known})
    identity = Identity(name, are_guesses=True)
    if name and _carries_on_numbering(known[name], cases.frame[name], among):
        identity = replace(identity, counters=())
    found = match_rows(known, rows, identity, among).known_of
    return {row: int(found[row]) for row in np.flatnonzero(found >= 0).tolist()}


def _by_key(projects: Sequence[PlannedProject], cases: CaseBase, among: Bools) -> dict[int, int]:
    identity, rows, found = Identity.of(cases), np.flatnonzero(among), dict[int, int]()
    for key in identity.keys[:1]:
        planned = pd.Series([(one.imported or {}).get(key) for one in projects], dtype=object)
        ours, theirs = shared_codes(planned, cases.frame[key].iloc[rows], key=identity.spelling(key))
        places = {code: place for place, code in enumerate(ours.tolist()) if code != GAP}
        for row, code in zip(rows.tolist(), theirs.tolist(), strict=True):
            if code in places:
                found[row] = places.pop(code)
    return found


def cases_of(projects: Sequence[PlannedProject], cases: CaseBase, among: Bools) -> dict[int, PlannedProject]:
    """Which of the marked rows are these projects."""
    found = _by_key(projects, cases, among)
    # The history may know a renamed project, or the second "Upgrade", by the name that its file gave it.
    former = ["" if one.imported_name == one.name else one.imported_name for one in projects]
    for names in ([one.name for one in projects], former):
        ended = set(found.values())
        left = [place for place, name in enumerate(names) if name and place not in ended]
        is_left = among & ~np.isin(np.arange(len(among)), list(found))
        named = [changed(projects[place], name=names[place]) for place in left]
        found |= {row: left[place] for row, place in _match(named, cases, is_left).items()}
    return {row: projects[place] for row, place in found.items()}


def _plain(values: pd.Series) -> pd.Series:
    return values.map(plain_value) if values.dtype.kind == "M" else values


def finish(project: Project, ended: Mapping[int, PlannedProject]) -> Project:
    """These rows of the case base are those projects: they leave the plan, and their commitments close."""
    if not ended:
        return project
    ids = {planned.name: int(project.cases.ids[row]) for row, planned in ended.items()}
    closed = {entry: ids[planned.name] for planned in ended.values() for entry in planned.commitments}
    ledger = tuple(
        changed(entry, case=closed[n]) if n in closed else entry for n, entry in enumerate(project.ledger)
    )
    scenarios = [one for one in project.planned if one.scenario_of in ids]
    finished = (
        FinishedProject(
            ids[one.name], one, tuple(other for other in scenarios if other.scenario_of == one.name)
        )
        for one in ended.values()
    )
    planned = tuple(one for one in project.planned if one.name not in ids and one.scenario_of not in ids)
    return replace(
        project,
        planned=planned or Project.planned,
        finished=(*project.finished, *finished),
        ledger=following(ledger, project.cases),
    )


def day_of_case(project: Project, place: int, today: date) -> date:
    """For the date column. Unless that says when work ended, the first commitment is nearer the truth than today."""
    when, commitments = project.cases.with_role(Role.DATE), project.planned[place].commitments
    if when and (start := project.planned[place].terms.start) and not is_ending(when.name):
        return start
    if when and commitments and not is_ending(when.name):
        return project.ledger[commitments[0]].day
    return today


def _with_duration(cases: CaseBase, row: int, duration: float, began: date) -> CaseBase:
    """Where durations come from two dates, it sets the second."""
    column = cases.with_role(Role.DURATION)
    if column is None:
        return cases
    if column.kind is Kind.NUMBER:
        return editing.set_cells(cases, [row], {column.name: [duration]})
    if (start := start_column(cases.columns)) is None:
        return cases
    cases = editing.fill_gaps(cases, row, {start.name: began.isoformat()})
    ended = cases.frame[start.name].iloc[row] + timedelta(days=min(duration, _LONGEST_DAYS))
    return editing.set_cells(cases, [row], {column.name: [ended.strftime("%Y-%m-%d %H:%M")]})


def record_actual(
    project: Project, place: int, actual: float, today: date, duration: float | None = None
) -> Project:
    """The planned project becomes a case, unless it is one already that only lacked its effort."""
    planned, cases = project.planned[place], project.cases
    effort = cases.target_column
    if effort is None or not 0 < actual < 1e100:
        raise InputError("The actual effort must be a number above zero.")
    recorded = cases.frame[effort.name].to_numpy()
    is_unfinished = np.array(
        [Reason.of(reason).code in ("unfinished", "incomplete") for reason in cases.exclusions], dtype=bool
    )
    row = next(
        iter(cases_of([planned], cases, is_unfinished | ~(recorded > 0) | (recorded == actual))), len(cases)
    )
    cells: dict[str, object] = dict(planned.likely_inputs)
    if name := cases.with_role(Role.NAME):
        if name.kind is not Kind.TEXT:  # numbered projects, which the new one joins under its own name
            cases = editing.set_kind(cases, [name.name], Kind.TEXT)
        cells[name.name] = planned.name
    if when := cases.with_role(Role.DATE):
        day = day_of_case(project, place, today)
        cells.setdefault(when.name, day.isoformat() if when.kind is Kind.DATE else float(day.year))
    try:
        cases = editing.fill_gaps(editing.add_rows(cases, row + 1 - len(cases)), row, cells)
        cases = editing.set_cells(cases, [row], {effort.name: [actual]})
        if duration:
            cases = _with_duration(cases, row, duration, day_of_case(project, place, today))
    except InputError as error:
        raise InputError(f"{quoted(planned.name)} cannot become a case: {error}") from error
    if Reason.of(cases.exclusions[row]).code in AUTOMATIC:
        cases = editing.exclude_rows(cases, [row], "")
    return finish(project.with_cases(cases), {row: planned})
