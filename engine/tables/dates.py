"""Dates as people write them. Month names are matched here because strptime follows the system's locale."""

import re
from collections.abc import Iterable
from datetime import date
from functools import lru_cache

from engine.vocabulary import MONTHS, unaccented

_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_YEAR_FIRST = re.compile(r"((?:19|20)\d\d)[-/.年] ?(\d\d?|[a-zа-я]+)(?:[-/.月] ?(\d\d?)日?|月)?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d\d|(?:19|20)\d\d)")
_MONTH_YEAR = re.compile(r"(\d\d?(?=/)|[a-zа-я]+)\.?[-/ ]+(\d\d|(?:19|20)\d\d)")
_DAY_NAME_YEAR = re.compile(r"(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([a-zа-я]+)[.,]?[-/ ]?(\d\d|\d{4})")
_NAME_DAY_YEAR = re.compile(r"([a-zа-я]+)\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d\d|\d{4})")
_CLOCK = re.compile(
    r"(\d\d?):([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:z|utc|gmt)?(?:([-+]\d\d):?(\d\d)?)?"
)
_EPOCH = date(1970, 1, 1)
SECONDS_A_DAY = 86_400
EXCEL_EPOCH_DAYS = 25_569  # a spreadsheet's serial number for 1 January 1970


def _fields(text: str, day_first: bool) -> tuple[str, str, str] | None:
    if found := _YEAR_FIRST.fullmatch(text):
        is_decimal = found[3] is None and "." in text
        return None if is_decimal else (found[1], found[2], found[3] or "1")
    if found := _YEAR_LAST.fullmatch(text):
        first, second = int(found[1]), int(found[3])
        if first > 12 or (second <= 12 and (day_first or found[2] == ".")):
            return found[4], found[3], found[1]
        return found[4], found[1], found[3]
    if found := _DAY_NAME_YEAR.fullmatch(text):
        return found[3], found[2], found[1]
    if found := _NAME_DAY_YEAR.fullmatch(text):
        return found[3], found[1], found[2]
    if (found := _MONTH_YEAR.fullmatch(text)) and (found[1].isalpha() or len(found[2]) == 4):
        return found[2], found[1], "1"
    return None


def full_year(two_digits: int) -> int:
    return two_digits + (2000 if two_digits < 50 else 1900)


@lru_cache(maxsize=2**15)
def _days(text: str, day_first: bool) -> int | None:
    plain = unaccented(text.lower()).replace(" de ", " ")
    if not (fields := _fields(_WEEKDAY.sub("", plain.strip(" ,T")), day_first)):
        return None
    year, month = int(fields[0]), int(fields[1]) if fields[1].isdigit() else MONTHS.get(fields[1], 0)
    if year < 100:
        year = full_year(year)
    try:
        return (date(year, month, int(fields[2])) - _EPOCH).days
    except ValueError:
        return None


@lru_cache(maxsize=2**15)
def _seconds(text: str) -> int | None:
    if not (found := _CLOCK.fullmatch(text.lower().strip())) or int(found[1]) > 24:
        return None
    hour = int(found[1]) % 12 + 12 * (found[4] == "pm") if found[4] else int(found[1])
    offset = int(found[5]) * 3600 + int(found[5][0] + (found[6] or "0")) * 60 if found[5] else 0
    return hour * 3600 + int(found[2]) * 60 + int(found[3] or 0) - offset


def parse_date(text: str, day_first: bool = True) -> int | None:
    """Seconds since 1970, in UTC if it names a time zone. `day_first` settles 01/02/2024."""
    colon = text.find(":")
    if colon < 0:
        days = _days(text, day_first) if len(text) < 40 else None
        return None if days is None else days * SECONDS_A_DAY
    cut = max(text.rfind(" ", 0, colon), text.rfind("T", 0, colon))
    if cut < 0 or (days := _days(text[:cut], day_first)) is None:
        return None
    seconds = _seconds(text[cut + 1 :].partition(" (")[0])  # JavaScript adds the zone's name
    return None if seconds is None else days * SECONDS_A_DAY + seconds


def day_order(texts: Iterable[str]) -> tuple[set[bool], str | None]:
    """Which orders the dates prove (True for day first), and one date that could be read either way."""
    proven, open_date = set(), None
    for text in texts:
        if (found := _YEAR_LAST.match(text)) and found[2] != ".":
            first, second = int(found[1]), int(found[3])
            if max(first, second) > 12:
                proven.add(first > 12)
            elif first != second:
                open_date = min(open_date or found[0], found[0])
    return proven, open_date
