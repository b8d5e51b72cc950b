"""The scikit-learn face of every method."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from engine.analogy.methods import as_method, calibrate_method, fit_method
from engine.errors import InputError
from engine.features.encoding import as_frame, encode_frame
from engine.features.history import History
from engine.ranges.spread import Spread
from engine.recipe import DEFAULT_RECIPE, Recipe
from engine.runtime.arrays import Floats
from engine.runtime.memo import Memo


class EffortEstimator(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Estimates effort by a Recipe, or by a recipe or reference method's name. Every column of X is a feature."""

    def __init__(self, recipe: Recipe | str = DEFAULT_RECIPE, seed: int = 0) -> None:
        self.recipe = recipe
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        method, frame = as_method(self.recipe), as_frame(X)
        history = History.of(frame, y, groups)
        self.model_ = fit_method(method, self.seed, history)
        self.history_, self._fitted_with, self._calibration = history, (method, self.seed), Memo(1)
        self.feature_names_in_ = np.array(frame.columns, dtype=object)
        self.n_features_in_ = len(frame.columns)
        return self

    def _encode(self, X: Any) -> Floats:
        check_is_fitted(self)
        frame = as_frame(X)
        if not isinstance(X, pd.DataFrame | dict):
            if len(frame.columns) != self.n_features_in_:
                raise InputError(
                    f"X has {len(frame.columns)} features, but the history has {self.n_features_in_}."
                )
            frame.columns = pd.Index(self.feature_names_in_)
        return encode_frame(self.history_.features, frame)

    def predict(self, X: Any) -> Floats:
        """The 50/50 estimate."""
        values = self._encode(X)
        return self.model_.predict(values)

    def _with_spreads(self, X: Any) -> zip[tuple[float, Spread]]:
        """Ranges take a cross-validation, so they are calibrated when they are first wanted."""
        values = self._encode(X)
        estimates = self.model_.predict(values)
        calibration = self._calibration.get(
            None, lambda: calibrate_method(*self._fitted_with, self.history_, self.model_)
        )
        return zip(estimates, calibration.spreads(values, estimates), strict=True)

    def predict_quantiles(self, X: Any, quantiles: Sequence[float]) -> Floats:
        """Cases x quantiles: the effort that has each of these chances of being enough."""
        chances = np.atleast_1d(np.asarray(quantiles, dtype=float))
        if chances.ndim != 1 or not ((chances > 0) & (chances < 1)).all():
            raise InputError("Quantiles must lie between 0 and 1.")
        found = [estimate * spread.factors(chances) for estimate, spread in self._with_spreads(X)]
        return np.array(found).reshape(len(found), len(chances))

    def predict_expected(self, X: Any) -> Floats:
        """The mean. Unlike 50/50 estimates, these add up to a fair total."""
        return np.array([estimate * spread.expected_factor for estimate, spread in self._with_spreads(X)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.target_tags.positive_only = True
        return tags


def make_estimator(name: Recipe | str = DEFAULT_RECIPE, seed: int = 0) -> EffortEstimator:
    return EffortEstimator(as_method(name), seed)
