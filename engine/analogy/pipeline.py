"""A recipe, fitted to a history."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from engine.analogy.adaptation import analogue_weights, local_estimates, robust_weights
from engine.analogy.stages import Stages
from engine.augmentation.mixup import Synthetic
from engine.features.history import History
from engine.recipe import Recipe
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.parallel import blocks, parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.space.retrieval import Retrieved, retrieve
from engine.space.similarity import BLOCK_CELLS, Space, distances
from engine.trend.trend import Trend

_MOST_TIED = 200  # adjusted analogues; a larger tie is thinned evenly over its efforts
_FARTHEST = np.log(1_000)  # an adjusted effort stays within this factor of the history's efforts


@dataclass(frozen=True, eq=False)
class Analogy:
    """One estimate, and the cases that it follows from."""

    effort: float
    found: Retrieved
    adjusted: Floats
    weights: Floats
    gave_way: bool = False  # a local model could not be fitted, so this is the weighted mean

    def scaled_to(self, effort: float) -> Analogy:
        return replace(self, effort=effort, adjusted=self.adjusted * (effort / (self.effort or 1)))


@dataclass(frozen=True, eq=False)
class Pipeline:
    recipe: Recipe
    seed: int
    columns: Ints  # which of the history's features are used
    cases: History  # those features, without gaps; real cases first
    synthetic: Synthetic | None
    weights: Floats
    space: Space
    trend: Trend | None

    def analogies(
        self, values: Floats, barred: Ints | None = None, progress: Progress = SILENT
    ) -> list[Analogy]:
        """`values` has a column for each feature of the history, used or not. `barred` cases are not retrieved."""
        recipe, values = self.recipe, values[:, self.columns]
        apart = distances(self.space, values, self.weights, recipe.similarity, recipe.rho)
        k = recipe.k
        if barred is not None:
            apart[:, barred], k = np.inf, min(k, len(self.cases) - len(barred))
        found = [retrieve(row, recipe.similarity, k, recipe.threshold) for row in apart]
        if self.trend:
            return self._adjusted(self.trend, values, [one.thinned(_MOST_TIED) for one in found])
        means = [self._averaged(one) for one in found]
        if recipe.adaptation != "local-model":
            return means
        local = local_estimates(recipe.local_family, self.cases, found, values, self.seed, progress)
        return [
            replace(mean, gave_way=True) if np.isnan(effort) else mean.scaled_to(float(effort))
            for mean, effort in zip(means, local, strict=True)
        ]

    def _averaged(self, found: Retrieved) -> Analogy:
        effort = self.cases.effort[found.cases]
        weights = analogue_weights(found, effort, self.recipe.adaptation)
        return Analogy(float(weights @ effort), found, effort, weights)

    def _adjusted(self, trend: Trend, values: Floats, found: list[Retrieved]) -> list[Analogy]:
        lowest, highest = np.log([self.cases.effort.min(), self.cases.effort.max()]) + np.array(
            [-_FARTHEST, _FARTHEST]
        )
        analogies = []
        for one, expected, logs in zip(
            found, *trend.adjust(values, [one.cases for one in found]), strict=True
        ):
            logs = logs.clip(lowest, highest)
            weights = robust_weights(one.share, one.distance, logs, expected, trend.noise)
            analogies.append(Analogy(float(np.exp(weights @ logs)), one, np.exp(logs), weights))
        return analogies

    def predict(self, values: Floats, progress: Progress = SILENT, barred: Ints | None = None) -> Floats:
        def estimate(block: slice) -> list[float]:
            progress.check()
            return [analogy.effort for analogy in self.analogies(values[block], barred, progress)]

        size = min(BLOCK_CELLS // len(self.cases), 128)
        return np.array(
            [effort for part in parallel_map(estimate, blocks(len(values), size)) for effort in part]
        )

    def quick(self) -> Pipeline:
        """Nearly the same estimates, without fitting a model for each."""
        if self.recipe.adaptation != "local-model":
            return self
        return replace(self, recipe=self.recipe.changed(adaptation="similarity-weighted"))


def assemble(stages: Stages) -> Pipeline:
    recipe, space = stages.recipe, Space.around(stages.real, stages.recipe.scaling)
    return Pipeline(
        recipe,
        stages.seed,
        stages.columns,
        stages.cases,
        stages.synthetic,
        stages.weights,
        space.holding(stages.cases.values) if stages.synthetic else space,
        stages.trend if recipe.adaptation == "adjusted" else None,
    )


def fit_pipeline(
    recipe: Recipe, history: History, seed: int, progress: Progress = SILENT, memo: Memo | None = None
) -> Pipeline:
    return assemble(Stages(recipe, history, seed, progress, memo or Memo()))
