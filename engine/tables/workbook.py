"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.errors import InputError, quoted
from engine.runtime.progress import Progress
from engine.tables.limits import check_extent
from engine.tables.sheet import Area, Formatted, Sheet
from engine.tables.workbook_xml import TOO_LONG, Markup, read_markup, without_long_durations

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def _plain(cell: object) -> object:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int):
        return float(cell)
    if isinstance(cell, time):  # a duration under a day, such as 7:30
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second)
    if isinstance(cell, date) and not isinstance(cell, datetime):
        cell = datetime.combine(cell, time())
    if isinstance(cell, datetime) and cell.year < 1903:  # 37:30 under the format h:mm. Day 60 never was
        cell = cell - datetime(1899, 12, 31 if cell < datetime(1900, 3, 1) else 30)
    return Formatted.of(cell.total_seconds() / 3600, "hours") if isinstance(cell, timedelta) else cell


def _too_long(row: int, source: CalamineSheet) -> InputError:
    return InputError(
        f"Row {row + 1:,} of the sheet {quoted(source.name)} holds a duration that is too long to be one. "
        "Correct it, or give the cell another format."
    )


def _sheet(source: CalamineSheet, markup: Markup, progress: Progress) -> Sheet:
    """With rows and columns counted from A1."""
    top, left = source.start or (0, 0)
    rows: list[list[object]] = []
    try:
        for row in source.iter_rows():
            progress.check()
            cells = [cell if type(cell) in (str, float) else _plain(cell) for cell in row]
            rows.append([""] * left + cells if len(rows) >= top else [])
    except OverflowError as error:  # in the old binary formats, which have no markup to mend
        raise _too_long(len(rows), source) from error
    for (row_number, column), cell in markup.cells.items():
        check_extent(row_number + 1, column + 1)
        rows += [[] for _ in range(row_number + 1 - len(rows))]
        rows[row_number] += [""] * (column + 1 - len(rows[row_number]))
        rows[row_number][column] = cell
    sheet = Sheet.from_rows(source.name, rows)
    sheet.lengths[:] = sheet.cells.shape[1]
    return replace(sheet, merged=markup.merged, hidden_rows=markup.hidden_rows)


def split_workbook(data: bytes, progress: Progress) -> list[Sheet]:
    """Every sheet that has cells, hidden ones last."""
    sheets, markups, is_ods = [], {}, False
    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                markups, is_ods = read_markup(archive, progress), "content.xml" in archive.namelist()
                if any(TOO_LONG in one.cells.values() for one in markups.values()):
                    data = without_long_durations(archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for info in (info for info in book.sheets_metadata if info.typ == SheetTypeEnum.WorkSheet):
            source, markup = (
                book.get_sheet_by_name(info.name, load_merged_cells=not is_ods),
                markups.get(info.name, Markup()),
            )
            if source.end is not None:
                markup.merged += (
                    [] if is_ods else [Area(*start, *end) for start, end in source.merged_cell_ranges]
                )
                sheet = _sheet(source, markup, progress)
                sheets.append(replace(sheet, is_hidden=info.visible != SheetVisibleEnum.Visible))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"The workbook is damaged, or protected by a password ({error}).") from error
    if not sheets:
        raise InputError("The workbook is empty.")
    return sorted(sheets, key=lambda sheet: sheet.is_hidden)
