"""The SHAP-Mixup paper's experiments on the weights themselves (its section 4.3)."""

from collections.abc import Iterator

import pandas as pd
from msgspec.structs import replace

from engine.analogy.stages import Stages
from engine.evaluation.experiments.ablation import PAPER, PROTOCOL, metric_cells, scaling_of
from engine.evaluation.experiments.experiment import Exhibit, Experiment, Study
from engine.evaluation.plans import ablation_arm
from engine.learners.families import FAMILIES
from engine.recipe import Recipe, Weighting
from engine.runtime.progress import Progress

_MEASURES = {"Euc": "euclidean", "Man": "manhattan", "Gre": "grey"}


def _similarities(study: Study, progress: Progress) -> Iterator[Exhibit]:
    shared = Recipe(k=9, adaptation="similarity-weighted", scaling=scaling_of(study))
    recipes = {
        prefix + title: shared.changed(similarity=similarity, weighting=Weighting(kind=kind))
        for prefix, kind in (("", "equal"), ("SHAP-", "stability"))
        for title, similarity in _MEASURES.items()
    }
    for data_set, part in study.each(progress):
        trials = study.trials(data_set, recipes, PROTOCOL, part)
        rows = [{"Measure": name, **metric_cells(trial.metrics())} for name, trial in trials.items()]
        yield Exhibit("Tables 2 to 4", f"Six similarities, {data_set.name}", pd.DataFrame(rows))


def _importance(study: Study, progress: Progress) -> Iterator[Exhibit]:
    families = study.variant.families
    shown = "xgboost" if "xgboost" in families else families[0]  # the paper's choice for Figures 4 and 5
    for data_set, part in study.each(progress):
        history, found = study.history(data_set), {}
        for done, family in enumerate(families):
            recipe = ablation_arm("shap-mixup", family, data_set.multiple)
            own = part.part(done / len(families), (done + 1) / len(families))
            found[family] = Stages(recipe, history, study.seed, own).attribution
        order = (-found[shown].importance).argsort(kind="stable")
        names = {"Feature": [history.names[column] for column in order]}
        magnitude = replace(recipe.weighting, kind="magnitude")
        shares = {FAMILIES[family].title: one.weights(magnitude)[order] for family, one in found.items()}
        title = f"Importance under each model, {data_set.name}"
        yield Exhibit("Figure 6", title, pd.DataFrame(names | shares), "heatmap")
        by_effort = found[shown].values[found[shown].cases.effort.argsort(kind="stable")]
        values = {str(number): case[order] for number, case in enumerate(by_effort, start=1)}
        title = f"{FAMILIES[shown].title}'s SHAP values, cases by rising effort, {data_set.name}"
        yield Exhibit("Figures 4, 5", title, pd.DataFrame(names | values), "heatmap")


SIMILARITIES = Experiment(
    PAPER,
    "Six similarities",
    "Euclidean, Manhattan and grey similarity, with and without SHAP weights, each estimating by the "
    "similarity-weighted mean of nine analogues (Tables 2 to 4).",
    PROTOCOL,
    _similarities,
    frozenset({"is_standardised"}),
)
IMPORTANCE = Experiment(
    PAPER,
    "Importance under five models",
    "The SHAP values of the augmented cases, and whether the model families agree on which features matter "
    "(Figures 4 to 6).",
    None,
    _importance,
    frozenset({"families", "multiple", "is_standardised"}),
)
