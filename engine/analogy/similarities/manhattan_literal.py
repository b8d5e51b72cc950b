"""Equation 8 of the SHAP-Mixup paper as it is printed: Manhattan distance, divided again by the number of features.

It ranks cases as `manhattan` does, but far more of them pass a threshold.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from engine.analogy.similarity import Similarity
from engine.features.kernel_codes import ABSOLUTES
from engine.recipe import SIMILARITIES
from engine.runtime.arrays import Floats

if TYPE_CHECKING:
    from engine.features.space import Space


def _distances(space: Space, values: Floats, weights: Floats, rho: float) -> Floats:
    known = np.count_nonzero(~np.isnan(values), axis=1, keepdims=True)
    return space.weighted_sums(values, weights / np.maximum(known, 1), ABSOLUTES)


SIMILARITIES.add(
    "manhattan-literal",
    Similarity(
        "Manhattan, literal eq. 8",
        "Manhattan's differences divided by the number of features, so that far more cases pass a threshold.",
        _distances,
    ),
    position=4,
)
