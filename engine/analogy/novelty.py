"""How unlike the history a project is."""

import numpy as np

from engine.analogy.similarities.euclidean import EUCLIDEAN
from engine.features.history import History
from engine.features.kinds.text import Text
from engine.features.space import Space
from engine.recipe import Scaling
from engine.runtime.arrays import Floats

_SAMPLE = 300
_USUAL = 0.95


class Novelty:
    def __init__(self, cases: History, weights: Floats, scaling: Scaling, seed: int) -> None:
        self.lowest, self.highest = cases.values.min(axis=0), cases.values.max(axis=0)
        self._sample = cases.sample(min(_SAMPLE, int(np.sqrt(2e6 / len(weights)))), seed).values
        # Every text is unlike every other, so the wording makes nothing remote.
        self._weights, self._is_text = weights, np.array([isinstance(one, Text) for one in cases.features])
        self._space = Space.around(cases, scaling).holding(self._sample)

    def is_remote(self, values: Floats) -> bool:
        """Whether its nearest case is farther than nearly all cases are from theirs, on what is known of it."""
        values = np.where(self._is_text, np.nan, values)
        queries = np.vstack([np.where(np.isnan(values), np.nan, self._sample), values])
        apart = EUCLIDEAN.distances(self._space, queries, self._weights)
        np.fill_diagonal(apart, np.inf)
        nearest = apart.min(axis=1)
        return bool(nearest[-1] > max(np.quantile(nearest[:-1], _USUAL), 0.1))
