"""Effort in other units, and its cost."""

from typing import Annotated

from msgspec import Meta, Struct

from engine.tables.vocabulary import HOURS_IN, known_unit


class Conversions(Struct, frozen=True, forbid_unknown_fields=True):
    hours_a_day: Annotated[float, Meta(gt=0, le=24)] = HOURS_IN["days"]
    days_a_month: Annotated[float, Meta(gt=0, le=31)] = HOURS_IN["months"] / HOURS_IN["days"]
    hourly_rate: Annotated[float, Meta(gt=0, lt=1e12)] | None = None
    currency: str = ""

    @property
    def hours_in(self) -> dict[str, float]:
        day, month = self.hours_a_day, self.hours_a_day * self.days_a_month
        return HOURS_IN | {"days": day, "weeks": 5 * day, "months": month, "years": 12 * month}

    def equivalents(self, effort: float, unit: str) -> list[tuple[float, str]]:
        """In the other units of time, then as money. Nothing if the unit is not one of time."""
        own, hours_in = known_unit(unit), self.hours_in
        if own not in hours_in:
            return []
        hours = effort * hours_in[own]
        found = [(hours / hours_in[other], other) for other in ("hours", "days", "months") if other != own]
        return found + ([(hours * self.hourly_rate, self.currency or "in cost")] if self.hourly_rate else [])
