"""What a search finds."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Self

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.recipe import Objective

SAME_ERROR = 1e-10  # relative; a larger subset must do better than this to join the front


class Subset(Struct, frozen=True, forbid_unknown_fields=True):
    features: tuple[str, ...]
    error: float  # on the cases that the search saw

    def in_order_of(self, names: Sequence[str]) -> Self:
        return replace(self, features=tuple(name for name in names if name in self.features))


def non_dominated[Scored: Subset](subsets: Iterable[Scored]) -> tuple[Scored, ...]:
    front: list[Scored] = []
    for subset in sorted(subsets, key=lambda one: (len(one.features), one.error)):
        if not front or subset.error < front[-1].error * (1 - SAME_ERROR):
            front.append(subset)
    return tuple(front)


class Selection(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    front: Annotated[tuple[Subset, ...], Meta(min_length=1)]  # by size; a baseline finds one subset
    exact: bool
    objective: Objective
    scored: int
    cases: int
    is_sampled: bool
    # A sample of the subsets tried.
    cloud_sizes: tuple[int, ...]
    cloud_errors: tuple[float, ...]

    def describe(self) -> str:
        on = f"a sample of {self.cases:,}" if self.is_sampled else f"{self.cases:,}"
        if self.exact:
            return f"Exact: all {self.scored:,} subsets were checked, on {on} cases."
        return f"Not proven best: {self.scored:,} subsets were tried, on {on} cases."

    def joined_by(self, others: Iterable[Subset]) -> Selection:
        return replace(self, front=non_dominated([*self.front, *others]))

    def best_up_to(self, size: int) -> Subset:
        return next(
            (subset for subset in reversed(self.front) if len(subset.features) <= size), self.front[0]
        )

    @property
    def knee(self) -> Subset:
        """The point farthest below the line between the ends of the front."""
        if len(self.front) < 3:
            return self.front[-1]
        sizes = np.array([len(subset.features) for subset in self.front])
        errors = np.array([subset.error for subset in self.front])
        below = np.interp(sizes, sizes[[0, -1]], errors[[0, -1]]) - errors
        return self.front[int(below.argmax()) if below.max() > 0 else -1]
