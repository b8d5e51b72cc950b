"""The compiled loop that weighs adjusted analogues."""

import numpy as np

from engine.runtime.arrays import Floats
from engine.runtime.compiled import compiled

_NEAR = 0.07  # added to a distance, so that one identical case does not silence all the others
_AGREEMENT, _REWEIGHTINGS = 0.5, 5  # within half the noise, analogues agree


@compiled
def robust_weights(share: Floats, distance: Floats, logs: Floats, expected: float, noise: float) -> Floats:
    """For adjusted analogues: nearer ones count more, and those whose log effort lies far from the rest less."""
    weights, centre = np.empty(len(logs)), expected
    for _ in range(_REWEIGHTINGS):
        total = moment = 0.0
        for place in range(len(logs)):
            oddness = (logs[place] - centre) / (_AGREEMENT * noise)
            weights[place] = share[place] / (distance[place] + _NEAR) / np.sqrt(1 + oddness * oddness)
            total, moment = total + weights[place], moment + weights[place] * logs[place]
        centre = moment / total
    for place in range(len(logs)):
        weights[place] /= total
    return weights
