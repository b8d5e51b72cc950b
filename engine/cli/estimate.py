"""precedent estimate"""

from argparse import Namespace
from dataclasses import dataclass, replace
from datetime import date

from engine.analyses.evaluation import find_methods
from engine.cli.estimate_output import Printer
from engine.cli.limits import under_limits
from engine.cli.loading import (
    load_history,
    refuse_to_overwrite,
    require_answers,
    require_usable,
    writing_style,
)
from engine.cli.output import about_cases, as_json
from engine.errors import InputError, listed, quoted
from engine.estimation.outlook import timings
from engine.estimation.plan import PortfolioPlan, fit_for
from engine.importing.draft import Origin, read_for
from engine.importing.planned import planned_from
from engine.importing.planned_terms import read_stated
from engine.project.estimate import Estimate
from engine.project.planned import Envelope, PlannedProject
from engine.project.project import Project
from engine.project.source import Holds
from engine.recipe import Recipe
from engine.runtime.parallel import parallel_map
from engine.tables.export import export_tables
from engine.tables.reader import naming


def _with_recipe(project: Project, name: str) -> Project:
    (recipe,) = find_methods(project, [name]).values()
    if not isinstance(recipe, Recipe):
        raise InputError(
            f"{quoted(name)} is a reference for `evaluate`, and has no analogues; "
            f"choose from {listed(list(project.recipes), 20)}."
        )
    return project.with_recipe(recipe)


@dataclass(frozen=True)
class _Work:
    planned: list[PlannedProject]
    unknown: list[str]  # the history's features that the table lacks
    unused: list[str]  # and its columns that the history lacks
    notes: list[str]


def _work(project: Project, arguments: Namespace) -> _Work:
    path, cases = arguments.new, project.cases
    if path is None:
        if project.planned == Project.planned:
            raise InputError(
                f"{arguments.history.name} has no planned work or open item. Name a table of new projects after it."
            )
        return _Work(list(project.planned), [], [], [])
    refuse_to_overwrite(arguments.export, path)
    origin = Origin.read(path)
    with naming(path):
        new, options, *_ = read_for(project, origin, writing_style(arguments), Holds.PLANNED)
        require_answers(new, options)
        stated = read_stated(project, new)
        return _Work(
            planned_from(cases, new, stated),
            [column.name for column in cases.features if column.name not in new.kinds],
            [name for name in new.kinds if name not in cases.frame and name not in stated.columns],
            [f"{path.name}: {note}" for note in (*new.notes, *stated.notes)],
        )


def run(arguments: Namespace) -> str:
    project, history_notes = load_history(arguments.history, arguments)
    if not any(one.judgement for one in project.planned):
        require_usable(project, arguments.history)
    project = _with_recipe(project, arguments.recipe) if arguments.recipe else project
    cases, work = project.cases, _work(project, arguments)
    envelope = Envelope() if arguments.new else project.envelope  # the saved one is for the saved work
    project, limit_notes = under_limits(
        replace(project, planned=tuple(work.planned), envelope=envelope), arguments
    )
    forecaster, scheduler = fit_for(project, project.planned)

    def estimate(one: PlannedProject) -> Estimate:
        found = (
            forecaster.estimate(project, one, most_listed=None)
            if forecaster
            else project.current_estimate(one)
        )
        assert found is not None
        return found

    estimates, timed = (
        list(parallel_map(estimate, project.planned)),
        timings(project, project.planned, scheduler),
    )
    plan = PortfolioPlan.make(project, estimates, timed, forecaster, date.today())
    printer, notes = Printer(plan, forecaster), [*history_notes, *work.notes, *limit_notes]
    if arguments.export:
        tables = plan.tables()
        is_workbook = arguments.export.suffix.lower() == ".xlsx"
        export_tables(arguments.export, tables if is_workbook else {"Estimates": tables["Estimates"]})
    if arguments.json:
        return as_json(
            {
                "recipe": project.recipe_name,
                "unit": cases.unit_name,
                "synthetic": cases.is_synthetic,
                "set_aside": cases.set_aside_counts,
                "notes": notes,
                "unknown_columns": work.unknown,
                "unused_columns": work.unused,
                **printer.records(),
            }
        )
    about = about_cases(cases, notes)
    if forecaster and forecaster.calibration:
        error = forecaster.calibration.typical_error
        about += f"\nGiven every input, estimates are typically within {error:.0%} on this history."
        about = "\n".join([about, *forecaster.findings])
    if work.unknown:
        about += f"\nNot in {arguments.new.name}, so unknown: {listed(list(map(quoted, work.unknown)), 12)}."
    if work.unused:
        about += f"\nNot in the history, so not used: {listed(list(map(quoted, work.unused)), 12)}."
    return "\n\n".join([about, *printer.texts()])
