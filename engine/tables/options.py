"""What the user may decide about reading a table, and what the reader may ask."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from engine.errors import InputError
from engine.units import Unit, WorkingCalendar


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
class KnownColumn:
    """A column that exists already. What joins it is read in its kind and converted to its unit."""

    name: str
    kind: Kind | None  # None while it holds nothing
    unit: Unit | None = None
    heading: str = ""  # what its file called it, if it has been renamed since
    is_effort: bool = False
    holds_fractions: bool = False  # 30% joins it as 0.3
    holds_percentages: bool = False  # well above 1, so that a file's 0.3 is 30%
    is_name: bool = False


@dataclass(frozen=True)
class Style:
    """How a table was written. That of an earlier file settles what a later one leaves open."""

    sheet: str | None = None
    encoding: str | None = None
    decimal: str | None = None  # "." or ","
    day_first: bool | None = None

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise InputError("The decimal mark is a point or a comma.")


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
    # The unit of a column's numbers, whatever its heading and its cells say.
    units: Mapping[str, str] = field(default_factory=dict)
    # Columns in which a cell that cannot be read becomes a gap.
    lenient: frozenset[str] = frozenset()
    # Whether hours, days and weeks in one column may be converted into each other.
    convert_time: bool = False
    calendar: WorkingCalendar = field(default_factory=WorkingCalendar)
    # For planned projects, where "300 to 450" is an uncertain input and not just its midpoint.
    keeps_spans: bool = False
    known: tuple[KnownColumn, ...] = ()
    usual: Style = Style()


@dataclass(frozen=True)
class Question:
    """Something that a column leaves open. Each choice is a label and the options that settle it."""

    column: str
    message: str
    choices: tuple[tuple[str, ReadOptions], ...]
    meanwhile: str  # what was made of it, for when nobody needs to be asked

    def options_that_answer(self, options: ReadOptions) -> list[str]:
        """The names of the fields in which the choices differ from the options so far."""
        return [
            name
            for name, value in vars(options).items()
            if any(getattr(answer, name) != value for _, answer in self.choices)
        ]
