"""How the effort for one and the same project has changed over time.

The level follows a line and a random walk. How much of each there is, or whether there is none, is weighed by the
evidence in the linear model's residuals, allowing for what its features could explain instead.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import product

import numpy as np

from engine.runtime.arrays import Floats
from engine.trend.linear import LinearModel

_FEWEST_CASES, _STEPS = 12, 12
# Standard deviations of the change in log effort over the whole history.
_LINES, _WALKS = (0.0, 0.3, 0.8), (0.0, 0.2, 0.5)
_DOUBTFUL, _CONVINCING = 2.0, 6.0  # Bayes factors against a steady history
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


def fit_drift(times: Floats, columns: Floats, target: Floats, model: LinearModel) -> Drift | None:
    """None for a history that is steady, or has too few dates to tell."""
    is_dated = ~np.isnan(times)
    distinct = np.unique(times[is_dated])
    if is_dated.sum() < _FEWEST_CASES or len(distinct) < 2:
        return None
    edges = np.linspace(distinct[0], distinct[-1], _STEPS + 1)
    steps = np.clip((times[:, None] - edges[:-1]) / np.diff(edges), 0, 1)
    centre = steps[is_dated].mean(axis=0)
    steps = np.nan_to_num(steps - centre)
    weighted = steps * model.precisions[:, None]
    shared = weighted.T @ np.column_stack([np.ones(len(columns)), columns])
    information = weighted.T @ steps - shared @ model.covariance @ shared.T
    pull = (target - model.intercept - columns @ model.slopes) @ weighted
    evidence, changes, rates = [], [], []
    for line, walk in list(product(_LINES, _WALKS))[1:]:
        prior = (line / _STEPS) ** 2 + np.eye(_STEPS) * walk**2 / _STEPS
        gain = np.eye(_STEPS) + information @ prior
        solved = np.linalg.solve(gain, pull)
        changes.append(prior @ solved)
        rates.append(line**2 / _STEPS * solved.sum())
        evidence.append((pull @ changes[-1] - np.linalg.slogdet(gain)[1]) / 2)
    chances = np.exp(np.array(evidence) - max(evidence))
    belief = np.interp(max(evidence) + np.log(chances.mean()), np.log([_DOUBTFUL, _CONVINCING]), [0, 1])
    if not belief:
        return None
    chances *= belief / chances.sum()
    change = chances @ np.array(changes)
    levels = np.cumsum([0, *change]) - centre @ change
    # Today is one step after the latest date: next year, where only years are given. The line goes on until then.
    span = distinct[-1] - distinct[0]
    ahead = min(float(np.median(np.diff(distinct))), span / 2)
    return Drift(
        np.append(edges, edges[-1] + ahead), np.append(levels, levels[-1] + chances @ rates * ahead / span)
    )
