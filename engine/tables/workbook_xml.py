"""What a workbook's XML says beyond the values: formats, merged cells, hidden rows and uncalculated formulas.

The same pass measures each sheet, since calamine allocates the whole rectangle up to the farthest cell.
"""

import html
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.runtime.progress import Progress
from engine.tables.limits import check_extent, check_unpacked
from engine.tables.sheet import UNCALCULATED, Area, Formatted
from engine.units import parse_unit

_CELL = re.compile(rb"""c r=["']([A-Z]+)\d+["'][^>/]*>""")
_ROW = re.compile(rb"""row r=["'](\d+)["'][^>/]*><[\w:]*c [^>/]*>""")
_HIDDEN_ROW = re.compile(rb"""row (?=[^>]*\bhidden=["'][1t])[^>]*\br=["'](\d+)""")
_PLACE = rb"""[^>]*\br=["']([A-Z]+)(\d+)["'][^>]*>"""
_FORMULA_PART = rb"(?:<[\w:]*f\b[^>]*/>|<[\w:]*f\b[^>]*>[^<]*</[\w:]*f>)"
_FORMULA = re.compile(rb"""[<:]c (?=([^>]*))""" + _PLACE + _FORMULA_PART + rb"(?:<[\w:]*v>([^<]*))?")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*|/)?>")
_ODS_REPEAT = re.compile(rb'number-(?:rows|columns)-repeated="(\d{1,12})"')
_BUILT_IN = {"9": "0%", "10": "0%", "20": "h:mm", "21": "h:mm:ss", "45": "mm:ss", "46": "[h]:mm:ss"}
_ELAPSED, _CLOCK, _HUNDREDFOLD = "elapsed", "clock", "hundredfold"
_LONGEST_DURATION = 1e6  # days
TOO_LONG = "#DURATION TOO LONG"  # stands in for one that no program can read
_ODS_TOO_LONG = re.compile(rb'time-value="-?PT\d{8,}H[^"]*"')
_LONGEST_CLOCK = 10_000  # days; a larger number shown as h:mm is a date with a time of day


@dataclass
class Markup:
    cells: dict[tuple[int, int], object] = field(default_factory=dict)  # in place of what calamine reads
    merged: list[Area] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)


def _blocks(archive: zipfile.ZipFile, name: str, end: bytes, progress: Progress) -> Iterator[bytes]:
    """Cut after `end`, so that no element is split."""
    with archive.open(name) as stream:
        tail = b""
        while block := stream.read(2**19):
            progress.check()
            block = tail + block
            cut = max(block.rfind(end) + len(end), len(block) - 2**19)
            yield block[:cut]
            tail = block[cut:]
        yield tail


def _attributes(tag: bytes) -> dict[str, str]:
    """Without their namespaces."""
    pairs = re.findall(r"""([\w-]{1,40})=(?:"([^"]*)"|'([^']*)')""", tag.decode(errors="replace"))
    return {name: html.unescape(one or other) for name, one, other in pairs}


def _elements(xml: bytes, tag: bytes) -> list[dict[str, str]]:
    return list(map(_attributes, re.findall(rb"[<:]" + tag + rb"(\s[^<>]*|/)?>", xml)))


def _column(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters[::-1])) - 1


