"""What importing a file would give, under the decisions so far. The window and the command line both go by this."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from engine.cases.casebase import CaseBase, included
from engine.cases.editing import set_role
from engine.cases.identity import NEW
from engine.cases.importing import find_column, import_cases, reading_like, untouched
from engine.cases.reasons import Reason
from engine.cases.rows import with_finished
from engine.cases.schema import Column, Role
from engine.errors import InputError, counted, listed, quoted
from engine.importing.backlog import backlog_rows, vanished_rows, with_backlog
from engine.importing.changes import Rulings
from engine.importing.history import merge_history
from engine.importing.logged_time import with_booked_time
from engine.importing.outdated import event_dates
from engine.importing.planned import holds_actuals, merge_planned, reading_planned, sheet_of_plans
from engine.importing.planned_terms import dates_of_terms
from engine.importing.renaming import new_headings, with_headings
from engine.importing.review import Review
from engine.importing.sub_tasks import Reunion
from engine.project.conversions import Conversions
from engine.project.project import Project
from engine.project.source import Holds, Source
from engine.runtime.progress import SILENT, Progress
from engine.tables.delimited import split_text
from engine.tables.labels import match_key
from engine.tables.limits import read_bytes
from engine.tables.options import Kind, ReadOptions, Style
from engine.tables.reader import Table, naming, split_data
from engine.tables.sheet import Sheet
from engine.trackers.hierarchy import Level
from engine.trackers.reading import Purpose, Shape, Shaping, belong_together, read_work

# A duration that cannot be read, such as "ongoing", becomes a gap with a note, and holds up no estimate of effort.
_USED = frozenset(Role) - {Role.AFTERWARDS, Role.IGNORED, Role.DURATION}


@dataclass(eq=False)
class Origin:
    """A file's bytes, or pasted text. Its `parts` are other files that make one table with it."""

    content: bytes | str
    path: Path | None = None
    parts: tuple[Origin, ...] = ()
    _split: tuple[object, list[Sheet]] | None = None

    @classmethod
    def read(cls, origin: Path | str) -> Origin:
        if isinstance(origin, str):
            return cls(origin)
        with naming(origin):
            return cls(read_bytes(origin), origin.absolute())

    @classmethod
    def read_all(cls, paths: Sequence[Path], options: ReadOptions | None = None) -> list[Origin]:
        """As one, if they are the parts of an export, or timesheets and their list."""
        origins, options = list(map(cls.read, paths)), options or ReadOptions()
        with suppress(InputError):  # which reading them one by one reports, with the file's name
            if origins[1:] and belong_together([one.sheets(options) for one in origins], options):
                return [origins[0].joined_by(origins[1:])]
        return origins

    def with_file(self, path: Path, options: ReadOptions, progress: Progress = SILENT) -> Origin:
        joined = self.joined_by([Origin.read(path)])
        if not belong_together([one.sheets(options, progress) for one in (joined, *joined.parts)], options):
            raise InputError(
                f"{path.name} is neither a timesheet nor more of an export. Import it afterwards."
            )
        return joined

    def joined_by(self, others: Sequence[Origin]) -> Origin:
        return replace(self, parts=(*self.parts, *others))

    @property
    def name(self) -> str:
        own = self.path.name if self.path else "Pasted table"
        return listed([own, *(part.name for part in self.parts)], 3)

    def table(
        self, options: ReadOptions, shaping: Shaping, purpose: Purpose, progress: Progress
    ) -> tuple[Table, Shape]:
        sheets = [(str(one.path or ""), one.sheets(options, progress)) for one in (self, *self.parts)]
        return read_work(sheets, options, shaping, purpose, progress)

    def sheets(self, options: ReadOptions, progress: Progress = SILENT) -> list[Sheet]:
        key, known = (options.encoding, options.usual.encoding, options.separator), self._split
        if known is None or known[0] != key:
            if isinstance(self.content, str):
                known = key, [split_text(self.content, options.separator, progress)]
            else:
                known = key, split_data(self.content, self.path.name if self.path else "", options, progress)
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
    shaping: Shaping = field(default_factory=Shaping)
    finished: tuple[str, ...] = ()  # the statuses that mean so


