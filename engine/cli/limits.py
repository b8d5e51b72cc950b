"""The options that say what planned work is held to."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from msgspec.structs import replace as changed

from engine.cli.loading import writing_style
from engine.errors import InputError
from engine.estimation.backlog import throughput_of
from engine.estimation.scheduler import has_durations
from engine.project.planned import Terms
from engine.project.project import Project
from engine.project.terms import read_budget, read_day, with_deadline
from engine.project.timescale import Timescale
from engine.tables.options import ReadOptions


def under_limits(project: Project, arguments: Namespace) -> tuple[Project, list[str]]:
    """An option goes before what a table or the project says. The notes say which could not be used."""
    style, budget = project.reading(writing_style(arguments)), partial(read_budget, project)

    def given(**readers: tuple[str, Callable[[str, ReadOptions], Any]]) -> dict[str, Any]:
        found = {}
        for name, (option, read) in readers.items():
            try:
                if (text := getattr(arguments, option)) is not None:
                    found[name] = read(text, style)
            except InputError as error:
                raise InputError(f"--{option.replace('_', '-')}: {error}") from error
        return found

    terms = given(budget=("budget", budget), start=("start", read_day))
    together = terms | given(
        budget=("total_budget", budget), capacity=("capacity", budget), due=("due", read_day)
    )
    for deadline in given(deadline=("deadline", partial(with_deadline, project, Terms()))).values():
        terms |= {"deadline": deadline.deadline, "due": deadline.due}
    planned = tuple(changed(one, terms=changed(one.terms, **terms)) for one in project.planned)
    project = replace(project, planned=planned, envelope=changed(project.envelope, **together))
    return project, _notes(project, arguments)


def _notes(project: Project, arguments: Namespace) -> list[str]:
    notes, is_timed = [], has_durations(project.cases)
    if arguments.deadline and not is_timed:
        notes.append("The history has no durations, so it gives no chance for a deadline.")
    if is_timed and Timescale.of(project.cases, project.conversions).unit is None:
        notes.append(
            "The duration has no unit, so there is no team size or finish date. Name it with --unit."
        )
    if arguments.due and not project.envelope.capacity and not throughput_of(project.cases):
        notes.append("The history has too few dates for a weekly rate, so --due needs --capacity.")
    return notes
