"""Manhattan distance: the weighted mean of the differences."""

from engine.analogy.similarity import Similarity
from engine.features.kernel_codes import ABSOLUTES
from engine.recipe import SIMILARITIES

SIMILARITIES.add(
    "manhattan",
    Similarity(
        "Manhattan",
        "Every difference counts in proportion to its size.",
        lambda space, values, weights, rho: space.weighted_sums(values, weights, ABSOLUTES),
    ),
    position=2,
)
