"""What a model must do to join the trend."""

from collections.abc import Callable
from typing import Protocol

from engine.features.history import History
from engine.runtime.arrays import Floats, Ints
from engine.runtime.progress import Progress


class Member(Protocol):
    """Predicts productivity: what is left of log effort after the linear model's level and effect of size.

    Projects come on the trend's log scale, with NaN for what is unknown.
    """

    @property
    def held_out(self) -> Floats:
        """For every case, synthetic ones too: the prediction of it, made without it."""

    def predict(self, logs: Floats) -> Floats: ...

    def predict_without(self, logs: Floats, projects: Ints, cases: Ints) -> tuple[Floats, Floats]:
        """As `predict`; and for each pair of a project and a case, as if that case were not in the history."""


# From the cases on the log scale, their productivity, how many of the first are real and may be learned from,
# and a seed.
FitMember = Callable[[History, Floats, int, int, Progress], Member]
