"""The scikit-learn face of a recipe."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from engine.analogy.pipeline import fit_pipeline
from engine.arrays import Floats
from engine.errors import InputError
from engine.recipe import DEFAULT_RECIPE, Recipe, checked, named_recipe
from engine.space.encoding import as_frame, encode_frame
from engine.space.history import History


class AnalogyEstimator(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Estimates effort by a recipe, given as a Recipe or by name. Every column of X is a feature."""

    def __init__(self, recipe: Recipe | str = DEFAULT_RECIPE, seed: int = 0) -> None:
        self.recipe = recipe
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        recipe = named_recipe(self.recipe) if isinstance(self.recipe, str) else checked(self.recipe)
        frame = as_frame(X)
        self.history_ = History.of(frame, y, groups)
        self.model_ = fit_pipeline(recipe, self.history_, self.seed)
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
        values = self._encode(X)
        return self.model_.predict(values)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.target_tags.positive_only = True
        return tags
