"""How much each analogue counts. Every simple adaptation is a weighted mean of the analogues' efforts."""

import numpy as np

from engine.arrays import Floats
from engine.recipe import Adaptation
from engine.space.retrieval import TIE, Retrieved

_SAME_PLACE = 1e-12


def analogue_weights(found: Retrieved, effort: Floats, adaptation: Adaptation) -> Floats:
    """`effort` is that of the retrieved cases. The weights add up to 1."""
    match adaptation:
        case "closest":
            weights = found.share * (found.distance**2 <= found.distance[0] ** 2 + TIE)
        case "median":
            weights = _median_weights(found.share, effort)
        case "inverse-distance":
            identical = found.distance < _SAME_PLACE
            weights = found.share * identical if identical.any() else found.share / found.distance
        case "similarity-weighted" if found.similarity.any():
            weights = found.share * found.similarity
        case _:
            weights = found.share
    return np.asarray(weights / weights.sum())


def _median_weights(share: Floats, effort: Floats) -> Floats:
    """All weight on the middle effort, or half each on the two middle ones."""
    order = np.argsort(effort)
    below = np.cumsum(share[order]) / share.sum()
    weights = np.zeros(len(share))
    for middle in effort[order[np.searchsorted(below, [0.5 - TIE, 0.5 + TIE])]]:
        equal = share * (effort == middle)
        weights += equal / equal.sum()
    return weights
