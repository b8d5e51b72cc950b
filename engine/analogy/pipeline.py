"""A recipe, fitted to a history."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.analogy.adaptation import analogue_weights
from engine.arrays import Floats, Ints
from engine.errors import InputError
from engine.parallel import blocks, each
from engine.progress import SILENT, Progress
from engine.recipe import Recipe
from engine.selection.search import run_search
from engine.space.history import History
from engine.space.retrieval import Retrieved, retrieve
from engine.space.similarity import BLOCK_CELLS, Space, distances


@dataclass(frozen=True, eq=False)
class Analogy:
    """One estimate, and the cases that it follows from."""

    effort: float
    found: Retrieved
    adjusted: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Pipeline:
    recipe: Recipe
    columns: Ints  # which of the history's features are used
    cases: History  # those features, without gaps
    weights: Floats
    space: Space

    def analogies(self, values: Floats) -> list[Analogy]:
        """`values` has a column for each feature of the history, used or not."""
        recipe = self.recipe
        return [
            self._adapt(retrieve(distance, recipe.similarity, recipe.k, recipe.threshold))
            for distance in distances(
                self.space, values[:, self.columns], self.weights, recipe.similarity, recipe.rho
            )
        ]

    def _adapt(self, found: Retrieved) -> Analogy:
        effort = self.cases.effort[found.cases]
        weights = analogue_weights(found, effort, self.recipe.adaptation)
        return Analogy(float(weights @ effort), found, effort, weights)

    def predict(self, values: Floats, progress: Progress = SILENT) -> Floats:
        def estimate(block: slice) -> list[float]:
            progress.check()
            return [analogy.effort for analogy in self.analogies(values[block])]

        parts = each(estimate, blocks(len(values), BLOCK_CELLS // len(self.cases)))
        return np.array([effort for part in parts for effort in part])


def fit_pipeline(recipe: Recipe, history: History, seed: int, progress: Progress = SILENT) -> Pipeline:
    columns = history.columns_of(history.names if recipe.features is None else recipe.features)
    if not len(columns):
        raise InputError("The recipe uses no feature.")
    if recipe.search.method != "nofs":
        best = run_search(history.keep(columns), recipe.search, seed, progress.part(0, 1)).front[-1]
        columns = history.columns_of(best.features)
    cases = history.keep(columns).filled()
    varies = np.ptp(cases.values, axis=0) > 0
    weights = varies / max(varies.sum(), 1)
    return Pipeline(recipe, columns, cases, weights, Space.around(cases, recipe.scaling))
