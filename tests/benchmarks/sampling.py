"""What the samples that large histories are learned from cost in accuracy, on 1,000 unseen SiP tasks."""

from contextlib import nullcontext
from unittest.mock import patch

import numpy as np

from engine import Recipe, make_estimator
from engine.recipe import RECIPES, Mixup, Weighting
from tests.benchmarks.harness import heading, line
from tests.data import imported


def report():
    training = imported("Sip-task-info.csv").training
    test, train = np.split(np.random.default_rng(0).permutation(len(training.effort)), [1_000])
    features, effort = training.features, training.effort

    def error(recipe, limit=None, most=None):
        model = make_estimator(recipe)
        with patch(limit, most) if limit else nullcontext():
            model.fit(features.iloc[train], effort[train])
        return float(np.abs(np.log(model.predict(features.iloc[test]) / effort[test])).mean())

    mixup, shap = Recipe(mixup=Mixup(kind="density"), k=9), Recipe(weighting=Weighting(kind="magnitude"), k=9)
    more_shap = shap.changed(weighting=Weighting(kind="magnitude", most_cases=2_000))
    recommended, mase = RECIPES["recommended"], RECIPES["mase"]
    yield heading("Mean absolute log error", "As shipped", "With more", "Which is")
    yield line(
        "The trend's linear model",
        error(recommended),
        error(recommended, "engine.trend.linear_trend._MOST_CASES", 10**6),
        "every case",
    )
    yield line(
        "Mixup's parents",
        error(mixup),
        error(mixup, "engine.augmentation.mixup.MOST_PARENTS", 10**6),
        "every case",
    )
    yield line("Cases explained by SHAP", error(shap), error(more_shap), "2,000")
    yield line(
        "Scoring subsets",
        error(mase),
        error(mase, "engine.selection.scoring.MOST_SCORED_CASES", 4_096),
        "4,096, the kernel's limit",
    )
