"""The MASE paper's scorer: plain analogy, leaving out one case at a time."""

import numpy as np

from engine.features.history import History
from engine.features.space import Space
from engine.recipe import Search
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.parallel import blocks, core_count, parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.selection.kernel import LANES, estimate_subsets, prune_subsets
from engine.selection.scoring import Scorer

_WORTH_THREADS = 30_000_000  # additions; below this, starting threads costs more than it saves
_BLOCK_WORK = 200_000_000  # additions between two looks at whether the job was cancelled


class AnalogyScorer(Scorer):
    pruning_gain = 8

    def __init__(self, history: History, search: Search, seed: int, progress: Progress = SILENT) -> None:
        super().__init__(history, search, seed, progress)
        self._space = Space.around(self.cases, "range")
        self._tables = self._space.tables(self.cases.values)
        self._unit = float(np.abs(self.cases.effort).max() or 1) / 2**48
        self._effort = np.zeros(-(-len(self.cases) // LANES) * LANES, dtype=np.int64)
        self._effort[: len(self.cases)] = np.round(self.cases.effort / self._unit)
        self._k = min(search.k, len(self.cases) - 1)

    @property
    def cost(self) -> int:
        return max(len(self.cases), 64) ** 2

    def estimates(self, subsets: Bools) -> Floats:
        """Subsets x cases, each case estimated from all the others."""
        count, space, subsets = len(self.cases), self._space, np.ascontiguousarray(subsets)
        work = count * (
            int(subsets.sum()) + (self._k + 2) * len(subsets) + 4 * int(subsets.any(axis=0).sum())
        )
        size = count if count * work < _WORTH_THREADS else min(_BLOCK_WORK // work, -(-count // core_count()))

        def estimate(block: slice) -> Floats:
            self.progress.check()
            return estimate_subsets(
                space.comparisons,
                space.points,
                self._tables,
                self._effort,
                self._k,
                subsets,
                np.arange(count)[block],
            )

        return np.hstack(list(parallel_map(estimate, blocks(count, size)))) * self._unit

    def prune(self, fixed: Ints, varied: Ints, hardest_first: Ints, bounds: Floats) -> Ints:
        space, divisors = self._space, self._divisors / self._unit
        is_median = self.search.objective == "mdmre"
        return prune_subsets(
            space.comparisons,
            space.points,
            self._tables,
            self._effort,
            self._k,
            fixed,
            varied,
            hardest_first,
            divisors,
            bounds,
            is_median,
        )
