"""Evaluate a project's plan, and lay the results out as tables."""

from collections.abc import Iterable
from operator import itemgetter

import pandas as pd
from msgspec.structs import asdict, replace

from engine.analogy.methods import Method
from engine.cases import naming
from engine.errors import InputError, listed, quoted
from engine.evaluation.evaluation import Evaluation, evaluate
from engine.evaluation.plans import CATALOGUE, CURRENT
from engine.metrics import METRIC_NAMES
from engine.project.project import Project
from engine.recipe import title_of
from engine.runtime.progress import SILENT, Progress
from engine.tables.labels import match_key

STANDING = "Against the best"


def known_methods(project: Project) -> dict[str, Method]:
    return {**CATALOGUE, **project.saved_recipes}


def find_methods(project: Project, names: Iterable[str]) -> dict[str, Method]:
    """The current recipe goes by its own name, if it has one, so that it is not evaluated twice."""
    known = known_methods(project)
    found: dict[str, Method] = {}
    spellings = {match_key(spelling): name for name in known for spelling in (title_of(name), name)}
    for name in names:
        if name == CURRENT:
            found[project.recipe_name] = project.recipe
        elif own := spellings.get(match_key(name)):
            found[own] = known[own]
        else:
            raise InputError(f"There is no recipe {quoted(name)}; choose from {listed(list(known), 30)}.")
    return found


def evaluation_digest(project: Project) -> str:
    protocol, cases = project.plan.protocol, project.evaluated_cases
    # A split can go by a column that no estimate depends on, and so can the team's own estimates.
    used = [protocol.order_by, protocol.train_on and protocol.train_on.column]
    columns = [
        cases.digest_of(c.name).hex()
        for c in cases.columns
        if c.name in used or naming.is_own_estimate(c.name)
    ]
    columns += [cases.fingerprint] * (cases is not project.cases)
    return project.input_digest(project.plan, find_methods(project, project.plan.methods), columns)


def is_current_for(project: Project, found: Evaluation) -> bool:
    return not project.cases.obstacle and found.input_digest == evaluation_digest(project)


def evaluate_project(project: Project, progress: Progress = SILENT) -> Evaluation:
    digest = evaluation_digest(project)
    live = progress.part(0, 1, lambda found: progress.partial(replace(found, input_digest=digest)))
    methods = find_methods(project, project.plan.methods)
    return replace(
        evaluate(
            project.evaluated_cases,
            methods,
            project.plan,
            project.seed,
            live if progress.is_heard else progress,
        ),
        input_digest=digest,
    )


def ranking_table(found: Evaluation) -> pd.DataFrame:
    rows = [
        {
            "Method": title_of(one.name) + " (optimistic)" * one.is_optimistic,
            **{METRIC_NAMES[key]: value for key, value in asdict(one.metrics).items()},
            "MAE from": one.mae_interval[0],
            "MAE to": one.mae_interval[1],
            "In range": one.coverage,
            "p": one.p_value,
            "Effect": one.effect,
            "Features": one.features,
            "Retrieved": one.retrieved,
            "Fell back": one.fell_back,
            "Seconds": one.seconds,
        }
        for one in found.scores
    ]
    table = pd.DataFrame(rows).set_index("Method").astype(float).reset_index()
    table[STANDING] = [one.standing for one in found.scores]
    leading = [
        "Method",
        "MAE",
        "MAE from",
        "MAE to",
        "p",
        "Effect",
        "MMRE",
        "MdMRE",
        "Pred(25)",
        "SA",
        "Total",
        "In range",
    ]
    return table[leading + [name for name in table if name not in leading]]


def ablation_table(found: Evaluation) -> pd.DataFrame:
    rows = [(METRIC_NAMES[one.metric], one.shap, one.mixup, one.joint, one.synergy) for one in found.gains]
    return pd.DataFrame(rows, columns=["Gain in", "SHAP", "Mixup", "Both", "Synergy"])


def splits_table(found: Evaluation) -> pd.DataFrame:
    rows = [
        {
            "Split": number,
            "Method": title_of(one.name),
            **{METRIC_NAMES[key]: value for key, value in asdict(split.metrics).items()},
            "Features": split.features,
            "Seconds": split.seconds,
        }
        for one in found.scores
        for number, split in enumerate(one.splits, start=1)
    ]
    return pd.DataFrame(sorted(rows, key=itemgetter("Split")))


def evaluation_tables(found: Evaluation) -> dict[str, pd.DataFrame]:
    estimates = {"Project": found.names, "Actual": found.actual} | {
        title_of(one.name): one.estimates for one in found.scores
    }
    unfinished = "Not finished: these are the scores of some of the splits only." * (not found.is_finished)
    notes = [f"Protocol: {found.protocol}.", unfinished, found.verdict, found.drift]
    tables = {
        "Ranking": ranking_table(found),
        "Ablation": ablation_table(found),
        "By split": splits_table(found),
        "Estimates": pd.DataFrame(estimates),
        "Verdict": pd.DataFrame({"Verdict": list(filter(None, notes))}),
    }
    return {title: table for title, table in tables.items() if len(table)}
