"""A recipe, fitted to a history."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analogy.adaptation import Analogy
from engine.analogy.retrieval import retrieve
from engine.analogy.stages import Stages
from engine.augmentation.mixup import Synthetic
from engine.features.history import History
from engine.features.space import BLOCK_CELLS, Space
from engine.recipe import ADAPTATIONS, SIMILARITIES, Recipe
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.parallel import blocks, parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.trend.trend import Trend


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
        adaptation = ADAPTATIONS[recipe.adaptation]
        if adaptation.find:
            return adaptation.adapt(self, values, adaptation.find(self, values, barred), progress)
        similarity, k = SIMILARITIES[recipe.similarity], recipe.k
        apart = similarity.distances(self.space, values, self.weights, recipe.rho)
        if barred is not None:
            apart[:, barred], k = np.inf, min(k, len(self.cases) - len(barred))
        found = [retrieve(row, similarity, k, recipe.threshold) for row in apart]
        return adaptation.adapt(self, values, found, progress)

    def outcomes(self, values: Floats, progress: Progress = SILENT, barred: Ints | None = None) -> Floats:
        """Three rows: each project's estimate, how many cases it retrieved, and whether its adaptation fell back."""

        def estimate(block: slice) -> list[tuple[float, int, bool]]:
            progress.check()
            found = self.analogies(values[block], barred, progress)
            return [(one.effort, len(one.found.cases), one.fell_back) for one in found]

        parts = parallel_map(estimate, blocks(len(values), min(BLOCK_CELLS // len(self.cases), 128)))
        return np.array([one for part in parts for one in part], dtype=float).reshape(-1, 3).T.copy()

    def predict(self, values: Floats, progress: Progress = SILENT, barred: Ints | None = None) -> Floats:
        return np.asarray(self.outcomes(values, progress, barred)[0])

    def as_of(self, times: Floats) -> Floats:
        """What turns estimates for today into estimates for these times."""
        drift = self.trend and self.trend.linear_trend.drift
        return np.exp(-drift.since(times)) if drift else np.ones(len(times))

    def quick(self) -> Pipeline:
        """Nearly the same estimates, without fitting a model for each."""
        stand_in = ADAPTATIONS[self.recipe.adaptation].stand_in
        return replace(self, recipe=self.recipe.changed(adaptation=stand_in)) if stand_in else self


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
        stages.trend if ADAPTATIONS[recipe.adaptation].uses_trend else None,
    )


def fit_pipeline(
    recipe: Recipe, history: History, seed: int, progress: Progress = SILENT, memo: Memo | None = None
) -> Pipeline:
    return assemble(Stages(recipe, history, seed, progress, memo or Memo()))
