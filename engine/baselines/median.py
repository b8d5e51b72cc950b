"""The median effort, whatever the project: what any method has to beat."""

from dataclasses import dataclass

import numpy as np

from engine.baselines.reference import Reference
from engine.features.history import History
from engine.recipe import REFERENCES
from engine.runtime.arrays import Floats
from engine.runtime.progress import Progress


@dataclass(frozen=True)
class _Median:
    effort: float

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress) -> _Median:
        return cls(float(np.median(cases.effort)))

    def __call__(self, values: Floats) -> Floats:
        return np.full(len(values), self.effort)


REFERENCES.add(
    "median",
    Reference(
        "The median",
        "The median effort of the past projects, whatever the new one is like.",
        _Median.fit,
        most_cases=None,
        uses_features=False,
    ),
    position=4,
)
