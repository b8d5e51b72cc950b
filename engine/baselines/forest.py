"""scikit-learn's random forest, on log effort."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.baselines.reference import Reference
from engine.features.design import Design
from engine.features.history import History
from engine.learners.forests import grow_forest, predict_forest
from engine.recipe import REFERENCES
from engine.runtime.arrays import Floats
from engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class _Forest:
    design: Design
    forest: Any
    unit: float

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress) -> _Forest:
        design, unit = Design.of(cases), float(np.median(cases.effort))
        forest = grow_forest(
            design.matrix(cases.values), np.log(cases.effort / unit), progress, random_state=seed
        )
        return cls(design, forest, unit)

    def __call__(self, values: Floats) -> Floats:
        return np.asarray(self.unit * np.exp(predict_forest(self.forest, self.design.matrix(values))))


REFERENCES.add(
    "forest",
    Reference(
        "Random forest", "The average of a hundred decision trees, fitted to the log of effort.", _Forest.fit
    ),
    position=3,
)
