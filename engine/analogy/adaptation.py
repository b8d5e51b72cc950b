"""What an adaptation provides: the step from analogues to an estimate. They are in `adaptations`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from engine.analogy.retrieval import Retrieved
from engine.runtime.arrays import Floats, Ints
from engine.runtime.progress import Progress

if TYPE_CHECKING:
    from engine.analogy.pipeline import Pipeline


@dataclass(frozen=True, eq=False)
class Analogy:
    """One estimate, and the cases that it follows from."""

    effort: float
    found: Retrieved
    adjusted: Floats
    weights: Floats
    fell_back: bool = False  # a local model could not be fitted, so this is the weighted mean

    def scaled_to(self, effort: float) -> Analogy:
        return replace(self, effort=effort, adjusted=self.adjusted * (effort / (self.effort or 1)))


# From the fitted pipeline, projects x its features, and each project's analogues.
Adapt = Callable[["Pipeline", Floats, list[Retrieved], Progress], list[Analogy]]
# The same, but from the cases that may not be analogues.
Find = Callable[["Pipeline", Floats, Ints | None], list[Retrieved]]


@dataclass(frozen=True)
class Adaptation:
    title: str
    description: str  # for the report: enough to check the estimate by hand
    adapt: Adapt
    uses_trend: bool = False  # then the pipeline has one, and estimates can go beyond the history
    uses_local_family: bool = False
    stand_in: str | None = None  # for a slow one: a quick adaptation whose errors are much the same
    find: Find | None = None  # for one that needs other analogues than simply the nearest

    @property
    def is_slow(self) -> bool:
        return self.stand_in is not None


def weighted_mean(weigh: Callable[[Retrieved, Floats], Floats]) -> Adapt:
    """`weigh` gives the weights of one project's analogues, on any scale, from them and their efforts."""

    def adapt(
        pipeline: Pipeline, values: Floats, found: list[Retrieved], progress: Progress
    ) -> list[Analogy]:
        analogies = []
        for one in found:
            effort = pipeline.cases.effort[one.cases]
            weights = weigh(one, effort)
            weights = weights / weights.sum()
            analogies.append(Analogy(float(weights @ effort), one, effort, weights))
        return analogies

    return adapt
