"""Score subsets of a history's features, and remember the best of everything scored."""

from __future__ import annotations

import numpy as np

from engine.errors import InputError, listed, quoted
from engine.features.history import History
from engine.recipe import Search
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.parallel import blocks, core_count, parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.selection.front import Selection, Subset, non_dominated
from engine.selection.kernel import LANES, estimate_subsets, hopeful_subsets
from engine.space.similarity import Space

MOST_SCORED_CASES = 3_000  # above this, a sample stratified by effort
_CLOUD = 1_500
_WORTH_THREADS = 30_000_000  # additions; below this, starting threads costs more than it saves
_BLOCK_WORK = 200_000_000  # additions between two looks at whether the job was cancelled


class Scorer:
    def __init__(self, history: History, search: Search, seed: int, progress: Progress = SILENT) -> None:
        if both := sorted(set(search.pinned) & set(search.barred)):
            raise InputError(f"{listed(list(map(quoted, both)))} cannot be both pinned and barred.")
        self.search, self.seed, self.progress = search, seed, progress
        self.history_size = len(history)
        self.cases = history.filled().sample(MOST_SCORED_CASES, seed)
        self.pinned: Bools = np.isin(np.arange(len(history.features)), history.columns_of(search.pinned))
        is_barred = np.isin(np.arange(len(history.features)), history.columns_of(search.barred))
        if is_barred.all():
            raise InputError("Every feature is barred, so there is nothing to choose from.")
        self.free = np.flatnonzero(~self.pinned & ~is_barred)
        self._space = Space.around(self.cases, "range")
        self._unit = float(np.abs(self.cases.effort).max() or 1) / 2**48
        self._effort = np.zeros(-(-len(self.cases) // LANES) * LANES, dtype=np.int64)
        self._effort[: len(self.cases)] = np.round(self.cases.effort / self._unit)
        self._k = min(search.k, len(self.cases) - 1)
        self._divisors = (
            np.ones(len(self.cases)) if search.objective == "mae" else np.abs(self.cases.effort) + 1e-300
        )
        self.scored = 0
        self._best: dict[int, tuple[float, bytes]] = {}
        self._cloud: list[tuple[Ints, Floats]] = []

    def with_pinned(self, chosen: Bools) -> Bools:
        """Whole subsets, from choices among the free features."""
        subsets = np.tile(self.pinned, (len(chosen), 1))
        subsets[:, self.free] = chosen
        return subsets

    def estimates(self, subsets: Bools) -> Floats:
        """Subsets x cases, each case estimated from all the others."""
        count, space, subsets = len(self.cases), self._space, np.ascontiguousarray(subsets)
        work = count * (int(subsets.sum()) + (self._k + 2) * len(subsets) + 4 * subsets.shape[1])
        size = count if count * work < _WORTH_THREADS else min(_BLOCK_WORK // work, -(-count // core_count()))

        def estimate(block: slice) -> Floats:
            self.progress.check()
            return estimate_subsets(
                space.comparisons, space.points, self._effort, self._k, subsets, np.arange(count)[block]
            )

        return np.hstack(list(parallel_map(estimate, blocks(count, size)))) * self._unit

    def case_errors(self, subsets: Bools) -> Floats:
        return np.abs(self.estimates(subsets) - self.cases.effort) / self._divisors

    def score(self, subsets: Bools) -> Floats:
        """The error of each subset, which also goes into the record."""
        errors = summarise(self.case_errors(subsets), self.search)
        sizes = subsets.sum(axis=1)
        self.scored += len(subsets)
        self._cloud.append((sizes, errors))
        for size in np.unique(sizes).tolist():
            lowest = errors[sizes == size].min()
            known = self._best.get(size, (np.inf, b""))
            if lowest <= known[0]:  # among equals, the same one wins in whatever order they were scored
                equals = (
                    (float(lowest), (~subset).tobytes())
                    for subset in subsets[(sizes == size) & (errors == lowest)]
                )
                self._best[size] = min(known, *equals)
        return errors

    def hopeful(self, fixed: Ints, varied: Ints, hardest_first: Ints, bounds: Floats) -> Ints:
        space, divisors = self._space, self._divisors / self._unit
        is_median = self.search.objective == "mdmre"
        return hopeful_subsets(
            space.comparisons,
            space.points,
            self._effort,
            self._k,
            fixed,
            varied,
            hardest_first,
            divisors,
            bounds,
            is_median,
        )

    def lowest_up_to(self) -> Floats:
        """For each size from 0, the lowest error so far at that size or a smaller one."""
        return np.minimum.accumulate(
            [self._best.get(size, (np.inf,))[0] for size in range(len(self.pinned) + 1)]
        )

    def subset(self, chosen: Bools, error: float) -> Subset:
        return Subset(tuple(self.cases.names[column] for column in np.flatnonzero(chosen)), float(error))

    def front(self) -> tuple[Subset, ...]:
        lowest = self.lowest_up_to()
        best = (self._best[size] for size in self._best if lowest[size] < lowest[size - 1])
        return non_dominated(
            self.subset(~np.frombuffer(left_out, dtype=bool), error) for error, left_out in best
        )

    def selection(self, *, exact: bool = False, front: tuple[Subset, ...] | None = None) -> Selection:
        sizes, errors = (np.concatenate(part) for part in zip(*self._cloud, strict=True))
        shown = np.random.default_rng(0).permutation(len(sizes))[:_CLOUD]
        return Selection(
            front=self.front() if front is None else front,
            exact=exact,
            objective=self.search.objective,
            scored=self.scored,
            cases=len(self.cases),
            is_sampled=len(self.cases) < self.history_size,
            cloud_sizes=tuple(sizes[shown].tolist()),
            cloud_errors=tuple(errors[shown].tolist()),
        )


def summarise(case_errors: Floats, search: Search) -> Floats:
    return np.asarray((np.median if search.objective == "mdmre" else np.mean)(case_errors, axis=-1))


def random_choices(count: int, width: int, random: np.random.Generator) -> Bools:
    """Each row has a density of its own. With a fair coin, nearly all would have half of the features."""
    return random.random((count, width)) < random.random((count, 1)) ** 2
