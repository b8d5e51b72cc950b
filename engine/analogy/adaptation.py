"""From analogues to an estimate. Every simple adaptation is a weighted mean of their efforts."""

from collections import defaultdict

import numpy as np

from engine.features.history import History
from engine.learners.families import Learner
from engine.recipe import Adaptation, Family
from engine.runtime.arrays import Floats
from engine.runtime.compiled import compiled
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import Progress
from engine.space.retrieval import TIE, Retrieved

FEWEST_LOCAL, _MOST_LOCAL = 6, 1_000  # cases for a local model: two leaves of three, and the nearest of many
_SAME_PLACE = 1e-12
_NEAR = 0.07  # added to a distance, so that one identical case does not silence all the others
_AGREEMENT, _REWEIGHTINGS = 0.5, 5  # within half the noise, analogues agree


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
        case "similarity-weighted" | "local-model" if found.similarity.any():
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


def local_estimates(
    family: Family, cases: History, found: list[Retrieved], values: Floats, seed: int, progress: Progress
) -> Floats:
    """Each by a model of its retrieved cases, over what is known. NaN if they are too few or too alike for one."""
    sources = [
        (np.sort(one.thinned(_MOST_LOCAL).cases[:_MOST_LOCAL]), np.flatnonzero(~np.isnan(project)))
        for one, project in zip(found, values, strict=True)
    ]
    # Above a threshold, many projects retrieve the very same cases. Those share one model.
    sharing = defaultdict(list)
    for place, (rows, known) in enumerate(sources):
        sharing[rows.tobytes(), known.tobytes()].append(place)

    def estimate(projects: list[int]) -> Floats | float:
        rows, known = sources[projects[0]]
        local = cases.take(rows).keep(known)
        if len(local) < FEWEST_LOCAL or not np.ptp(local.effort) or not np.ptp(local.values, axis=0).any():
            return np.nan
        return Learner.fit(family, local, seed, progress).predict_within_bounds(values[projects][:, known])

    groups, estimates = list(sharing.values()), np.empty(len(values))
    for projects, shared in zip(groups, parallel_map(estimate, groups), strict=True):
        estimates[projects] = shared
    return estimates
