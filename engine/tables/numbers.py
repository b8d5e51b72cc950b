"""Quantities as people write them: marks, scales, units, bounds, sums such as "1d 4h", and spans."""

import math
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple

from engine.units import TIME, Unit, parse_unit

# How the SHAP-Mixup paper turns a bound into a value (its section 4.2).
LOWER_BOUND_FACTOR, UPPER_BOUND_FACTOR = 1.1, 0.9

_DIGITS = r"(?:\d(?:[\d.,]|[ '’](?=\d{3}))*|[.,]\d+)(?:e[-+]?\d{1,3})?"
_CURRENCY = r"[a-z]{0,2}[$€£¥₹₽]|[a-z]{3,4}(?= ?[-\d])"
_SINGLE = re.compile(
    rf"(?P<bound>[<>≤≥]=?|[~≈])? ?(?P<sign>[-+])?(?P<before>{_CURRENCY})? ?(?P<inner>-)?(?P<digits>{_DIGITS})"
    r"(?P<plus>\+|-$)?(?P<gap> ?)(?P<after>[^\d:;<>=]{1,30})?"
)
_BETWEEN = re.compile(r"(?<=\S)\s*(\bto\b|\.\.+|[/;](?= ?\D?\d)|-(?= ?\D?\d))\s*(?=\S)")
_BRACKETS = re.compile(r"\[[ _]*(-?[\d.]+)(?:[ _]*[,;][ _]*(-?[\d.]+))?[ _]*\]")
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?|(\d+) ?h ?([0-5]\d)")
_PART = re.compile(r"(\d+(?:[.,]\d+)?) ?([^\d\s,]+)(?:,| and)? ?")  # of "1w 2d 3h 30m"
_ISO_DURATION = re.compile(r"p(?:0y)?(?:0m)?(?:(\d+)d)?t(?=\d)(?:([\d.]+)h)?(?:([\d.]+)m)?(?:([\d.]+)s)?")
_TIMEDELTA = re.compile(r"(\d+) days?,? (\d+):(\d\d):(\d\d(?:\.\d+)?)")  # as Python and databases print it
_ABOUT = re.compile(r"^(?:ca|approx|about|circa|env|aprox|ок)\.? ?(?=\d)")
_THREE_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}|\d*")
_OTHER_MARK = {".": ",", ",": "."}


class Amount(NamedTuple):
    """Its decimal mark is still open, and so is its unit: "m" depends on the column."""

    digits: str
    factor: float = 1.0
    unit: str = ""  # as it was spelled, with any scale


class Written(NamedTuple):
    """One value, the two ends of a span, or low, likely and high. Each is a sum of amounts."""

    points: tuple[tuple[Amount, ...], ...]
    is_bound: bool = False
    is_listed: bool = False  # as in "2/3", which is a span only where one is expected

    @classmethod
    def of(cls, value: float, unit: str = "") -> Written:
        return cls(((Amount("1", value, unit),),))

    @property
    def amounts(self) -> list[Amount]:
        return [amount for point in self.points for amount in point]

    def figures(self, decimal: str, size: Callable[[str], float]) -> tuple[float, float, float]:
        """Low, likely and high. `size` gives the worth of each unit."""
        values = [
            sum(_read(digits, decimal) * factor * size(unit) for digits, factor, unit in point)
            for point in self.points
        ]
        return values[0], values[1] if len(values) == 3 else (values[0] + values[-1]) / 2, values[-1]

    @property
    def rises(self) -> bool:
        """As far as can be told without knowing what its units are worth."""
        if len(self.points) == 1 or len({amount.unit for amount in self.amounts}) > 1:
            return True
        return any(list(both) == sorted(both) for both in (self.figures(mark, lambda _: 1) for mark in ".,"))


def is_ambiguous(digits: str) -> bool:
    """1.234 and 1,234 can each be a little over one or a little over a thousand."""
    return _THREE_DECIMALS.fullmatch(digits) is not None


def proven_mark(digits: str) -> str | None:
    """The decimal mark that this spelling proves, if any."""
    last = max(digits.rfind("."), digits.rfind(","))
    if last < 0 or is_ambiguous(digits):
        return None
    return _OTHER_MARK[digits[last]] if digits.count(digits[last]) > 1 else digits[last]


def _read(digits: str, decimal: str) -> float:
    if digits.isdigit():
        return float(digits)
    mark = proven_mark(digits) or decimal
    whole, _, fraction = re.sub("[ '’]", "", digits).partition(mark)
    whole = whole.replace(_OTHER_MARK[mark], ",")
    if "," in whole and not _GROUPED.fullmatch(whole.lstrip("-")):
        raise ValueError(digits)
    return float(whole.replace(",", "") + ("." + fraction if fraction else ""))


