"""What the user may decide about reading a table, and what the reader may ask."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from engine.tables.vocabulary import HOURS_IN


class Kind(StrEnum):
    NUMBER = "number"
    ORDERED = "ordered"
    CATEGORY = "category"
    SEVERAL = "several"
    DATE = "date"
    TEXT = "text"

    @property
    def has_levels(self) -> bool:
        return self in (Kind.ORDERED, Kind.CATEGORY, Kind.SEVERAL)


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_row: int | None = None  # counted from 1; 0 says that there is no header
    decimal: str | None = None
    day_first: bool | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    # Columns in which a cell that cannot be read becomes a gap.
    lenient: frozenset[str] = frozenset()
    # Whether hours, days and weeks in one column may be converted into each other.
    convert_time: bool = False
    hours_in: Mapping[str, float] = field(default_factory=HOURS_IN.copy)
    # For planned projects, where "300 to 450" is an uncertain input and not just its midpoint.
    keeps_spans: bool = False


@dataclass(frozen=True)
class Question:
    """Something that the file leaves open. Each choice is a label and the options that settle it."""

    message: str
    choices: tuple[tuple[str, ReadOptions], ...]
    remedy: str  # how to answer on the command line
