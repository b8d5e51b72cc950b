"""Equations 4 and 5 of the SHAP-Mixup paper.

Epsilon is in standard deviations of effort, so free of its unit.
"""

from engine.recipe import WEIGHTINGS
from engine.weighting.kind import WeightingKind

WEIGHTINGS.add(
    "stability",
    WeightingKind(
        "Stability-aware",
        "A feature counts by the size of its SHAP values, and by how steady they are.",
        shap_scores=lambda shap, weighting: (
            shap.importance / (shap.variability + weighting.epsilon * shap.learner.spread)
        ),
        uses_epsilon=True,
    ),
    position=3,
)
