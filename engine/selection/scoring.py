"""What a search needs: the error of any subset of features, and a record of the best so far."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from engine.errors import InputError, listed, quoted
from engine.features.history import History
from engine.recipe import Search
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.progress import SILENT, Progress
from engine.selection.front import Selection, Subset, non_dominated

MOST_SCORED_CASES = 3_000  # above this, a sample stratified by effort
_CLOUD = 1_500


class Scorer(ABC):
    """All that a search knows of the model that it chooses features for. A subclass gives `estimates` and `cost`."""

    pruning_gain = 1  # how many times cheaper `prune` makes it to check a subset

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

    @abstractmethod
    def estimates(self, subsets: Bools) -> Floats:
        """Subsets x `cases`: each case's effort, estimated without it. It checks `progress` as it goes."""

    @property
    @abstractmethod
    def cost(self) -> int:
        """Of scoring a subset, counted in comparisons of two cases by compiled code: about a nanosecond each."""

    def errors_of(self, estimates: Floats) -> Floats:
        return np.abs(estimates - self.cases.effort) / self._divisors

    def case_errors(self, subsets: Bools) -> Floats:
        return self.errors_of(self.estimates(subsets))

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

    def prune(self, fixed: Ints, varied: Ints, hardest_first: Ints, bounds: Floats) -> Ints:
        """Of the subsets that add some `varied` features to the `fixed` ones: those that may be within their bound.

        Subset m has the varied features whose bits are set in m. A scorer that cannot tell cheaply keeps all.
        """
        return np.arange(len(bounds))

    def lowest_up_to(self) -> Floats:
        """For each size from 0, the lowest error so far at that size or a smaller one."""
        return np.minimum.accumulate(
            [self._best.get(size, (np.inf,))[0] for size in range(len(self.pinned) + 1)]
        )

    def best_of_size(self, size: int) -> Bools:
        return ~np.frombuffer(self._best[size][1], dtype=bool)

    def subset(self, chosen: Bools, error: float) -> Subset:
        return Subset(tuple(self.cases.names[column] for column in np.flatnonzero(chosen)), float(error))

    def front(self) -> tuple[Subset, ...]:
        lowest = self.lowest_up_to()
        sizes = (size for size in self._best if lowest[size] < lowest[size - 1])
        return non_dominated(self.subset(self.best_of_size(size), lowest[size]) for size in sizes)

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


MakeScorer = Callable[[History, Search, int, Progress], Scorer]


def summarise(case_errors: Floats, search: Search) -> Floats:
    return np.asarray((np.median if search.objective == "mdmre" else np.mean)(case_errors, axis=-1))


def random_choices(count: int, width: int, random: np.random.Generator) -> Bools:
    """Each row has a density of its own. With a fair coin, nearly all would have half of the features."""
    return random.random((count, width)) < random.random((count, 1)) ** 2
