"""Estimators by name."""

from engine.analogy.estimator import AnalogyEstimator
from engine.recipe import DEFAULT_RECIPE, named_recipe


def make_estimator(name: str = DEFAULT_RECIPE, seed: int = 0) -> AnalogyEstimator:
    return AnalogyEstimator(named_recipe(name), seed)
