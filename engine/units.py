"""Every unit that Precedent knows, and the only place that converts one into another."""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from engine.errors import InputError
from engine.vocabulary import Term, mentions, says_only, terms

TIME, SHARE, CODE = "time", "share", "LOC"  # dimensions; any other unit, each currency too, is its own
CURRENCIES = frozenset("USD EUR GBP ¥ INR RUB BRL CAD AUD PLN CHF NZD SEK NOK DKK CZK ZAR".split())
_EXACT_HOURS = {"seconds": 1 / 3600, "minutes": 1 / 60, "hours": 1.0}
_ELAPSED_HOURS = _EXACT_HOURS | {"days": 24.0, "weeks": 168.0, "months": 730.5, "years": 8766.0}
_SHARES = {"%": 0.01, "fraction": 1.0}
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_PREFIXES = {1e3: "k", 1e6: "M", 1e9: "bn"}


class Clock(Enum):
    """Three days are 24 hours of someone's work, but 72 hours on the wall."""

    WORK = auto()
    CALENDAR = auto()


@dataclass(frozen=True)
class WorkingCalendar:
    hours_a_day: float = 8.0
    days_a_month: float = 20.0

    def __post_init__(self) -> None:
        if not (0 < self.hours_a_day <= 24 and 0 < self.days_a_month <= 31):
            raise InputError("A working day has up to 24 hours, and a month up to 31 working days.")

    def hours_in(self, base: str) -> float:
        day, month = self.hours_a_day, self.hours_a_day * self.days_a_month
        return (
            _EXACT_HOURS.get(base)
            or {"days": day, "weeks": 5 * day, "months": month, "years": 12 * month}[base]
        )

    def __str__(self) -> str:
        return f"{self.hours_a_day:g} hours a day, 5 days a week and {self.days_a_month:g} a month"


@dataclass(frozen=True)
class Unit:
    base: str  # "" if only the scale is known, as under the heading "Cost (thousands)"
    scale: float = 1.0
    clock: Clock | None = None  # None if the spelling does not say, as with "days"

    @property
    def dimension(self) -> str:
        return TIME if self.base in _ELAPSED_HOURS else SHARE if self.base in _SHARES else self.base

    @property
    def is_money(self) -> bool:
        return self.base in CURRENCIES

    @property
    def name(self) -> str:
        """The spelling that a project stores. `parse_unit` reads it back."""
        if self.scale == 1:
            return self.base
        if (self.base, self.scale) == (CODE, 1e3):
            return "KLOC"
        if self.is_money and self.scale in _PREFIXES:
            return _PREFIXES[self.scale] + _SIGNS.get(self.base, self.base)
        scale = {1e3: "thousand", 1e4: "万", 1e5: "lakh", 1e6: "million", 1e7: "crore", 1e8: "亿"}
        return f"{scale.get(self.scale, 'billion')} {self.base}".strip()

    def __str__(self) -> str:
        if self.base in _EXACT_HOURS or self.dimension != TIME or self.clock is None:
            return self.name
        return self.name.replace(
            self.base, ("person-" if self.clock is Clock.WORK else "calendar ") + self.base
        )


HOURS = Unit("hours")
_SCALED = {
    "KLOC": Unit(CODE, 1e3),
    "MLOC": Unit(CODE, 1e6),
    "k€": Unit("EUR", 1e3),
    "M€": Unit("EUR", 1e6),
    "M$": Unit("USD", 1e6),
}


def _unit_named(name: str) -> Unit:
    """From a key of the vocabulary's tables."""
    prefix, _, base = name.rpartition("-")
    clock = {"person": Clock.WORK, "calendar": Clock.CALENDAR}.get(prefix)
    return _SCALED.get(name) or Unit(base, clock=clock)


def _units_of(term: Term) -> list[Unit]:
    if not term.meanings and term.text[1:].upper() in CURRENCIES and term.text[0] in "km":  # kEUR, MUSD
        return [Unit(term.text[1:].upper(), 1e3 if term.text[0] == "k" else 1e6)]
    return [_unit_named(meaning[5:]) for meaning in sorted(term.meanings) if meaning.startswith("unit:")]


def _scale_of(term: Term) -> float | None:
    return next((float(meaning[6:]) for meaning in term.meanings if meaning.startswith("scale:")), None)


def _read_terms(parts: list[Term], is_time: bool) -> Unit | None:
    """A unit, a scale, or both. "PT" is person-days where time is expected, and otherwise points."""
    scales = [place for place, term in enumerate(parts) if _scale_of(term)]
    if is_time and len(parts) == 1 and _units_of(parts[0]):  # "m" is then minutes, and not millions
        scales = []
    rest = [_units_of(term) for place, term in enumerate(parts) if place not in scales[:1]]
    if not parts or len(rest) > 1 or not all(rest):
        return None
    unit = min(rest[0], key=lambda one: (one.dimension == TIME) != is_time) if rest else Unit("")
    return replace(unit, scale=unit.scale * (_scale_of(parts[scales[0]]) or 1)) if scales else unit


