"""Effort in other units, and its cost."""

from typing import Annotated

from msgspec import Meta, Struct

from engine.units import HOURS, Clock, Unit, WorkingCalendar, factor, is_time, parse_unit


class Conversions(Struct, frozen=True, forbid_unknown_fields=True):
    hours_a_day: Annotated[float, Meta(gt=0, le=24)] = WorkingCalendar.hours_a_day
    days_a_month: Annotated[float, Meta(gt=0, le=31)] = WorkingCalendar.days_a_month
    hourly_rate: Annotated[float, Meta(gt=0, lt=1e12)] | None = None
    currency: str = ""

    @property
    def calendar(self) -> WorkingCalendar:
        return WorkingCalendar(self.hours_a_day, self.days_a_month)

    def equivalents(self, effort: float, unit: str) -> list[tuple[float, str]]:
        """In the other units of time, then as money. Nothing if the unit is not one of time."""
        if not is_time(unit) or (own := parse_unit(unit, is_time=True)) is None:
            return []

        def in_terms_of(other: Unit) -> float:
            return effort * (factor(Unit(own.base, own.scale), other, self.calendar) or 0)

        others = [Unit(base, clock=Clock.WORK) for base in ("hours", "days", "months") if base != own.name]
        found = [(in_terms_of(other), str(other)) for other in others]
        return found + (
            [(in_terms_of(HOURS) * self.hourly_rate, self.currency or "in cost")] if self.hourly_rate else []
        )

    def hours_in(self, unit: str) -> float | None:
        """The hours of work in one of the unit. Money needs the hourly rate, in the same currency."""
        own = parse_unit(unit, is_time=True)
        if own and own.is_money and self.hourly_rate:
            paid_in = parse_unit(self.currency) or Unit(own.base)
            return (factor(own, paid_in, self.calendar) or 0) / self.hourly_rate or None
        return factor(Unit(own.base, own.scale), HOURS, self.calendar) if own and is_time(unit) else None
