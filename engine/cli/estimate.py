"""precedent estimate"""

from argparse import Namespace

from msgspec.structs import asdict

from engine.cases.importing import matching_columns, reading_like
from engine.cli.loading import load_usable_history, writing_style
from engine.cli.output import about_cases, amount, as_json, table
from engine.errors import listed, quoted
from engine.project.forecaster import Forecaster
from engine.project.planned import planned_from
from engine.project.results import Estimate
from engine.recipe import named_recipe
from engine.tables.reader import load_table, naming

_MOST_PRINTED = 12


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
        for one in estimate.analogues[:_MOST_PRINTED]
    ]
    lines = [f"{estimate.name}: {amount(estimate.effort)} {unit}".rstrip(), *estimate.cautions]
    lines.append(table(["Analogue", "Similarity", "Actual", "Adjusted", "Weight", "Differs in"], rows))
    if estimate.analogue_count > len(rows):
        lines.append(f"and {estimate.analogue_count - len(rows):,} more")
    return "\n".join(lines)


def run(arguments: Namespace) -> str:
    project = load_usable_history(arguments.history, arguments)
    if arguments.recipe:
        project = project.with_recipe(named_recipe(arguments.recipe))
    cases = project.cases
    new = load_table(arguments.new, reading_like(cases, writing_style(arguments)))
    with naming(arguments.new):
        planned = planned_from(cases, new)
    unknown = [column.name for column in cases.features if column.name not in matching_columns(cases, new)]
    forecaster = Forecaster.fit(project)
    estimates = [forecaster.estimate(project, one) for one in planned]
    if arguments.json:
        return as_json(
            {
                "unit": cases.unit,
                "synthetic": cases.is_synthetic,
                "set_aside": cases.set_aside_counts,
                "unknown_columns": unknown,
                "estimates": [
                    {key: value for key, value in asdict(one).items() if key != "basis"} for one in estimates
                ],
            }
        )
    about = about_cases(cases)
    if unknown:
        about += f"\nNot in {arguments.new.name}, so unknown: {listed(list(map(quoted, unknown)), 12)}."
    return "\n\n".join([about, *(_as_text(estimate, cases.unit) for estimate in estimates)])
