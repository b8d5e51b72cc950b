"""Grey relational analysis. The distance is one minus the grey relational grade."""

from engine.analogy.similarity import Similarity
from engine.features.kernel_codes import GREY
from engine.recipe import SIMILARITIES

SIMILARITIES.add(
    "grey",
    Similarity(
        "Grey relational",
        "Close matches count most, and one large difference does little harm.",
        lambda space, values, weights, rho: space.weighted_sums(values, weights, GREY, rho),
        uses_rho=True,
    ),
    position=3,
)
