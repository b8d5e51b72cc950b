"""Weights from the linear trend's importances."""

from engine.recipe import WEIGHTINGS
from engine.weighting.kind import WeightingKind

WEIGHTINGS.add(
    "trend",
    WeightingKind(
        "From the trend",
        "A feature counts by how far it moves effort in the trend.",
        lambda stages: stages.linear_trend.importance,
    ),
    position=2,
)
