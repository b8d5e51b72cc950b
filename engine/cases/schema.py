"""What each column is, apart from its values."""

from dataclasses import replace
from enum import StrEnum

from msgspec import Struct

from engine.features.direction import Direction
from engine.tables.options import Kind
from engine.units import TIME, Clock, Unit, as_unit, clock_of, split_heading


class Role(StrEnum):
    NAME = "name"
    FEATURE = "feature"
    EFFORT = "effort"
    DURATION = "duration"  # a length of time, or the date on which the work ended
    DATE = "date"
    GROUP = "group"
    AFTERWARDS = "afterwards"
    IGNORED = "ignored"

    @property
    def is_single(self) -> bool:
        """Whether at most one column can have this role."""
        return self.is_target or self in (Role.NAME, Role.DATE, Role.GROUP)

    @property
    def is_target(self) -> bool:
        return self in (Role.EFFORT, Role.DURATION)

    def suits(self, kind: Kind) -> bool:
        match self:
            case Role.EFFORT:
                return kind is Kind.NUMBER
            case Role.DATE | Role.DURATION:
                return kind in (Kind.DATE, Kind.NUMBER)
        return True


class Column(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    kind: Kind
    role: Role = Role.FEATURE
    reason: str = ""  # why it has this role
    unit: str = ""
    labels: tuple[tuple[str, str], ...] = ()  # (code, what it stands for)
    heading: str = ""  # what its file calls it, if it has been renamed
    finished: tuple[str, ...] = ()  # the statuses that mean finished, if the user has said
    direction: Direction = Direction.AUTO  # which way effort may go as it grows

    @property
    def measured_in(self) -> Unit | None:
        """Its name may give it: "Estimate (hours)". Effort is always work, whatever its name says."""
        unit = as_unit(self.unit) or split_heading(self.name)[1] or split_heading(self.heading)[1]
        if unit is None or unit.dimension != TIME:
            return unit
        if self.role is Role.DURATION:  # on the calendar, unless it says "working days"
            named = split_heading(self.name)[1]
            return replace(unit, clock=(named and named.clock) or unit.clock or Clock.CALENDAR)
        return replace(
            unit, clock=Clock.WORK if self.role is Role.EFFORT else unit.clock or clock_of(self.name)
        )

    @property
    def may_have_direction(self) -> bool:
        return self.role is Role.FEATURE and self.kind in (Kind.NUMBER, Kind.ORDERED, Kind.DATE)

    def label(self, level: str) -> str:
        return next((label for code, label in self.labels if code == level), level)
