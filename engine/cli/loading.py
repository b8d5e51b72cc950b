"""A history, as the command line's options describe it."""

from argparse import Namespace
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

from msgspec.structs import replace as changed

from engine.cases.casebase import CaseBase, included
from engine.cases.editing import set_direction, set_kind, set_role
from engine.cases.importing import find_column, why_no_effort
from engine.cases.rows import with_finished
from engine.cases.schema import Role
from engine.errors import InputError, listed, quoted
from engine.features.direction import Direction
from engine.importing.backlog import with_backlog
from engine.importing.draft import Decisions, Destination, Draft, Origin, make_draft
from engine.project.conversions import Conversions
from engine.project.project import Project
from engine.recipe import checked
from engine.runtime.file_types import is_project_file
from engine.storage.archive import open_project
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table, naming
from engine.trackers.hierarchy import Level
from engine.trackers.reading import Shaping

_FLAGS = {
    "decimal": "--decimal MARK",
    "day_first": "--dates day-first or month-first",
    "convert_time": "--convert-time",
    "units": "--unit COLUMN=UNIT",
    "kinds": "--kind COLUMN=category",
    "lenient": "--gaps COLUMN",
}


def _assignments[Choice: StrEnum](texts: list[str], choices: type[Choice]) -> dict[str, Choice]:
    pairs = [text.rpartition("=") for text in texts]
    for text, (name, _, value) in zip(texts, pairs, strict=True):
        if not name or value.lower() not in list(choices):
            raise InputError(f"{quoted(text)} must be a column, = and one of {listed(list(choices), 9)}.")
    return {name: choices(value.lower()) for name, _, value in pairs}


def _units(texts: list[str]) -> dict[str, str]:
    if odd := [text for text in texts if not all(text.rpartition("=")[::2])]:
        raise InputError(f"{quoted(odd[0])} must be a column, = and a unit.")
    return dict(text.rpartition("=")[::2] for text in texts)


def _conversions(arguments: Namespace, known: Conversions) -> Conversions:
    given = {name: getattr(arguments, name) for name in ("hours_a_day", "days_a_month")}
    return checked(changed(known, **{name: value for name, value in given.items() if value is not None}))


def writing_style(arguments: Namespace) -> ReadOptions:
    """The options that hold for every table of a command, not only for the history."""
    return ReadOptions(
        encoding=arguments.encoding,
        decimal=arguments.decimal,
        day_first=arguments.dates and arguments.dates == "day-first",
        units=_units(arguments.unit),
        lenient=frozenset(arguments.gaps),
        convert_time=arguments.convert_time,
        calendar=_conversions(arguments, Conversions()).calendar,
    )


def decisions_of(arguments: Namespace, destination: Destination) -> Decisions:
    roles = _assignments(arguments.role, Role)
    effort = arguments.effort or next((name for name, role in roles.items() if role is Role.EFFORT), None)
    options = replace(
        writing_style(arguments),
        sheet=arguments.sheet,
        header_row=arguments.header_row,
        separator="\t" if arguments.separator in ("tab", "\\t") else arguments.separator,
        kinds=_assignments(arguments.kind, Kind),
    )
    sum_by = "" if (arguments.sum_by or "").casefold() == "none" else arguments.sum_by
    shaping = Shaping(arguments.level and Level(arguments.level), sum_by)
    return Decisions(
        options,
        destination,
        effort,
        roles,
        arguments.all_rows,
        shaping=shaping,
        finished=tuple(arguments.finished),
    )


def require_answers(table: Table, options: ReadOptions) -> None:
    """Nobody can be asked here, so an open question is an error that names the options that settle it."""
    for question in table.questions[:1]:
        flags = [_FLAGS[name] for name in question.options_that_answer(options)]
        raise InputError(f"{question.message} Correct it, or pass {' or '.join(flags)}.")


def draft_of(origin: Origin, decisions: Decisions, project: Project | None = None) -> Draft:
    with naming(Path(origin.name)):
        draft = make_draft(origin, decisions, project)
        require_answers(draft.table, draft.options)
        for name in decisions.options.kinds:
            find_column(draft.preview, name)
    return draft


def overruled(project: Project, arguments: Namespace) -> Project:
    """A saved project, under the options that concern its columns, rows and calendar."""
    decisions, cases = decisions_of(arguments, Destination.NEW), project.cases
    project = replace(project, conversions=_conversions(arguments, project.conversions))
    style = project.reading(decisions.options)
    for name, kind in style.kinds.items():
        cases = set_kind(cases, [find_column(cases, name).name], kind, style)
    for name, role in {
        **decisions.roles,
        **({decisions.effort: Role.EFFORT} if decisions.effort else {}),
    }.items():
        if find_column(cases, name).role is not role:
            cases = set_role(cases, [find_column(cases, name).name], role, style=style)
    cases = with_finished(cases, decisions.finished) if decisions.finished else cases
    after = project.with_cases(
        replace(cases, exclusions=included(len(cases))) if arguments.all_rows else cases
    )
    return with_backlog(after, project.cases)[0] if decisions.finished else after


def with_directions(project: Project, arguments: Namespace) -> Project:
    cases = project.cases
    for name, direction in _assignments(arguments.direction, Direction).items():
        cases = set_direction(cases, [find_column(cases, name).name], direction)
    return project if cases is project.cases else project.with_cases(cases)


def refuse_to_overwrite(export: Path | None, path: Path) -> None:
    if export and export.exists() and path.exists() and export.samefile(path):
        raise InputError(
            f"--export would overwrite {export.name}, which this command reads. Name another file."
        )


def load_history(path: Path, arguments: Namespace) -> tuple[Project, tuple[str, ...]]:
    """The project, and the reader's notes on what it made of a table."""
    project, notes, files = None, tuple[str, ...](), [*getattr(arguments, "more", ()), *arguments.parts]
    if is_project_file(path):
        project = open_project(path)
        with naming(path):
            project = overruled(project, arguments)
    decisions = decisions_of(arguments, Destination.HISTORY)
    for origin in Origin.read_all(files if project else [path, *files], decisions.options):
        draft = draft_of(
            origin, decisions if project else replace(decisions, destination=Destination.NEW), project
        )
        project, notes = draft.project, (*notes, *draft.notes)
    assert project is not None
    with naming(path):
        project = with_directions(project, arguments)
    export = getattr(arguments, "export", None)
    if export:
        refuse_to_overwrite(export, path)
        project.refuse_to_overwrite(export, path)
    return replace(project, seed=project.seed if arguments.seed is None else arguments.seed), notes


def about_missing_effort(cases: CaseBase) -> str:
    return why_no_effort(cases) + " Name the effort column with --effort." * (not cases.is_all_unfinished)


def require_effort(project: Project) -> None:
    if project.cases.target_column is None:
        raise InputError(about_missing_effort(project.cases))


def require_usable(project: Project, path: Path) -> None:
    with naming(path):
        require_effort(project)
        if project.cases.obstacle:
            raise InputError(project.cases.obstacle)


def load_usable_history(path: Path, arguments: Namespace) -> tuple[Project, tuple[str, ...]]:
    project, notes = load_history(path, arguments)
    require_usable(project, path)
    return project, notes
