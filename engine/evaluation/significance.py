"""Whether a difference between two methods is more than chance."""

from collections.abc import Sequence

import numpy as np

from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import

ALPHA = 0.05
_RESAMPLES = 1_000


def signed_rank_test(first: Floats, second: Floats) -> tuple[float, float]:
    """Wilcoxon's two-sided p, and the rank-biserial correlation: 1 if `first` is lower in every pair."""
    stats = lazy_import("scipy.stats")
    gains = (second - first)[~np.isclose(first, second, rtol=1e-9, atol=0)]
    if not len(gains):
        return 1.0, 0.0
    ranks = stats.rankdata(np.abs(gains))
    # For a few pairs with tied ranks scipy would try every permutation, which takes seconds.
    method = "exact" if len(gains) <= 25 else "asymptotic"
    return float(stats.wilcoxon(gains, method=method).pvalue), float(ranks @ np.sign(gains) / ranks.sum())


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted for testing several hypotheses at once."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.take(p_values, order) * np.arange(len(order), 0, -1))
    return list(map(float, np.minimum(adjusted, 1)))


def interval_of_mean(values: Floats) -> tuple[float, float]:
    """The bootstrap's 95% interval."""
    random = np.random.default_rng(0)
    means = [
        values[random.integers(len(values), size=len(values))].mean()
        for _ in range(_RESAMPLES if len(values) < 1000 else 200)
    ]
    low, high = np.quantile(means, [ALPHA / 2, 1 - ALPHA / 2])
    return float(low), float(high)
