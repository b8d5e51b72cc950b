"""Run methods over the same splits. Everything that a method learns, it learns from a split's training cases."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.analogy.methods import Method, calibrate_method, fit_method
from engine.analogy.pipeline import Pipeline
from engine.evaluation.splits import Split
from engine.features.history import History
from engine.metrics import Metrics, mean_metrics, score
from engine.ranges.calibration import in_their_time
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.parallel import parallel_map, processor_time
from engine.runtime.progress import SILENT, Progress

MOST_TESTED = 2_000  # cases of one split; more would cost time and barely change a score
_RANGE = np.array([0.1, 0.9])


@dataclass(frozen=True, eq=False)
class Outcome:
    """One method on one split."""

    tested: Ints
    estimates: Floats
    ranges: Floats | None
    seconds: float  # of processor time to fit
    features: tuple[str, ...]
    retrieved: Floats | None  # for each estimate by analogy
    fell_back: Floats | None  # for each estimate that was meant to come from a local model


@dataclass(frozen=True, eq=False)
class Trial:
    """One method's results, as repeats x usable cases, with NaN where a case was not tested."""

    actual: Floats
    estimates: Floats
    low: Floats  # the 80% range, where it was asked for
    high: Floats
    outcomes: list[Outcome] = field(default_factory=list)  # of each split

    @classmethod
    def of(cls, actual: Floats, estimates: Floats) -> Trial:
        return cls(actual, estimates, np.full(estimates.shape, np.nan), np.full(estimates.shape, np.nan))

    @property
    def tested(self) -> Bools:
        return np.asarray(~np.isnan(self.estimates).all(axis=0))

    def metrics(self) -> Metrics:
        """A repeat's estimates are pooled before they are scored."""
        pairs = zip(self.estimates, ~np.isnan(self.estimates), strict=True)
        return mean_metrics([score(self.actual[known], row[known]) for row, known in pairs if known.any()])

    def misses(self) -> Floats:
        """Each tested case's absolute error, weighted by how often it was tested, so that their mean is the MAE."""
        errors = np.abs(self.estimates - self.actual)[:, self.tested]
        counts = np.count_nonzero(~np.isnan(errors), axis=1)
        shares = np.nansum(errors[counts > 0] / counts[counts > 0, None], axis=0)
        return np.asarray(shares * errors.shape[1] / np.count_nonzero(counts))

    def mean_estimates(self) -> Floats:
        return np.asarray(np.nanmean(self.estimates[:, self.tested], axis=0))

    def coverage(self) -> float | None:
        ranged = ~np.isnan(self.low)
        return (
            float(((self.low <= self.actual) & (self.actual <= self.high))[ranged].mean())
            if ranged.any()
            else None
        )

    @property
    def seconds(self) -> float | None:
        return _mean([[one.seconds] for one in self.outcomes])

    @property
    def features(self) -> float | None:
        return _mean([[len(one.features)] for one in self.outcomes])

    @property
    def retrieved(self) -> float | None:
        return _mean([one.retrieved for one in self.outcomes if one.retrieved is not None])

    @property
    def fell_back(self) -> float | None:
        return _mean([one.fell_back for one in self.outcomes if one.fell_back is not None])


def _mean(parts: Sequence[Floats | Sequence[float]]) -> float | None:
    return float(np.concatenate(parts).mean()) if parts else None


def _run(
    method: Method,
    train: History,
    tested: Ints,
    test: History,
    seed: int,
    progress: Progress,
    memo: Memo,
    with_ranges: bool,
) -> Outcome:
    began = processor_time()
    model = fit_method(method, seed, train, progress, memo)
    seconds, values, ranges, retrieved, fell_back = processor_time() - began, test.values, None, None, None
    if isinstance(model, Pipeline):
        estimates, retrieved, flags = model.outcomes(values, progress)
        fell_back = flags if ADAPTATIONS[model.recipe.adaptation].uses_local_family else None
    else:
        estimates = model.predict(values, progress)
    estimates = in_their_time(model, estimates, test.times)
    if with_ranges:
        spreads = calibrate_method(method, seed, train, model, progress).spreads(values, estimates, progress)
        ranges = np.array([spread.factors(_RANGE) for spread in spreads]).T * estimates
    features = tuple(train.names[column] for column in model.columns)
    return Outcome(tested, estimates, ranges, seconds, features, retrieved, fell_back)


def run_trials(
    history: History,
    splits: Sequence[Split],
    methods: Mapping[str, Method],
    seed: int,
    progress: Progress = SILENT,
    ranged: Collection[str] = (),
) -> Iterator[dict[str, Trial]]:
    """Yields the trials after each split, so that they are always comparable.

    Ranges take a cross-validation within each split, so only the `ranged` methods get them, in the first repeat.
    """
    place, quiet = np.argsort(history.rows), progress.muted()
    trials = {
        name: Trial.of(history.effort[place], np.full((splits[-1].repeat + 1, len(history)), np.nan))
        for name in methods
    }

    def run(split: Split) -> dict[str, Outcome]:
        tested = np.sort(np.random.default_rng(seed).permutation(split.test)[:MOST_TESTED])
        train, test, shared = (
            history.take(np.sort(place[split.train])),
            history.take(place[tested]),
            Memo(),
        )
        return {
            name: _run(method, train, tested, test, seed, quiet, shared, name in ranged and not split.repeat)
            for name, method in methods.items()
        }

    progress.report(0, f"Testing on unseen cases: 0 of {len(splits)} splits")
    for done, (split, outcomes) in enumerate(zip(splits, parallel_map(run, splits), strict=True), start=1):
        for name, outcome in outcomes.items():
            trial, tested = trials[name], outcome.tested
            trial.estimates[split.repeat, tested] = outcome.estimates
            trial.outcomes.append(outcome)
            if outcome.ranges is not None:
                trial.low[split.repeat, tested], trial.high[split.repeat, tested] = outcome.ranges
        progress.report(done / len(splits), f"Testing on unseen cases: {done} of {len(splits)} splits")
        yield trials
