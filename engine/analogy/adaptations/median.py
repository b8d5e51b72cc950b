"""The median of the analogues' efforts."""

import numpy as np

from engine.analogy.adaptation import Adaptation, weighted_mean
from engine.analogy.retrieval import Retrieved
from engine.features.kernel_codes import TIE
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats


def _weights(found: Retrieved, effort: Floats) -> Floats:
    """All weight on the middle effort, or half each on the two middle ones."""
    share, order = found.share, np.argsort(effort)
    below = np.cumsum(share[order]) / share.sum()
    weights = np.zeros(len(share))
    for middle in effort[order[np.searchsorted(below, [0.5 - TIE, 0.5 + TIE])]]:
        equal = share * (effort == middle)
        weights += equal / equal.sum()
    return weights


ADAPTATIONS.add(
    "median",
    Adaptation("Median", "The estimate is the median of the analogues' efforts.", weighted_mean(_weights)),
    position=3,
)
