"""A Bayesian linear model of log effort, with a prior variance for each feature and heavy-tailed noise."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.features.design import Design
from engine.features.history import History
from engine.runtime.arrays import Bools, Floats
from engine.runtime.progress import SILENT, Progress
from engine.trend.sizes import ELASTICITY, Sizes

# Before any data: a standard deviation of a feature moves effort by about 12%, and a category by twice that. An
# amount's elasticity is within about a quarter of what is expected. The data then revise each feature's variance.
_EFFECT, _CATEGORY_EFFECT, _ELASTICITY_DOUBT = 0.12, 0.24, 0.22
_TOTAL_DOUBT = 0.2  # of the sum of the sizes' elasticities, which is known better than any one of them
_USUAL_WIDTH = 40  # with more features than this, each is expected to matter less
_NOISE, _NOISE_CASES = 0.4, 2  # the prior noise of log effort, and how many cases it is worth
STEEPEST = 1.7  # the largest elasticity of an amount that has a direction
_CLEAR = 2.0  # standard errors
_ITERATIONS, _MOST_COLUMNS = 7, 400


@dataclass(frozen=True, eq=False)
class LinearModel:
    design: Design
    means: Floats
    intercept: float
    slopes: Floats
    signs: Floats  # for each feature, as in `Sizes`
    per_log: Floats  # for each column: what turns its slope into an elasticity; 0 if it has no bounded one
    covariance: Floats  # of the intercept and the slopes
    noise: float  # a variance
    precisions: Floats  # of each case's noise
    held_out: Floats  # each case's residual, when it is predicted without it

    def columns(self, logs: Floats) -> Floats:
        """Centred, with zero for what is unknown."""
        unknown = np.isnan(logs)
        columns = self.design.matrix(np.where(unknown, 0.0, logs)) - self.means
        return np.where(unknown[:, self.design.owners], 0.0, columns) if unknown.any() else columns

    def bounded(self, slopes: Floats) -> Floats:
        return np.clip(slopes, *_bounds(self.signs[self.design.owners], self.per_log))


def _bounds(signs: Floats, per_log: Floats) -> tuple[Floats, Floats]:
    most = np.where((signs != 0) & (per_log > 0), STEEPEST / (per_log + 1e-300), np.inf)
    return np.where(signs > 0, 0, -most), np.where(signs < 0, 0, most)


def _tail_degrees(residuals: Floats) -> float:
    """Of the Student distribution with the residuals' kurtosis. Heavy tails keep odd cases from bending the trend."""
    excess = np.mean(residuals**4) / (np.mean(residuals**2) ** 2 + 1e-300) - 3
    return float(4 + 6 / max(excess * len(residuals) / (len(residuals) + 100), 0.1))


def screened_design(cases: History) -> Design:
    """Of very many columns, those that go most closely with effort."""
    design = Design.of(cases)
    if len(design.owners) <= _MOST_COLUMNS:
        return design
    step = -(-len(cases) * len(design.owners) // 5_000_000)
    matrix, target = design.matrix(cases.values[::step]), np.log(cases.effort[::step])
    strength = np.abs((target - target.mean()) @ matrix) / (matrix.std(axis=0) + 1e-12)
    return design.keep(np.sort(np.argsort(-strength, kind="stable")[:_MOST_COLUMNS]))


def _solve_within(precision: Floats, pull: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """A slope that passes a bound is held there, and the rest are solved again. Also gives their covariance."""
    free, coefficients = np.ones(len(pull), dtype=bool), np.zeros(len(pull))
    while True:
        covariance = np.zeros(precision.shape)
        covariance[np.ix_(free, free)] = np.linalg.inv(precision[np.ix_(free, free)])
        held = np.where(free, 0.0, coefficients)
        solved = held + covariance @ (pull - precision @ held)
        coefficients = solved.clip(low, high)
        if not (passed := coefficients != solved).any():
            return coefficients, covariance
        free &= ~passed


def fit_linear(
    cases: History,
    design: Design,
    sizes: Sizes,
    is_positive: Bools,
    doubts: Floats,
    progress: Progress = SILENT,
) -> LinearModel:
    """For cases without gaps, whose amounts are logs. `doubts` are the variances of values that were filled in."""
    raw, owners, width = design.matrix(cases.values), design.owners, len(cases.features)
    means, level, spread = raw.mean(axis=0), np.log(cases.effort).mean(), cases.values.std(axis=0)
    matrix, target = np.column_stack([np.ones(len(raw)), raw - means]), np.log(cases.effort) - level
    per_log = (sizes.is_amount / np.where(sizes.is_amount, spread + 1e-300, 1))[owners]
    effect = np.where(cases.is_ordered, _EFFECT, _CATEGORY_EFFECT)
    effect = np.where(sizes.is_amount & is_positive, np.maximum(effect, _ELASTICITY_DOUBT * spread), effect)
    prior = effect**2 * min(1, _USUAL_WIDTH / width)
    expected = np.append(0, (ELASTICITY * sizes.chance * sizes.shares * spread)[owners])
    total = np.append(0, per_log * (sizes.shares > 0)[owners])
    joint = np.outer(total, total) / (_TOTAL_DOUBT**2 + sizes.chance * (1 - sizes.chance) * ELASTICITY**2)
    doubts = doubts[:, owners] * per_log**2
    variances, noise, case_weights = prior, 0.3 * target.var() + 1e-4, np.ones(len(target))
    for iteration in range(_ITERATIONS):
        progress.check()
        weighted = matrix * (case_weights / noise)[:, None]
        belief = joint + np.diag(np.append(1e-6, 1 / variances[owners]))
        precision, pull = weighted.T @ matrix + belief, target @ weighted + belief @ expected
        covariance = np.linalg.inv(precision)
        coefficients = covariance @ pull
        if iteration == _ITERATIONS - 1:
            break
        residuals, leverage = (
            target - matrix @ coefficients,
            np.einsum("ij,ij->i", weighted @ covariance, matrix),
        )
        # MacKay's updates: a feature's variance is its squared slopes over how many of them the data determine.
        determined = np.clip(1 - np.diag(covariance)[1:] / variances[owners], 0, 1)
        variances = (np.bincount(owners, (coefficients - expected)[1:] ** 2, width) + prior) / (
            np.bincount(owners, determined, width) + 1
        )
        sureness = noise / (noise + doubts @ coefficients[1:] ** 2)
        squared_errors = sureness * (residuals**2 / noise + leverage / case_weights)
        noise = (case_weights @ residuals**2 + _NOISE_CASES * _NOISE**2) / (
            len(target) - leverage.sum() + _NOISE_CASES
        )
        case_weights = 1 / (_tail_degrees(residuals * np.sqrt(sureness)) + squared_errors)
        case_weights *= sureness / case_weights.mean()
    signs, rises = sizes.signs.copy(), (coefficients > _CLEAR * np.sqrt(np.diag(covariance)))[1:]
    signs[owners[rises & sizes.may_rise[owners]]] = 1
    low, high = _bounds(np.append(0, signs[owners]), np.append(0, per_log))
    coefficients, of_free = _solve_within(precision, pull, low, high)
    leverage = np.einsum("ij,ij->i", weighted @ of_free, matrix)
    return LinearModel(
        design,
        means,
        float(level + coefficients[0]),
        coefficients[1:],
        signs,
        per_log,
        covariance,
        float(noise),
        case_weights / noise,
        (target - matrix @ coefficients) / np.maximum(1 - leverage, 1e-3),
    )
