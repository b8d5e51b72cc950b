"""A history, as the command line's options describe it."""

from argparse import Namespace
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

from engine.cases.casebase import included
from engine.cases.editing import set_kind, set_role
from engine.cases.importing import find_column, import_cases, why_no_effort
from engine.cases.schema import Role
from engine.errors import InputError, listed, quoted
from engine.project.project import Project
from engine.runtime.file_types import is_project_file
from engine.storage.archive import open_project
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import load_table, naming

Choice = TypeVar("Choice", bound=StrEnum)


def _assignments(texts: list[str], choices: type[Choice]) -> dict[str, Choice]:
    pairs = [text.rpartition("=") for text in texts]
    for text, (name, _, value) in zip(texts, pairs, strict=True):
        if not name or value.lower() not in list(choices):
            raise InputError(f"{quoted(text)} must be a column, = and one of {listed(list(choices), 9)}.")
    return {name: choices(value.lower()) for name, _, value in pairs}


def writing_style(arguments: Namespace) -> ReadOptions:
    """The options that hold for every table of a command, not only for the history."""
    return ReadOptions(
        encoding=arguments.encoding,
        decimal=arguments.decimal,
        day_first=arguments.dates and arguments.dates == "day-first",
        lenient=frozenset(arguments.gaps),
        convert_time=arguments.convert_time,
    )


def load_history(path: Path, arguments: Namespace) -> tuple[Project, tuple[str, ...]]:
    """The project, and the reader's notes on what it made of a table."""
    kinds, notes = _assignments(arguments.kind, Kind), tuple[str, ...]()
    roles = _assignments(arguments.role, Role)
    effort = arguments.effort or next((name for name, role in roles.items() if role is Role.EFFORT), None)
    if is_project_file(path):
        project = open_project(path)
        roles |= {effort: Role.EFFORT} if effort else {}
    else:
        separator = "\t" if arguments.separator in ("tab", "\\t") else arguments.separator
        options = replace(
            writing_style(arguments),
            sheet=arguments.sheet,
            header_row=arguments.header_row,
            separator=separator,
            kinds=kinds,
        )
        table = load_table(path, options)
        with naming(path):
            project, notes = Project(import_cases(table, path.name, effort)), table.notes
    with naming(path):
        cases = project.cases
        for name, kind in kinds.items():
            cases = set_kind(cases, [find_column(cases, name).name], kind)
        for name, role in roles.items():
            cases = set_role(cases, [find_column(cases, name).name], role)
        project = project.with_cases(
            replace(cases, exclusions=included(len(cases))) if arguments.all_rows else cases
        )
    return replace(project, seed=project.seed if arguments.seed is None else arguments.seed), notes


def load_usable_history(path: Path, arguments: Namespace) -> Project:
    project = load_history(path, arguments)[0]
    with naming(path):
        if project.cases.with_role(Role.EFFORT) is None:
            raise InputError(f"{why_no_effort(project.cases)} Name the effort column with --effort.")
        if project.cases.obstacle:
            raise InputError(project.cases.obstacle)
    return project
