"""LightGBM, XGBoost, random forest, gradient boosting and SVR, behind one interface.

Every model runs on one thread: OpenMP is a hundred times slower on small data when the cores are busy.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.features.design import Design
from engine.features.history import History
from engine.learners.forests import grow_forest, predict_forest
from engine.recipe import Family
from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.runtime.parallel import blocks
from engine.runtime.progress import SILENT, Progress

TREES, _LEAF = 100, 3
# LightGBM's defaults need 40 cases to make any split, and say nothing when they cannot.
LIGHTGBM = {
    "num_leaves": 15,
    "min_data_in_leaf": _LEAF,
    "min_data_in_bin": 1,
    "learning_rate": 0.1,
    "num_threads": 1,
}
_LIGHTGBM_QUIETLY = {"verbosity": -1, "force_row_wise": True, "deterministic": True, "metric": "None"}
_BLOCK_CELLS = 1_000_000
_FEWEST_BINS, _USUAL_BINS, _MOST_BINS = 31, 255, 25_500  # of a column, and of all together


def _bins_for(matrix: Floats) -> int:
    """Finding a split takes time for every bin of every column, so very many measured columns get coarser ones."""
    if matrix.shape[1] * _USUAL_BINS <= _MOST_BINS:
        return _USUAL_BINS
    measured = ((matrix > matrix.min(axis=0)) & (matrix < matrix.max(axis=0))).any(axis=0).sum()
    return int(np.clip(_MOST_BINS // max(int(measured), 1), _FEWEST_BINS, _USUAL_BINS))


def _lightgbm(matrix: Floats, target: Floats, seed: int, progress: Progress) -> Any:
    lightgbm = lazy_import("lightgbm")
    settings = {
        "objective": "regression",
        "seed": seed,
        "feature_pre_filter": False,
        **LIGHTGBM,
        **_LIGHTGBM_QUIETLY,
        "max_bin": _bins_for(matrix),
    }
    # A handful of cases, or ones that differ in a single case, cannot be split into leaves of three. The model
    # would then be their mean, without a word.
    for leaf in range(int(np.clip(len(target) // _LEAF, 1, _LEAF)), 0, -1):
        settings["min_data_in_leaf"] = leaf
        booster = lightgbm.Booster(settings, lightgbm.Dataset(matrix, target, params=settings))
        if not booster.update():
            break
    for _ in range(TREES - 1):
        progress.check()
        if booster.update():  # no split is left to make
            break
    return booster


def _xgboost(matrix: Floats, target: Floats, seed: int, progress: Progress) -> Any:
    xgboost = lazy_import("xgboost")
    data = xgboost.DMatrix(matrix, target, nthread=1)
    booster = xgboost.Booster(
        {"max_depth": 4, "eta": 0.1, "nthread": 1, "seed": seed, "base_score": 0.0}, [data]
    )
    for step in range(TREES):
        progress.check()
        booster.update(data, step)
    return booster


def _forest(matrix: Floats, target: Floats, seed: int, progress: Progress) -> Any:
    return grow_forest(matrix, target, progress, TREES, max_depth=8, random_state=seed)


def _boosting(matrix: Floats, target: Floats, seed: int, progress: Progress) -> Any:
    model = lazy_import("sklearn.ensemble").GradientBoostingRegressor(n_estimators=TREES, random_state=seed)
    return model.fit(matrix, target, monitor=lambda *_: progress.check())


def _svr(matrix: Floats, target: Floats, seed: int, progress: Progress) -> Any:
    model = lazy_import("sklearn.svm").SVR(gamma=1 / (matrix.shape[1] * (matrix.var() or 1)))
    # It takes no seed, yet draws one from numpy's global generator, which another fold's Kernel SHAP may be using.
    model.random_state = seed
    return model.fit(matrix, target)


def _predict_svr(model: Any, matrix: Floats) -> Floats:
    """By matrix products, ten times quicker than libsvm: explaining the model takes millions of predictions."""
    rbf_kernel = lazy_import("sklearn.metrics.pairwise").rbf_kernel
    if not len(model.support_):
        return np.full(len(matrix), model.intercept_[0])
    return np.asarray(
        rbf_kernel(matrix, model.support_vectors_, model.gamma) @ model.dual_coef_[0] + model.intercept_[0]
    )


@dataclass(frozen=True)
class ModelFamily:
    title: str
    fit: Callable[[Floats, Floats, int, Progress], Any]
    predict: Callable[[Any, Floats], Floats]
    most_cases: int  # beyond this it learns from a sample, stratified by effort
    is_trees: bool = True  # which shap explains exactly, and quickly


def _predict_lightgbm(model: Any, matrix: Floats) -> Floats:
    return np.asarray(model.predict(matrix, num_threads=1))


FAMILIES: dict[Family, ModelFamily] = {
    "lightgbm": ModelFamily("LightGBM", _lightgbm, _predict_lightgbm, 20_000),
    "xgboost": ModelFamily("XGBoost", _xgboost, lambda model, matrix: model.inplace_predict(matrix), 20_000),
    "forest": ModelFamily("Random forest", _forest, predict_forest, 5_000),
    "boosting": ModelFamily(
        "Gradient boosting", _boosting, lambda model, matrix: model.predict(matrix), 5_000
    ),
    "svr": ModelFamily("SVR", _svr, _predict_svr, 2_000, is_trees=False),
}


@dataclass(frozen=True, eq=False)
class Learner:
    """A model of standardised effort, and the way back to effort."""

    family: Family
    model: Any
    design: Design
    centre: float
    spread: float
    bounds: tuple[float, float]

    @classmethod
    def fit(cls, family: Family, cases: History, seed: int, progress: Progress = SILENT) -> Learner:
        cases = cases.sample(FAMILIES[family].most_cases, seed)
        design, effort = Design.of(cases), cases.effort
        centre, spread = float(effort.mean()), float(effort.std() if np.ptp(effort) else 1)
        model = FAMILIES[family].fit(
            design.coarse_matrix(cases.values), (effort - centre) / spread, seed, progress
        )
        return cls(family, model, design, centre, spread, (float(effort.min()), float(effort.max())))

    def predict(self, values: Floats, progress: Progress = SILENT) -> Floats:
        standardised = np.empty(len(values))
        for block in blocks(len(values), min(_BLOCK_CELLS // len(self.design.owners), 2_000)):
            progress.check()
            standardised[block] = FAMILIES[self.family].predict(
                self.model, self.design.coarse_matrix(values[block])
            )
        return self.centre + self.spread * standardised

    def predict_within_bounds(self, values: Floats, progress: Progress = SILENT) -> Floats:
        """Boosting and SVR can overshoot the efforts that they learned from, even to below zero."""
        return np.clip(self.predict(values, progress), *self.bounds)
