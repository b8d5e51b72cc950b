"""The distribution of actual over estimated effort, from a sample of log errors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.libraries import IMPORT_LOCK

_PRIOR_ERROR = 0.3  # counts as one more error, so that a few lucky estimates do not promise certainty
_SMOOTHING_CASES = 30  # with this many errors, their own quantiles and a fitted curve count equally
_WIDEST = 12.0
_TAIL = np.array([0.0001, 0.0003, 0.001, 0.002, 0.005])
CHANCES = np.concatenate([_TAIL, np.arange(1, 100) / 100, 1 - _TAIL[::-1]])  # at which a curve is worked out


def _pinned(logs: Floats, chances: Floats, median: float) -> Floats:
    """The estimate is the 50/50 figure, so the middle is moved onto it while the tails stay where they are."""
    return logs - median * np.clip(1 - np.abs(chances - 0.5) / 0.4, 0, 1)


@dataclass(frozen=True, eq=False)
class Spread:
    errors: Floats  # sorted
    mean_factor: float  # expected over estimated effort
    scale: float = 1.0
    added: float = 0.0  # a standard deviation, for going beyond the history
    shifts: Floats | None = None  # equally likely changes of log effort, from inputs that are uncertain

    def _log_quantiles(self, chances: Floats) -> Floats:
        with IMPORT_LOCK:
            from scipy.special import ndtri, stdtrit
        errors, count = self.errors, len(self.errors)
        # A normal deviation from the mean size of the errors, which one wild error sways less than their squares.
        deviation = np.sqrt(np.pi / 2) * (np.abs(errors).sum() + _PRIOR_ERROR) / (count + 1)
        fitted = stdtrit(count, chances) * deviation
        # Conformal ranks, (n + 1)p. Past the largest error, the fitted curve says how the tail goes on.
        ranks = np.arange(1, count + 1) / (count + 1)
        inside = np.clip(chances, ranks[0], ranks[-1])
        own = np.interp(inside, ranks, errors) + errors.std() * (
            stdtrit(count, chances) - stdtrit(count, inside)
        )
        own = _pinned(own, chances, float(np.median(errors)))
        blend = fitted + (own - fitted) * count / (count + _SMOOTHING_CASES)
        side = np.sign(chances - 0.5)
        return np.asarray(
            side * np.hypot(np.maximum(side * blend, 0) * self.scale, self.added * ndtri(chances))
        )

    def factors(self, chances: Floats) -> Floats:
        """What the estimate must be multiplied by, to have each chance of being enough."""
        logs = self._log_quantiles(CHANCES)
        if self.shifts is not None:
            draws = np.add.outer(np.interp((np.arange(400) + 0.5) / 400, CHANCES, logs), self.shifts)
            logs = _pinned(np.quantile(draws, CHANCES), CHANCES, float(np.median(draws)))
        middle = len(CHANCES) // 2
        rising = np.concatenate(
            [np.minimum.accumulate(logs[middle::-1])[:0:-1], np.maximum.accumulate(logs[middle:])]
        )
        return np.exp(np.clip(np.interp(chances, CHANCES, rising), -_WIDEST, _WIDEST))

    @property
    def expected_factor(self) -> float:
        """A wider spread has a higher mean."""
        extra = (self.scale**2 - 1) * self.errors.var() + self.added**2
        shifted = 1.0 if self.shifts is None else float(np.exp(self.shifts).mean())
        return self.mean_factor * shifted * float(np.exp(np.clip(extra / 2, 0, 1)))
