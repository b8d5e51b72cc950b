"""What a search for a recipe's features finds, and what follows from it."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.errors import counted
from engine.recipe import Objective
from engine.selection.front import SAME_ERROR, Subset, non_dominated

_MARGIN = 0.05


class Unseen(Struct, frozen=True, forbid_unknown_fields=True):
    """The error at a point's size, when the search is repeated without the cases that it is tested on."""

    error: float
    low: float  # an 80% band, for comparing it with the error of every input
    high: float


class Point(Subset, frozen=True, forbid_unknown_fields=True):
    unseen: Unseen | None = None


class RecipeFront(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    input_digest: str = ""
    points: Annotated[
        tuple[Point, ...], Meta(min_length=1)
    ]  # by size; the last has every input that is allowed
    inputs: int
    all_features: float  # the error with every input, barred or not
    objective: Objective | None = None  # None is the headline's typical error
    exact: bool = False
    scored: int  # by the recipe or by its stand-in
    cases: int
    is_sampled: bool
    suggestion: Point | None = None
    chosen: dict[str, float] = {}  # each feature's share of the folds' subsets of the suggested size
    is_finished: bool = False

    @property
    def front(self) -> tuple[Point, ...]:
        return non_dominated(self.points)

    @property
    def suggested(self) -> tuple[str, ...] | None:
        return self.suggestion.features if self.suggestion else None

    def holds(self, point: Point) -> bool:
        """Whether it is no worse than every input, on unseen cases and by its own score.

        Of many sizes, one will touch the line by luck. So the top of its band must be near the line too.
        """
        unseen, every = point.unseen, self.all_features * (1 + SAME_ERROR) + SAME_ERROR
        return (
            unseen is not None
            and max(point.error, unseen.error) <= every
            and unseen.high <= every * (1 + _MARGIN)
        )

    @property
    def can_drop(self) -> bool:
        """Whether the suggestion leaves inputs out and is no worse for it."""
        best = self.suggestion
        return best is not None and len(best.features) < self.inputs and self.holds(best)

    def point_of(self, features: tuple[str, ...]) -> Point | None:
        return next((one for one in self.points if set(one.features) == set(features)), None)

    def in_order_of(self, names: Sequence[str]) -> RecipeFront:
        """With each point's features in the order of the user's columns."""
        points = tuple(one.in_order_of(names) for one in self.points)
        return replace(self, points=points, suggestion=self.suggestion and self.suggestion.in_order_of(names))

    def describe(self) -> str:
        on = f"a sample of {self.cases:,}" if self.is_sampled else f"{self.cases:,}"
        if self.exact:
            return f"Exact: the recipe scored all {self.scored:,} subsets, on {on} cases."
        return f"The recipe scored the best {len(self.points):,} of {counted(self.scored, 'subset')}, on {on} cases."

    @property
    def answer(self) -> str:
        """To "which inputs can I stop collecting?"."""
        if self.suggestion is None:
            return ""
        kept, unseen = len(self.suggestion.features), self.suggestion.unseen
        if self.inputs == 1:
            return "Keep your one input."
        if unseen is None:
            return "Keep them all: there are too few cases to test a smaller set of inputs."
        if kept == self.inputs:
            return f"Keep them all: no smaller set that was tried reliably does as well as all {self.inputs:,} inputs."
        if not self.can_drop:
            return (
                f"Keep all {kept:,} that are not barred: no set of them reliably matches all {self.inputs:,}."
            )
        how = "better than" if unseen.high < self.all_features else "as well as"
        return f"{kept:,} of your {self.inputs:,} inputs estimate{'s' * (kept == 1)} {how} all of them."
