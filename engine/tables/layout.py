"""Find the table in a sheet, and account for every row that is not part of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from engine.errors import InputError, counted, listed, quoted
from engine.runtime.arrays import Bools, Ints, Objects
from engine.tables.header import Header, find_header
from engine.tables.labels import as_text
from engine.tables.limits import check_shape
from engine.tables.matching import expected_headings
from engine.tables.options import Kind, ReadOptions
from engine.tables.sheet import Sheet
from engine.tables.survey import is_measurement
from engine.tables.totals import Candidate, speaks_of_total

_REMARK = re.compile(r"[#*`]|//|(?:notes?|source|generated|exported|printed|page|end of)\b", re.IGNORECASE)
_FOOT = 6  # rows at the end, where any row may be a total
_MOST_UNLABELLED = 300  # rows without a name that are tried as subtotals


@dataclass(frozen=True, eq=False)
class Layout:
    cells: Objects  # the whole sheet's
    names: list[str]
    units: list[str]
    columns: Ints  # positions in the sheet
    rows: Ints
    header_row: int  # as the user counts; 0 for none
    notes: list[str]
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # where the table's origin settles them
    converted: frozenset[str] = frozenset()  # columns that are in `units` now, whatever the file's were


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
    return find_header(sheet.cells[rows[: (chosen or 0) + 100]], chosen, expected_headings(options))


def _is_remark(cells: Objects, column: int, label: str, *, at_end: bool, is_merged: bool) -> bool:
    """Of a row with one cell, which holds words."""
    over_numbers = sum(map(is_measurement, cells[:20, column])) > min(len(cells), 20) / 2
    return bool(is_merged or _REMARK.match(label) or over_numbers or (at_end and len(label.split()) > 5))


def _repeated_headers(cells: Objects, header: Objects) -> list[int]:
    column = int(np.argmax(header != ""))
    return [
        row
        for row in np.flatnonzero(cells[:, column] == header[column]).tolist()
        if (cells[row] == header).all()
    ]


def _other_rows(
    cells: Objects, filled: Bools, header: Objects | None, is_merged: Bools
) -> dict[str, list[int]]:
    """Rows among the data that are totals, remarks or the header again."""
    first, is_lone = filled.argmax(axis=1), (filled.sum(axis=1) == 1) & (cells.shape[1] > 1)
    codes, labels = pd.factorize(cells[np.arange(len(cells)), first])
    is_marked = [
        type(label) is str and not label[-1:].isdigit() and speaks_of_total(label) for label in labels
    ]
    suspects = np.array(is_marked)[codes] | is_lone
    suspects[np.flatnonzero(first > np.median(first))[:_MOST_UNLABELLED]] = True
    suspects[-_FOOT:] = True
    found = {
        "the header again": [] if header is None else _repeated_headers(cells, header),
        "remarks": [],
        "totals": [],
    }
    is_case, start = np.ones(len(cells), dtype=bool), 0
    is_case[found["the header again"]] = False
    for row in np.flatnonzero(suspects & is_case).tolist():
        label, at_end = labels[codes[row]], row >= len(cells) - _FOOT
        if is_lone[row] and not is_measurement(label):
            if _is_remark(cells, first[row], as_text(label), at_end=at_end, is_merged=is_merged[row]):
                found["remarks"].append(row)
                is_case[row] = False
                continue
            if not is_marked[codes[row]]:
                continue
        # A subtotal covers the rows since the last one. A total covers all above it, or stands on top.
        spans = [slice(start, row), *[slice(row)] * bool(start and at_end)] if row else [slice(1, None)]
        parts = (cells[span] if is_case[span].all() else cells[span][is_case[span]] for span in spans)
        if any(Candidate(cells[row], rows).is_total() for rows in parts):
            found["totals"].append(row)
            is_case[row], start = False, row + 1
    return {reason: rows for reason, rows in found.items() if rows}


def _with_merged_cells_filled(sheet: Sheet, rows: Ints) -> Objects:
    """Only in the rows of data. A title or a remark that spans the table stays one cell."""
    cells = sheet.cells.copy() if sheet.merged else sheet.cells
    for area in sheet.merged:
        if rows[0] <= area.top < len(cells) and area.left < cells.shape[1]:
            cells[area.top : area.bottom + 1, area.left : area.right + 1].fill(cells[area.top, area.left])
    return cells


def _rows_listed(numbers: Ints) -> str:
    return listed([f"{number:,}" for number in numbers])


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
        is_merged = np.isin(rows, [area.top for area in sheet.merged if area.right > area.left])
        others = _other_rows(sheet.cells[rows], filled[rows], names_row, is_merged)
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
    check_shape(len(rows), len(columns))
    notes = [
        f"Set aside {counted(len(places), 'row')} ({reason}): row {_rows_listed(sheet.row_numbers[places])}."
        for reason, places in aside.items()
    ]
    if len(hidden := np.intersect1d(sheet.row_numbers[rows], sheet.hidden_rows).astype(int)):
        notes.append(
            f"Also read {counted(len(hidden), 'row')} that the workbook hides or filters out: "
            f"row {_rows_listed(hidden)}."
        )
    if not header.end:
        notes.append("The table has no row of column names.")
    return Layout(
        _with_merged_cells_filled(sheet, rows),
        [header.names[column] for column in columns],
        [header.units[column] for column in columns],
        columns,
        rows,
        int(sheet.row_numbers[used[header.first]]) if header.end else 0,
        notes,
    )
