"""What a model must do to join the trend."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from engine.features.history import History
from engine.runtime.arrays import Floats
from engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class Lesson:
    """What a member learns from. It never sees a feature that has a direction, only their joint scope."""

    cases: History  # the other features, on the log scale and without gaps
    scope: Floats
    target: Floats  # log effort as of today
    knots: Floats


class Member(Protocol):
    """Gives profiles: projects x knots, in log effort. The trend bounds their slopes, so a member need not."""

    def profiles(self, logs: Floats) -> Floats:
        """For projects with the lesson's features, and NaN for what is unknown."""


# From a lesson and a seed: the member, its profiles of the lesson's cases, and those made without each case's group.
FitMember = Callable[[Lesson, int, Progress], tuple[Member, Floats, Floats]]
