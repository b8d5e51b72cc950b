"""The scikit-learn face of every method."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import DataConversionWarning
from sklearn.utils.validation import check_is_fitted

from engine.analogy.methods import METHODS, as_method, calibrate_method, fit_method
from engine.analogy.parameters import nested_parameters, with_parameter
from engine.cases.own_estimate import find_own_estimate
from engine.errors import InputError, listed, quoted
from engine.features.encoding import as_frame, encode_frame
from engine.features.history import FEWEST_CASES, History
from engine.features.kinds.text import with_prose
from engine.ranges.spread import Spread
from engine.recipe import DEFAULT_RECIPE, REFERENCES, Recipe
from engine.runtime.arrays import Floats
from engine.runtime.memo import Memo


def _has_names(table: Any) -> bool:
    return isinstance(table, pd.DataFrame | Mapping) and not hasattr(table, "toarray")


def _check_shapes(frame: pd.DataFrame, y: Any) -> None:
    """In the words that scikit-learn's own estimators use."""
    if y is None:
        raise InputError("Fitting requires y to be passed, but the target y is None.")
    if not len(frame.columns):
        raise InputError(
            f"There is no feature to compare projects by: 0 feature(s) (shape={frame.shape}) while a minimum of 1 "
            "is required."
        )
    if len(frame) < FEWEST_CASES:
        raise InputError(f"An estimate needs at least {FEWEST_CASES} past projects; n_samples={len(frame)}.")
    if np.asarray(y, dtype=object).shape[1:] == (1,):
        message = "A column-vector y was passed when a 1d array was expected."
        warnings.warn(message, DataConversionWarning, stacklevel=3)


