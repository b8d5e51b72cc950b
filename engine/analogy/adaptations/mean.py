"""The mean of the analogues' efforts."""

from engine.analogy.adaptation import Adaptation, weighted_mean
from engine.analogy.retrieval import Retrieved
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats


def _weights(found: Retrieved, effort: Floats) -> Floats:
    return found.share


ADAPTATIONS.add(
    "mean",
    Adaptation(
        "Mean",
        "The estimate is the mean of the analogues' efforts. Those that tie for the last place share it.",
        weighted_mean(_weights),
    ),
    position=2,
)
