"""Whether a history supports estimates at all: whether a model does better than its median, and not by luck."""

import numpy as np

from engine.runtime.arrays import Floats, Ints
from engine.runtime.libraries import lazy_import

_LEAST_GAIN = 0.03  # of the median's error
# How often luck alone may give that much correlation between estimates and actuals, and that much gain.
_LUCKY_CORRELATION, _LUCKY_GAIN = 0.025, 0.15
_FEWEST_GROUPS = 5


def beats_median(actual: Floats, estimates: Floats, medians: Floats, groups: Ints | None) -> bool:
    """From held-out estimates. It is judged on ratios, so that one giant project cannot decide it."""
    if not np.ptp(actual):
        return True
    actual, estimates, count = np.log(actual), np.log(estimates), len(actual)
    theirs = np.abs(actual - np.log(medians))
    gains = theirs - np.abs(actual - estimates)
    if groups is not None and (distinct := len(np.unique(groups))) >= _FEWEST_GROUPS:
        count = min(count, int(1.5 * distinct))  # the rows of a group share much of their luck
    if count < 3 or gains.mean() <= _LEAST_GAIN * theirs.mean() or np.ptp(estimates) < 1e-9:
        return False
    student, correlation = lazy_import("scipy.special").stdtr, np.corrcoef(actual, estimates)[0, 1]
    return bool(
        student(count - 2, -correlation * np.sqrt((count - 2) / (1 + 1e-12 - correlation**2)))
        < _LUCKY_CORRELATION
        and student(count - 1, -gains.mean() * np.sqrt(count - 1) / (gains.std() + 1e-12)) < _LUCKY_GAIN
    )