@dataclass(frozen=True, eq=False)
class Draft:
    table: Table  # with only the questions that matter
    options: ReadOptions  # as they were applied, with earlier answers
    sheet_names: list[str]
    preview: CaseBase
    project: Project
    review: Review | None = None  # unless the project is new
    shape: Shape = field(default_factory=Shape)

    @property
    def summary(self) -> str:
        if self.review:
            return self.review.summary
        cases, features = self.preview, counted(len(self.preview.features), "feature")
        if waiting := len(backlog_rows(cases)):
            return f"{int(cases.usable.sum()):,} finished to learn from, {waiting:,} open to estimate, {features}"
        if cases.fields.are_of_items and cases.target_column:
            return f"{int(cases.usable.sum()):,} finished to learn from, none open, {features}"
        return f"{counted(len(cases), 'row')}, {features}"

    @property
    def lacks_effort(self) -> bool:
        """A newer list of the same work needs none where timesheets bring it."""
        is_known = self.review is not None and bool((self.review.changes.known_of != NEW).any())
        is_booked = is_known and self.project.cases.provenance.bookings.timesheets
        return not (self.preview.target_column or is_booked)

    @property
    def notes(self) -> tuple[str, ...]:
        return (*(self.review.notes if self.review else ()), *self.table.notes)


def _remembering(
    project: Project, origin: Origin, table: Table, options: ReadOptions, decisions: Decisions, shape: Shape
) -> Project:
    cases = project.cases
    if shape.bookings and shape.bookings != cases.provenance.bookings:
        cases = replace(cases, provenance=replace(cases.provenance, bookings=shape.bookings))
        project = replace(project, cases=cases)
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
        parts=tuple(str(part.path) for part in origin.parts if part.path),
        level=decisions.shaping.level,
        sum_by=decisions.shaping.sum_by,
        is_summed=shape.name is not None,
        is_timesheet=shape.is_timesheet,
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
    sheets = origin.sheets(options, progress.part(0, 0.35))
    numbers = {effort: Kind.NUMBER} if effort else {}
    options = replace(options, kinds={**options.kinds, **numbers})
    table, shape = origin.table(options, decisions.shaping, Purpose(effort), progress.part(0.35, 0.7))
    effort = effort if effort and match_key(effort) in map(match_key, table.kinds) else shape.effort or effort
    cases = import_cases(
        table, origin.name, effort, frozenset(options.kinds), shape.name, progress.part(0.7, 1)
    )
    cases = with_finished(cases, decisions.finished) if decisions.finished else cases
    for name, role in decisions.roles.items():
        if name != effort:
            cases = set_role(cases, [find_column(cases, name).name], role, style=options)
    cases = replace(cases, exclusions=included(len(cases))) if decisions.keeps_all_rows else cases
    used = [column.name for column in cases.columns if _may_be_used(cases, column, table)]
    project = Project(
        cases, conversions=Conversions(options.calendar.hours_a_day, options.calendar.days_a_month)
    )
    project = _remembering(with_backlog(project)[0], origin, table, options, decisions, shape)
    names = [sheet.name for sheet in sheets]
    return Draft(table.asking_only_about(used), options, names, cases, project, shape=shape)


def _shaping_for(project: Project, given: Shaping) -> Shaping:
    """As the history was shaped, or its rows would not be comparable."""
    past = [one for one in reversed(project.sources) if one.holds is Holds.HISTORY]
    level = next((one.level for one in past if one.level), None)
    return Shaping(given.level or level, given.sum_by)


def _following_up(review: Review, before: Project, decisions: Decisions, reunion: Reunion | None) -> Review:
    """The planned work follows the history's open rows."""
    cases = review.project.cases
    cases = with_finished(cases, decisions.finished) if decisions.finished else cases
    cases = reunion.settled(cases) if reunion else cases
    after = review.project if cases is review.project.cases else review.project.with_cases(cases)
    after, notes = with_backlog(after, before.cases)
    sizes = (len(backlog_rows(one.cases)) for one in (before, after))
    return replace(
        review,
        project=after,
        notes=(*notes, *review.notes),
        backlog=(next(sizes), next(sizes)),
        vanished=() if review.outdated else vanished_rows(before, after.cases, review.changes.missing),
    )


