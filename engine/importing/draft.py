"""What importing a file would give, under the decisions so far. The window and the command line both go by this."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from engine.cases.casebase import CaseBase, included
from engine.cases.editing import set_role
from engine.cases.importing import find_column, import_cases, reading_like, untouched
from engine.cases.reasons import Reason
from engine.cases.schema import Column, Role
from engine.errors import counted
from engine.importing.changes import Rulings
from engine.importing.history import merge_history
from engine.importing.planned import merge_planned, reading_planned
from engine.importing.review import Review
from engine.project.conversions import Conversions
from engine.project.project import Project
from engine.project.source import Holds, Source
from engine.runtime.progress import SILENT, Progress
from engine.tables.delimited import split_text
from engine.tables.labels import match_key
from engine.tables.limits import read_bytes
from engine.tables.options import Kind, ReadOptions, Style
from engine.tables.reader import Table, interpret, naming, split_data
from engine.tables.sheet import Sheet

_USED = frozenset(Role) - {Role.AFTERWARDS, Role.IGNORED}


@dataclass(eq=False)
class Origin:
    """A file's bytes, or pasted text."""

    content: bytes | str
    path: Path | None = None
    _split: tuple[object, list[Sheet]] | None = None

    @classmethod
    def read(cls, origin: Path | str) -> Origin:
        if isinstance(origin, str):
            return cls(origin)
        with naming(origin):
            return cls(read_bytes(origin), origin.absolute())

    @property
    def name(self) -> str:
        return self.path.name if self.path else "Pasted table"

    def sheets(self, options: ReadOptions, progress: Progress = SILENT) -> list[Sheet]:
        key, known = (options.encoding, options.usual.encoding, options.separator), self._split
        if known is None or known[0] != key:
            if isinstance(self.content, str):
                known = key, [split_text(self.content, options.separator, progress)]
            else:
                known = key, split_data(self.content, self.name, options, progress)
            self._split = known
        return known[1]


class Destination(StrEnum):
    NEW = "new"
    HISTORY = "history"
    PLANNED = "planned"

    @property
    def holds(self) -> Holds:
        return Holds.PLANNED if self is Destination.PLANNED else Holds.HISTORY


@dataclass(frozen=True)
class Decisions:
    options: ReadOptions = field(default_factory=ReadOptions)
    destination: Destination = Destination.NEW
    effort: str | None = None
    roles: Mapping[str, Role] = field(default_factory=dict)
    keeps_all_rows: bool = False
    rulings: Rulings = field(default_factory=Rulings)


@dataclass(frozen=True, eq=False)
class Draft:
    table: Table  # with only the questions that matter
    options: ReadOptions  # as they were applied, with earlier answers
    sheet_names: list[str]
    preview: CaseBase
    project: Project
    review: Review | None = None  # unless the project is new

    @property
    def summary(self) -> str:
        if self.review:
            return self.review.summary
        return f"{counted(len(self.preview), 'row')}, {counted(len(self.preview.features), 'feature')}"

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.table.notes, *(self.review.notes if self.review else ()))


def _remembering(
    project: Project, origin: Origin, table: Table, options: ReadOptions, decisions: Decisions
) -> Project:
    if origin.path is None:
        return project
    source = Source(
        path=str(origin.path),
        holds=decisions.destination.holds,
        headings=tuple(table.headings.values()),
        style=table.style,
        separator=options.separator,
        header_row=options.header_row,
        kinds=dict(options.kinds),
        units=dict(options.units),
        lenient=tuple(sorted(options.lenient)),
        convert_time=options.convert_time,
        keeps_all_rows=decisions.keeps_all_rows,
    )
    others = (one for one in project.sources if (one.path, one.holds) != (source.path, source.holds))
    is_known = project.latest_source(source.holds) == source
    return project if is_known else replace(project, sources=(*others, source))


def _may_be_used(cases: CaseBase, column: Column, table: Table) -> bool:
    """While the effort is open, any number may become it. And a column may be empty only for being unreadable."""
    if column.role in _USED or (cases.target_column is None and column.kind is Kind.NUMBER):
        return True
    return Reason.of(column.reason).code in ("empty", "almost-empty") and column.name in table.mostly_unread


def _new(origin: Origin, decisions: Decisions, progress: Progress) -> Draft:
    options, effort = decisions.options, decisions.effort
    sheets = origin.sheets(options, progress)
    numbers = {effort: Kind.NUMBER} if effort else {}
    options = replace(options, kinds={**options.kinds, **numbers})
    table = interpret(sheets, options, progress)
    cases = import_cases(table, origin.name, effort, frozenset(options.kinds))
    for name, role in decisions.roles.items():
        if name != effort:
            cases = set_role(cases, [find_column(cases, name).name], role, style=options)
    cases = replace(cases, exclusions=included(len(cases))) if decisions.keeps_all_rows else cases
    used = [column.name for column in cases.columns if _may_be_used(cases, column, table)]
    project = Project(
        cases, conversions=Conversions(options.calendar.hours_a_day, options.calendar.days_a_month)
    )
    project = _remembering(project, origin, table, options, decisions)
    return Draft(table.asking_only_about(used), options, [sheet.name for sheet in sheets], cases, project)


def read_for(
    project: Project, origin: Origin, options: ReadOptions, holds: Holds, progress: Progress = SILENT
) -> tuple[Table, ReadOptions, Source | None]:
    """A table in the project's terms. What was answered for the same file, or for the last like it, still holds."""
    cases = project.cases
    options = (reading_planned if holds is Holds.PLANNED else reading_like)(cases, project.reading(options))
    same = [one for one in project.sources if one.holds is holds and origin.path and one.name == origin.name]
    source = same[-1] if same else project.latest_source(holds)
    answered = source.answering(options, is_same_file=bool(same)) if source else options
    table = interpret(origin.sheets(answered, progress), answered, progress)
    if source and not set(map(match_key, source.headings)) <= set(map(match_key, table.headings.values())):
        # Other columns mean another program or person, whose dates and numbers may be written differently.
        answered = (
            replace(options, usual=Style(answered.usual.sheet, answered.usual.encoding))
            if not same
            else answered
        )
        table = table if same else interpret(origin.sheets(answered, progress), answered, progress)
    roles = {Role.FEATURE, Role.NAME} if holds is Holds.PLANNED else _USED
    return table.asking_only_about([one.name for one in cases.columns if one.role in roles]), answered, source


def make_draft(
    origin: Origin, decisions: Decisions, project: Project | None, progress: Progress = SILENT
) -> Draft:
    if project is None or decisions.destination is Destination.NEW:
        return _new(origin, decisions, progress)
    holds = decisions.destination.holds
    table, options, source = read_for(project, origin, decisions.options, holds, progress)
    decisions = replace(
        decisions, keeps_all_rows=decisions.keeps_all_rows or bool(source and source.keeps_all_rows)
    )
    if holds is Holds.PLANNED:
        review = merge_planned(project, table, decisions.rulings)
    else:
        seen = {heading for one in project.sources if one.holds is holds for heading in one.headings}
        review = merge_history(
            project, table, decisions.rulings, seen, keeps_all_rows=decisions.keeps_all_rows
        )
    names = [sheet.name for sheet in origin.sheets(options)]
    after = _remembering(review.project, origin, table, options, decisions)
    return Draft(table, options, names, untouched(table, like=project.cases), after, review)
