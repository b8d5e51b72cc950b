"""What a measure of similarity provides. The measures themselves are in `similarities`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.runtime.arrays import Floats

if TYPE_CHECKING:
    from engine.features.space import Space


def _complement(distance: Floats) -> Floats:
    return np.maximum(1 - distance, 0.0)


@dataclass(frozen=True)
class Similarity:
    title: str
    description: str
    # Queries x cases, from the space, the queries, each query's weights (which add up to 1) and the recipe's rho.
    measure: Callable[[Space, Floats, Floats, float], Floats]
    from_distance: Callable[[Floats], Floats] = _complement  # 1 for a distance of 0, and falling towards 0
    uses_rho: bool = False

    def distances(self, space: Space, values: Floats, weights: Floats, rho: float = 1.0) -> Floats:
        """Queries x cases, over the features that each query knows, with their weights renormalised."""
        known = np.where(np.isnan(values), 0.0, weights)
        total = known.sum(axis=1, keepdims=True)
        return self.measure(space, values, known / np.where(total > 0, total, 1.0), rho)
