"""Cross-validate any model on its own history, and turn its errors into ranges."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Protocol

import numpy as np

from engine.features.folds import folds_in_time, inner_folds
from engine.features.history import History, stratified_sample
from engine.features.kernel_codes import MISMATCH
from engine.metrics import relative_errors
from engine.ranges.doubt import Doubt
from engine.ranges.errors import Errors
from engine.ranges.spread import Spread
from engine.ranges.support import beats_median
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.trend.drift import plausible_times
from engine.trend.linear_trend import LinearTrend, remembered_trend
from engine.trend.screening import Screening, Suspect, screen

FEWEST_FOR_PROMISE = 8  # with fewer cases, no error seen so far is rare enough to mark an 80% range
_MOST_PAIRS, _FEWEST_TESTED = 150_000_000, 2_000  # tested x training cases; a large history tests a sample
_MOST_TRAINED = 100_000  # cases that a fold learns from. More would barely lower its errors
_MOST_MASKED = 200  # cases estimated again when the set of unknown inputs changes
_FEWEST_ALIKE = 12  # errors of cases that knew as much as the project, for those alone to be used


class Model(Protocol):
    @property
    def columns(self) -> Ints: ...

    def predict(self, values: Floats, progress: Progress = SILENT) -> Floats: ...

    def as_of(self, times: Floats) -> Floats: ...

    def quick(self) -> Model: ...


def in_their_time(model: Model, estimates: Floats, times: Floats | None) -> Floats:
    """Past cases are estimated for their own time. For one after the model's history, that is its today."""
    return estimates if times is None else estimates * model.as_of(times)


def estimate_cases(model: Model, values: Floats, times: Floats | None, progress: Progress = SILENT) -> Floats:
    return in_their_time(model, model.predict(values, progress), times)


@dataclass(frozen=True, eq=False)
class Calibration:
    history: History  # with gaps for its wild cells
    kept: Ints  # the cases that pass the screening
    columns: Ints
    doubt: Doubt
    suspects: tuple[Suspect, ...]
    folds: list[tuple[Model, Ints]]
    estimates: Floats  # of the folds' tested cases
    medians: Floats  # of the cases that each was estimated from
    is_in_time_order: bool
    _masked: Memo = field(default_factory=lambda: Memo(1_024))

    @cached_property
    def tested(self) -> Ints:
        return np.concatenate([tested for _, tested in self.folds])

    @property
    def typical_error(self) -> float:
        return float(np.median(relative_errors(self.history.effort[self.tested], self.estimates)))

    @cached_property
    def beats_median(self) -> bool:
        tested = self.history.take(self.tested)
        return beats_median(tested.effort, self.estimates, self.medians, tested.groups)

    def _errors(self, unknown: Bools, progress: Progress) -> Errors:
        """The folds' errors when they know what this project knows: no more, and if possible no less."""
        history, is_alike = self.history, np.ones(len(self.tested), dtype=bool)
        main = self.columns[self.doubt.linear.importance.argmax()]
        has_main = ~np.isnan(history.values[self.tested, main])
        if not unknown[main] and has_main.sum() >= _FEWEST_ALIKE:
            is_alike = has_main
        alike = self.tested[is_alike]
        if not unknown.any():
            return Errors.of(self.estimates[is_alike], history.take(alike))
        kept = alike[stratified_sample(history.effort[alike], min(len(alike), _MOST_MASKED), 0)]
        folds = [(model, tested[np.isin(tested, kept)]) for model, tested in self.folds]
        estimates = [
            estimate_cases(model.quick(), np.where(unknown, np.nan, cases.values), cases.times, progress)
            for model, cases in ((model, history.take(tested)) for model, tested in folds)
        ]
        return Errors.of(np.concatenate(estimates), history.take(np.concatenate([own for _, own in folds])))

    @cached_property
    def _usual_levels(self) -> dict[int, Floats]:
        """For each category whose levels recur: those levels. The folds' errors say nothing of a new one."""
        found = {}
        for column in self.columns[self.history.comparisons[self.columns] == MISMATCH].tolist():
            levels, counts = np.unique(self.history.values[:, column], return_counts=True)
            if np.count_nonzero(counts == 1) < len(self.history) / 4:
                found[column] = levels
        return found

    def spreads(self, values: Floats, estimates: Floats, progress: Progress = SILENT) -> list[Spread]:
        if not len(values):
            return []
        unknown = np.isnan(values) & np.isin(np.arange(values.shape[1]), self.columns)
        for column, levels in self._usual_levels.items():
            unknown[:, column] |= ~np.isin(values[:, column], levels)
        known = np.where(unknown, np.nan, values)[:, self.columns]
        widening = np.column_stack(self.doubt.widening(known, estimates)).tolist()
        return [
            Spread(
                *self._masked.get(mask.tobytes(), partial(self._errors, mask, progress)).near(estimate),
                *wider,
            )
            for mask, estimate, wider in zip(unknown, estimates, widening, strict=True)
        ]


