"""Projects that are still to be done."""

import re
from collections.abc import Collection
from datetime import date
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.cases.cells import Value
from engine.errors import InputError
from engine.tables.options import Kind

UNNAMED = "New project"
Positive = Annotated[float, Meta(gt=0, lt=1e100)]


class Uncertain(Struct, frozen=True, forbid_unknown_fields=True):
    low: float
    likely: float
    high: float

    def __post_init__(self) -> None:
        if not self.low <= self.likely <= self.high or self.low == self.high:
            raise ValueError("low, likely and high must rise")

    def __str__(self) -> str:
        return " / ".join(f"{value:.15g}" for value in (self.low, self.likely, self.high))


Input = Value | Uncertain


class LeftOut(Struct, frozen=True, forbid_unknown_fields=True):
    """A past project that must not serve as an analogue for this one."""

    case: int  # its id in the case base
    name: str
    reason: str


class Override(Struct, frozen=True, forbid_unknown_fields=True):
    effort: Positive
    reason: str


class ThreePoint(Struct, frozen=True, forbid_unknown_fields=True):
    """One outcome in ten is below `low`, half are below `likely`, and one in ten is above `high`."""

    low: Positive
    likely: Positive
    high: Positive

    def __post_init__(self) -> None:
        if not self.low <= self.likely <= self.high or self.low == self.high:
            raise InputError("The low, the likely and the high figure must rise.")

    def __str__(self) -> str:
        return str(Uncertain(self.low, self.likely, self.high))


class Judgement(Struct, frozen=True, forbid_unknown_fields=True):
    """Somebody's own figures, which take the place of the history's."""

    effort: ThreePoint
    duration: ThreePoint | None = None
    reason: str = ""


class Terms(Struct, frozen=True, forbid_unknown_fields=True):
    """What a project is held to."""

    budget: Positive | None = None  # or a vendor's bid, in the effort's unit
    deadline: Positive | None = None  # in the duration's unit
    due: date | None = None  # the deadline, if it was given as a date
    start: date | None = None
    priority: float | None = None  # the lowest goes first

    @property
    def rank(self) -> tuple[bool, float]:
        """For sorting. Projects without a priority come last."""
        return self.priority is None, self.priority or 0


class Envelope(Struct, frozen=True, forbid_unknown_fields=True):
    """What all the planned projects together are held to."""

    budget: Positive | None = None
    capacity: Positive | None = None  # effort a week; None takes the history's own rate
    start: date | None = None
    due: date | None = None


class FormerInput(Struct, frozen=True, forbid_unknown_fields=True):
    """An input as it was while its column had another kind."""

    column: str
    kind: Kind
    value: Input


class PlannedProject(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    inputs: dict[str, Input] = {}  # by column; what is missing is unknown
    left_out: tuple[LeftOut, ...] = ()
    override: Override | None = None
    notes: str = ""
    scenario_of: str | None = None  # another way to do that project, which no total counts
    commitments: tuple[int, ...] = ()  # its entries in the ledger
    imported: dict[str, Input] | None = None  # what its file said, if it came from one
    imported_name: str = ""
    former: tuple[FormerInput, ...] = ()
    terms: Terms = Terms()
    imported_terms: Terms = Terms()
    judgement: Judgement | None = None
    imported_judgement: Judgement | None = None
    is_ticked: bool = True  # for the portfolio

    @property
    def is_counted(self) -> bool:
        return self.is_ticked and self.scenario_of is None

    @property
    def has_name(self) -> bool:
        """One that somebody gave it."""
        return not re.fullmatch(rf"{UNNAMED}(?: \d+)*", self.name)

    @property
    def likely_inputs(self) -> dict[str, Value]:
        return {
            name: value.likely if isinstance(value, Uncertain) else value
            for name, value in self.inputs.items()
        }

    def with_input(self, name: str, value: Input | None) -> PlannedProject:
        others = {key: known for key, known in self.inputs.items() if key != name}
        former = tuple(one for one in self.former if one.column != name)
        return replace(self, inputs=others if value is None else {**others, name: value}, former=former)

    def with_column_renamed(self, old: str, new: str) -> PlannedProject:
        def follow(inputs: dict[str, Input]) -> dict[str, Input]:
            return {new if name == old else name: value for name, value in inputs.items()}

        former = tuple(replace(one, column=new) if one.column == old else one for one in self.former)
        return replace(
            self, inputs=follow(self.inputs), imported=self.imported and follow(self.imported), former=former
        )


class FinishedProject(Struct, frozen=True, forbid_unknown_fields=True):
    """A planned project that became a case, with its notes, its override and the scenarios that it had."""

    case: int  # its id in the case base
    planned: PlannedProject
    scenarios: tuple[PlannedProject, ...] = ()


def free_name(wanted: str, taken: Collection[str]) -> str:
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{wanted} {copy}"
    return name