def _unit_of_format(code: str) -> str:
    """What a number format says that its cell measures."""
    code = code.partition(";")[0]
    bare = re.sub(r'"[^"]*"|\\.|[_*].|\[(?![hms]+\])[^\]]*\]', "", code).lower()
    if "%" in bare:  # one in quotation marks is only shown, and multiplies nothing
        return _HUNDREDFOLD
    if re.search(r"\[[hms]+\]", bare):
        return _ELAPSED
    if re.fullmatch(r"[hms:.0 ]+", bare) and re.search("[hs]", bare):
        return _CLOCK
    if re.search(r"[dy]|[0#],(?![0#])", bare):  # a date, or a number that is shown in thousands
        return ""
    shown = "".join(map("".join, re.findall(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|([$€£¥])', code))).strip(
        " ()-"
    )
    unit = parse_unit(shown)
    return shown if unit and unit.base else ""


def _formatted_styles(styles: bytes) -> dict[bytes, str]:
    codes = _BUILT_IN | {
        one.get("numFmtId", ""): one.get("formatCode", "") for one in _elements(styles, b"numFmt")
    }
    listed = b"".join(re.split(rb"[</:]cellXfs\b", styles)[1:2])
    units = (_unit_of_format(codes.get(one.get("numFmtId", ""), "")) for one in _elements(listed, b"xf"))
    return {str(place).encode(): unit for place, unit in enumerate(units) if unit}


def _formatted(value: float, unit: str) -> str | None:
    if unit in (_ELAPSED, _CLOCK) and abs(value) > _LONGEST_DURATION:
        return TOO_LONG
    if unit in (_ELAPSED, _CLOCK):
        return (
            Formatted.of(round(value * 86_400, 3) / 3600, "hours")
            if unit == _ELAPSED or value < _LONGEST_CLOCK
            else None
        )
    return (
        Formatted.of(float(f"{100 * value:.15g}"), "%") if unit == _HUNDREDFOLD else Formatted.of(value, unit)
    )


def _styled_cells(styles: dict[bytes, str]) -> re.Pattern[bytes]:
    """Finds the style, column, row and value of the numbers in these styles."""
    return re.compile(
        rb"""[<:]c (?=[^>]*\bs=["'](%b)["'])(?![^>]*\bt=["'][^n])""" % b"|".join(styles)
        + _PLACE
        + _FORMULA_PART
        + rb"?<[\w:]*v>(-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)<"
    )


def _xlsx_sheet(xml: Iterator[bytes], styles: dict[bytes, str], is_recalculated: bool) -> Markup:
    markup, rows, columns, styled = Markup(), 0, 0, _styled_cells(styles)
    formulas: dict[tuple[int, int], bytes] = {}
    for block in xml:
        rows = max(rows, *map(int, _ROW.findall(block)), 0)
        columns = max(columns, *(_column(letters) + 1 for letters in set(_CELL.findall(block))), 0)
        check_extent(rows, columns)
        for style, letters, row, value in styled.findall(block) if styles else ():
            if cell := _formatted(float(value), styles[style]):
                markup.cells[int(row) - 1, _column(letters)] = cell
        for tag, letters, row, value in _FORMULA.findall(block) if b"f>" in block or b"<f " in block else ():
            formulas[int(row) - 1, _column(letters)] = value or (b"empty text" if b"str" in tag else b"")
        if b"hidden=" in block:
            markup.hidden_rows += map(int, _HIDDEN_ROW.findall(block))
    # Programs that cannot calculate save nothing for a formula, or save 0 and ask for a calculation on opening.
    are_placeholders = is_recalculated and set(formulas.values()) <= {b"", b"0"}
    markup.cells |= {
        place: UNCALCULATED for place, value in formulas.items() if are_placeholders or not value
    }
    return markup


def _xlsx(archive: zipfile.ZipFile, progress: Progress) -> dict[str, Markup]:
    def part(ending: str) -> bytes:
        return b"".join(archive.read(name) for name in archive.namelist() if name.endswith(ending))

    book, styles = part("/workbook.xml"), _formatted_styles(part("/styles.xml"))
    is_recalculated = any(one.get("fullCalcOnLoad") in ("1", "true") for one in _elements(book, b"calcPr"))
    files = {
        one.get("Id"): one.get("Target", "") for one in _elements(part("/workbook.xml.rels"), b"Relationship")
    }
    names = {
        files.get(one.get("id"), "").rpartition("/")[2]: one.get("name", "")
        for one in _elements(book, b"sheet")
    }
    return {
        names.get(name.rpartition("/")[2], name): _xlsx_sheet(
            _blocks(archive, name, b"row>", progress), styles, is_recalculated
        )
        for name in archive.namelist()
        if "worksheets/" in name and name.endswith(".xml")
    }


def _ods_cell(markup: Markup, tag: bytes, rows: range, columns: range) -> None:
    about, cell = _attributes(tag), None
    down, across = (
        int(n) if (n := about.get(f"number-{way}-spanned", "")).isdecimal() else 1
        for way in ("rows", "columns")
    )
    if max(down, across) > 1:
        markup.merged.append(Area(rows[0], columns[0], rows[0] + down - 1, columns[0] + across - 1))
    if re.fullmatch(r"-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?", about.get("value", "")):
        unit = _HUNDREDFOLD if about.get("value-type") == "percentage" else about.get("currency", "")
        cell = _formatted(float(about["value"]), unit) if unit == _HUNDREDFOLD or parse_unit(unit) else None
    cell = TOO_LONG if _ODS_TOO_LONG.search(tag) else cell
    is_uncalculated = "formula" in about and "value-type" not in about and tag.endswith(b"/")
    if cell or is_uncalculated:
        check_extent(rows.stop, columns.stop)
        markup.cells |= {(row, column): cell or UNCALCULATED for row in rows for column in columns}


def _ods(xml: Iterator[bytes]) -> dict[str, Markup]:
    sheets, markup, rows, column, widest = {}, Markup(), range(0), 0, 0
    for tag, attributes in (found for block in xml for found in _ODS_TAG.findall(block)):
        repeat = max(int(found[1]), 1) if (found := _ODS_REPEAT.search(attributes)) else 1
        if tag == b"table":
            sheets[_attributes(attributes).get("name", "")] = markup = Markup()
            rows, widest = range(0), 0
        elif tag == b"table-row":
            rows, column = range(rows.stop, rows.stop + repeat), 0
            if re.search(rb'visibility="(?:filter|collapse)', attributes):
                markup.hidden_rows += [row + 1 for row in rows[:1_000]]
        else:
            column += repeat
            if b"value-type" in attributes:
                widest = max(widest, column)
                check_extent(rows.stop, widest)
            if rows and (
                re.search(rb"spanned|percentage|currency|formula", attributes)
                or _ODS_TOO_LONG.search(attributes)
            ):
                _ods_cell(markup, attributes, rows, range(column - repeat, column))
    return sheets


def without_long_durations(archive: zipfile.ZipFile) -> bytes:
    """The same workbook, but for the values marked `TOO_LONG`, at which calamine would give up the whole sheet."""
    styles = b"".join(archive.read(name) for name in archive.namelist() if name.endswith("/styles.xml"))
    units, copy = _formatted_styles(styles), io.BytesIO()
    styled = _styled_cells(units)

    def readable(cell: re.Match[bytes]) -> bytes:
        is_too_long = _formatted(float(cell[4]), units.get(cell[1], "")) == TOO_LONG
        return cell[0][: cell.start(4) - cell.start()] + b"0<" if is_too_long else cell[0]

    with zipfile.ZipFile(copy, "w") as written:
        for name in archive.namelist():
            xml = archive.read(name)
            xml = styled.sub(readable, xml) if "worksheets/" in name else xml
            written.writestr(name, _ODS_TOO_LONG.sub(b'time-value="PT0S"', xml))
    return copy.getvalue()


def read_markup(archive: zipfile.ZipFile, progress: Progress) -> dict[str, Markup]:
    """By the name of the sheet."""
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    if "content.xml" in archive.namelist():
        return _ods(_blocks(archive, "content.xml", b">", progress))
    return _xlsx(archive, progress)
