"""Euclidean distance, with a similarity that falls off exponentially."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from engine.analogy.similarity import Similarity
from engine.features.kernel_codes import SQUARES
from engine.recipe import SIMILARITIES
from engine.runtime.arrays import Floats

if TYPE_CHECKING:
    from engine.features.space import Space


def _distances(space: Space, values: Floats, weights: Floats, rho: float) -> Floats:
    squares = space.weighted_sums(values, weights, SQUARES)
    return np.sqrt(squares, out=squares)


EUCLIDEAN = Similarity(
    "Euclidean",
    "One large difference counts for more than several small ones.",
    _distances,
    from_distance=lambda distance: np.exp(-distance),
)
SIMILARITIES.add("euclidean", EUCLIDEAN, position=1)
