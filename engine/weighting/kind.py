"""What a kind of weighting provides. The kinds themselves are in `kinds`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.runtime.arrays import Floats

if TYPE_CHECKING:
    from engine.analogy.stages import Stages
    from engine.recipe import Weighting
    from engine.weighting.importance import Attribution


def _from_shap_values(stages: Stages) -> Floats:
    return stages.attribution.weights(stages.recipe.weighting)


@dataclass(frozen=True)
class WeightingKind:
    """It gives either `weights` or `shap_scores`: for each feature, on any scale, and not below zero."""

    title: str
    description: str
    weights: Callable[[Stages], Floats] = _from_shap_values
    shap_scores: Callable[[Attribution, Weighting], Floats] | None = None
    uses_epsilon: bool = False

    @property
    def uses_shap(self) -> bool:
        return self.shap_scores is not None
