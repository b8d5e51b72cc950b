"""Find the table in a sheet, and account for every row that is not part of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from engine.errors import InputError, counted, listed, quoted
from engine.runtime.arrays import Bools, Ints, Objects
from engine.tables.header import Header, find_header
from engine.tables.labels import as_text
from engine.tables.limits import check_shape
from engine.tables.matching import expected_headings
from engine.tables.options import Kind, ReadOptions
from engine.tables.sheet import Sheet
from engine.tables.survey import is_measurement
from engine.tables.totals import FOOT, find_allowances, find_totals

_REMARK = re.compile(r"[#*`]|//|(?:notes?|source|generated|exported|printed|page|end of)\b", re.IGNORECASE)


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


def _is_remark(column_top: Objects, label: str, *, at_end: bool) -> bool:
    over_numbers = sum(map(is_measurement, column_top)) > len(column_top) / 2
    return bool(_REMARK.match(label) or over_numbers or (at_end and len(label.split()) > 5))


def _repeated_headers(cells: Objects, header: Objects) -> list[int]:
    column = int(np.argmax(header != ""))
    return [
        row
        for row in np.flatnonzero(cells[:, column] == header[column]).tolist()
        if (cells[row] == header).all()
    ]


def _remarks(cells: Objects, filled: Bools, is_merged: Bools) -> list[int]:
    """Rows with one cell that is no project's: a footnote, or the heading of a section."""
    found = []
    for row in np.flatnonzero((filled.sum(axis=1) == 1) & (cells.shape[1] > 1)).tolist():
        column = int(filled[row].argmax())
        label, at_end = cells[row, column], row >= len(cells) - FOOT
        if is_merged[row] or (
            not is_measurement(label) and _is_remark(cells[:20, column], as_text(label), at_end=at_end)
        ):
            found.append(row)
    return found


def _other_rows(
    cells: Objects, filled: Bools, header: Objects | None, is_merged: Bools
) -> dict[str, list[int]]:
    """Rows among the data that are totals, remarks or the header again."""
    found = {
        "the header again": [] if header is None else _repeated_headers(cells, header),
        "remarks": _remarks(cells, filled, is_merged),
    }
    rest = np.delete(np.arange(len(cells)), [row for rows in found.values() for row in rows])
    if len(rest) < len(cells):
        cells, filled = cells[rest], filled[rest]
    totals = find_totals(cells, filled) if len(rest) else []
    found["totals"] = rest[totals].tolist()
    found["added on top of the projects"] = rest[find_allowances(cells, totals)].tolist()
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
        # A slice copies nothing, and most tables have no empty row.
        body = slice(rows[0], rows[-1] + 1) if rows[-1] - rows[0] < len(rows) else rows
        others = _other_rows(sheet.cells[body], filled[body], names_row, is_merged)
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
