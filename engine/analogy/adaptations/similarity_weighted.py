"""The mean of the analogues' efforts, weighted by their similarity."""

from engine.analogy.adaptation import Adaptation, weighted_mean
from engine.analogy.retrieval import Retrieved
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats


def _weights(found: Retrieved, effort: Floats) -> Floats:
    return found.share * found.similarity if found.similarity.any() else found.share


ADAPTATIONS.add(
    "similarity-weighted",
    Adaptation(
        "Similarity-weighted mean",
        "The estimate is the mean of the analogues' efforts, weighted by their similarity.",
        weighted_mean(_weights),
    ),
    position=5,
)
