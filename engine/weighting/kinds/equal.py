"""Equal weights."""

import numpy as np

from engine.recipe import WEIGHTINGS
from engine.weighting.kind import WeightingKind

WEIGHTINGS.add(
    "equal",
    WeightingKind("Equal", "Every feature counts the same.", lambda stages: np.ones(len(stages.columns))),
    position=1,
)
