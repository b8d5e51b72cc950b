"""Pick the analogues of a project from its distances to the cases."""

from dataclasses import dataclass

import numpy as np

from engine.analogy.similarity import Similarity
from engine.features.kernel_codes import TIE
from engine.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Retrieved:
    """Nearest first."""

    cases: Ints
    distance: Floats
    similarity: Floats
    share: (
        Floats  # 1, or less for the cases that tie for the last place; or what an adaptation's `find` gives
    )

    def thinned(self, most: int) -> Retrieved:
        """With at most that many of the tied cases, taken at even steps, and their shares raised to match."""
        tied = np.flatnonzero(self.share < 1)
        if len(tied) <= most:
            return self
        kept = np.concatenate(
            [np.arange(tied[0]), tied[((np.arange(most) + 0.5) * len(tied) / most).astype(int)]]
        )
        share = np.where(self.share[kept] < 1, self.share[kept] * len(tied) / most, 1.0)
        return Retrieved(self.cases[kept], self.distance[kept], self.similarity[kept], share)


def retrieve(distance: Floats, measure: Similarity, k: int, threshold: float | None = None) -> Retrieved:
    """The k nearest, or all that reach the threshold if those are more."""
    k = min(k, len(distance))
    last = np.partition(distance, k - 1)[k - 1] ** 2
    cases = np.flatnonzero(distance <= np.sqrt(last + TIE))
    is_tied = distance[cases] ** 2 >= last - TIE
    # Sharing the places that are left keeps the order of the spreadsheet from deciding the answer.
    share = np.where(is_tied, (k - np.count_nonzero(~is_tied)) / np.count_nonzero(is_tied), 1.0)
    if threshold is not None:
        similar = np.flatnonzero(measure.from_distance(distance) >= threshold - TIE)
        if len(similar) >= k:
            cases, share = similar, np.ones(len(similar))
    order = np.argsort(distance[cases], kind="stable")
    cases = cases[order]
    return Retrieved(cases, distance[cases], measure.from_distance(distance[cases]), share[order])
