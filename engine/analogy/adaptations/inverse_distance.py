"""The mean of the analogues' efforts, weighted by one over their distance."""

from engine.analogy.adaptation import Adaptation, weighted_mean
from engine.analogy.retrieval import Retrieved
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats

_SAME_PLACE = 1e-12


def _weights(found: Retrieved, effort: Floats) -> Floats:
    identical = found.distance < _SAME_PLACE
    return found.share * identical if identical.any() else found.share / found.distance


ADAPTATIONS.add(
    "inverse-distance",
    Adaptation(
        "Inverse-distance mean",
        "The estimate is the weighted mean of the analogues' efforts: one that is twice as far counts half.",
        weighted_mean(_weights),
    ),
    position=4,
)
