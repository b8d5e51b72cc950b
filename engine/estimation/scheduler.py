"""Durations for planned projects, and how their errors go with those of effort."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from engine.analogy.methods import calibrate_method
from engine.analogy.paced import Paced
from engine.cases.casebase import CaseBase
from engine.cases.targets import DURATION
from engine.estimation.forecaster import input_draws
from engine.estimation.joint import Cloud
from engine.features.encoding import encode_inputs
from engine.project.estimate import Estimate, Range
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.ranges.calibration import FEWEST_FOR_PROMISE, Calibration
from engine.recipe import DEFAULT_RECIPE, RECIPES
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress

_MOST_CASES = 2_000  # more would hold up the estimate of effort, and barely change this one
_MOST_PAIRS, _MOST_MASKED = 500, 150  # a long list may leave inputs unknown in many different ways


def has_durations(cases: CaseBase) -> bool:
    return not cases.obstacle and not cases.for_target(DURATION).obstacle


def schedule_digest(project: Project) -> tuple[str, int]:
    return project.cases.for_target(DURATION).fingerprint, project.seed


@dataclass(frozen=True, eq=False)
class Scheduler:
    """It always uses the default recipe: the project's own may have been tuned to effort alone."""

    digest: tuple[str, int]
    model: Paced
    calibration: Calibration
    _clouds: Memo = field(default_factory=lambda: Memo(64))

    @classmethod
    def fit(cls, project: Project, progress: Progress = SILENT) -> Scheduler | None:
        """None for a history without durations."""
        if not has_durations(project.cases):
            return None
        recipe, seed = RECIPES[DEFAULT_RECIPE], project.seed
        history = project.cases.for_target(DURATION).history.sample(_MOST_CASES, seed)
        model = Paced.fit(recipe, history, seed, progress.muted())
        return cls(schedule_digest(project), model, calibrate_method(recipe, seed, history, model, progress))

    def _encode(self, planned: PlannedProject) -> Floats:
        return encode_inputs(self.calibration.history.features, planned.likely_inputs)

    def _cautions(self) -> tuple[str, ...]:
        if (count := len(self.calibration.history)) < FEWEST_FOR_PROMISE:
            return (f"Only {count} past projects have a duration, so its range is a rough guide.",)
        return ("On this history the duration is estimated no better than by its median.",) * (
            not self.calibration.beats_median
        )

    def estimates(
        self, project: Project, planned: Sequence[PlannedProject], progress: Progress = SILENT
    ) -> list[Estimate]:
        if not planned:
            return []
        cases, calibration = project.cases.for_target(DURATION), self.calibration
        values = np.array([self._encode(one) for one in planned])
        durations, ids = self.model.predict(values, progress), cases.ids[cases.training.rows]

        def barred(one: PlannedProject) -> Ints | None:
            return np.flatnonzero(np.isin(ids, [out.case for out in one.left_out])) if one.left_out else None

        for place in (place for place, one in enumerate(planned) if one.left_out):
            durations[place] = self.model.both(values[[place]], progress, barred(planned[place]))[1, 0]
        found, cautions, typical_error = [], self._cautions(), calibration.typical_error
        spreads = calibration.spreads(values, durations, progress)
        for one, own, duration, spread in zip(planned, values, durations.tolist(), spreads, strict=True):
            progress.check()
            if (draws := input_draws(calibration.history.names, one, own)) is not None:
                spread = replace(
                    spread, shifts=np.log(self.model.both(draws, progress, barred(one))[1] / duration)
                )
            found.append(
                Estimate(
                    input_digest=self.digest[0],
                    name=one.name,
                    target=DURATION.name,
                    effort=duration,
                    analogues=(),
                    analogue_count=0,
                    cautions=cautions,
                    range=Range.around(duration, spread),
                    typical_error=typical_error,
                    is_supported=calibration.beats_median,
                )
            )
        return found

    def _paired_errors(self, unknown: Bools, progress: Progress) -> Floats:
        """The folds are not told what the project leaves unknown. Without a size, say, both errors follow it."""
        history, parts = self.calibration.history, []
        assert history.work is not None
        step = -(-len(self.calibration.tested) // (_MOST_MASKED if unknown.any() else _MOST_PAIRS))
        for model, tested in self.calibration.folds:
            assert isinstance(model, Paced)
            cases = history.take(tested[::step])
            estimates = model.both(np.where(unknown, np.nan, cases.values), progress)
            if cases.times is not None:
                estimates *= [model.effort.as_of(cases.times), model.as_of(cases.times)]
            parts.append(np.log(np.array([history.work.efforts[cases.rows], cases.effort]) / estimates))
        return np.hstack(parts)

    def cloud(self, planned: PlannedProject, progress: Progress = SILENT) -> Cloud:
        values = self._encode(planned)
        unknown = np.isnan(values)
        errors = self._clouds.get(
            (unknown.tobytes(), "errors"), partial(self._paired_errors, unknown, progress)
        )
        if (draws := input_draws(self.calibration.history.names, planned, values)) is None:
            return self._clouds.get(unknown.tobytes(), partial(Cloud.of, errors))
        # An input that turns out larger moves both at once.
        return Cloud.of(
            errors + np.log(self.model.both(draws, progress))[:, np.arange(errors.shape[1]) % len(draws)]
        )
