"""precedent evaluate"""

from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
from msgspec.structs import asdict

from engine.analyses.evaluation import evaluate_project, evaluation_tables, splits_table
from engine.cases.targets import EFFORT, TARGETS
from engine.cli.experiment import chosen_experiment, run_experiment
from engine.cli.loading import load_usable_history
from engine.cli.output import about_cases, amount, as_json, frame_as_text, table
from engine.cli.recipe_options import has_recipe_options, with_recipe_options
from engine.cli.split_options import chosen_protocol
from engine.errors import InputError
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.plans import CURRENT, MASE_PAPER, SHAP_MIXUP_PAPER, EvaluationPlan
from engine.evaluation.scores import across_data_sets
from engine.metrics import METRIC_NAMES
from engine.project.project import Project
from engine.tables.export import export_tables
from engine.tables.reader import naming


def _plan(project: Project, arguments: Namespace) -> EvaluationPlan:
    plan = {"mase": MASE_PAPER, "shap-mixup": SHAP_MIXUP_PAPER}.get(arguments.paper, project.plan)
    protocol = chosen_protocol(project, plan.protocol, arguments)
    methods = (
        tuple(name.strip() for name in arguments.recipes.split(",")) if arguments.recipes else plan.methods
    )
    if has_recipe_options(arguments) and CURRENT not in methods:
        methods = (CURRENT, *methods)
    return EvaluationPlan(protocol=protocol, methods=methods, checks_ranges=arguments.ranges)


def _optional(value: float | None, pattern: str) -> str:
    return "" if value is None else format(value, pattern)


def _as_text(
    path: Path, project: Project, notes: tuple[str, ...], found: Evaluation, *, by_split: bool
) -> str:
    rows = [
        [
            one.name + " (optimistic)" * one.is_optimistic,
            *(
                amount(value, 4) if key in ("mae", "mse") else f"{value:.3f}"
                for key, value in asdict(one.metrics).items()
            ),
            _optional(one.coverage, ".0%"),
            _optional(one.p_value, ".3f"),
            _optional(one.effect, ".2f"),
        ]
        for one in found.scores
    ]
    parts = [
        f"{path.name}: {found.protocol}. {about_cases(project.cases, notes)}",
        table(["Recipe", *METRIC_NAMES.values(), "In range", "p", "Effect"], rows),
    ]
    effort = [
        [
            one.name,
            _optional(one.features, ".3g"),
            _optional(one.seconds, ".3f"),
            _optional(one.retrieved, ",.1f"),
            _optional(one.fell_back, ".0%"),
        ]
        for one in found.scores
        if one.features is not None
    ]
    parts.append(table(["Recipe", "Features", "Seconds", "Retrieved", "Fell back"], effort))
    if by_split:
        parts.append(frame_as_text(splits_table(found)))
    if found.gains:
        gains = [
            [METRIC_NAMES[one.metric], *map(amount, (one.shap, one.mixup, one.joint, one.synergy))]
            for one in found.gains
        ]
        parts.append(table(["Gain in", "SHAP", "Mixup", "Both", "Synergy"], gains))
    return "\n\n".join([*parts, f"{found.verdict}\n{found.drift}".strip()])


def run(arguments: Namespace) -> str:
    paths: list[Path] = arguments.history
    projects, notes = zip(*(load_usable_history(path, arguments) for path in paths), strict=True)
    if experiment := chosen_experiment(arguments):
        if arguments.target != EFFORT.name:
            raise InputError("The papers' experiments are of effort, so they take no --target.")
        return run_experiment(experiment, projects, arguments)
    found = []
    for path, project in zip(paths, projects, strict=True):
        with naming(path):
            if obstacle := project.cases.for_target(TARGETS[arguments.target]).obstacle:
                raise InputError(obstacle)
            recipe, plan = with_recipe_options(project.recipe, arguments), _plan(project, arguments)
            found.append(
                evaluate_project(replace(project, recipe=recipe, plan=plan, evaluated=arguments.target))
            )
    across = across_data_sets([one.scores for one in found])
    if arguments.export:
        prefixes = [f"{number} " for number in range(1, len(found) + 1)] if len(found) > 1 else [""]
        tables = {
            prefix + title: one
            for prefix, each in zip(prefixes, found, strict=True)
            for title, one in evaluation_tables(each).items()
        }
        if len(found) > 1:
            tables["Histories"] = pd.DataFrame(
                {"Number": range(1, len(paths) + 1), "History": map(str, paths)}
            )
        export_tables(arguments.export, tables)
    if arguments.json:
        details: tuple[str, ...] = (
            "mae_interval",
            "coverage",
            "p_value",
            "effect",
            "features",
            "is_optimistic",
        )
        details += ("seconds", "retrieved", "fell_back")
        results = [
            {
                "history": str(path),
                "recipe": one.name,
                **asdict(one.metrics),
                **{name: getattr(one, name) for name in details},
                "splits": [
                    {**asdict(split.metrics), "features": split.features, "seconds": split.seconds}
                    for split in one.splits
                ],
            }
            for path, evaluation in zip(paths, found, strict=True)
            for one in evaluation.scores
        ]
        about = ("protocol", "cases", "verdict", "drift", "has_drifted", "gains")
        histories = [
            {
                "history": str(path),
                "set_aside": project.cases.set_aside_counts,
                "notes": remarks,
                **{name: getattr(one, name) for name in about},
            }
            for path, project, remarks, one in zip(paths, projects, notes, found, strict=True)
        ]
        return as_json(
            {"target": arguments.target, "results": results, "histories": histories, "across": across}
        )
    parts = list(
        map(partial(_as_text, by_split=arguments.paper == "mase"), paths, projects, notes, found, strict=True)
    )
    if across:
        rows = [
            [
                one.recipe,
                f"{one.mae_ratio:.3f}",
                _optional(one.p_value, ".3f"),
                _optional(one.effect, ".2f"),
            ]
            for one in across
        ]
        few = " Fewer than six data sets can never reach p = 0.05." * (len(found) < 6)
        parts.append(
            f"Across {len(found)} data sets.{few}\n\n"
            + table(["Recipe", "MAE over the best's", "p", "Effect"], rows)
        )
    return "\n\n".join(parts)
