"""Cross-validate any model on its own history, and turn its errors into ranges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

import numpy as np

from engine.features.folds import inner_folds
from engine.features.history import History, stratified_sample
from engine.metrics import relative_errors
from engine.ranges.spread import Spread
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import Memo, cached_property
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.trend.linear_trend import LinearTrend

FEWEST_FOR_PROMISE = 8  # with fewer cases, no error seen so far is rare enough to mark an 80% range
_MOST_PAIRS, _FEWEST_TESTED = 150_000_000, 2_000  # tested x training cases; a large history tests a sample
_MOST_MASKED = 200  # cases estimated again when the set of unknown inputs changes
_LOCAL_ERRORS = 400  # with several times as many errors, those of similar estimates are used


class Model(Protocol):
    @property
    def columns(self) -> Ints: ...

    def predict(self, values: Floats, progress: Progress = SILENT) -> Floats: ...

    def quick(self) -> Model: ...


@dataclass(frozen=True, eq=False)
class _Errors:
    """In order of the estimates."""

    estimates: Floats
    actual: Floats

    @classmethod
    def of(cls, estimates: Floats, actual: Floats) -> _Errors:
        order = np.argsort(estimates, kind="stable")
        return cls(estimates[order], actual[order])

    def near(self, estimate: float) -> Spread:
        """Small tasks and large ones go wrong differently, which only a large history can show."""
        count = len(self.actual)
        size = count if count < 3 * _LOCAL_ERRORS else max(_LOCAL_ERRORS, count // 5)
        start = int(np.clip(np.searchsorted(self.estimates, estimate) - size // 2, 0, count - size))
        estimates, actual = self.estimates[start : start + size], self.actual[start : start + size]
        # Weighing by the estimate makes totals come out right; the cap keeps one giant from deciding.
        weights = np.minimum(estimates, estimates[int(0.95 * (size - 1))])
        return Spread(
            np.sort(np.log(actual / estimates)),
            max(float(weights @ (actual / estimates) / weights.sum()), 1.0),
        )


@dataclass(frozen=True, eq=False)
class Calibration:
    history: History
    columns: Ints
    linear_trend: LinearTrend
    folds: list[tuple[Model, Ints]]
    estimates: Floats  # of the folds' tested cases
    medians: Floats  # of the cases that each was estimated from
    follows_trend: bool
    _masked: Memo = field(default_factory=lambda: Memo(64))

    @cached_property
    def tested(self) -> Ints:
        return np.concatenate([tested for _, tested in self.folds])

    @property
    def typical_error(self) -> float:
        return float(np.median(relative_errors(self.history.effort[self.tested], self.estimates)))

    @property
    def beats_median(self) -> bool:
        """Judged on ratios, so that one giant project cannot decide it."""
        actual = self.history.effort[self.tested]
        ours, theirs = (np.abs(np.log(actual / guesses)).mean() for guesses in (self.estimates, self.medians))
        return bool(ours < 0.97 * theirs or not np.ptp(actual))

    def _errors(self, unknown: Bools, progress: Progress) -> _Errors:
        """The folds' errors when they, too, are not told what this project leaves unknown."""
        if not unknown.any():
            return _Errors.of(self.estimates, self.history.effort[self.tested])
        kept = self.tested[
            stratified_sample(self.history.effort[self.tested], min(len(self.tested), _MOST_MASKED), 0)
        ]
        folds = [(model, tested[np.isin(tested, kept)]) for model, tested in self.folds]
        estimates = [
            model.quick().predict(np.where(unknown, np.nan, self.history.values[tested]), progress)
            for model, tested in folds
        ]
        return _Errors.of(
            np.concatenate(estimates), self.history.effort[np.concatenate([tested for _, tested in folds])]
        )

    @cached_property
    def _usual_uncertainty(self) -> float:
        return float(np.minimum(self.linear_trend.model.inflation, 4).mean())

    def spreads(self, values: Floats, estimates: Floats, progress: Progress = SILENT) -> list[Spread]:
        if not len(values):
            return []
        is_used = np.isin(np.arange(values.shape[1]), self.columns)
        unsure, beyond = self.linear_trend.uncertainty(values[:, self.columns])
        # A model that follows the trend outside the history may be partly right; one that cannot is not.
        # The folds' errors already cover a small step outside, and the usual amount of doubt.
        added = np.maximum(np.abs(beyond) - np.sqrt(self.linear_trend.model.noise), 0) * (
            0.25 if self.follows_trend else 1.0
        )
        scales = np.sqrt(np.clip((1 + unsure) / self._usual_uncertainty, 0.8, 4))
        spreads = []
        for unknown, estimate, scale, extra in zip(
            np.isnan(values) & is_used, estimates, scales, added, strict=True
        ):
            usual = self._masked.get(unknown.tobytes(), partial(self._errors, unknown, progress)).near(
                estimate
            )
            spreads.append(Spread(usual.errors, usual.mean_factor, float(scale), float(extra)))
        return spreads


def calibrate(
    history: History,
    fit: Callable[[History, Progress], Model],
    columns: Ints,
    seed: int,
    progress: Progress = SILENT,
    *,
    is_slow: bool = False,
    follows_trend: bool = False,
) -> Calibration:
    """`fit` learns a model from some of the cases, and `columns` are the features that the final one uses."""
    folds = inner_folds(history, 5 if is_slow or len(history) > 200 else 10, seed)
    budget = 300 if is_slow else max(_MOST_PAIRS // len(history), _FEWEST_TESTED)
    if budget < len(history):  # as few folds as hold that many cases
        folds = folds[: -(-budget * len(folds) // len(history))]
        folds = [
            (train, test[stratified_sample(history.effort[test], min(len(test), budget // len(folds)), seed)])
            for train, test in folds
        ]

    def run(fold: tuple[Ints, Ints]) -> tuple[Model, Floats]:
        model = fit(history.take(fold[0]), progress.muted())
        return model, model.predict(history.values[fold[1]], progress.muted())

    results = []
    for result in parallel_map(run, folds):
        results.append(result)
        progress.report(len(results) / len(folds), "Measuring how far estimates can be off")
    return Calibration(
        history,
        columns,
        LinearTrend.fit(history.keep(columns).filled(), seed, progress),
        [(model, test) for (model, _), (_, test) in zip(results, folds, strict=True)],
        np.concatenate([estimates for _, estimates in results]),
        np.concatenate([np.full(len(test), np.median(history.effort[train])) for train, test in folds]),
        follows_trend,
    )
