"""Weka's ARFF format. It also takes what other programs write, such as lists of values over several lines."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from engine.errors import InputError, quoted
from engine.tables.dates import full_year
from engine.tables.limits import check_extent
from engine.tables.sheet import Sheet
from engine.vocabulary import MONTHS

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_UNCOMMENTED = re.compile(rf"(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*+")
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*?\}}(?=\s*(?:\{{|$))|\w+)\s*(.*)", re.IGNORECASE
)
_VALUE = re.compile(rf"{_QUOTED}|[^,\s](?:[^,\t]*[^,\s])?")
_WORD = re.compile(rf"{_QUOTED}|[^,\s]+")
_WEIGHT = re.compile(r"(?<=[^\s,])[\s,]*\{\s*[\d.]+(?:[eE][-+]?\d+)?\s*\}$")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
# The letters of Java's SimpleDateFormat. Any other, such as a weekday or a time zone, is passed over.
_DATE_FIELDS = {"y": "year", "M": "month", "d": "day", "H": "hour", "h": "hour", "m": "minute", "s": "second"}
_DEFAULT_DATES = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class _Attribute:
    name: str
    levels: list[str] | None = None
    read_date: Callable[[str], object] | None = None

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving it out."""
        return self.levels[0] if self.levels else "" if self.read_date else "0"


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] != token[-1] or token[0] not in "'\"":
        return token
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1])


def _date_reader(declared: str) -> Callable[[str], object]:
    fields, pattern = [], ""
    for literal, run, letter, other in re.findall(r"'([^']*)'|(([A-Za-z])\3*)|(.)", declared):
        if letter in _DATE_FIELDS or letter == "a":
            fields.append(_DATE_FIELDS.get(letter, "half"))
            is_named = letter == "a" or (letter == "M" and len(run) > 2)
            pattern += r"([^\W\d]+)" if is_named else r"(\d{4}|\d\d)" if letter == "y" else r"(\d\d?)"
        else:
            pattern += ".+?" if letter else re.escape(literal or other)

    def read(text: str) -> object:
        """Text that does not fit is left to be read like any table's."""
        if not (found := re.fullmatch(pattern, text)):
            return text
        parts = dict(zip(fields, found.groups(), strict=True))
        half = parts.pop("half", "").lower()
        numbers = {
            name: int(part) if part.isdigit() else MONTHS.get(part.lower(), 0) for name, part in parts.items()
        }
        if len(parts.get("year", "")) == 2:
            numbers["year"] = full_year(numbers["year"])
        if half:
            numbers["hour"] = numbers.get("hour", 0) % 12 + 12 * (half == "pm")
        with suppress(ValueError):
            return datetime(1970, 1, 1).replace(**numbers)  # type: ignore[arg-type]
        return text

    return read


def _attribute(line: str, number: int) -> _Attribute:
    if not (found := _ATTRIBUTE.match(line)):
        raise InputError(f"Line {number} is not a valid @attribute line.")
    name, kind = _unquoted(found[1]), found[2]
    if kind.lower() == "relational":
        raise InputError(f"Line {number}: {quoted(name)} is a table inside the table, which cannot be read.")
    if kind.startswith("{"):
        return _Attribute(name, list(map(_unquoted, _VALUE.findall(kind[1:-1]))))
    return _Attribute(
        name,
        read_date=_date_reader(_unquoted(found[3]) or _DEFAULT_DATES) if kind.lower() == "date" else None,
    )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(re.split(r"\r\n?|\n", text), start=1):
        if "%" in line and (kept := _UNCOMMENTED.match(line)):
            line = kept[0]
        if line := line.strip():
            yield number, line


def _read_header(lines: Iterator[tuple[int, str]]) -> tuple[list[_Attribute], int]:
    declarations: list[tuple[int, list[str]]] = []
    for number, line in lines:
        if line.lower().startswith("@data"):
            whole = ((start, "\t".join(parts)) for start, parts in declarations)
            return [
                _attribute(one, start) for start, one in whole if one.lower().startswith("@attribute")
            ], number
        if line.startswith("@"):
            declarations.append((number, [line]))
        elif declarations:
            declarations[-1][1].append(line)
    raise InputError("This ARFF file has no @data line.")


def _row(line: str, attributes: list[_Attribute]) -> list[str] | None:
    if not line.startswith("{"):
        rows = (pattern.findall(line) for pattern in (_VALUE, _WORD))
        return next((row for row in rows if len(row) == len(attributes)), None)
    row, tokens = [attribute.zero for attribute in attributes], _WORD.findall(line[1:].removesuffix("}"))
    if len(tokens) % 2 or not all(place.isdecimal() and int(place) < len(row) for place in tokens[::2]):
        return None
    for place, token in zip(tokens[::2], tokens[1::2], strict=True):
        row[int(place)] = token
    return row


def split_arff(text: str) -> Sheet:
    lines = _lines(text)
    attributes, data_line = _read_header(lines)
    rows: list[list[object]] = [[attribute.name for attribute in attributes]]
    numbers, has_weights = [data_line], False
    for number, line in lines:
        unweighted = _WEIGHT.sub("", line) if line.endswith("}") else line
        if (row := _row(unweighted, attributes)) is None:
            raise InputError(f"Line {number:,} does not fit the {len(attributes)} attributes of the header.")
        cells = zip(attributes, map(_unquoted, row), strict=True)
        rows.append([attribute.read_date(cell) if attribute.read_date else cell for attribute, cell in cells])
        numbers.append(number)
        has_weights |= unweighted != line
        check_extent(len(rows), len(attributes))
    return replace(
        Sheet.from_rows("", rows, ","),
        row_numbers=np.array(numbers),
        declared={place: one.levels for place, one in enumerate(attributes) if one.levels is not None},
        notes=("The file gives its rows weights. Each row counts once.",) * has_weights,
    )