def _single(found: re.Match[str]) -> Written | None:
    before, after = found["before"] or "", found["after"] or ""
    spelled = f"{before} {after}".strip()
    unit = parse_unit(spelled)
    if before and (currency := parse_unit(before)) and not unit and parse_unit(after) == currency:
        spelled, unit = before, currency  # "$5 USD"
    # Any word may follow after a space; glued to the digits it must be a known unit, or "3GL" would be 3.
    if (
        not (unit and unit.is_money)
        if before
        else after and not unit and not (found["gap"] and after.isalpha())
    ):
        return None
    factor = -1.0 if "-" in (found["sign"], found["inner"], found["plus"]) else 1.0
    bound = (found["bound"] or " ")[0]
    if bound in ">≥" or found["plus"] == "+":
        factor *= LOWER_BOUND_FACTOR
    elif bound in "<≤":
        factor *= UPPER_BOUND_FACTOR
    return Written(((Amount(found["digits"], factor, spelled),),), is_bound=abs(factor) != 1)


def _time(text: str) -> Written | None:
    if found := _CLOCK.fullmatch(text):
        hours, minutes = int(found[1] or found[4]), int(found[2] or found[5])
        return Written.of(hours + minutes / 60 + int(found[3] or 0) / 3600, "hours")
    if found := _ISO_DURATION.fullmatch(text) or _TIMEDELTA.fullmatch(text):  # their days are 24 hours long
        parts = zip(found.groups("0"), (24, 1, 1 / 60, 1 / 3600), strict=True)
        return Written.of(sum(float(count) * hours for count, hours in parts), "hours")
    amounts = tuple(Amount(digits, 1.0, unit) for digits, unit in _PART.findall(text))
    units = (parse_unit(amount.unit, is_time=True) for amount in amounts)
    is_sum = (
        len(amounts) > 1 and not _PART.sub("", text) and all(one and one.dimension == TIME for one in units)
    )
    return Written((amounts,)) if is_sum else None


def _value(text: str) -> Written | None:
    if text.startswith("(") and text.endswith(")"):  # an accountant's negative
        inner = _value(text[1:-1].strip("()"))
        negated = inner and tuple(amount._replace(factor=-amount.factor) for amount in inner.amounts)
        return Written((negated,)) if negated else None
    return ((found := _SINGLE.fullmatch(text)) and _single(found)) or _time(text)


def _sharing_units(points: list[tuple[Amount, ...]]) -> list[tuple[Amount, ...]]:
    """A unit at either end holds for bare numbers. In "1 to 2k" both are thousands, but not in "500 to 2k"."""
    last = points[-1][0]
    spelled = " ".join(dict.fromkeys(f"{points[0][0].unit} {last.unit}".split()))
    spelled = spelled if parse_unit(spelled) else last.unit or points[0][0].unit
    unit = parse_unit(spelled) or Unit("")

    def shared(amount: Amount) -> Amount:
        own = parse_unit(amount.unit)
        is_lacking = not amount.unit or (own is not None and own.is_money and own == Unit(unit.base))
        is_larger = unit.scale > 1 and _read(amount.digits, ",") > _read(last.digits, ",") < _read(
            amount.digits, "."
        )
        return amount._replace(unit=spelled) if is_lacking and not is_larger else amount

    return [(shared(point[0]), *point[1:]) for point in points]


def _span(text: str) -> Written | None:
    if found := _BRACKETS.fullmatch(text):
        return Written(tuple((Amount(digits),) for digits in found.groups() if digits))
    pieces = _BETWEEN.split(text)
    values = [value for piece in pieces[::2] if (value := _value(piece)) and not value.is_bound]
    if len(pieces) not in (3, 5) or len(values) < len(pieces[::2]):
        return None
    is_listed = len(values) == 3 or pieces[1] in "/;"
    return Written(tuple(_sharing_units([value.points[0] for value in values])), is_listed=is_listed)


def parse_quantity(text: str) -> Written | None:
    """The one parser of numbers and spans, whether they are typed, pasted or imported."""
    if len(text) > 100:
        return None
    if text.isascii() and text.replace(".", "", 1).isdigit():  # nearly every number, so it skips the patterns
        return Written(((Amount(text),),))
    if not text.isascii():
        text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text))
    text = _ABOUT.sub("", text.strip().lstrip("'").lower())
    try:
        written = _value(text) or _span(text)
        return written if written and math.isfinite(sum(written.figures(".", lambda _: 1))) else None
    except ValueError:
        return None


def parse_number(text: str, *, with_spans: bool = False) -> Written | None:
    """Without what is more likely a code: "12-3", and "2020/2021" where no span is expected."""
    written = parse_quantity(text)
    return written if written and written.rises and (with_spans or not written.is_listed) else None
