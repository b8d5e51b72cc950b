"""The held-out errors of a model, as they go with the size of its estimates."""

from dataclasses import dataclass

import numpy as np

from engine.features.history import History
from engine.ranges.spread import CHANCES, error_quantiles
from engine.runtime.arrays import Floats
from engine.trend.profile import positions, read_off, with_slopes_between

_LOCAL_ERRORS, _BANDS = 400, 9  # with several times as many errors, those of similar estimates are used
# How fast a log quantile, or the log of the mean factor, may change with the log of the estimate. Any faster, and
# a larger estimate could come with a smaller budget, or a leap.
_STEEPEST = np.append(np.where(np.abs(CHANCES - 0.5) < 0.305, 0.15, 0.3), 0.3)
_MOST_SWAY = 0.08  # of the mean factor, by any one case
_FEWEST_GROUPS = 5


def _mean_factor(estimates: Floats, actual: Floats) -> float:
    """Weighing by the estimate makes totals come out right. The caps keep one giant, or one slip, from deciding."""
    weights, ratios = np.minimum(estimates, np.quantile(estimates, 0.95, method="lower")), actual / estimates
    weights /= weights.sum()
    usual = weights @ np.minimum(ratios, np.quantile(ratios, 0.95, method="lower"))
    return max(float(np.minimum(weights * ratios, usual * (weights + _MOST_SWAY)).sum()), 1.0)


def _summary(estimates: Floats, cases: History) -> Floats:
    groups = 0 if cases.groups is None else len(np.unique(cases.groups))
    quantiles = error_quantiles(
        np.log(cases.effort / estimates), groups if groups >= _FEWEST_GROUPS else None
    )
    return np.append(quantiles, np.log(_mean_factor(estimates, cases.effort)))


@dataclass(frozen=True, eq=False)
class Errors:
    knots: Floats  # log estimates
    profiles: Floats  # along them: one for each quantile, and one for the mean factor

    @classmethod
    def of(cls, estimates: Floats, cases: History) -> Errors:
        """Small tasks and large ones go wrong differently, which only a large history can show."""
        order, count = np.argsort(estimates, kind="stable"), len(estimates)
        size = count if count < 3 * _LOCAL_ERRORS else max(_LOCAL_ERRORS, count // 5)
        starts = np.unique(np.linspace(0, count - size, _BANDS).astype(int))
        knots, first = np.unique(np.log(estimates[order[starts + size // 2]]), return_index=True)
        bands = [order[start : start + size] for start in starts[first]]
        profiles = np.column_stack([_summary(estimates[band], cases.take(band)) for band in bands])
        return cls(knots, with_slopes_between(profiles, knots, -_STEEPEST, _STEEPEST))

    def near(self, estimate: float) -> tuple[Floats, float]:
        """The quantiles of the log error, and expected over estimated effort."""
        found = self.profiles[:, 0]
        if len(self.knots) > 1:
            found = read_off(self.profiles, positions(self.knots, np.full(len(found), np.log(estimate))))
        return found[:-1], float(np.exp(found[-1]))
