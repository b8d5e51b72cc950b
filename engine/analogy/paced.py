"""Duration as a power of effort, times a pace that the features explain."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analogy.pipeline import Pipeline, fit_pipeline
from engine.features.history import History
from engine.recipe import Recipe
from engine.runtime.arrays import Floats, Ints
from engine.runtime.progress import SILENT, Progress

_USUAL_POWER, _PRIOR_WEIGHT = 1 / 3, 1.0  # the cube root, which a handful of cases should not overturn


def _power(efforts: Floats, durations: Floats) -> float:
    """The slope in logs. The extremes are drawn in, so that one mistyped figure cannot set it."""
    logs = np.log([efforts, durations])
    low, high = np.quantile(logs, [0.03, 0.97], axis=1, keepdims=True, method="nearest")
    clipped = np.clip(logs, low, high)
    x, y = clipped - clipped.mean(axis=1, keepdims=True)
    return float(np.clip((x @ y + _PRIOR_WEIGHT * _USUAL_POWER) / (x @ x + _PRIOR_WEIGHT), 0, 1))


@dataclass(frozen=True, eq=False)
class Paced:
    """A new project's effort is not known, so its estimate stands in."""

    effort: Pipeline
    pace: Pipeline
    power: float

    @classmethod
    def fit(cls, recipe: Recipe, history: History, seed: int, progress: Progress = SILENT) -> Paced:
        work, plain = history.work, replace(history, work=None)
        assert work is not None
        efforts = work.efforts[history.rows]
        power = _power(efforts, history.effort)
        of_effort = replace(plain, effort=efforts, directions=work.directions, own_estimate=work.own_estimate)
        return cls(
            fit_pipeline(recipe, of_effort, seed, progress),
            fit_pipeline(recipe, replace(plain, effort=history.effort / efforts**power), seed, progress),
            power,
        )

    @property
    def columns(self) -> Ints:
        return np.union1d(self.effort.columns, self.pace.columns)

    def both(self, values: Floats, progress: Progress = SILENT, barred_rows: Ints | None = None) -> Floats:
        """The efforts, then the durations. `barred_rows` of the history serve as no analogues."""

        def predict(pipeline: Pipeline) -> Floats:
            is_out = np.isin(pipeline.cases.rows, [] if barred_rows is None else barred_rows)
            barred = np.flatnonzero(is_out) if is_out.any() and not is_out.all() else None
            return pipeline.predict(values, progress, barred)

        efforts = predict(self.effort)
        return np.array([efforts, efforts**self.power * predict(self.pace)])

    def predict(self, values: Floats, progress: Progress = SILENT) -> Floats:
        return np.asarray(self.both(values, progress)[1])

    def as_of(self, times: Floats) -> Floats:
        return np.asarray(self.effort.as_of(times) ** self.power * self.pace.as_of(times))

    def quick(self) -> Paced:
        return replace(self, effort=self.effort.quick(), pace=self.pace.quick())
