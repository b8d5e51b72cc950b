"""What a table of planned projects says beside their inputs: budgets, deadlines, priorities and judgements."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Any

import pandas as pd
from msgspec.structs import asdict
from msgspec.structs import replace as changed

from engine.cases.casebase import CaseBase
from engine.cases.schema import Role
from engine.errors import InputError, quoted
from engine.project.planned import Judgement, PlannedProject, Terms, ThreePoint
from engine.project.project import Project
from engine.project.terms import durations_in, efforts_in, read_budget, read_day, with_deadline
from engine.project.timescale import Timescale
from engine.runtime.arrays import Ints
from engine.tables.labels import as_text, match_key
from engine.tables.options import Kind
from engine.tables.reader import Table
from engine.units import Unit, as_unit, split_heading
from engine.vocabulary import terms as words_of

_BESIDE = frozenset("filler thing total date forecast cost effort time duration calendar team".split())
_POINTS = ("optimistic", "likely", "pessimistic")
_PRIORITIES = (
    "blocker, highest, urgent, immediate, very high, must, must have",
    "critical, high, should, should have",
    "major, medium, normal, could, could have",
    "minor, low",
    "trivial, lowest, very low, won't, won't have",
)
_RANKS = {
    match_key(word): rank for rank, words in enumerate(_PRIORITIES, start=1) for word in words.split(", ")
}


@dataclass(frozen=True)
class Stated:
    terms: list[Terms]
    judgements: list[Judgement | None]
    columns: tuple[str, ...]  # those that were read
    notes: tuple[str, ...]


def _is_about(name: str, meaning: str) -> bool:
    """ "Vendor bid (k€)" is a budget, and "Budget owner" is none: the word that says it comes last."""
    parts = [one for one in words_of(name) if one.text in split_heading(name)[0]]
    places = [place for place, one in enumerate(parts) if meaning in one.meanings]
    return bool(places) and all(one.meanings & _BESIDE for one in parts[places[-1] + 1 :])


def dates_of_terms(table: Table) -> list[str]:
    """A deadline of 01/02/2027 must not be guessed at."""
    return [name for name, kind in table.kinds.items() if kind is Kind.DATE and _is_about(name, "deadline")]


def _priority(cell: object) -> float:
    if isinstance(cell, float):
        return cell
    text = as_text(cell)
    if numbered := re.match(r"[Pp]?\s?(\d{1,9})(?:$|[\s.:-])", text):  # "P1", "2 - High"
        return float(numbered[1])
    if match_key(text) not in _RANKS:
        raise InputError(f"{quoted(text)} is no known priority; a number would do.")
    return float(_RANKS[match_key(text)])


def priorities_of(cases: CaseBase, rows: Ints) -> list[float | None]:
    """Of a history's own rows, such as the open items of an export."""
    name = next((one.name for one in cases.columns if _is_about(one.name, "priority")), None)
    ranks: dict[object, float] = {}
    cells = cases.frame[name].iloc[rows].tolist() if name else [None] * len(rows)
    for cell in {cell for cell in cells if not pd.isna(cell)}:
        with suppress(InputError):
            ranks[cell] = _priority(cell)
    return list(map(ranks.get, cells))


