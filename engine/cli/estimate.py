"""precedent estimate"""

from argparse import Namespace
from dataclasses import dataclass
from typing import Any

from msgspec.structs import asdict

from engine.analyses.evaluation import find_methods
from engine.cli.loading import load_usable_history, refuse_to_overwrite, require_answers, writing_style
from engine.cli.output import about_cases, amount, as_json, table
from engine.errors import InputError, listed, quoted
from engine.estimation.forecaster import Forecaster
from engine.estimation.portfolio import estimates_table, simulate_total
from engine.importing.draft import Origin, read_for
from engine.importing.planned import planned_from
from engine.project.estimate import Estimate, Range
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.project.source import Holds
from engine.recipe import Recipe
from engine.runtime.parallel import parallel_map
from engine.tables.export import export_tables
from engine.tables.labels import as_text
from engine.tables.reader import naming

_MOST_PRINTED = 8


def _figures(spread: Range | None) -> dict[str, float]:
    if spread is None:
        return {}
    return {"expected": spread.expected, "p10": spread.at(0.1), "p80": spread.at(0.8), "p90": spread.at(0.9)}


def _headline(name: str, effort: float, spread: Range | None, unit: str) -> str:
    figures = {key: amount(value) for key, value in _figures(spread).items()}
    return "{name}: {effort} (50/50). 80% range {p10} to {p90}, P80 {p80}, expected {expected}.".format(
        name=as_text(name), effort=f"{amount(effort)} {unit}".strip(), **figures
    )


def _as_text(planned: PlannedProject, estimate: Estimate, unit: str) -> str:
    rows = [
        [
            one.name,
            f"{one.similarity:.0%}",
            amount(one.effort, 6),
            amount(one.adjusted_effort),
            f"{one.weight:.0%}",
            ", ".join(one.differs_in),
        ]
        for one in sorted(estimate.analogues, key=lambda one: -one.weight)[:_MOST_PRINTED]
    ]
    lines = [_headline(estimate.name, estimate.effort, estimate.range, unit), *estimate.cautions]
    if override := planned.override:
        lines.insert(
            1,
            f"Overridden to {amount(override.effort, 6)} {unit}, which the total counts: {override.reason}.",
        )
    lines.append(table(["Analogue", "Similarity", "Actual", "Adjusted", "Weight", "Differs in"], rows))
    if estimate.analogue_count > len(rows):
        lines.append(f"and {estimate.analogue_count - len(rows):,} more, which --json lists")
    return "\n".join(lines)


def _as_record(planned: PlannedProject, estimate: Estimate) -> dict[str, Any]:
    fields = {key: value for key, value in asdict(estimate).items() if key not in ("input_digest", "range")}
    return {
        "name": estimate.name,
        "effort": estimate.effort,
        **_figures(estimate.range),
        "override": planned.override,
        "scenario_of": planned.scenario_of,
        **fields,
    }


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
        return _Work(
            planned_from(cases, new),
            [column.name for column in cases.features if column.name not in new.kinds],
            [name for name in new.kinds if name not in cases.frame],
            [f"{path.name}: {note}" for note in new.notes],
        )


def run(arguments: Namespace) -> str:
    project, history_notes = load_usable_history(arguments.history, arguments)
    project = _with_recipe(project, arguments.recipe) if arguments.recipe else project
    cases, work = project.cases, _work(project, arguments)
    planned, unknown, unused, notes = work.planned, work.unknown, work.unused, [*history_notes, *work.notes]
    forecaster = Forecaster.fit(project).checked_for_drift(project)
    estimates = list(parallel_map(lambda one: forecaster.estimate(project, one, most_listed=None), planned))
    total = simulate_total(
        [
            spread
            for one, estimate in zip(planned, estimates, strict=True)
            if not one.scenario_of and (spread := estimate.standing(one.override)[1])
        ],
        project.shared_overrun,
        project.seed,
    )
    if arguments.export:
        export_tables(arguments.export, {"Estimates": estimates_table(planned, estimates)})
    if arguments.json:
        return as_json(
            {
                "recipe": project.recipe_name,
                "unit": cases.unit_name,
                "synthetic": cases.is_synthetic,
                "set_aside": cases.set_aside_counts,
                "notes": notes,
                "unknown_columns": unknown,
                "unused_columns": unused,
                "estimates": list(map(_as_record, planned, estimates)),
                "total": {
                    "effort": total.at(0.5),
                    **_figures(total),
                    "shared_overrun": project.shared_overrun,
                },
            }
        )
    about = about_cases(cases, notes)
    about += f"\nGiven every input, estimates are typically within {estimates[0].typical_error:.0%} on this history."
    if unknown:
        about += f"\nNot in {arguments.new.name}, so unknown: {listed(list(map(quoted, unknown)), 12)}."
    if unused:
        about += f"\nNot in the history, so not used: {listed(list(map(quoted, unused)), 12)}."
    parts = [
        about,
        *(_as_text(one, estimate, cases.unit) for one, estimate in zip(planned, estimates, strict=True)),
    ]
    if len(estimates) > 1:
        parts.append(
            _headline(
                f"Total, if overruns are {project.shared_overrun:.0%} shared",
                total.at(0.5),
                total,
                cases.unit,
            )
        )
    return "\n\n".join(parts)
