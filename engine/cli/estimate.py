"""precedent estimate"""

from argparse import Namespace
from typing import Any

from msgspec.structs import asdict

from engine.analyses.evaluation import find_methods
from engine.cases.importing import matching_columns
from engine.cli.arguments import refuse_to_overwrite
from engine.cli.loading import load_usable_history, writing_style
from engine.cli.output import about_cases, amount, as_json, table
from engine.errors import InputError, listed, quoted
from engine.estimation.forecaster import Forecaster
from engine.estimation.portfolio import estimates_table, simulate_total
from engine.importing.planned import planned_from, reading_planned
from engine.project.estimate import Estimate, Range
from engine.project.project import Project
from engine.recipe import Recipe
from engine.runtime.parallel import parallel_map
from engine.tables.export import export_tables
from engine.tables.labels import as_text
from engine.tables.reader import load_table, naming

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


def _as_text(estimate: Estimate, unit: str) -> str:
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
    lines.append(table(["Analogue", "Similarity", "Actual", "Adjusted", "Weight", "Differs in"], rows))
    if estimate.analogue_count > len(rows):
        lines.append(f"and {estimate.analogue_count - len(rows):,} more, which --json lists")
    return "\n".join(lines)


def _as_record(estimate: Estimate) -> dict[str, Any]:
    fields = {key: value for key, value in asdict(estimate).items() if key not in ("input_digest", "range")}
    return {"name": estimate.name, "effort": estimate.effort, **_figures(estimate.range), **fields}


def _with_recipe(project: Project, name: str) -> Project:
    (recipe,) = find_methods(project, [name]).values()
    if not isinstance(recipe, Recipe):
        raise InputError(
            f"{quoted(name)} is a reference for `evaluate`, and has no analogues; "
            f"choose from {listed(list(project.recipes), 20)}."
        )
    return project.with_recipe(recipe)


def run(arguments: Namespace) -> str:
    refuse_to_overwrite(arguments.export, arguments.history, arguments.new)
    project = load_usable_history(arguments.history, arguments)
    project = _with_recipe(project, arguments.recipe) if arguments.recipe else project
    cases = project.cases
    new = load_table(arguments.new, reading_planned(cases, writing_style(arguments)))
    with naming(arguments.new):
        planned = planned_from(cases, new)
    matched = matching_columns(cases, new)
    unknown = [column.name for column in cases.features if column.name not in matched]
    unused = [name for name in new.kinds if name not in matched.values()]
    forecaster = Forecaster.fit(project).checked_for_drift(project)
    estimates = list(parallel_map(lambda one: forecaster.estimate(project, one, most_listed=None), planned))
    total = simulate_total(
        [one.range for one in estimates if one.range], project.shared_overrun, project.seed
    )
    if arguments.export:
        export_tables(arguments.export, {"Estimates": estimates_table(planned, estimates)})
    if arguments.json:
        return as_json(
            {
                "recipe": project.recipe_name,
                "unit": cases.unit,
                "synthetic": cases.is_synthetic,
                "set_aside": cases.set_aside_counts,
                "unknown_columns": unknown,
                "unused_columns": unused,
                "estimates": list(map(_as_record, estimates)),
                "total": {
                    "effort": total.at(0.5),
                    **_figures(total),
                    "shared_overrun": project.shared_overrun,
                },
            }
        )
    about = about_cases(cases)
    about += f"\nGiven every input, estimates are typically within {estimates[0].typical_error:.0%} on this history."
    if unknown:
        about += f"\nNot in {arguments.new.name}, so unknown: {listed(list(map(quoted, unknown)), 12)}."
    if unused:
        about += f"\nNot in the history, so not used: {listed(list(map(quoted, unused)), 12)}."
    parts = [about, *(_as_text(estimate, cases.unit) for estimate in estimates)]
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
