"""Weka's ARFF format."""

import re
from dataclasses import replace

import arff
import numpy as np

from engine.errors import InputError
from engine.tables.limits import check_shape
from engine.tables.sheet import Sheet

_ATTRIBUTE = re.compile(r"""@attribute\s+('(?:\\.|[^'])*'|"[^"]*"|[^\s{]+)\s*(\{.*\}|\w+)""", re.IGNORECASE)
_LEVEL = re.compile(r"""\s*(?:'((?:\\.|[^'])*)'|"([^"]*)"|([^,]+))\s*(?:,|$)""")


def _read_header(lines: list[str]) -> tuple[list[str], dict[int, list[str]], int]:
    names: list[str] = []
    declared: dict[int, list[str]] = {}
    for number, line in enumerate(lines, start=1):
        if line.lower().startswith("@data"):
            return names, declared, number
        if line.lower().startswith("@attribute"):
            if not (attribute := _ATTRIBUTE.match(line)):
                raise InputError(f"Line {number} is not a valid @attribute line.")
            if attribute[2].startswith("{"):
                declared[len(names)] = ["".join(parts) for parts in _LEVEL.findall(attribute[2][1:-1])]
            names.append(attribute[1].strip("'\""))
    raise InputError("This ARFF file has no @data line.")


def split_arff(text: str) -> Sheet:
    lines = [line.strip() for line in re.split(r"\r\n?|\n", text)]
    names, declared, data_line = _read_header(lines)
    numbers = [n for n, line in enumerate(lines, start=1) if n > data_line and line and line[0] != "%"]
    check_shape(len(numbers), len(names))
    # liac-arff rejects many real headers, so it gets a plain one; the cells are typed like any table's.
    header = ["@relation table", *(f"@attribute a{n} string" for n in range(len(names))), "@data"]
    rows: list[list[object]] = [list(names)]
    try:
        decoded = arff.load(header + [lines[n - 1] for n in numbers], return_type=arff.DENSE_GEN)
        for row in decoded["data"]:
            rows.append(["" if cell is None else cell for cell in row])
    except (arff.ArffException, ValueError) as error:
        place = f"Line {numbers[len(rows) - 1]:,}" if names and numbers else "The file"
        raise InputError(f"{place} does not fit the {len(names)} attributes of the header.") from error
    for row, number in zip(rows[1:], numbers, strict=True):
        if lines[number - 1].startswith("{"):  # a sparse row leaves out zeros and first values
            given = set(map(int, re.findall(r"[{,]\s*(\d+)\s", lines[number - 1])))
            for column in set(range(len(names))) - given:
                row[column] = (declared.get(column) or ["0"])[0]
    sheet = Sheet.from_rows("", rows, ",")
    return replace(sheet, row_numbers=np.array([data_line, *numbers]), declared=declared)
