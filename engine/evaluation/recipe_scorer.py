"""A recipe as the scorer of feature subsets, cross-validated in the folds that its headline's error comes from."""

from collections.abc import Sequence

import numpy as np

from engine.analogy.pipeline import fit_pipeline
from engine.features.history import History
from engine.metrics import log_errors
from engine.ranges.calibration import estimate_cases, fold_history
from engine.recipe import Recipe, Search
from engine.runtime.arrays import Bools, Floats
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.selection.scoring import MOST_SCORED_CASES, Scorer

_FIT_COST, _SLOW_FIT_COST = 10**7, 10**9


class RecipeScorer(Scorer):
    def __init__(
        self,
        recipe: Recipe,
        is_logarithmic: bool,
        history: History,
        search: Search,
        seed: int,
        progress: Progress = SILENT,
    ) -> None:
        """If `is_logarithmic`, the error is the absolute log error, and not the search's objective."""
        self._recipe, self._is_logarithmic = recipe.with_subset(history.names), is_logarithmic
        sample, columns = history.sample(MOST_SCORED_CASES, seed), np.arange(len(history.names))
        folding = fold_history(sample, columns, seed, progress, is_slow=self._recipe.is_slow)
        self.screened, self.is_sampled = folding.cases, len(sample) < len(history)
        self.folds = [(self.screened.take(train), self.screened.take(test)) for train, test in folding.folds]
        # Its `cases` are the tested ones, fold after fold. In time order the earliest are only learned from.
        tested = self.screened.take(np.concatenate([test for _, test in folding.folds]))
        super().__init__(tested, search, seed, progress)
        self._known: dict[tuple[int, bytes], Floats] = {}

    @property
    def cost(self) -> int:
        return len(self.folds) * (_SLOW_FIT_COST if self._recipe.is_slow else _FIT_COST)

    def estimates_by_fold(self, subsets: Sequence[Bools]) -> Floats:
        """Each case's estimate, by the recipe with that case's fold's own subset."""

        def estimate(fold: int) -> Floats:
            (train, test), key = self.folds[fold], (fold, subsets[fold].tobytes())
            if key not in self._known:
                self.progress.check()
                recipe = self._recipe.with_subset(self.subset(subsets[fold], 0).features)
                pipeline = fit_pipeline(recipe, train, self.seed, self.progress.muted())
                self._known[key] = estimate_cases(pipeline, test.values, test.times, self.progress.muted())
            return self._known[key]

        return np.concatenate(list(parallel_map(estimate, range(len(self.folds)))))

    def estimates(self, subsets: Bools) -> Floats:
        found = []
        for done, subset in enumerate(subsets):
            self.progress.report(done / len(subsets), f"Scoring subset {done + 1} of {len(subsets)}")
            found.append(self.estimates_by_fold([subset] * len(self.folds)))
        return np.array(found)

    def errors_of(self, estimates: Floats) -> Floats:
        return (
            log_errors(self.cases.effort, estimates) if self._is_logarithmic else super().errors_of(estimates)
        )
