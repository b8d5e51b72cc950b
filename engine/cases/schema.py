"""What each column is, apart from its values."""

from enum import StrEnum

from msgspec import Struct

from engine.tables.options import Kind
from engine.tables.vocabulary import CURRENCIES, HOURS_IN, unit_in_name


class Role(StrEnum):
    NAME = "name"
    FEATURE = "feature"
    EFFORT = "effort"
    DATE = "date"
    GROUP = "group"
    AFTERWARDS = "afterwards"
    IGNORED = "ignored"

    @property
    def is_single(self) -> bool:
        """Whether at most one column can have this role."""
        return self in (Role.NAME, Role.EFFORT, Role.DATE, Role.GROUP)

    def suits(self, kind: Kind) -> bool:
        match self:
            case Role.EFFORT:
                return kind is Kind.NUMBER
            case Role.DATE:
                return kind in (Kind.DATE, Kind.NUMBER)
            case Role.FEATURE:
                return kind is not Kind.TEXT
        return True


CHOSEN_BY_USER = "You chose this."


class Column(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    kind: Kind
    role: Role = Role.FEATURE
    reason: str = ""  # why it has this role
    unit: str = ""
    labels: tuple[tuple[str, str], ...] = ()  # (code, what it stands for)

    @property
    def measured_in(self) -> str:
        """Its unit of time or money, which its name may give: "Estimate (hours)"."""
        unit = self.unit or unit_in_name(self.name)
        return unit if unit in HOURS_IN or unit in CURRENCIES else ""

    def label(self, level: str) -> str:
        return next((label for code, label in self.labels if code == level), level)