class _Reader:
    def __init__(self, project: Project, table: Table) -> None:
        self.project, self.table = project, table
        self.scale = Timescale.of(project.cases, project.conversions)
        self.columns: list[str] = []
        self.notes: list[str] = []

    def _unit(self, name: str) -> Unit | None:
        known = self.project.cases.column(name).measured_in if name in self.project.cases.frame else None
        named = split_heading(name)[1]
        stored = as_unit(self.table.units[name])
        return known or (named if named and (not stored or stored.name == named.name) else stored)

    def column(self, meaning: str, read: Callable[[str, Any], Any], of_time: bool | None = None) -> list[Any]:
        """The first that can be read. A cell that cannot is left out, and a note says so."""
        for name in self.table.kinds:
            is_time = any(one.meanings & {"duration", "calendar"} for one in words_of(name))
            if (
                not _is_about(name, meaning)
                or of_time not in (None, is_time)
                or not self.table.frame[name].count()
            ):
                continue
            values, problems = [], []
            for row, cell in zip(self.table.row_numbers, self.table.frame[name].tolist(), strict=True):
                try:
                    values.append(None if pd.isna(cell) else read(name, cell))
                except InputError as error:
                    values.append(None)
                    problems.append(f"row {row}: {error}")
            is_read = any(value is not None for value in values)
            if problems and (is_read or name not in self.project.cases.frame):
                self.notes.append(
                    f"{quoted(name)} was left out in {len(problems):,} of its rows, as in {problems[0]}"
                )
            if is_read:
                self.columns.append(name)
                return values
        return [None] * len(self.table.frame)

    def effort(self, name: str, cell: object) -> float:
        if self.table.kinds[name] is not Kind.NUMBER:
            return read_budget(self.project, as_text(cell))
        return _positive(cell) * efforts_in(self.project, self._unit(name))

    def duration(self, name: str, cell: object) -> float:
        return _positive(cell) * durations_in(self.scale, self._unit(name))

    def deadline(self, name: str, cell: object) -> Terms:
        if self.table.kinds[name] is Kind.NUMBER:
            return Terms(deadline=self.duration(name, cell))
        return with_deadline(self.project, Terms(), as_text(cell))

    def day(self, _: str, cell: object) -> date:
        return cell.date() if isinstance(cell, pd.Timestamp) else read_day(as_text(cell))

    def three_points(self, read: Callable[[str, Any], float], *, of_time: bool) -> list[ThreePoint | None]:
        before = len(self.columns), len(self.notes)
        columns = [self.column(point, read, of_time) for point in _POINTS]
        # Counts of low and high complexity, say, which the history has too, are no judgement.
        if len(names := self.columns[before[0] :]) < len(_POINTS) or any(
            name in self.project.cases.frame for name in names
        ):
            del self.columns[before[0] :], self.notes[before[1] :]
            return [None] * len(self.table.frame)
        found: list[ThreePoint | None] = []
        for row, figures in zip(self.table.row_numbers, zip(*columns, strict=True), strict=True):
            try:
                if any(figures) and not all(figures):
                    raise InputError("A judgement needs all three figures.")
                found.append(ThreePoint(*figures) if all(figures) else None)
            except InputError as error:
                raise InputError(f"Row {row}, column {quoted(names[1])}: {error}") from error
        return found


def _positive(cell: object) -> float:
    if not isinstance(cell, float) or not 0 < cell < 1e50:
        raise InputError(f"{quoted(as_text(cell))} is not a number above zero.")
    return cell


def read_stated(project: Project, table: Table) -> Stated:
    reader, has_durations = _Reader(project, table), project.cases.with_role(Role.DURATION) is not None
    efforts = reader.three_points(reader.effort, of_time=False)
    durations = reader.three_points(reader.duration, of_time=True)
    deadlines = (
        reader.column("deadline", reader.deadline)
        if has_durations or any(durations)
        else [None] * len(efforts)
    )
    terms = [
        changed(deadline or Terms(), budget=budget, start=start, priority=priority)
        for deadline, budget, start, priority in zip(
            deadlines,
            reader.column("budget", reader.effort, of_time=False),
            reader.column("beginning", reader.day),
            reader.column("priority", lambda _, cell: _priority(cell)),
            strict=True,
        )
    ]
    judgements = [
        Judgement(effort, duration) if effort else None
        for effort, duration in zip(efforts, durations, strict=True)
    ]
    return Stated(terms, judgements, tuple(reader.columns), tuple(reader.notes))


def with_stated(planned: Sequence[PlannedProject], stated: Stated) -> list[PlannedProject]:
    return [
        changed(one, terms=terms, imported_terms=terms, judgement=judgement, imported_judgement=judgement)
        for one, terms, judgement in zip(planned, stated.terms, stated.judgements, strict=True)
    ]


def restated(old: PlannedProject, new: PlannedProject) -> PlannedProject:
    """What a newer table has changed is taken. Whatever it has not, stays as the user may have edited it."""
    before, now = asdict(old.imported_terms), asdict(new.terms)
    news = {name: value for name, value in now.items() if value is not None and value != before[name]}
    if news.keys() & {"deadline", "due"}:  # two ways to say one thing
        news |= {name: now[name] for name in ("deadline", "due")}
    if new.judgement and new.judgement != old.imported_judgement:
        old = changed(old, judgement=new.judgement, imported_judgement=new.judgement)
    return changed(old, terms=changed(old.terms, **news), imported_terms=changed(old.imported_terms, **news))
