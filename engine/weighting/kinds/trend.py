"""Weights from the linear trend's importances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.recipe import WEIGHTINGS
from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.weighting.kind import WeightingKind

if TYPE_CHECKING:
    from engine.analogy.stages import Stages

# Of the other features' weight. The trend adjusts every analogue, so choosing those that read alike costs little.
_LEAST_FOR_WORDING = 0.3


def _weights(stages: Stages) -> Floats:
    weights = stages.linear_trend.importance.copy()
    if len(texts := lazy_import("engine.features.kinds.text").text_columns(stages.real)):
        least = _LEAST_FOR_WORDING * (weights.sum() - weights[texts].sum())
        weights[texts] += max(least - weights[texts].sum(), 0) / len(texts)
    return weights


WEIGHTINGS.add(
    "trend",
    WeightingKind("From the trend", "A feature counts by how far it moves effort in the trend.", _weights),
    position=2,
)
