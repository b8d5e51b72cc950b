"""Quick scorers that guide a search for a recipe which is too slow to score thousands of subsets itself.

Both go by the log error, which unlike MMRE does not reward underestimates.
"""

from dataclasses import replace

import numpy as np

from engine.features.design import Design
from engine.features.history import History
from engine.features.log_scale import LogScale
from engine.metrics import log_errors
from engine.recipe import Search
from engine.runtime.arrays import Bools, Floats
from engine.runtime.progress import SILENT, Progress
from engine.selection.analogy_scorer import AnalogyScorer
from engine.selection.scoring import Scorer

_PENALTY = 3.0  # on standardised columns, so as if three more cases had shown no effect


class AnalogyStandIn(AnalogyScorer):
    """For recipes that estimate from their analogues' own efforts."""

    pruning_gain, prune = Scorer.pruning_gain, Scorer.prune  # the kernel prunes by the paper's errors only

    def errors_of(self, estimates: Floats) -> Floats:
        return log_errors(self.cases.effort, estimates)


class RidgeStandIn(Scorer):
    """For recipes that follow a trend: ridge regression of log effort, whose leave-one-out error is one formula."""

    def __init__(self, history: History, search: Search, seed: int, progress: Progress = SILENT) -> None:
        super().__init__(history, search, seed, progress)
        logs = replace(self.cases, values=LogScale.of(self.cases).apply(self.cases.values))
        design, self._target = Design.of(logs), np.log(self.cases.effort)
        matrix = design.matrix(logs.values)
        self._columns, self._owners = np.ascontiguousarray((matrix - matrix.mean(axis=0)).T), design.owners

    @property
    def cost(self) -> int:
        return 50_000 + len(self.cases) * len(self._owners) ** 2 // 16

    def _residuals(self, subset: Bools) -> Floats:
        self.progress.check()
        columns, centred = self._columns[subset[self._owners]], self._target - self._target.mean()
        gains = np.linalg.inv(columns @ columns.T + _PENALTY * np.eye(len(columns))) @ columns
        leverage = 1 / len(centred) + np.einsum("ij,ij->j", gains, columns)
        return np.asarray((centred - (gains @ centred) @ columns) / (1 - leverage))

    def estimates(self, subsets: Bools) -> Floats:
        return np.asarray(np.exp(self._target - [self._residuals(subset) for subset in subsets]))

    def errors_of(self, estimates: Floats) -> Floats:
        return log_errors(self.cases.effort, estimates)
