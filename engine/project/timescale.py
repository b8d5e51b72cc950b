"""What a duration means in dates and in people."""

from dataclasses import dataclass
from datetime import date, timedelta

from engine.cases.casebase import CaseBase
from engine.cases.durations import days_in, duration_unit
from engine.cases.schema import Role
from engine.cases.targets import DURATION
from engine.project.conversions import Conversions
from engine.project.planned import Terms
from engine.units import Unit

_WITHOUT_A_COLUMN = Unit("months")  # for judged durations


def after(start: date, days: float) -> date:
    return start + timedelta(days=round(min(days, (date.max - start).days)))


@dataclass(frozen=True)
class Timescale:
    name: str  # of the duration's unit, for programs
    label: str  # and for people
    unit: Unit | None  # None if the history does not say
    people: float | None  # the team that gets through one unit of effort in one unit of duration

    @classmethod
    def of(cls, cases: CaseBase, conversions: Conversions) -> Timescale:
        column, timed = cases.with_role(Role.DURATION), cases.for_target(DURATION)
        unit = duration_unit(column) if column else _WITHOUT_A_COLUMN
        names = (timed.unit_name, timed.unit) if column else (_WITHOUT_A_COLUMN.name,) * 2
        hours, calendar = conversions.hours_in(cases.unit_name), conversions.calendar
        if unit is None or hours is None:
            return cls(*names, unit, None)
        if unit.base in ("months", "years"):
            return cls(*names, unit, hours / (unit.scale * calendar.hours_in(unit.base)))
        return cls(*names, unit, hours / (days_in(unit) / 7 * calendar.hours_in("weeks")))

    def finish(self, start: date | None, duration: float) -> date | None:
        return after(start, duration * days_in(self.unit)) if start and self.unit else None

    def deadline(self, terms: Terms, today: date) -> float | None:
        """As a duration. A date counts from the start, or from today; one that has passed leaves no time."""
        if terms.due and self.unit:
            return max((terms.due - (terms.start or today)).days, 0) / days_in(self.unit)
        return terms.deadline
