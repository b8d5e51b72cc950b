"""Find the table in a sheet, and account for every row that is not part of it."""

import re
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pandas as pd

from engine.errors import InputError, counted, listed, quoted
from engine.runtime.arrays import Bools, Ints, Objects
from engine.tables.header import Header, find_header
from engine.tables.labels import as_text
from engine.tables.numbers import parse_number
from engine.tables.options import ReadOptions
from engine.tables.sheet import Sheet
from engine.tables.survey import is_measurement

_SUMMARY = re.compile(
    r"\W*(?:(?:grand|sub|overall)[ -]?)?(?:totals?|totale|sum|summe|gesamt|somme|totaal|合计|合計|总计|итого)"
    r"(?: (?:général|general|effort|hours|cost|projects))?(?: ?\(.*\))?\W*",
    re.IGNORECASE,
)
_STATISTIC = re.compile(
    r"(?:average|avg|mean|median|min|max|minimum|maximum|count|std\.? ?dev)\W*", re.IGNORECASE
)
_REMARK = re.compile(r"[#*`]|//|(?:notes?|source|generated|exported|printed|page|end of)\b", re.IGNORECASE)
_COLUMNS_ADDED = 25  # enough to tell a row of sums, however wide the table


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    units: list[str]
    columns: Ints  # positions in the sheet
    rows: Ints
    header_row: int  # as the user counts; 0 for none
    notes: list[str]


def _filled(sheet: Sheet) -> Bools:
    filled: Bools = sheet.cells != ""
    # A row of nothing but spaces has at most a few cells, so only such rows are looked at closely.
    for row in np.flatnonzero(filled.sum(axis=1) == 1):
        filled[row] = [bool(as_text(cell)) if cell != "" else False for cell in sheet.cells[row]]
    return filled


def _header(sheet: Sheet, rows: Ints, options: ReadOptions) -> Header:
    chosen = None
    if sheet.declared is not None:
        names = find_header(sheet.cells[:1], 0).names
        return Header(0, 1, names, [""] * len(names))
    if options.header_row is not None:
        chosen = (
            int(np.searchsorted(sheet.row_numbers[rows], options.header_row)) if options.header_row else -1
        )
        if chosen >= len(rows):
            raise InputError(f"There is no row {options.header_row:,} to take the column names from.")
    return find_header(sheet.cells[rows[: (chosen or 0) + 100]], chosen, options.kinds)


def _adds_up(row: Objects, above: Objects) -> bool:
    """Whether most numbers in a row are the sums of their columns."""

    def numbers(cells: Objects, mark: str) -> list[float]:
        written = (parse_number(as_text(cell)) for cell in cells)
        return [number.value(mark) for number in written if number]

    numeric = (column for column in range(len(row)) if any(numbers(row[column : column + 1], ".")))
    columns = list(islice(numeric, _COLUMNS_ADDED))

    def is_sum(column: int, mark: str) -> bool:
        total = numbers(row[column : column + 1], mark)[0]
        # The first rows rule out most candidates without reading the whole column.
        if any(sum(numbers(above[:count, column], mark)) > total * 1.001 > 0 for count in (20, 400)):
            return False
        parts = numbers(above[:, column], mark)
        return sum(map(bool, parts)) > 1 and abs(sum(parts) - total) <= abs(total) * 1e-3

    return 2 * sum(is_sum(column, ".") or is_sum(column, ",") for column in columns) > len(columns)


def _reason(cells: Objects, filled: Bools, row: int, label: str, start: int, at_end: bool) -> str:
    """Why a row that drew attention is not a case, or "" if it is one."""
    has_words = sum(not is_measurement(cell) for cell in cells[row][filled[row]])
    if filled[row].sum() == 1 and cells.shape[1] > 1 and has_words:
        column = int(filled[row].argmax())
        over_numbers = sum(map(is_measurement, cells[:20, column])) > min(len(cells), 20) / 2
        if _REMARK.match(label) or over_numbers or (at_end and len(label.split()) > 5):
            return "remarks"
    if _SUMMARY.fullmatch(label) and (has_words <= 1 or _adds_up(cells[row], cells[start:row])):
        return "totals"
    if (
        at_end
        and has_words == 1
        and _STATISTIC.fullmatch(label)
        and (cells[:, 0] == cells[row, 0]).sum() == 1
    ):
        return "totals"
    # Any label may stand before sums, but in a very short table a full row can equal them by chance.
    is_foot = at_end and has_words <= 1 and (not filled[row].all() or row - start >= 6)
    may_be_sum = is_foot or "total" in label.casefold()
    return "totals" if may_be_sum and row - start > 1 and _adds_up(cells[row], cells[start:row]) else ""


