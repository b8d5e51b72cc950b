"""The effort of the nearest analogue."""

import numpy as np

from engine.analogy.adaptation import Adaptation, weighted_mean
from engine.analogy.retrieval import Retrieved
from engine.features.kernel_codes import TIE
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats


def _weights(found: Retrieved, effort: Floats) -> Floats:
    return np.asarray(found.share * (found.distance**2 <= found.distance[0] ** 2 + TIE))


ADAPTATIONS.add(
    "closest",
    Adaptation(
        "Closest",
        "The estimate is the effort of the closest analogue, or the mean of several that are equally close.",
        weighted_mean(_weights),
    ),
    position=1,
)
