"""Kernel SHAP seeds numpy's global generator while other folds run, so nothing else may draw from that."""

from typing import get_args

import numpy as np
import pytest

from engine import make_estimator
from engine.evaluation.plans import ablation_arm
from engine.recipe import REFERENCES, Family, Recipe, Search
from tests.data import projects

METHODS = [
    *(ablation_arm("mixup", family) for family in get_args(Family)),
    Recipe(imputation="forest"),
    Recipe(search=Search(may_enumerate=False, generations=2)),
    "recommended",
    *REFERENCES,
]


@pytest.mark.parametrize("method", METHODS)
def test_no_method_draws_from_the_global_generator(method):
    features, effort = projects(15, 0)
    features.loc[0, "size"] = np.nan
    before = np.random.get_state()[1:3]  # noqa: NPY002
    make_estimator(method).fit(features, effort).predict(features[:2])
    np.testing.assert_equal(np.random.get_state()[1:3], before)  # noqa: NPY002
