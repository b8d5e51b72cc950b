"""What a reference method provides, and what is done alike for all of them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.features.history import History
from engine.runtime.arrays import Floats, Ints
from engine.runtime.progress import SILENT, Progress

FARTHEST = 100  # a linear model can run off to nothing or to infinity; it is held within this factor
Predict = Callable[[Floats], Floats]


@dataclass(frozen=True)
class Reference:
    title: str
    description: str
    learn: Callable[[History, int, Progress], Predict]  # neither meets a gap; what it returns must pickle
    most_cases: int | None = 20_000  # beyond this it learns from a sample, stratified by effort
    extrapolates: bool = False  # follows a trend beyond the history
    uses_features: bool = True

    def fit(self, history: History, seed: int, progress: Progress = SILENT) -> ReferenceModel:
        model = self.learn(history.filled().sample(self.most_cases or len(history), seed), seed, progress)
        return ReferenceModel(np.arange(len(history.features)), history.typical, history.effort, model)


@dataclass(frozen=True, eq=False)
class ReferenceModel:
    columns: Ints
    fill_values: Floats  # an unknown input takes the median, or the commonest category
    effort: Floats
    model: Predict

    def predict(self, values: Floats, progress: Progress = SILENT) -> Floats:
        if not len(values):
            return np.empty(0)
        estimates = self.model(np.where(np.isnan(values), self.fill_values, values))
        return np.clip(estimates, self.effort.min() / FARTHEST, self.effort.max() * FARTHEST)

    def as_of(self, times: Floats) -> Floats:
        return np.ones(len(times))

    def quick(self) -> ReferenceModel:
        return self
