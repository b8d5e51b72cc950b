"""A Bayesian linear model of log effort, with a prior variance for each feature and heavy-tailed noise."""

from dataclasses import dataclass

import numpy as np

from engine.features.design import Design
from engine.features.history import History
from engine.features.kernel_codes import MISMATCH
from engine.runtime.arrays import Bools, Floats
from engine.runtime.progress import SILENT, Progress
from engine.trend.sizes import ELASTICITY, Sizes

# Before any data: a standard deviation of a feature moves effort by about 12%, and a category by twice that. An
# amount's elasticity is within about a quarter of what is expected. The data then revise each feature's variance.
_EFFECT, _CATEGORY_EFFECT, _ELASTICITY_DOUBT = 0.12, 0.24, 0.22
_TOTAL_DOUBT = 0.25  # of the sum of the sizes' elasticities, which is known better than any one of them
_USUAL_WIDTH = 40  # with more features than this, each is expected to matter less
_NOISE, _NOISE_CASES = 0.4, 2  # the prior noise of log effort, and how many cases it is worth
STEEPEST = 1.7  # the largest elasticity of an amount that has a direction
_CLEAR = 2.0  # standard errors
_TAIL_DEGREES = 5  # of the noise's Student distribution. Heavy tails keep odd cases from bending the trend
_ITERATIONS, _MOST_ROUNDS, _MOST_COLUMNS = 7, 20, 400


@dataclass(frozen=True, eq=False)
class LinearModel:
    design: Design
    means: Floats
    blanks: Floats  # for each feature: the code of a gap among categories, which says as little as an unknown
    intercept: float
    slopes: Floats
    signs: Floats  # for each feature, as in `Sizes`
    per_log: Floats  # for each column: what turns its slope into an elasticity; 0 if it has no bounded one
    covariance: Floats  # of the intercept and the slopes
    belief: tuple[Floats, Floats]  # in the same, apart from the cases: their precision and their mean
    noise: float  # a variance
    precisions: Floats  # of each case's noise
    held_out: Floats  # each case's residual, when it is predicted without it

    def columns(self, logs: Floats) -> Floats:
        """Centred, with zero for what is unknown."""
        unknown = np.isnan(logs) | (logs == self.blanks)
        columns = self.design.matrix(np.where(unknown, 0.0, logs)) - self.means
        return np.where(unknown[:, self.design.owners], 0.0, columns) if unknown.any() else columns

    def bounded(self, slopes: Floats) -> Floats:
        return np.clip(slopes, *_bounds(self.signs[self.design.owners], self.per_log))


def _bounds(signs: Floats, per_log: Floats) -> tuple[Floats, Floats]:
    most = np.where((signs != 0) & (per_log > 0), STEEPEST / (per_log + 1e-300), np.inf)
    return np.where(signs > 0, 0, -most), np.where(signs < 0, 0, most)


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
    """A slope that passes a bound is held there for as long as it presses on it. Also gives the others' covariance."""
    free, coefficients = np.ones(len(pull), dtype=bool), np.zeros(len(pull))
    for _ in range(_MOST_ROUNDS):
        covariance = np.zeros(precision.shape)
        covariance[np.ix_(free, free)] = np.linalg.inv(precision[np.ix_(free, free)])
        held = np.where(free, 0.0, coefficients)
        solved = held + covariance @ (pull - precision @ held)
        coefficients = solved.clip(low, high)
        if (passed := coefficients != solved).any():
            free &= ~passed
            continue
        inwards = (pull - precision @ coefficients) * np.where(coefficients == low, 1, -1) * ~free
        if inwards.max() < 1e-9:
            break
        free[inwards.argmax()] = True
    return coefficients, covariance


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
    blanks = np.array(
        [one.fill_value(np.empty(0)) if one.difference == MISMATCH else np.nan for one in cases.features]
    )
    is_given = (cases.values != blanks)[:, owners]
    means = (raw * is_given).sum(axis=0) / np.maximum(is_given.sum(axis=0), 1)
    level, spread = np.log(cases.effort).mean(), cases.values.std(axis=0)
    matrix, target = (
        np.column_stack([np.ones(len(raw)), (raw - means) * is_given]),
        np.log(cases.effort) - level,
    )
    per_log = (sizes.is_amount / np.where(sizes.is_amount, spread + 1e-300, 1))[owners]
    effect = np.where(cases.is_ordered, _EFFECT, _CATEGORY_EFFECT)
    effect = np.where(sizes.is_amount & is_positive, np.maximum(effect, _ELASTICITY_DOUBT * spread), effect)
    prior = effect**2 * min(1, _USUAL_WIDTH / width)
    expected = np.append(0, (ELASTICITY * sizes.chance * sizes.shares * spread)[owners])
    total = np.append(0, per_log * (sizes.shares > 0)[owners])
    usual_doubt = total_doubt = _TOTAL_DOUBT**2 + sizes.chance * (1 - sizes.chance) * ELASTICITY**2
    doubts = doubts[:, owners] * per_log**2
    variances, noise, case_weights = prior, 0.3 * target.var() + 1e-4, np.ones(len(target))
    for iteration in range(_ITERATIONS):
        progress.check()
        # Scaled by the roots of the weights, so that the product is symmetric, which takes half the work.
        roots = np.sqrt(case_weights / noise)
        weighted = matrix * roots[:, None]
        belief = np.outer(total, total) / total_doubt + np.diag(np.append(1e-6, 1 / variances[owners]))
        precision, pull = weighted.T @ weighted + belief, (target * roots) @ weighted + belief @ expected
        covariance = np.linalg.inv(precision)
        coefficients = covariance @ pull
        if iteration == _ITERATIONS - 1:
            break
        residuals, leverage = (
            target - matrix @ coefficients,
            np.einsum("ij,ij->i", weighted @ covariance, weighted),
        )
        # MacKay's updates: a feature's variance is its squared slopes over how many of them the data determine.
        determined = np.clip(1 - np.diag(covariance)[1:] / variances[owners], 0, 1)
        variances = (np.bincount(owners, (coefficients - expected)[1:] ** 2, width) + prior) / (
            np.bincount(owners, determined, width) + 1
        )
        total_doubt = max(
            usual_doubt, (total @ (coefficients - expected)) ** 2
        )  # a clear surprise overrules it
        sureness = noise / (noise + doubts @ coefficients[1:] ** 2)
        # Held out, or a case with a wild input could pull the line towards itself and so look ordinary.
        squared_errors = sureness * residuals**2 / noise / np.maximum(1 - leverage, 0.1) ** 2
        noise = (case_weights @ residuals**2 + _NOISE_CASES * _NOISE**2) / (
            len(target) - leverage.sum() + _NOISE_CASES
        )
        case_weights = 1 / (_TAIL_DEGREES + squared_errors)
        case_weights *= sureness / case_weights.mean()
    signs, rises = sizes.signs.copy(), (coefficients > _CLEAR * np.sqrt(np.diag(covariance)))[1:]
    signs[owners[rises & sizes.may_rise[owners]]] = 1
    low, high = _bounds(np.append(0, signs[owners]), np.append(0, per_log))
    coefficients, of_free = _solve_within(precision, pull, low, high)
    leverage = np.einsum("ij,ij->i", weighted @ of_free, weighted)
    return LinearModel(
        design,
        means,
        blanks,
        float(level + coefficients[0]),
        coefficients[1:],
        signs,
        per_log,
        covariance,
        (belief, np.append(level, expected[1:])),
        float(noise),
        case_weights / noise,
        (target - matrix @ coefficients) / np.maximum(1 - leverage, 1e-3),
    )
