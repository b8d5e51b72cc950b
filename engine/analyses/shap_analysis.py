"""Everything behind the SHAP view: values, weights, and importance under each model family."""

from dataclasses import dataclass
from typing import get_args

import numpy as np
import pandas as pd
from msgspec.structs import replace

from engine.analogy.stages import Stages
from engine.features.history import History
from engine.project.project import Project
from engine.recipe import Family, Weighting
from engine.runtime.arrays import Floats
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class ShapAnalysis:
    """Features in order of importance, and cases in order of effort."""

    table: pd.DataFrame  # Feature, Importance, Spread, Weight
    cases: History
    names: list[str]  # of the cases
    values: Floats
    heights: Floats  # where each case's value stands in its feature, from 0 to 1; NaN for categories


def _stages(project: Project, weighting: Weighting, memo: Memo, progress: Progress) -> Stages:
    return Stages(
        replace(project.recipe, weighting=weighting), project.cases.history, project.seed, progress, memo
    )


def analyse_shap(
    project: Project, weighting: Weighting, memo: Memo, progress: Progress = SILENT
) -> ShapAnalysis:
    stages = _stages(project, weighting, memo, progress)
    found = stages.attribution
    order, rows = np.argsort(-found.importance, kind="stable"), np.argsort(found.cases.effort, kind="stable")
    cases = found.cases.take(rows).keep(order)
    columns = {"Importance": found.importance, "Spread": found.variability, "Weight": stages.weights}
    training = project.cases.training
    return ShapAnalysis(
        pd.DataFrame({"Feature": cases.names} | {name: values[order] for name, values in columns.items()}),
        cases,
        [project.cases.name_of(training.rows[row]) if row >= 0 else "A synthetic case" for row in cases.rows],
        found.values[np.ix_(rows, order)],
        np.where(cases.is_ordered, pd.DataFrame(cases.values).rank(pct=True).to_numpy(), np.nan),
    )


def compare_families(
    project: Project, weighting: Weighting, memo: Memo, progress: Progress = SILENT
) -> pd.DataFrame:
    """Features x families: each one's share of the importance. Partial results have the families done so far."""
    families, shares = get_args(Family), {}
    for done, family in enumerate(families):
        own = replace(weighting, family=family, kind="magnitude")
        stages = _stages(project, own, memo, progress.part(done / len(families), (done + 1) / len(families)))
        shares[family] = pd.Series(stages.attribution.weights(own), stages.real.names)
        progress.partial(pd.DataFrame(shares))
    return pd.DataFrame(shares)
