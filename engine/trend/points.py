"""Estimates on a coarse scale, such as story points.

Where most items have one of a few values, the 50/50 figure is one of them too, and a geometric mean that lies
between two is further off on average. So the trend's figure gives way to the median of the past items that it rated
about as high.
"""

from dataclasses import dataclass

import numpy as np

from engine.runtime.arrays import Floats

_FEWEST_CASES, _MOST_VALUES, _COVERED = 50, 10, 0.9  # so many values hold this share of the cases
_BANDWIDTH, _GRID = 0.8, 64  # in standard deviations of the ratings, or of their errors if those are smaller


@dataclass(frozen=True, eq=False)
class PointScale:
    """Both are logs of effort."""

    ratings: Floats
    medians: Floats

    @classmethod
    def fit(cls, ratings: Floats, effort: Floats) -> PointScale | None:
        """`ratings` were made without the case itself. None unless the efforts are on a coarse scale."""
        values, codes, counts = np.unique(effort, return_inverse=True, return_counts=True)
        if len(effort) < _FEWEST_CASES or np.sort(counts)[-_MOST_VALUES:].sum() < _COVERED * len(effort):
            return None
        grid = np.linspace(np.quantile(ratings, 0.01), np.quantile(ratings, 0.99), _GRID)
        width = _BANDWIDTH * min(ratings.std(), (np.log(effort) - ratings).std()) + 1e-3
        apart = ((ratings - grid[:, None]) / width) ** 2
        weights = np.exp((apart.min(axis=1, keepdims=True) - apart) / 2)
        below = np.cumsum([np.bincount(codes, row) for row in weights], axis=1)
        medians = np.log(values[(below >= below[:, -1:] / 2).argmax(axis=1)])
        # The wording may have earned nothing, and what is left of a rating is then noise that runs the wrong way.
        if (np.diff(medians) < 0).any() and medians[0] >= medians[-1]:
            medians[:] = np.log(np.sort(effort)[len(effort) // 2])
        return cls((grid[1:] + grid[:-1]) / 2, np.maximum.accumulate(medians))

    def median_at(self, rating: float) -> float:
        return float(self.medians[np.searchsorted(self.ratings, rating)])
