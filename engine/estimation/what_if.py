"""What each input could change, and what other methods say."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.cases.casebase import CaseBase
from engine.cases.cells import Value
from engine.cases.profile import suits_log_axis
from engine.estimation.cross_check import sound_checkers
from engine.estimation.forecaster import Forecaster
from engine.project.planned import PlannedProject, Uncertain
from engine.runtime.arrays import Floats
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress

_DISAGREEMENT = 1.5  # a factor
_MOST_BARS, _MOST_LEVELS, _POINTS = 8, 10, 25


@dataclass(frozen=True, eq=False)
class Response:
    """The estimate at several values of one input, with the others held."""

    name: str
    values: list[Value]
    efforts: Floats
    is_number: bool

    @property
    def ends(self) -> tuple[tuple[Value, float], tuple[Value, float]]:
        """The values that give the least and the most effort."""
        low, high = int(self.efforts.argmin()), int(self.efforts.argmax())
        return (self.values[low], float(self.efforts[low])), (self.values[high], float(self.efforts[high]))


@dataclass(frozen=True, eq=False)
class WhatIf:
    forecaster: Forecaster
    cases: CaseBase
    planned: PlannedProject
    progress: Progress = SILENT

    def _respond(self, name: str, *, whole_range: bool) -> Response:
        history = self.forecaster.history
        column = history.names.index(name)
        feature, seen = history.features[column], history.values[:, column]
        seen, given = seen[~np.isnan(seen)], self.planned.inputs.get(name)
        own = self.forecaster.encode(self.planned)
        levels, counts = np.unique(seen, return_counts=True)
        if not len(seen):
            tried = own[[column]]
        elif not feature.is_ordered:
            tried = np.sort(levels[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]])
        elif not whole_range:
            usual = np.quantile(seen, [0.1, 0.9], method="nearest")
            usual = np.array([np.fmin(usual[0], own[column]), np.fmax(usual[1], own[column])])
            tried = np.array([given.low, given.high]) if isinstance(given, Uncertain) else usual
        elif not feature.is_continuous or (len(levels) <= _POINTS and not own[column] > levels[-1]):
            tried = levels
        else:
            ends = np.array([np.fmin(levels[0], own[column]), np.fmax(levels[-1], own[column])])
            tried = (np.geomspace if suits_log_axis(ends) else np.linspace)(ends[0], ends[1], _POINTS)
        variants = np.tile(own, (len(tried), 1))
        variants[:, column] = tried
        efforts = self.forecaster.pipeline.predict(
            variants, self.progress, self.forecaster.barred(self.cases, self.planned)
        )
        values = ["unknown" if (value := feature.decode(one)) is None else value for one in tried]
        return Response(name, values, efforts, all(isinstance(value, float) for value in values))

    def curve(self, name: str) -> Response:
        return self._respond(name, whole_range=True)

    def tornado(self) -> list[Response]:
        """From the history's 10th to its 90th percentile and on to the project's own value, or across the span given.

        The widest swing comes first.
        """
        responses = [
            self._respond(name, whole_range=False) for name in self.forecaster.varied[: 2 * _MOST_BARS]
        ]
        return sorted(responses, key=lambda one: -np.ptp(one.efforts))[:_MOST_BARS]

    def cross_check(self, effort: float, memo: Memo) -> tuple[dict[str, float], list[str]]:
        """Up to two estimates that use no analogues, and which of them disagree with this one."""
        forecaster, values = self.forecaster, self.forecaster.encode(self.planned)[None]
        assert forecaster.calibration is not None
        checkers = memo.get(
            (forecaster.input_digest, sound_checkers),
            partial(
                sound_checkers,
                forecaster.calibration,
                forecaster.pipeline,
                forecaster.pipeline.seed,
                self.progress,
            ),
        )
        found = {name: float(model.predict(values)[0]) for name, model in checkers.items()}
        return found, [
            name for name, other in found.items() if not 1 / _DISAGREEMENT <= other / effort <= _DISAGREEMENT
        ]
