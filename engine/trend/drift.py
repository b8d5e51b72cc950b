"""How the effort for one and the same project has changed over time.

The level follows a line and a random walk. How much of each there is, or whether there is none, is weighed by the
evidence in the linear model's residuals, allowing for what its features could explain instead.

Change often comes with something new, such as a language, and in hindsight is put down to that. So the latest periods
are also forecast from those before them, and a miss that keeps recurring is expected once more.
"""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np

from engine.runtime.arrays import Floats
from engine.trend.linear import LinearModel

_FEWEST_CASES, _STEPS = 12, 12
# Standard deviations of the change in log effort over the whole history.
_LINES, _WALKS = (0.0, 0.3, 0.8), (0.0, 0.2, 0.5)
_DOUBTFUL, _CONVINCING = 1.5, 5.0  # Bayes factors against a steady history
_PERIODS, _FEWEST_FORECAST = 6, 30
_MEMORY = 0.8  # the weight of a period's miss, over the next one's
_CHANCE_MISS, _CLEAR_MISS = 2.0, 3.5  # standard errors
_NOTABLE = 0.05  # a smaller correction is made without comment


@dataclass(frozen=True, eq=False)
class Drift:
    times: Floats  # the last is today
    levels: Floats  # of log effort at those times, against the history as a whole

    @property
    def today(self) -> float:
        return float(self.levels[-1])

    @property
    def is_notable(self) -> bool:
        return abs(self.today) >= _NOTABLE

    def since(self, times: Floats) -> Floats:
        """How much log effort has changed from then to today. An undated case stands for the whole history."""
        return self.today - np.nan_to_num(np.interp(times, self.times, self.levels))


def plausible_times(times: Floats) -> Floats:
    """A mistyped year, farther from the rest than they are from each other, becomes a gap."""
    known = np.sort(times[~np.isnan(times)])
    if len(known) < _FEWEST_CASES:
        return times
    early, late = known[len(known) // 20 + 1], known[-2 - len(known) // 20]
    return np.where((times >= 2 * early - late) & (times <= 1.5 * late - 0.5 * early), times, np.nan)


def _prior(line: float, walk: float) -> Floats:
    """The covariance of the level's changes in each step."""
    return (line / _STEPS) ** 2 + np.eye(_STEPS) * walk**2 / _STEPS


def _changes(steps: Floats, matrix: Floats, target: Floats, model: LinearModel) -> tuple[Floats, float]:
    """The level's change in each step, and the part of their sum that is a line."""
    weighted = steps * model.precisions[:, None]
    shared = weighted.T @ matrix
    information = weighted.T @ steps - shared @ model.covariance @ shared.T
    steady = model.covariance @ ((target * model.precisions) @ matrix + model.belief[0] @ model.belief[1])
    pull = (target - matrix @ steady) @ weighted
    evidence, changes, lines = [], [], []
    for line, walk in list(product(_LINES, _WALKS))[1:]:
        gain = np.eye(_STEPS) + information @ _prior(line, walk)
        solved = np.linalg.solve(gain, pull)
        changes.append(_prior(line, walk) @ solved)
        lines.append(line**2 / _STEPS * solved.sum())
        evidence.append((pull @ changes[-1] - np.linalg.slogdet(gain)[1]) / 2)
    chances = np.exp(np.array(evidence) - max(evidence))
    belief = np.interp(max(evidence) + np.log(chances.mean()), np.log([_DOUBTFUL, _CONVINCING]), [0, 1])
    chances *= belief / chances.sum()
    return chances @ np.array(changes), float(chances @ lines)


def _recurring_miss(times: Floats, matrix: Floats, target: Floats, model: LinearModel) -> float:
    """The median over the periods, so that one step in the past is not expected again. `matrix` ends in the steps."""
    known = np.sort(times[~np.isnan(times)])
    starts = np.unique(known[(np.linspace(0.3, 1, _PERIODS, endpoint=False) * len(known)).astype(int)])
    starts = starts[np.searchsorted(known, starts) >= len(known) / 6]
    if len(known) < _FEWEST_FORECAST or len(starts) < 2:
        return 0.0
    belief = np.pad(model.belief[0], (0, _STEPS))
    belief[-_STEPS:, -_STEPS:] = np.linalg.inv(_prior(_LINES[-1], _WALKS[1]))
    pull, misses = belief @ np.pad(model.belief[1], (0, _STEPS)), []
    for start, end in pairwise([*starts, np.inf]):
        past, period = times < start, (times >= start) & (times < end)
        weighted = matrix[past].T * model.precisions[past]
        coefficients = np.linalg.solve(weighted @ matrix[past] + belief, weighted @ target[past] + pull)
        misses.append(target[period] - matrix[period] @ coefficients)
    medians, counts = np.array([np.median(one) for one in misses]), np.array(list(map(len, misses)))
    weights, order = counts * _MEMORY ** np.arange(len(misses))[::-1], np.argsort(medians)
    weights /= weights.sum()
    miss = float(np.interp(0.5, weights[order].cumsum() - weights[order] / 2, medians[order]))
    error = 1.25 * np.sqrt(model.noise * (weights**2 / counts).sum())
    return miss * float(np.interp(abs(miss) / error, [_CHANCE_MISS, _CLEAR_MISS], [0, 1]))


def fit_drift(times: Floats, columns: Floats, target: Floats, model: LinearModel) -> Drift | None:
    """None for a history that is steady, or has too few dates to tell."""
    is_dated = ~np.isnan(times)
    distinct = np.unique(times[is_dated])
    if is_dated.sum() < _FEWEST_CASES or len(distinct) < 2:
        return None
    edges, matrix = np.linspace(distinct[0], distinct[-1], _STEPS + 1), np.insert(columns, 0, 1, axis=1)
    steps = np.clip((times[:, None] - edges[:-1]) / np.diff(edges), 0, 1)
    centre = steps[is_dated].mean(axis=0)
    steps = np.nan_to_num(steps - centre)
    changes, line = _changes(steps, matrix, target, model)
    miss = _recurring_miss(times, np.hstack([matrix, steps]), target, model)
    if not miss and not changes.any():
        return None
    # Today is one step after the latest date: next year, where only years are given. The line goes on until then.
    span, levels = distinct[-1] - distinct[0], np.cumsum([0, *changes]) - centre @ changes
    ahead = min(float(np.median(np.diff(distinct))), span / 2)
    return Drift(
        np.append(edges, edges[-1] + ahead), np.append(levels, levels[-1] + line * ahead / span + miss)
    )
