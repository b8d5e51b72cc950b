"""Weights from the mean absolute SHAP values."""

from engine.recipe import WEIGHTINGS
from engine.weighting.kind import WeightingKind

WEIGHTINGS.add(
    "magnitude",
    WeightingKind(
        "By magnitude",
        "A feature counts by the size of its SHAP values.",
        shap_scores=lambda shap, _: shap.importance,
    ),
    position=4,
)
