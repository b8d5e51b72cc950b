"""Run methods over the same splits. Everything that a method learns, it learns from a split's training cases."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.analogy.pipeline import fit_pipeline
from engine.arrays import Floats
from engine.evaluation.splits import Split
from engine.metrics import Metrics, mean_metrics, score
from engine.parallel import each
from engine.progress import SILENT, Progress
from engine.recipe import Recipe
from engine.space.history import History

MOST_TESTED = 1_000  # cases of one split; more would cost time and barely change a score


@dataclass(frozen=True, eq=False)
class Trial:
    """One method's estimates: repeats x usable cases, with NaN where a case was not tested."""

    actual: Floats
    estimates: Floats

    def metrics(self) -> Metrics:
        """A repeat's estimates are pooled before they are scored."""
        tested = ~np.isnan(self.estimates)
        return mean_metrics(
            [
                score(self.actual[known], row[known])
                for row, known in zip(self.estimates, tested, strict=True)
                if known.any()
            ]
        )

    def misses(self) -> Floats:
        """The absolute error of each tested case, averaged over the repeats."""
        tested = ~np.isnan(self.estimates).all(axis=0)
        return np.asarray(np.nanmean(np.abs(self.estimates - self.actual)[:, tested], axis=0))


def run_trials(
    history: History,
    splits: Sequence[Split],
    methods: Mapping[str, Recipe],
    seed: int,
    progress: Progress = SILENT,
) -> Iterator[dict[str, Trial]]:
    """Yields the trials after each split, so that they are always comparable."""
    place = np.argsort(history.rows)
    shape = (splits[-1].repeat + 1, len(history))
    trials = {name: Trial(history.effort[place], np.full(shape, np.nan)) for name in methods}

    def run(split: Split) -> tuple[np.ndarray, dict[str, Floats]]:
        tested = np.sort(np.random.default_rng(seed).permutation(split.test)[:MOST_TESTED])
        train, values, quiet = (
            history.take(np.sort(place[split.train])),
            history.values[place[tested]],
            progress.muted(),
        )
        return tested, {
            name: fit_pipeline(recipe, train, seed, quiet).predict(values, quiet)
            for name, recipe in methods.items()
        }

    for done, (split, (tested, found)) in enumerate(zip(splits, each(run, splits), strict=True), start=1):
        for name, estimates in found.items():
            trials[name].estimates[split.repeat, tested] = estimates
        progress.report(done / len(splits), f"Testing on unseen cases: {done} of {len(splits)} splits")
        yield trials