def _within_budget(
    folds: list[tuple[Ints, Ints]], cases: History, budget: int, seed: int
) -> list[tuple[Ints, Ints]]:
    """As few of the first folds as hold that many cases."""

    def sample(rows: Ints, most: int) -> Ints:
        return np.asarray(rows[stratified_sample(cases.effort[rows], min(len(rows), most), seed)])

    if budget >= (tested := sum(len(test) for _, test in folds)):
        return folds
    folds = folds[: -(-budget * len(folds) // tested)]
    return [(sample(train, _MOST_TRAINED), sample(test, budget // len(folds))) for train, test in folds]


@dataclass(frozen=True, eq=False)
class Folding:
    """The cross-validation that the headline's error comes from."""

    history: History  # with gaps for its wild cells
    screening: Screening
    cases: History  # those that the screening keeps
    folds: list[tuple[Ints, Ints]]  # of those
    is_in_time_order: bool
    fit_linear: Callable[[History], LinearTrend]  # which remembers the screening's fits


def fold_history(
    history: History, columns: Ints, seed: int, progress: Progress, *, is_slow: bool, memo: Memo | None = None
) -> Folding:
    fit_linear = partial(remembered_trend, memo=memo or Memo(), seed=seed, progress=progress)
    screening, values = screen(history, columns, fit_linear), history.values.copy()
    values[np.ix_(screening.kept, columns)] = screening.cases.values
    history = replace(
        history, values=values, times=None if history.times is None else plausible_times(history.times)
    )
    cases, count = history.take(screening.kept), 5 if is_slow or len(screening.kept) > 200 else 10
    # For durations, folds in time order gave ranges that were too wide, on later cases as well as on random ones.
    in_time = [] if history.work else folds_in_time(cases, count)
    budget = 300 if is_slow else max(_MOST_PAIRS // len(cases), _FEWEST_TESTED)
    folds = _within_budget(in_time or inner_folds(cases, count, seed), cases, budget, seed)
    return Folding(history, screening, cases, folds, bool(in_time), fit_linear)


def calibrate(
    history: History,
    fit: Callable[[History, Progress], Model],
    columns: Ints,
    seed: int,
    progress: Progress = SILENT,
    *,
    is_slow: bool = False,
    follows_trend: bool = False,
    memo: Memo | None = None,
) -> Calibration:
    """`fit` learns a model from some of the cases, and `columns` are the features that the final one uses.

    With the `memo` of that one's fit, the history is not screened a second time. A large history offers
    the calibration by its first fold as a partial result.
    """
    folding = fold_history(history, columns, seed, progress, is_slow=is_slow, memo=memo)
    screening, cases, folds = folding.screening, folding.cases, folding.folds

    def run(fold: tuple[Ints, Ints]) -> tuple[Model, Floats]:
        model, tested = fit(cases.take(fold[0]), progress.muted()), cases.take(fold[1])
        return model, estimate_cases(model, tested.values, tested.times, progress.muted())

    def so_far() -> Calibration:
        done = list(zip(results, folds, strict=False))
        return Calibration(
            folding.history,
            screening.kept,
            columns,
            Doubt(folding.fit_linear(screening.cases), follows_trend),
            screening.suspects,
            [(model, screening.kept[test]) for (model, _), (_, test) in done],
            np.concatenate([estimates for _, estimates in results]),
            np.concatenate([np.full(len(test), np.median(cases.effort[train])) for _, (train, test) in done]),
            folding.is_in_time_order,
        )

    results: list[tuple[Model, Floats]] = []
    for result in parallel_map(run, folds):
        results.append(result)
        progress.report(len(results) / len(folds), "Measuring how far estimates can be off")
        if len(results) == 1 < len(folds) and len(cases) > _FEWEST_TESTED:
            progress.offer(so_far)
    return so_far()
