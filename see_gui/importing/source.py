"""What is being imported, and what the user has decided about it so far."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.cases.casebase import CaseBase, included
from engine.cases.editing import set_role
from engine.cases.importing import import_cases, merge_cases, reading_like, untouched
from engine.cases.roles import EffortCandidate, effort_candidates
from engine.cases.schema import Role
from engine.errors import InputError, counted, listed, quoted
from engine.importing.planned import planned_from, reading_planned
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.runtime.progress import Progress
from engine.tables.delimited import split_text
from engine.tables.limits import read_bytes
from engine.tables.options import ReadOptions
from engine.tables.reader import Table, interpret, naming, split_data
from engine.tables.sheet import Sheet
from see_gui.core.formats import typing_style


@dataclass(eq=False)
class Source:
    name: str
    content: bytes | str  # a file's bytes, or pasted text
    _split: tuple[object, list[Sheet]] | None = None

    @classmethod
    def read(cls, origin: Path | str) -> Source:
        if isinstance(origin, str):
            return cls("Pasted table", origin)
        with naming(origin):
            return cls(origin.name, read_bytes(origin))

    @property
    def first_options(self) -> ReadOptions:
        """Pasted cells come from this user's own spreadsheet, so they are in this user's locale."""
        return replace(typing_style(), decimal=None) if isinstance(self.content, str) else ReadOptions()

    def sheets(self, options: ReadOptions, progress: Progress) -> list[Sheet]:
        key, known = (options.encoding, options.separator), self._split
        if known is None or known[0] != key:
            if isinstance(self.content, str):
                known = key, [split_text(self.content, options.separator, progress)]
            else:
                known = key, split_data(self.content, self.name, options, progress)
            self._split = known
        return known[1]


@dataclass(frozen=True)
class Decisions:
    options: ReadOptions
    destination: str = "new"  # or "merge", or "planned"
    effort: str | None = None
    roles: Mapping[str, Role] = field(default_factory=dict)
    keep_all_rows: bool = False


@dataclass(frozen=True, eq=False)
class Draft:
    """What importing would give."""

    table: Table
    sheet_names: list[str]
    preview: CaseBase
    summary: str
    cases: CaseBase | None = None
    planned: tuple[PlannedProject, ...] = ()
    candidates: tuple[EffortCandidate, ...] = ()


def _new_cases(table: Table, name: str, decisions: Decisions) -> CaseBase:
    effort = decisions.effort if decisions.effort in table.kinds else None
    cases = import_cases(table, name, effort, frozenset(decisions.options.kinds))
    for column, role in decisions.roles.items():
        if column in table.kinds and column != effort:
            cases = set_role(cases, [column], role)
    return replace(cases, exclusions=included(len(cases))) if decisions.keep_all_rows else cases


def make_draft(source: Source, decisions: Decisions, project: Project | None, progress: Progress) -> Draft:
    sheets = source.sheets(decisions.options, progress)
    names = [sheet.name for sheet in sheets]
    if project is None or decisions.destination == "new":
        table = interpret(sheets, decisions.options, progress)
        cases = _new_cases(table, source.name, decisions)
        summary = f"{counted(len(cases), 'row')}, {counted(len(cases.features), 'feature')}"
        return Draft(table, names, cases, summary, cases, candidates=tuple(effort_candidates(cases)))
    reading = reading_like if decisions.destination == "merge" else reading_planned
    table = interpret(sheets, reading(project.cases, decisions.options), progress)
    preview = untouched(table, like=project.cases)
    if decisions.destination == "merge":
        cases, added, updated = merge_cases(project.cases, table)
        summary = f"{counted(added, 'row')} to add, {updated:,} to update by name"
        if added and not preview.with_role(Role.EFFORT):
            summary += ". The table lacks the effort column, so new rows are not used"
        return Draft(table, names, preview, summary, cases)
    planned = planned_from(project.cases, table, [one.name for one in project.planned])
    if not any(one.inputs for one in planned):
        raise InputError("The table says nothing about any feature of the history.")
    absent = [
        quoted(c.name) for c in project.cases.features if not any(c.name in one.inputs for one in planned)
    ]
    summary = counted(len(planned), "planned project") + (
        f", with {listed(absent, 3)} unknown" if absent else ""
    )
    return Draft(table, names, preview, summary, planned=tuple(planned))
