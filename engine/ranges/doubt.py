"""How much less is known of one project than of the cases that the ranges were measured on.

What a feature with a direction adds must not undo that direction. So it widens only the side to which it moves the
estimate, and otherwise acts through the estimate itself, more slowly than the estimate moves.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.runtime.arrays import Floats
from engine.trend.linear_trend import LinearTrend

_USUAL = (0.05, 0.95)  # of the history's estimates and sizes; outside them there are few cases to go by
# Standard deviations that are added for each unit of log effort, and of log size, outside the usual. They are for a
# history with the usual noise, and up to 40% more for a noisier one.
_RARE_EFFORT, _RARE_SIZE, _USUAL_NOISE = 0.14, 0.1, 0.5
_FOLLOWED, _IGNORED = 0.25, 1.0  # the same, for what the linear model adds beyond the history


@dataclass(frozen=True, eq=False)
class Doubt:
    linear: LinearTrend
    follows_trend: (
        bool  # a model that follows it outside the history may be partly right; one that cannot is not
    )

    @cached_property
    def _extent(self) -> tuple[Floats, Floats]:
        measured, values = self.linear.logs.is_ordered, self.linear.logs.values
        return np.where(measured, values.min(axis=0), -np.inf), np.where(measured, values.max(axis=0), np.inf)

    @cached_property
    def _usual(self) -> tuple[float, Floats, Floats]:
        logs = self.linear.logs.values[self.linear.learned_from]
        parts = self.linear.parts(logs)
        efforts, values = np.quantile(parts.scope + parts.rest, _USUAL), np.quantile(logs, _USUAL, axis=0)
        return float(self._variances(logs).mean()), efforts, values

    def _variances(self, logs: Floats) -> Floats:
        """Of a new case, in units of the noise's, with what the linear model does not know of the free features."""
        model = self.linear.model
        columns = model.columns(np.where(self.linear.is_directed, np.nan, logs))
        return np.asarray(
            1 + np.einsum("ij,ij->i", columns @ model.covariance[1:, 1:], columns) / model.noise
        )

    def widening(self, values: Floats, estimates: Floats) -> tuple[Floats, Floats, Floats]:
        """For each project: a factor on the usual errors, and standard deviations to add below and above."""
        linear, model, (variance, efforts, usual) = self.linear, self.linear.model, self._usual
        logs, estimates = linear.scale.apply(values), np.log(estimates)
        inside = np.clip(logs, *self._extent)
        effects = model.design.by_feature((model.columns(logs) - model.columns(inside)) * model.slopes)
        beyond = np.abs(effects[:, ~(linear.is_directed & self.follows_trend)].sum(axis=1))
        # The folds' errors already cover a small step outside.
        both = np.maximum(beyond - np.sqrt(model.noise) / 2, 0) * (
            _FOLLOWED if self.follows_trend else _IGNORED
        )
        noisy = np.clip(np.sqrt(model.noise) / _USUAL_NOISE, 0.7, 1.4)
        both += noisy * _RARE_EFFORT * np.abs(estimates - estimates.clip(*efforts))
        steps = np.nan_to_num(logs - logs.clip(*usual)) * model.signs * linear.scale.is_logged
        below, above = (
            both + noisy * _RARE_SIZE * np.maximum(side * steps, 0).max(axis=1) for side in (-1, 1)
        )
        return np.sqrt(np.clip(self._variances(logs) / variance, 0.8, 4)), below, above
