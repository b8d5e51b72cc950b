"""A Bayesian linear model of log effort, with a prior variance for each feature and heavy-tailed noise."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from engine.features.design import Design
from engine.features.history import History, stratified_sample
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.parallel import blocks
from engine.runtime.progress import SILENT, Progress

# Before any data: a standard deviation of a feature moves effort by about 12%, a category by twice that, and
# doubling a positive amount by about the root of two. The data then revise each feature's variance.
_EFFECT, _CATEGORY_EFFECT, _ELASTICITY = 0.12, 0.24, 0.5
_USUAL_WIDTH = 40  # with more features than this, each is expected to matter less
_NOISE, _NOISE_CASES = 0.4, 2  # the prior noise of log effort, and how many cases it is worth
_SIZE_SPREAD = 0.5  # a standard deviation of the log from which an amount is taken for a measure of size
_ITERATIONS, _MOST_CASES, _MOST_COLUMNS = 8, 4_000, 400


@dataclass(frozen=True, eq=False)
class LinearModel:
    design: Design
    means: Floats
    intercept: float
    slopes: Floats
    is_size: Bools  # for each column of the design
    covariance: Floats  # of the intercept and the slopes
    correlation: Floats  # between columns, for inferring what is unknown
    noise: float  # a variance
    learned_from: Ints
    inflation: Floats  # for each of those cases: its residual without it, over its residual with it
    influence: Floats  # and how much it moved the intercept and the slopes
    _inferences: Memo = field(default_factory=lambda: Memo(32))

    def columns(self, values: Floats) -> Floats:
        """Centred. What is unknown takes its expected value, given what is known."""
        unknown = np.isnan(values)
        columns = self.design.matrix(np.where(unknown, 0.0, values)) - self.means
        if unknown.any():
            masks, which = np.unique(unknown, axis=0, return_inverse=True)
            for place, mask in enumerate(masks[:, self.design.owners]):
                rows = which == place
                columns[np.ix_(rows, mask)] = columns[np.ix_(rows, ~mask)] @ self._inference(mask)
        return columns

    def _inference(self, unknown: Bools) -> Floats:
        def solve() -> Floats:
            known = self.correlation[np.ix_(~unknown, ~unknown)]
            ridge = (len(known) / len(self.learned_from) + 0.01) * np.diag(np.diag(known) + 1e-6)
            return np.linalg.solve(known + ridge, self.correlation[np.ix_(~unknown, unknown)])

        return self._inferences.get(unknown.tobytes(), solve)

    def predict(self, values: Floats) -> tuple[Floats, Floats]:
        """Log effort, and the part of it that is due to size."""
        both = np.column_stack([self.slopes, self.slopes * self.is_size])
        parts = np.vstack([self.columns(values[block]) @ both for block in blocks(len(values), 2_000)])
        return self.intercept + parts[:, 0], parts[:, 1]

    def influence_on(self, columns: Floats, cases: Ints) -> Floats:
        """How much each of these cases raised the prediction for the row of `columns` beside it."""
        places = np.minimum(np.searchsorted(self.learned_from, cases), len(self.learned_from) - 1)
        influence = self.influence[places] * (self.learned_from[places] == cases)[:, None]
        return np.asarray(influence[:, 0] + np.einsum("ij,ij->i", influence[:, 1:], columns))

    def uncertainty(self, columns: Floats) -> Floats:
        """The variance of the prediction itself, in units of the noise's."""
        ones = np.column_stack([np.ones(len(columns)), columns])
        return np.asarray(np.einsum("ij,ij->i", ones @ self.covariance, ones) / self.noise)


def _prior_variances(cases: History, is_logged: Bools, is_positive: Bools) -> Floats:
    effect = np.where(cases.is_ordered, _EFFECT, _CATEGORY_EFFECT)
    effect = np.where(
        is_logged & is_positive, np.maximum(effect, _ELASTICITY * cases.values.std(axis=0)), effect
    )
    return np.asarray(effect**2 * min(1, _USUAL_WIDTH / len(effect)))


def _tail_degrees(residuals: Floats) -> float:
    """Of the Student distribution with the residuals' kurtosis. Heavy tails keep odd cases from bending the trend."""
    excess = np.mean(residuals**4) / (np.mean(residuals**2) ** 2 + 1e-300) - 3
    return float(4 + 6 / max(excess * len(residuals) / (len(residuals) + 100), 0.1))


def _screened(design: Design, values: Floats, target: Floats) -> Design:
    """Of very many columns, those that go most closely with effort."""
    if len(design.owners) <= _MOST_COLUMNS:
        return design
    step = -(-len(values) * len(design.owners) // 5_000_000)
    matrix, target = design.matrix(values[::step]), target[::step]
    strength = np.abs((target - target.mean()) @ matrix) / (matrix.std(axis=0) + 1e-12)
    return design.keep(np.sort(np.argsort(-strength, kind="stable")[:_MOST_COLUMNS]))


def fit_linear(
    cases: History, is_logged: Bools, is_positive: Bools, seed: int, progress: Progress = SILENT
) -> LinearModel:
    """For cases without gaps, whose amounts are already logs."""
    learned_from = stratified_sample(cases.effort, min(len(cases), _MOST_CASES), seed)
    cases = cases.take(learned_from)
    target = np.log(cases.effort)
    design = _screened(Design.of(cases), cases.values, target)
    raw, owners, width = design.matrix(cases.values), design.owners, len(cases.features)
    means, level = raw.mean(axis=0), target.mean()
    matrix, target = np.column_stack([np.ones(len(raw)), raw - means]), target - level
    prior = _prior_variances(cases, is_logged, is_positive)
    variances, noise, case_weights = prior, 0.3 * target.var() + 1e-4, np.ones(len(target))
    for iteration in range(_ITERATIONS):
        progress.check()
        weighted = matrix * (case_weights / noise)[:, None]
        covariance = np.linalg.inv(weighted.T @ matrix + np.diag(np.append(1e-6, 1 / variances[owners])))
        gains = weighted @ covariance
        coefficients = target @ gains
        residuals, leverage = target - matrix @ coefficients, np.einsum("ij,ij->i", gains, matrix)
        if iteration == _ITERATIONS - 1:
            break
        # MacKay's updates: a feature's variance is its squared slopes over how many of them the data determine.
        determined = np.clip(1 - np.diag(covariance)[1:] / variances[owners], 0, 1)
        variances = (np.bincount(owners, coefficients[1:] ** 2, width) + prior) / (
            np.bincount(owners, determined, width) + 1
        )
        squared_errors = residuals**2 / noise + leverage / case_weights
        noise = (case_weights @ residuals**2 + _NOISE_CASES * _NOISE**2) / (
            len(target) - leverage.sum() + _NOISE_CASES
        )
        case_weights = 1 / (_tail_degrees(residuals) + squared_errors)
        case_weights /= case_weights.mean()
    inflation = 1 / np.maximum(1 - leverage, 1e-6)
    return LinearModel(
        design,
        means,
        float(level + coefficients[0]),
        coefficients[1:],
        (is_logged & (cases.values.std(axis=0) > _SIZE_SPREAD))[owners],
        covariance,
        matrix[:, 1:].T @ matrix[:, 1:] / len(matrix),
        float(noise),
        learned_from,
        inflation,
        gains * (residuals * inflation)[:, None],
    )