def _names_currency(text: str) -> bool:
    """ "SEK" is the Swedish krona, and "Sek." a German second."""
    return not CURRENCIES.isdisjoint(re.findall("[A-Z]{3}", text))


def _is_slight(term: Term) -> bool:
    return "filler" in term.meanings and not _units_of(term)


@lru_cache(maxsize=4096)
def parse_unit(text: str, *, is_time: bool = False) -> Unit | None:
    """The unit that the whole text spells: "h", "Personentage", "k€", "$M", "in thousands of euros"."""
    parts = [term for term in terms(text) if not _is_slight(term)]
    return _read_terms(parts, is_time and not _names_currency(text))


def as_unit(text: str, *, is_time: bool = True) -> Unit | None:
    """A word that is no known unit, such as "screens", is a unit of its own."""
    return parse_unit(text, is_time=is_time) or (Unit(text) if text else None)


def suggests_time(name: str) -> bool:
    return mentions(name, "effort", "time", "duration", "capacity", "forecast", "actual") and not mentions(
        name, "cost", "size"
    )


@lru_cache(maxsize=8192)
def split_heading(name: str) -> tuple[tuple[str, ...], Unit | None]:
    """A heading's words apart from its unit, and that unit: "Effort (k€)", "effort_hours", "Hours sold"."""
    parts = [term for term in terms(name) if not _is_slight(term)]
    is_rate = any("rate" in term.meanings and not _units_of(term) for term in parts)
    for end in () if is_rate else range(len(parts), 0, -1):
        for start in range(max(end - 2, 0), end):
            unit = _read_terms(parts[start:end], suggests_time(name) and not _names_currency(name))
            if unit and _stands_as_unit(name, parts, start, end, unit):
                is_ratio = "/" in name and any(map(_units_of, parts[:start]))  # "hours/FP"
                return tuple(term.text for term in (*parts[:start], *parts[end:])), None if is_ratio else unit
    return tuple(term.text for term in parts), None


def _stands_as_unit(name: str, parts: list[Term], start: int, end: int, unit: Unit) -> bool:
    """A letter or two is a unit in "Effort (d)" and "effort_d", but not in "Phase D" or "PM experience"."""
    text = "".join(term.text for term in parts[start:end])
    if unit.base and (len(text) > 2 or not text.isascii() or not text.isalpha()):
        return text not in ("min", "second", "sec", "person", "tag") or 0 < start == len(parts) - 1
    if text == "m" and unit.base:  # minutes, months or millions
        return False
    is_amount = mentions(name, "effort", "time", "duration", "cost", "size", "forecast", "actual")
    return end == len(parts) and (is_amount or name.rstrip().endswith((")", "]")))


def clock_of(name: str) -> Clock:
    """Whether the time in a column is work, as in "Estimate (days)", or passes on the calendar."""
    unit = split_heading(name)[1]
    if unit and unit.clock:
        return unit.clock
    if mentions(name, "effort"):
        return Clock.WORK
    is_long = unit is not None and unit.base in ("weeks", "months", "years")
    is_bare = is_long and says_only(name, "thing", *(f"unit:{base}" for base in _ELAPSED_HOURS))
    return (
        Clock.CALENDAR
        if is_bare or mentions(name, "duration", "length", "calendar", "capacity")
        else Clock.WORK
    )


def factor(source: Unit, target: Unit, calendar: WorkingCalendar) -> float | None:
    """How many of `target` one `source` is. None if they do not measure the same thing."""
    scale = source.scale / target.scale
    if not source.base or not target.base:
        return scale
    if source.dimension != target.dimension or {source.clock, target.clock} >= set(Clock):
        return None
    if source.dimension == SHARE:
        return scale * _SHARES[source.base] / _SHARES[target.base]
    if source.dimension != TIME:
        return scale
    hours_in = (
        _ELAPSED_HOURS.__getitem__ if Clock.CALENDAR in (source.clock, target.clock) else calendar.hours_in
    )
    return scale * hours_in(source.base) / hours_in(target.base)


def needs_calendar(source: Unit, target: Unit) -> bool:
    """Whether converting between them depends on how long a working day is."""
    bases = {source.base, target.base}
    is_work = source.dimension == target.dimension == TIME and Clock.CALENDAR not in (
        source.clock,
        target.clock,
    )
    return is_work and len(bases) > 1 and not bases <= _EXACT_HOURS.keys()


def is_time(unit: str) -> bool:
    return (known := parse_unit(unit, is_time=True)) is not None and known.dimension == TIME


def effort_label(unit: str) -> str:
    """For people: "49 months" would read as a schedule, so it is "49 person-months"."""
    known = parse_unit(unit, is_time=True)
    return str(replace(known, clock=Clock.WORK)) if known and known.dimension == TIME else unit


def rounded(value: float, digits: int | None = None) -> float:
    """No more precise than an estimate is: three significant digits after a 1, else two. 1,250 but 4,200."""
    if digits is None:
        digits = 3 if f"{abs(value):e}".startswith("1") else 2
    return float(f"{value:.{digits}g}")
