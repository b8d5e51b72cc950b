"""The methods that recipes are measured against: ATLM, LP4EE, a random forest, and the median."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import numpy as np

from engine.features.encoding import Scale
from engine.features.history import History
from engine.learners.design import Design
from engine.learners.forests import grow_forest, predict_forest
from engine.runtime.arrays import Floats, Ints
from engine.runtime.libraries import IMPORT_LOCK
from engine.runtime.progress import SILENT, Progress

Reference = Literal["atlm", "lp4ee", "forest", "median"]
REFERENCES: tuple[Reference, ...] = get_args(Reference)
_MOST_CASES = {"atlm": 20_000, "lp4ee": 3_000, "forest": 20_000}
_FARTHEST = 100  # a linear model can run off to nothing or to infinity; it is held within this factor
_POWERS = (1.0, 0.5, 0.0)  # identity, square root, log


def _transformed(values: Floats, power: float, lowest: float) -> Floats:
    if power == 1:
        return values
    values = np.maximum(values, lowest / _FARTHEST)
    return np.sqrt(values) if power else np.log(values)


def _least_skewed(values: Floats) -> float:
    def skewness(power: float) -> float:
        centred = (changed := _transformed(values, power, values.min())) - changed.mean()
        return round(abs(float(np.mean((centred / (centred.std() or 1)) ** 3))), 9)

    return min(_POWERS[: 1 + int(values.min() >= 0) + int(values.min() > 0)], key=skewness)


@dataclass(frozen=True, eq=False)
class _Atlm:
    """Whigham, Owen and MacDonell's automatically transformed linear model."""

    powers: list[float]
    lowest: Floats
    design: Design
    means: Floats
    slopes: Floats
    level: float
    effort_power: float

    @staticmethod
    def _apply(values: Floats, powers: list[float], lowest: Floats) -> Floats:
        return np.column_stack([_transformed(*parts) for parts in zip(values.T, powers, lowest, strict=True)])

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress) -> _Atlm:
        powers = [
            _least_skewed(v) if f.scale is Scale.NUMBER else 1.0
            for f, v in zip(cases.features, cases.values.T, strict=True)
        ]
        lowest, effort_power = cases.values.min(axis=0), _least_skewed(cases.effort)
        changed = replace(cases, values=cls._apply(cases.values, powers, lowest))
        design, target = Design.of(changed), _transformed(cases.effort, effort_power, 0)
        means = (matrix := design.matrix(changed.values)).mean(axis=0)
        slopes = np.linalg.lstsq(matrix - means, target - target.mean(), rcond=1e-6)[0]
        return cls(powers, lowest, design, means, slopes, float(target.mean()), effort_power)

    def __call__(self, values: Floats) -> Floats:
        fitted = (
            self.level
            + (self.design.matrix(self._apply(values, self.powers, self.lowest)) - self.means) @ self.slopes
        )
        return (
            np.maximum(fitted, 0) ** (1 / self.effort_power)
            if self.effort_power
            else np.exp(np.minimum(fitted, 300))
        )


@dataclass(frozen=True, eq=False)
class _Lp4ee:
    """Sarro and Petrozziello's non-negative weights on raw features, for the least absolute error."""

    design: Design
    weights: Floats

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress) -> _Lp4ee:
        with IMPORT_LOCK:
            from scipy.optimize import linprog
        # Raw features keep their zero; dividing by their size only helps the solver.
        sizes, unit = np.abs(cases.values).max(axis=0), cases.effort.mean()
        design = replace(Design.of(cases), centre=np.zeros(len(sizes)), spread=np.where(sizes > 0, sizes, 1))
        matrix = design.matrix(cases.values)
        # The dual programme has a constraint for each feature instead of each case; its prices are the weights.
        solved = linprog(-cases.effort / unit, A_ub=matrix.T, b_ub=np.zeros(matrix.shape[1]), bounds=(-1, 1))
        return cls(design, -solved.ineqlin.marginals * unit)

    def __call__(self, values: Floats) -> Floats:
        return self.design.matrix(values) @ self.weights


@dataclass(frozen=True, eq=False)
class _Forest:
    design: Design
    forest: Any
    unit: float

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress) -> _Forest:
        design, unit = Design.of(cases), float(np.median(cases.effort))
        forest = grow_forest(
            design.matrix(cases.values), np.log(cases.effort / unit), progress, random_state=seed
        )
        return cls(design, forest, unit)

    def __call__(self, values: Floats) -> Floats:
        return np.asarray(self.unit * np.exp(predict_forest(self.forest, self.design.matrix(values))))


_FITS: dict[str, Callable[[History, int, Progress], Callable[[Floats], Floats]]] = {
    "atlm": _Atlm.fit,
    "lp4ee": _Lp4ee.fit,
    "forest": _Forest.fit,
}


@dataclass(frozen=True, eq=False)
class ReferenceModel:
    columns: Ints
    fillers: Floats  # an unknown input takes the median, or the commonest category
    effort: Floats
    model: Callable[[Floats], Floats] | None

    @classmethod
    def fit(cls, name: Reference, history: History, seed: int, progress: Progress = SILENT) -> ReferenceModel:
        cases = history.filled()
        model = _FITS[name](cases.sample(_MOST_CASES[name], seed), seed, progress) if name in _FITS else None
        return cls(np.arange(len(history.features)), history.typical, history.effort, model)

    def predict(self, values: Floats, progress: Progress = SILENT) -> Floats:
        if self.model is None or not len(values):
            return np.full(len(values), np.median(self.effort))
        estimates = self.model(np.where(np.isnan(values), self.fillers, values))
        return np.clip(estimates, self.effort.min() / _FARTHEST, self.effort.max() * _FARTHEST)

    def quick(self) -> ReferenceModel:
        return self