def read_for(
    project: Project,
    origin: Origin,
    options: ReadOptions,
    holds: Holds,
    progress: Progress = SILENT,
    shaping: Shaping | None = None,
) -> tuple[Table, ReadOptions, Source | None, Shaping, Shape]:
    """A table in the project's terms. What was answered for the same file, or for the last like it, still holds."""
    cases = project.cases
    options = (reading_planned if holds is Holds.PLANNED else reading_like)(cases, project.reading(options))
    same = [
        one for one in project.sources if one.holds is holds and origin.path and one.name == origin.path.name
    ]
    source = same[-1] if same else project.latest_source(holds)
    answered = source.answering(options, is_same_file=bool(same)) if source else options
    shaping = _shaping_for(project, shaping or Shaping())
    if shaping.sum_by is None and source and (same or source.is_summed or not source.sum_by):
        shaping = replace(shaping, sum_by=source.sum_by)
    purpose = Purpose(None, cases, holds is Holds.PLANNED)
    table, shape = origin.table(answered, shaping, purpose, progress)
    if source and not set(map(match_key, source.headings)) <= set(map(match_key, table.headings.values())):
        # Other columns mean another program or person, whose dates and numbers may be written differently.
        answered = (
            replace(options, usual=Style(answered.usual.sheet, answered.usual.encoding))
            if not same
            else answered
        )
        table, shape = (table, shape) if same else origin.table(answered, shaping, purpose, progress)
    if (
        holds is Holds.PLANNED
        and options.sheet is None
        and table.style.sheet != answered.usual.sheet
        and holds_actuals(cases, table)
        and (sheet := sheet_of_plans(cases, origin.sheets(answered), answered))
    ):
        answered = replace(answered, usual=replace(answered.usual, sheet=sheet))
        table, shape = origin.table(answered, shaping, purpose, progress)
    roles = {Role.FEATURE, Role.NAME} if holds is Holds.PLANNED else _USED
    used = [one.name for one in cases.columns if one.role in roles]
    used += dates_of_terms(table) if holds is Holds.PLANNED else []
    return table.asking_only_about(used), answered, source, shaping, shape


def make_draft(
    origin: Origin, decisions: Decisions, project: Project | None, progress: Progress = SILENT
) -> Draft:
    if project is None or decisions.destination is Destination.NEW:
        return _new(origin, decisions, progress)
    holds = decisions.destination.holds
    seen = {heading for one in project.sources if one.holds is holds for heading in one.headings}
    table, options, source, shaping, shape = read_for(
        project, origin, decisions.options, holds, progress, decisions.shaping
    )
    if holds is Holds.HISTORY and (renamed := new_headings(project.cases, table, seen)):
        project = replace(project, cases=with_headings(project.cases, renamed))
        table, options, source, shaping, shape = read_for(
            project, origin, decisions.options, holds, progress.muted(), decisions.shaping
        )
        taken = (
            f"{quoted(table.headings[name])} was taken to be {quoted(name)}, whose values it has."
            for name in renamed
            if name in table.headings
        )
        table = replace(table, notes=(*taken, *table.notes))
    decisions = replace(
        decisions,
        shaping=shaping,
        keeps_all_rows=decisions.keeps_all_rows or bool(source and source.keeps_all_rows),
    )
    if holds is Holds.PLANNED:
        files = {(one.name, one.style.sheet) for one in project.sources if one.holds is holds}
        is_whole = origin.path is not None and files == {(origin.path.name, table.style.sheet)}
        review = merge_planned(project, table, decisions.rulings, is_whole=is_whole)
    else:
        booked, reunion = shape.bookings or project.cases.provenance.bookings, None
        if not shape.keys:
            table = with_booked_time(table, project.cases, booked, options.calendar)
        if shaping.level is not Level.SUBTASKS and project.cases.fields.are_of_items:
            reunion = Reunion.of(table, project.cases, booked, shape.folded)
            table, shape = reunion.table, replace(shape, bookings=reunion.booked)
        review = merge_history(
            project,
            table,
            decisions.rulings,
            seen,
            keeps_all_rows=decisions.keeps_all_rows,
            is_export=project.cases.fields.are_of_items and shape.name is None,
            is_by_name=shape.is_timesheet,
            dates=() if shape.is_timesheet else event_dates(project.cases, has_time_entries=bool(shape.keys)),
        )
        review = _following_up(review, project, decisions, None if review.outdated else reunion)
    names = [sheet.name for sheet in origin.sheets(options)]
    after = review.project
    if not review.outdated:  # or Refresh would go on to read the older file
        after = _remembering(after, origin, table, options, decisions, shape)
    return Draft(table, options, names, untouched(table, like=project.cases), after, review, shape)