class EffortEstimator(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn regressor that estimates effort by a recipe or a reference method.

    Parameters
    ----------
    recipe : Recipe or str, default="recommended"
        A recipe, or a name that `make_estimator` takes. A recipe's fields are nested parameters, such as
        ``recipe__k`` and ``recipe__weighting__kind``.
    seed : int, default=0
        The same seed gives the same estimates.
    directions : dict of str to {"rising", "falling", "free", "auto"}, optional
        For numbers and ordered categories, by name: which way effort may go as they grow. By default it may only
        rise where the history shows it rising. Only a recipe with the "adjusted" adaptation heeds them.
    text : sequence of str, optional
        The columns that hold titles or descriptions, which are compared by their words. By default, those of
        strings that mostly differ and have several words. Any other strings are categories.

    Attributes
    ----------
    n_features_in_ : int
        The number of columns seen by `fit`.
    feature_names_in_ : ndarray of str
        Their names, if they all had one.

    Examples
    --------
    >>> from sklearn.model_selection import GridSearchCV
    >>> from engine import EffortEstimator
    >>> X, y = [[10], [20], [40], [11], [21], [41]], [100, 200, 400, 100, 200, 400]
    >>> GridSearchCV(EffortEstimator("analogy"), {"recipe__k": [1, 3]}, cv=2).fit(X, y).best_params_
    {'recipe__k': 1}
    """

    def __init__(
        self,
        recipe: Recipe | str = DEFAULT_RECIPE,
        seed: int = 0,
        directions: Mapping[str, str] | None = None,
        text: Sequence[str] | None = None,
    ) -> None:
        self.recipe = recipe
        self.seed = seed
        self.directions = directions
        self.text = text

    def _method(self) -> object:
        """What `recipe` stands for. Nothing is checked before `fit`."""
        return METHODS.get(self.recipe.lower()) if isinstance(self.recipe, str) else self.recipe

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the parameters.

        Parameters
        ----------
        deep : bool, default=True
            Whether to include the recipe's fields.

        Returns
        -------
        dict
            The values by name.

        Examples
        --------
        >>> from engine import make_estimator
        >>> make_estimator("analogy").get_params()["recipe__k"]
        3
        """
        own, method = super().get_params(deep=False), self._method()
        return dict(own) | dict(
            nested_parameters(method, "recipe") if deep and isinstance(method, Recipe) else ()
        )

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Their values are checked by `fit`.

        Parameters
        ----------
        **params
            Any that `get_params` lists. A whole is set before its fields, and a recipe is copied, not changed.

        Returns
        -------
        EffortEstimator
            This estimator.

        Examples
        --------
        >>> from engine import make_estimator
        >>> model = make_estimator().set_params(recipe__k=5, recipe__weighting__kind="equal")
        >>> model.recipe.k, model.recipe.weighting.kind
        (5, 'equal')
        """
        for name in sorted(params, key=lambda name: name.count("__")):
            if name not in (known := self.get_params()):
                raise InputError(f"Invalid parameter {quoted(name)}; choose from {listed(list(known), 50)}.")
            if "__" not in name:
                setattr(self, name, params[name])
            elif params[name] is not known[name]:
                self.recipe = with_parameter(self._method(), name.removeprefix("recipe__"), params[name])
        return self

    def fit(self, X: Any, y: Any, groups: Any = None, dates: Any = None) -> Self:
        """Learn from past projects.

        Parameters
        ----------
        X : DataFrame, dict of columns, or array-like of shape (n_projects, n_features)
            At least three projects. Every column is a feature: numeric, a date, categorical, ordered
            categorical or text. Gaps are NaN. A sparse matrix is made dense.
        y : array-like of shape (n_projects,)
            Their efforts, above zero, in any unit.
        groups : array-like of shape (n_projects,), optional
            Projects of one group stay together in the folds that calibrate the ranges.
        dates : array-like of shape (n_projects,), optional
            When each took place: dates, or numbers such as years. Ranges are then calibrated in time order, and
            the recommended recipe corrects for drift.

        Returns
        -------
        EffortEstimator
            This estimator.

        Raises
        ------
        InputError
            If the data or the recipe cannot be used.

        Examples
        --------
        >>> from engine import make_estimator
        >>> X, y = {"size": [10, 20, 30, 40, 90]}, [100, 200, 600, 500, 900]
        >>> model = make_estimator("analogy").fit(X, y)
        >>> model.n_features_in_
        1
        """
        method, frame = as_method(self.recipe), as_frame(X)
        _check_shapes(frame, y)
        history = History.of(with_prose(frame, self.text), y, groups, dates=dates, directions=self.directions)
        history = replace(
            history, own_estimate=find_own_estimate(frame, history.effort[history.rows.argsort()])
        )
        self._stages = Memo()
        self.model_ = fit_method(method, self.seed, history, memo=self._stages)
        self.history_, self._fitted_with, self._calibration = history, (method, self.seed), Memo(1)
        self._columns, self.n_features_in_ = frame.columns, len(frame.columns)
        if _has_names(X) and all(isinstance(name, str) for name in X):
            self.feature_names_in_ = np.array(frame.columns, dtype=object)
        elif hasattr(self, "feature_names_in_"):  # of an earlier fit
            del self.feature_names_in_
        return self

    def _encode(self, X: Any) -> Floats:
        check_is_fitted(self)
        frame = as_frame(X)
        if not _has_names(X):
            if len(frame.columns) != self.n_features_in_:
                raise InputError(
                    f"X has {len(frame.columns)} features, but {type(self).__name__} is expecting "
                    f"{self.n_features_in_} features as input."
                )
            frame.columns = self._columns
        return encode_frame(self.history_.features, frame)

    def predict(self, X: Any) -> Floats:
        """Give the 50/50 estimate.

        Parameters
        ----------
        X : DataFrame, dict of columns, or array-like of shape (n_projects, n_features)
            The new projects, with NaN for what is unknown. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (n_projects,)
            Efforts, in the unit of `y`.

        Examples
        --------
        >>> from engine import make_estimator
        >>> X, y = {"size": [10, 20, 30, 40, 90]}, [100, 200, 600, 500, 900]
        >>> model = make_estimator("analogy").fit(X, y)
        >>> model.predict({"size": [12]})
        array([300.])
        """
        values = self._encode(X)
        return self.model_.predict(values)

    def _with_spreads(self, X: Any) -> zip[tuple[float, Spread]]:
        """Ranges take a cross-validation, so they are calibrated when they are first wanted."""
        values = self._encode(X)
        estimates = self.model_.predict(values)
        calibration = self._calibration.get(
            None, lambda: calibrate_method(*self._fitted_with, self.history_, self.model_, memo=self._stages)
        )
        return zip(estimates, calibration.spreads(values, estimates), strict=True)

    def predict_quantiles(self, X: Any, quantiles: Sequence[float]) -> Floats:
        """Give the effort that has each of these chances of being enough.

        Parameters
        ----------
        X : DataFrame, dict of columns, or array-like of shape (n_projects, n_features)
            The new projects, with NaN for what is unknown. Named columns are matched by name.
        quantiles : sequence of float
            Chances between 0 and 1.

        Returns
        -------
        ndarray of shape (n_projects, n_quantiles)
            Efforts, in the unit of `y`.

        Examples
        --------
        >>> from engine import make_estimator
        >>> X, y = {"size": [10, 20, 30, 40, 90]}, [100, 200, 600, 500, 900]
        >>> model = make_estimator("analogy").fit(X, y)
        >>> low, middle, high = model.predict_quantiles({"size": [12]}, [0.1, 0.5, 0.9])[0].tolist()
        >>> round(middle), low < middle < high
        (300, True)
        """
        chances = np.atleast_1d(np.asarray(quantiles, dtype=float))
        if chances.ndim != 1 or not ((chances > 0) & (chances < 1)).all():
            raise InputError("Quantiles must lie between 0 and 1.")
        found = [estimate * spread.factors(chances) for estimate, spread in self._with_spreads(X)]
        return np.array(found).reshape(len(found), len(chances))

    def predict_expected(self, X: Any) -> Floats:
        """Give the mean effort. Unlike 50/50 estimates, these add up to a fair total.

        Parameters
        ----------
        X : DataFrame, dict of columns, or array-like of shape (n_projects, n_features)
            The new projects, with NaN for what is unknown. Named columns are matched by name.

        Returns
        -------
        ndarray of shape (n_projects,)
            Efforts, in the unit of `y`.

        Examples
        --------
        >>> from engine import make_estimator
        >>> X, y = {"size": [10, 20, 30, 40, 90]}, [100, 200, 600, 500, 900]
        >>> model = make_estimator("analogy").fit(X, y)
        >>> model.predict_expected({"size": [12]}) >= model.predict({"size": [12]})
        array([ True])
        """
        return np.array([estimate * spread.expected_factor for estimate, spread in self._with_spreads(X)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.categorical = tags.input_tags.string = True
        tags.input_tags.sparse = tags.target_tags.positive_only = True
        if isinstance(method := self._method(), str):
            tags.regressor_tags.poor_score = not REFERENCES[method].uses_features
        return tags


def make_estimator(
    name: Recipe | str = DEFAULT_RECIPE,
    seed: int = 0,
    directions: Mapping[str, str] | None = None,
    text: Sequence[str] | None = None,
) -> EffortEstimator:
    """Make an estimator of effort.

    Parameters
    ----------
    name : str or Recipe, default="recommended"
        A recipe: "recommended", "analogy", "mase", "shap", "mixup", "shap-mixup", or your own. Or a reference
        method: "atlm", "lp4ee", "forest" or "median".
    seed : int, default=0
        The same seed gives the same estimates.
    directions : dict of str to {"rising", "falling", "free", "auto"}, optional
        Which way effort may go as each named input grows; see `EffortEstimator`.
    text : sequence of str, optional
        The columns of titles and descriptions; see `EffortEstimator`.

    Returns
    -------
    EffortEstimator
        A scikit-learn regressor, not yet fitted.

    Raises
    ------
    InputError
        If there is no such method, or the recipe is not valid.

    Examples
    --------
    >>> from engine import make_estimator
    >>> make_estimator("median").fit({"size": [10, 20, 30]}, [100, 200, 600]).predict({"size": [99]})
    array([200.])
    """
    return EffortEstimator(as_method(name), seed, directions, text)
