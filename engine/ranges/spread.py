"""The distribution of actual over estimated effort, from a sample of log errors."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import

_PRIOR_ERROR = 0.3  # counts as one more error, so that a few lucky estimates do not promise certainty
_SMOOTHING_CASES = 30  # with this many errors, their own quantiles and a fitted curve count equally
_OUTLYING, _FEWEST_CLIPPED = 1.25, 20  # the largest error counts as at most this many times the next
_WIDEST = 12.0
_TAIL = np.array([0.0001, 0.0003, 0.001, 0.002, 0.005])
CHANCES = np.concatenate([_TAIL, np.arange(1, 100) / 100, 1 - _TAIL[::-1]])  # at which a curve is worked out
_SMOOTHING = np.exp(
    -((np.subtract.outer(CHANCES, CHANCES) / (0.2 * CHANCES * (1 - CHANCES))[:, None]) ** 2) / 2
)
_SMOOTHING /= _SMOOTHING.sum(axis=1, keepdims=True)


@lru_cache(maxsize=64)
def _standard_quantiles(degrees: int) -> tuple[Floats, Floats]:
    """Student's and the normal distribution's."""
    special = lazy_import("scipy.special")
    return special.stdtrit(degrees, CHANCES), special.ndtri(CHANCES)


def _pinned(logs: Floats, chances: Floats, median: float) -> Floats:
    """The estimate is the 50/50 figure, so the middle is moved onto it while the tails stay where they are."""
    return np.asarray(logs - median * np.clip(1 - np.abs(chances - 0.5) / 0.4, 0, 1))


def error_quantiles(errors: Floats, independent: int | None = None) -> Floats:
    """At each of `CHANCES`, from log errors. Those of one group count as fewer `independent` ones."""
    errors, count, chances = np.sort(errors), len(errors), CHANCES
    student = _standard_quantiles(independent or count)[0]
    if count >= _FEWEST_CLIPPED:
        most = _OUTLYING * np.sort(np.abs(errors))[-2]
        errors = errors.clip(-most, most)
    # A normal deviation from the mean size of the errors, which one wild error sways less than their squares.
    deviation = np.sqrt(np.pi / 2) * (np.abs(errors).sum() + _PRIOR_ERROR) / (count + 1)
    fitted = student * deviation
    # Conformal ranks, (n + 1)p. Past the largest error, the fitted curve says how the tail goes on.
    ranks = np.arange(1, count + 1) / (count + 1)
    inside = np.clip(chances, ranks[0], ranks[-1])
    own = np.interp(inside, ranks, errors) + errors.std() * (student - np.interp(inside, chances, student))
    # The steps between single errors are noise, so departures from the fitted curve are smoothed.
    departure = _SMOOTHING @ (own - fitted)
    own = _pinned(fitted + departure, chances, float(departure[len(chances) // 2]))
    trust = (independent or count) / ((independent or count) + _SMOOTHING_CASES)
    return np.asarray(fitted + (own - fitted) * trust)


@dataclass(frozen=True, eq=False)
class Spread:
    quantiles: Floats  # of the usual log error, at each of `CHANCES`
    mean_factor: float  # expected over estimated effort
    scale: float = 1.0
    below: float = 0.0  # standard deviations that are added to either side, for going beyond the history
    above: float = 0.0
    shifts: Floats | None = None  # equally likely changes of log effort, from inputs that are uncertain

    def _log_quantiles(self) -> Floats:
        side, normal = np.sign(CHANCES - 0.5), _standard_quantiles(1)[1]
        added = normal * np.where(side < 0, self.below, self.above)
        return np.asarray(side * np.maximum(side * self.quantiles, 0) * self.scale + added)

    @cached_property
    def _curve(self) -> Floats:
        """The log factor at each of `CHANCES`, never falling."""
        logs = self._log_quantiles()
        if self.shifts is not None:
            draws = np.add.outer(np.interp((np.arange(400) + 0.5) / 400, CHANCES, logs), self.shifts)
            logs = _pinned(np.quantile(draws, CHANCES), CHANCES, float(np.median(draws)))
        middle = len(CHANCES) // 2
        return np.concatenate(
            [np.minimum.accumulate(logs[middle::-1])[:0:-1], np.maximum.accumulate(logs[middle:])]
        )

    def factors(self, chances: Floats) -> Floats:
        """What the estimate must be multiplied by, to have each chance of being enough."""
        return np.asarray(np.exp(np.clip(np.interp(chances, CHANCES, self._curve), -_WIDEST, _WIDEST)))

    @property
    def expected_factor(self) -> float:
        """A wider spread has a higher mean."""
        usual = np.ptp(np.interp([0.16, 0.84], CHANCES, self.quantiles)) / 2
        extra = (self.scale * usual + min(self.below, self.above)) ** 2 - usual**2
        shifted = 1.0 if self.shifts is None else float(np.exp(self.shifts).mean())
        # A few errors can average below what the curve itself implies, even with its top tenth cut off.
        least = float(self.factors(np.minimum(np.arange(0.005, 1, 0.01), 0.9)).mean())
        return max(self.mean_factor * shifted * float(np.exp(np.clip(extra / 2, 0, 1))), least)
