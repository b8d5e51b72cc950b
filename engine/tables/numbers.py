"""Numbers as people write them: marks, currencies, units, bounds and intervals."""

import math
import re
import unicodedata
from typing import NamedTuple

from engine.tables.vocabulary import CURRENCIES, HOURS_IN, known_unit

# How the SHAP-Mixup paper turns a bound into a value (its section 4.2).
LOWER_BOUND_FACTOR, UPPER_BOUND_FACTOR = 1.1, 0.9

_DIGITS = r"(?:\d(?:[\d.,]|[ '’](?=\d{3}))*|[.,]\d+)(?:e[-+]?\d{1,3})?"
_CURRENCY = r"[$€£¥₹]|us\$|[a-z]{3}(?= ?[-\d])"
_SINGLE = re.compile(
    rf"(?P<bound>[<>≤≥]=?|[~≈])? ?(?P<sign>[-+])?(?P<before>{_CURRENCY})? ?(?P<inner>-)?(?P<digits>{_DIGITS})"
    r"(?P<plus>\+|-$)?(?P<gap> ?)(?P<scale>(?:k|m|bn)(?![a-z]))? ?(?P<after>\D{1,20})?"
)
_INTERVAL = re.compile(rf"({_CURRENCY})? ?({_DIGITS}) ?(?:-|to|\.\.) ?[$€£¥₹]?({_DIGITS}) ?(\D{{1,20}})?")
_BETWEEN = re.compile(r"(?<=\S)\s*(?:\bto\b|\.\.+|[/;–]|(?<=[\d\s])-(?=[\s\d]))\s*(?=\S)", re.IGNORECASE)
_BRACKETS = re.compile(r"\[[ _]*(-?[\d.]+)(?:[ _]*[,;][ _]*(-?[\d.]+))?[ _]*\]")
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?")
_TRACKED = re.compile(
    r"(?:(\d+) ?w,? ?)?(?:(\d+) ?d,? ?)?(?:(\d+) ?h,? ?)?(?:(\d+) ?m(?:ins?)?)?"
)  # 1w 2d 3h 30m
_THREE_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}|\d*")
_SCALES = {"k": 1e3, "m": 1e6, "bn": 1e9}
_OTHER_MARK = {".": ",", ",": "."}


class Written(NamedTuple):
    """A number whose decimal mark is still open. Several parts are a span, whose value is its middle."""

    parts: tuple[str, ...]
    factor: float = 1.0
    unit: str = ""
    is_exact: bool = True

    def value(self, decimal: str) -> float:
        parts = self.parts[1:-1] or self.parts
        return self.factor * sum(_read(part, decimal) for part in parts) / len(parts)

    def ends(self, decimal: str) -> tuple[float, float]:
        return self.factor * _read(self.parts[0], decimal), self.factor * _read(self.parts[-1], decimal)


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
    mark = proven_mark(digits) or decimal
    whole, _, fraction = re.sub("[ '’]", "", digits).partition(mark)
    whole = whole.replace(_OTHER_MARK[mark], ",")
    if "," in whole and not _GROUPED.fullmatch(whole.lstrip("-")):
        raise ValueError(digits)
    return float(whole.replace(",", "") + ("." + fraction if fraction else ""))


def _single(found: re.Match[str]) -> Written | None:
    before = known_unit(found["before"]) if found["before"] else ""
    scale, after = found["scale"] or "", found["after"] or ""
    # Any word may follow after a space; glued to the digits it must be a known unit, or "3GL" would be 3.
    unit = known_unit(after) or (after if found["gap"] and after.isalpha() else None) if after else ""
    if unit is None or before is None or (before and before not in CURRENCIES):
        return None
    unit = before or unit
    if scale == "m" and unit not in CURRENCIES:
        scale, unit = "", "m"
    factor = _SCALES.get(scale, 1.0) * (-1 if "-" in (found["sign"], found["inner"], found["plus"]) else 1)
    bound = (found["bound"] or " ")[0]
    if bound in ">≥" or found["plus"] == "+":
        return Written((found["digits"],), factor * LOWER_BOUND_FACTOR, unit, is_exact=False)
    if bound in "<≤":
        return Written((found["digits"],), factor * UPPER_BOUND_FACTOR, unit, is_exact=False)
    return Written((found["digits"],), factor, unit)


def _match(text: str) -> Written | None:
    if text.startswith("(") and text.endswith(")"):  # an accountant's negative
        inner = _match(text[1:-1].strip("()"))
        return inner and inner._replace(factor=-inner.factor)
    if (found := _SINGLE.fullmatch(text)) and (written := _single(found)):
        return written
    if found := _BRACKETS.fullmatch(text):
        return Written(tuple(filter(None, found.groups())), is_exact=False)
    if found := _CLOCK.fullmatch(text):
        return Written(("1",), int(found[1]) + int(found[2]) / 60 + int(found[3] or 0) / 3600, "hours")
    if (found := _TRACKED.fullmatch(text)) and text:
        parts = zip(found.groups("0"), ("weeks", "days", "hours", "minutes"), strict=True)
        longest = "days" if found[1] or found[2] else "hours"
        return Written(
            ("1",), sum(int(count) * HOURS_IN[part] for count, part in parts) / HOURS_IN[longest], longest
        )
    if found := _INTERVAL.fullmatch(text):
        unit = known_unit(found[1] or found[4]) if found[1] or found[4] else ""
        if unit is not None and any(_read(found[2], mark) <= _read(found[3], mark) for mark in ".,"):
            return Written((found[2], found[3]), 1.0, unit, is_exact=False)
    return None


def parse_number(text: str) -> Written | None:
    if len(text) > 60:
        return None
    if text.isascii() and text.replace(".", "", 1).isdigit():  # nearly every number, so it skips the patterns
        return Written((text,))
    if not text.isascii():
        text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", text))
    try:
        written = _match(text.strip().lstrip("'").lower())
        return written if written and math.isfinite(written.value(".")) else None
    except ValueError:
        return None


def span_parts(text: str) -> list[str]:
    """Of "300 to 450" or "300 / 350 / 450", and none of anything else. A unit at the end holds for all."""
    parts = _BETWEEN.split(text.strip()) if len(text) <= 200 else []
    numbers = [number for part in parts if (number := parse_number(part))]
    if len(parts) not in (2, 3) or len(numbers) < len(parts):
        return []
    last, ending = numbers[-1], re.split(r"\d", parts[-1])[-1]

    def shares_ending(number: Written) -> bool:
        """In "1 to 2k" both are thousands, but not in "500 to 2k"."""
        is_bare = number == Written(number.parts)
        return (
            is_bare
            and last.is_exact
            and (last.factor == 1 or number.value(".") * last.factor <= last.value("."))
        )

    return [part + ending if shares_ending(one) else part for part, one in zip(parts, numbers, strict=True)]


def parse_span(text: str) -> Written | None:
    """A span from low to high, all in one unit."""
    numbers = [number for part in span_parts(text) if (number := parse_number(part))]
    orders = ([one.value(mark) for one in numbers] for mark in ".,")
    is_alike = len({(one.factor, one.unit) for one in numbers}) == 1 and all(one.is_exact for one in numbers)
    if not is_alike or not any(values == sorted(values) for values in orders):
        return None
    return numbers[0]._replace(parts=tuple(one.parts[0] for one in numbers), is_exact=False)
