"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from engine.errors import InputError
from engine.runtime.progress import Progress
from engine.tables.limits import check_shape, check_unpacked
from engine.tables.sheet import Sheet

_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_XLSX_CELL = re.compile(rb"""c r=["']([A-Z]+)\d+["'][^>/]*>""")
_XLSX_ROW = re.compile(rb"""row r=["'](\d+)["'][^>/]*><[\w:]*c [^>/]*>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*|/)?>")
_ODS_REPEAT = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,12})"')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def _xml_blocks(archive: zipfile.ZipFile, name: str, progress: Progress) -> Iterator[bytes]:
    with archive.open(name) as stream:
        tail = b""
        while block := stream.read(2**19):
            progress.check()
            block = tail + block
            yield block
            tail = block[max(block.rfind(b">") + 1, len(block) - 4096) :]


def _check_xlsx_extent(xml: Iterator[bytes]) -> None:
    rows = columns = 0
    for block in xml:
        rows = max(rows, *map(int, _XLSX_ROW.findall(block)), 0)
        for letters in set(_XLSX_CELL.findall(block)):
            columns = max(columns, sum((code - 64) * 26**place for place, code in enumerate(letters[::-1])))
        check_shape(rows, columns)


def _check_ods_extent(xml: Iterator[bytes]) -> None:
    row = column = widest = 0
    for block in xml:
        for tag, attributes in _ODS_TAG.findall(block):
            repeat = int(found[1]) if (found := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                row = widest = 0
            elif tag == b"table-row":
                row, column = row + repeat, 0
            else:
                column += repeat
                if b"value-type" in attributes:
                    widest = max(widest, column)
                    check_shape(row, widest)


def _check_size(data: bytes, progress: Progress) -> None:
    """Calamine allocates the whole rectangle up to the farthest cell, so that is measured first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if "worksheets/" in name and name.endswith(".xml"):
                _check_xlsx_extent(_xml_blocks(archive, name, progress))
            elif name == "content.xml":
                _check_ods_extent(_xml_blocks(archive, name, progress))


def _plain(cell: object) -> object:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, int):
        return float(cell)
    if isinstance(cell, time):  # a duration under a day, such as 7:30
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second)
    if isinstance(cell, timedelta):
        return cell.total_seconds() / 3600
    if isinstance(cell, date) and not isinstance(cell, datetime):
        return datetime.combine(cell, time())
    return cell


def split_workbook(data: bytes, progress: Progress) -> list[Sheet]:
    """Every sheet that has cells, hidden ones last."""
    sheets = []
    try:
        if data.startswith(_ZIP):
            _check_size(data, progress)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for info in sorted(book.sheets_metadata, key=lambda info: info.visible != SheetVisibleEnum.Visible):
            if (
                info.typ != SheetTypeEnum.WorkSheet
                or (source := book.get_sheet_by_name(info.name, load_merged_cells=False)).end is None
            ):
                continue
            rows = []
            for row in source.iter_rows():
                progress.check()
                rows.append([cell if type(cell) in (str, float) else _plain(cell) for cell in row])
            sheets.append(Sheet.from_rows(info.name, rows))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
        raise InputError(f"The workbook is damaged, or protected by a password ({error}).") from error
    if not sheets:
        raise InputError("The workbook is empty.")
    return sheets
