"""The slow stages of a recipe. Each is remembered by its inputs, so recipes that share one do it once."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from engine.augmentation.imputation import impute_with_forests
from engine.augmentation.mixup import Synthetic, mix_up
from engine.errors import InputError
from engine.features.history import History
from engine.recipe import ADAPTATIONS, WEIGHTINGS, Recipe
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress
from engine.selection.search import run_search
from engine.trend.linear_trend import LinearTrend, remembered_trend
from engine.trend.screening import Screening, screen
from engine.trend.trend import Trend
from engine.weighting.importance import Attribution, shap_attribution


@dataclass(frozen=True, eq=False)
class Stages:
    recipe: Recipe
    history: History
    seed: int
    progress: Progress = SILENT
    memo: Memo = field(default_factory=Memo)

    @cached_property
    def columns(self) -> Ints:
        """Which of the history's features the recipe uses."""
        recipe, history = self.recipe, self.history
        columns = history.columns_of(history.names if recipe.features is None else recipe.features)
        if not len(columns):
            raise InputError("The recipe uses no feature.")
        if recipe.search.method == "nofs":
            return columns
        offered = history.keep(columns)
        found = self.memo.get(
            (offered.digest, recipe.search, self.seed),
            lambda: run_search(offered, recipe.search, self.seed, self.progress.part(0, 0.4)),
        )
        return history.columns_of(found.front[-1].features)

    def _linear_trend_of(self, cases: History) -> LinearTrend:
        return remembered_trend(cases, self.memo, self.seed, self.progress)

    @cached_property
    def screening(self) -> Screening:
        """A recipe without a trend takes every row as it stands, as the papers do."""
        if not ADAPTATIONS[self.recipe.adaptation].uses_trend:
            return Screening(self.history.keep(self.columns), np.arange(len(self.history)))
        return screen(self.history, self.columns, self._linear_trend_of)

    @cached_property
    def real(self) -> History:
        """The real cases that pass the screening, in those features and without gaps."""
        cases = self.screening.cases
        if self.recipe.imputation == "median":
            return cases.filled()
        return self.memo.get(
            (cases.digest, "imputed", self.seed),
            lambda: impute_with_forests(cases, self.seed, self.progress.part(0, 0.4)),
        )

    @cached_property
    def synthetic(self) -> Synthetic | None:
        mixup, weighting = self.recipe.mixup, self.recipe.weighting
        if mixup.kind == "none":
            return None
        guide = weighting if mixup.is_guided and mixup.kind == "density" and weighting.uses_shap else None

        def work() -> Synthetic:
            weights = self._usable(self._attribution_of(self.real).weights(guide)) if guide else None
            return mix_up(self.real, mixup, self.seed, self.progress.part(0.4, 0.6), weights)

        return self.memo.get((self.real.digest, mixup, guide, self.seed), work)

    @cached_property
    def cases(self) -> History:
        """What analogues are retrieved from."""
        return self.synthetic.added_to(self.real) if self.synthetic else self.real

    def _attribution_of(self, cases: History) -> Attribution:
        # SHAP values are the same whichever way they are turned into weights.
        weighting = replace(self.recipe.weighting, kind="magnitude", epsilon=1.0)
        return self.memo.get(
            (cases.digest, weighting, self.seed),
            lambda: shap_attribution(cases, weighting, self.seed, self.progress.part(0.6, 1)),
        )

    @cached_property
    def attribution(self) -> Attribution:
        return self._attribution_of(self.cases)

    @cached_property
    def linear_trend(self) -> LinearTrend:
        return self._linear_trend_of(
            self.screening.cases if self.recipe.imputation == "median" else self.real
        )

    @cached_property
    def trend(self) -> Trend:
        return self.memo.get(
            (self.cases.digest, self.linear_trend, self.seed),
            lambda: Trend.fit(self.linear_trend, self.cases, self.seed, self.progress),
        )

    @cached_property
    def weights(self) -> Floats:
        return self._usable(WEIGHTINGS[self.recipe.weighting.kind].weights(self))

    def _usable(self, weights: Floats) -> Floats:
        """A feature that never varies has no weight. If nothing has any, the rest share it equally."""
        varies = np.ptp(self.real.values, axis=0) > 0
        weights = weights * varies if (weights * varies).any() else varies.astype(float)
        return np.asarray(weights / (weights.sum() or 1))
