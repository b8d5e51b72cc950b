"""The SHAP-Mixup paper's experiments, both its own way and in real units without leaking columns."""

from typing import get_args

import numpy as np
from msgspec.structs import replace

from engine import Recipe, read_table
from engine.evaluation.plans import ARMS, SHAP_MIXUP_PAPER, ablation_arms
from engine.evaluation.scores import ablation_gains
from engine.evaluation.significance import signed_rank_test
from engine.evaluation.splits import make_splits
from engine.evaluation.trials import run_trials
from engine.features.history import History
from engine.recipe import SIMILARITIES, Family, Weighting
from tests.benchmarks.harness import geometric_mean, heading, line
from tests.data import DATA, as_cases, suite, suite_set

MULTIPLES = {"cocomo81": 3, "desharnais": 3, "miyazaki94": 5, "nasa93": 3, "china": 3}  # its Table 6


def measure(name, methods, as_in_paper):
    features, effort = suite_set(name)
    splits = make_splits(as_cases(features, effort), SHAP_MIXUP_PAPER.protocol, 0)
    if as_in_paper:
        effort = (effort - effort.mean()) / effort.std()
        methods = {key: recipe.changed(scaling="zscore") for key, recipe in methods.items()}
        if name == "china":  # its Table 5
            features = read_table(DATA / "china.arff").drop(columns=["ID", "N_effort", "Effort"])
    *_, trials = run_trials(History.of(features, effort, signed=as_in_paper), splits, methods, 0)
    return {key: trial.metrics() for key, trial in trials.items()}


def arms(name, family, as_in_paper):
    multiple = MULTIPLES.get(name, 3) if as_in_paper else 3
    recipes = {
        arm: recipe.changed(
            weighting=replace(recipe.weighting, family=family),
            mixup=replace(recipe.mixup, family=family, multiple=multiple),
        )
        for arm, recipe in ablation_arms(local_family=family).items()
    }
    return measure(name, recipes, as_in_paper)


def similarities(as_in_paper):
    recipes = {
        f"{prefix}{similarity.capitalize()}": Recipe(
            similarity=similarity, weighting=Weighting(kind=kind), k=9, adaptation="similarity-weighted"
        )
        for prefix, kind in (("", "equal"), ("SHAP ", "stability"))
        for similarity in SIMILARITIES
    }
    yield heading("MAE by similarity", *recipes)
    for name in MULTIPLES:
        yield line(name, *(f"{metrics.mae:.4g}" for metrics in measure(name, recipes, as_in_paper).values()))


def experiments(as_in_paper):
    yield from similarities(as_in_paper)
    results = {
        (name, family): arms(name, family, as_in_paper) for family in get_args(Family) for name in MULTIPLES
    }
    yield heading("MAE over the baseline's, five sets", "SHAP", "Mixup", "Both")
    for family in get_args(Family):
        found = [results[name, family] for name in MULTIPLES]
        yield line(
            family, *(geometric_mean(one[arm].mae / one["baseline"].mae for one in found) for arm in ARMS[1:])
        )
    yield heading("Gain in MAE, LightGBM", "Baseline's MAE", "SHAP", "Mixup", "Both", "Synergy")
    for name in MULTIPLES:
        gains = next(one for one in ablation_gains(results[name, "lightgbm"]) if one.metric == "mae")
        yield line(
            name,
            f"{results[name, 'lightgbm']['baseline'].mae:.4g}",
            *(f"{gain:+.3g}" for gain in (gains.shap, gains.mixup, gains.joint, gains.synergy)),
        )
    ten = [results.get((name, "lightgbm")) or arms(name, "lightgbm", as_in_paper) for name in suite()]
    yield heading("Both against the baseline, ten sets", "Ratio", "Better on", "Wilcoxon's p")
    for metric in ("mae", "mse"):
        ours, baseline = (
            np.log([getattr(one[arm], metric) for one in ten]) for arm in ("shap-mixup", "baseline")
        )
        yield line(
            metric.upper(),
            float(np.exp(np.mean(ours - baseline))),
            f"{(ours < baseline).sum()} of 10",
            signed_rank_test(ours, baseline)[0],
        )


def report():
    for title, as_in_paper in (("The paper's way", True), ("In real units, without leaking columns", False)):
        yield f"\n### {title}"
        yield from experiments(as_in_paper)