def _other_rows(cells: Objects, filled: Bools, header: Objects | None) -> dict[str, list[int]]:
    """Rows among the data that are totals, remarks or the header again."""
    codes, labels = pd.factorize(cells[np.arange(len(cells)), filled.argmax(axis=1)])
    has_letters = [isinstance(label, str) and not label.isdigit() for label in labels]
    is_marked = [
        lettered and ("total" in label.casefold() or _SUMMARY.fullmatch(label) is not None)
        for label, lettered in zip(labels, has_letters, strict=True)
    ]
    suspects = np.array(is_marked)[codes] | (filled.sum(axis=1) == 1)
    suspects[-6:] = True
    found: dict[str, list[int]] = {}
    if header is not None:
        column = int(np.argmax(header != ""))
        repeats = [
            row
            for row in np.flatnonzero(cells[:, column] == header[column]).tolist()
            if (cells[row] == header).all()
        ]
        found["the header again"], suspects[repeats] = repeats, False
    start = 0
    for row in np.flatnonzero(suspects).tolist():
        if reason := _reason(cells, filled, row, as_text(labels[codes[row]]), start, row >= len(cells) - 6):
            found.setdefault(reason, []).append(row)
            start = row + 1 if reason == "totals" else start
    return {reason: rows for reason, rows in found.items() if rows}


def _check_row_lengths(sheet: Sheet, rows: Ints, filled: Bools, header_row: int) -> None:
    """A separator inside an unquoted value pushes the rest of its row into the wrong columns."""
    usual = max(sheet.lengths[header_row], np.bincount(sheet.lengths[rows]).argmax())
    spills = filled[rows, usual:].any(axis=1)
    if spills.any():
        row = rows[spills.argmax()]
        raise InputError(
            f"Row {sheet.row_numbers[row]:,} has {sheet.lengths[row]} cells, but the table has {usual} columns. "
            f"Put quotation marks around any value that contains {quoted(sheet.separator)}."
        )
    if usual > sheet.lengths[header_row] and filled[rows, sheet.lengths[header_row] :].mean() > 0.5:
        raise InputError(
            f"The header in row {sheet.row_numbers[header_row]:,} has {sheet.lengths[header_row]} names, but most "
            f"rows have {usual} cells. Name every column, and put quotation marks around decimal commas."
        )


def find_layout(sheet: Sheet, options: ReadOptions) -> Layout:
    filled = _filled(sheet)
    used = np.flatnonzero(filled.any(axis=1))
    if not len(used):
        raise InputError("The table is empty.")
    header = _header(sheet, used, options)
    rows = used[header.end :]
    if not len(rows):
        raise InputError(f"There are no rows below the column names in row {sheet.row_numbers[used[-1]]:,}.")
    aside = {"above the table": used[: header.first]} if header.first else {}
    if sheet.declared is None:
        names_row = sheet.cells[used[header.end - 1]] if header.end else None
        others = _other_rows(sheet.cells[rows], filled[rows], names_row)
        aside |= {reason: rows[places] for reason, places in others.items()}
        rows = np.delete(rows, [place for places in others.values() for place in places])
    if not len(rows):
        raise InputError("The table has no rows of data.")
    named = filled[used[header.first : header.end]].any(axis=0)
    if header.end:
        _check_row_lengths(
            sheet, rows, filled, int(max(used[header.first : header.end], key=sheet.lengths.item))
        )
    columns = np.flatnonzero(named | filled[rows].any(axis=0))
    notes = [
        f"Set aside {counted(len(places), 'row')} ({reason}): row "
        f"{listed([f'{number:,}' for number in sheet.row_numbers[places]])}."
        for reason, places in aside.items()
    ]
    if not header.end:
        notes.append("The table has no row of column names.")
    return Layout(
        [header.names[column] for column in columns],
        [header.units[column] for column in columns],
        columns,
        rows,
        int(sheet.row_numbers[used[header.first]]) if header.end else 0,
        notes,
    )
