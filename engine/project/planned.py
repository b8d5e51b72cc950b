"""Projects that are still to be done."""

from __future__ import annotations

from collections.abc import Collection
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.cases.cells import Value

Positive = Annotated[float, Meta(gt=0, lt=1e100)]


class Uncertain(Struct, frozen=True, forbid_unknown_fields=True):
    low: float
    likely: float
    high: float

    def __post_init__(self) -> None:
        if not self.low <= self.likely <= self.high or self.low == self.high:
            raise ValueError("low, likely and high must rise")


Input = Value | Uncertain


class LeftOut(Struct, frozen=True, forbid_unknown_fields=True):
    """A past project that must not serve as an analogue for this one."""

    case: int  # its id in the case base
    name: str
    reason: str


class Override(Struct, frozen=True, forbid_unknown_fields=True):
    effort: Positive
    reason: str


class PlannedProject(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    inputs: dict[str, Input] = {}  # by column; what is missing is unknown
    left_out: tuple[LeftOut, ...] = ()
    override: Override | None = None
    notes: str = ""
    scenario_of: str | None = None  # another way to do that project, which no total counts
    commitments: tuple[int, ...] = ()  # its entries in the ledger

    @property
    def likely_inputs(self) -> dict[str, Value]:
        return {
            name: value.likely if isinstance(value, Uncertain) else value
            for name, value in self.inputs.items()
        }

    def with_input(self, name: str, value: Input | None) -> PlannedProject:
        others = {key: known for key, known in self.inputs.items() if key != name}
        return replace(self, inputs=others if value is None else {**others, name: value})


def free_name(wanted: str, taken: Collection[str]) -> str:
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{wanted} {copy}"
    return name
