"""CSV, TSV and pasted text."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import chardet

from engine.errors import InputError, quoted
from engine.runtime.progress import SILENT, Progress
from engine.tables.limits import MAX_FILE_BYTES, check_extent
from engine.tables.sheet import Sheet

# In order of preference: a comma is the likeliest of them to be part of a value.
SEPARATORS = ("\t", ";", "|", ",")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 200_000
_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
LEGACY_ENCODINGS = {
    "cp1252": "Windows-1252 (Western)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "gb18030": "GBK (Chinese)",
    "cp932": "Shift-JIS (Japanese)",
}
_POUND = re.compile(rb"(?<![\x80-\xff])\xa3(?![a-z\x80-\xff]{2})")  # a letter in the other encodings

csv.field_size_limit(MAX_FILE_BYTES)


def _words(data: bytes) -> bytes:
    """The distinct cells that are not ASCII. A table's digits and repeats would drown their language."""
    if b"\0" in data[:1_000] or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data[:_SAMPLE_CHARACTERS]  # UTF-16 cannot be cut at single bytes
    lines = islice((line for line in io.BytesIO(data) if not line.isascii()), 2_000)
    cells = (cell for line in lines for cell in re.split(rb"[,;\t\r\n]", line) if not cell.isascii())
    return b", ".join(dict.fromkeys(cells)) or data[:1_000]


def decode(data: bytes, encoding: str | None, usual: str | None = None) -> tuple[str, str]:
    """The text, and its encoding. Of the legacy ones, only the `usual` one is considered if there is one."""
    words = _words(data)
    candidates = [
        *_UNICODE,
        *([usual] if usual else ["cp1252"] if _POUND.search(words) else LEGACY_ENCODINGS),
    ]
    try:
        found = (
            encoding
            or chardet.detect(
                words, include_encodings=candidates, compat_names=False, no_match_encoding=None
            )["encoding"]
        )
        return data.decode(found or "utf-8").removeprefix("\ufeff"), codecs.lookup(found or "utf-8").name
    except LookupError as error:
        raise InputError(f"There is no text encoding {quoted(encoding)}.") from error
    except ValueError as error:
        raise InputError(
            f"The file is not readable text{f' in {encoding}' if encoding else ''}. Save it as CSV UTF-8 or as a "
            "workbook, or name its encoding."
        ) from error


def _records(text: str, separator: str) -> Iterator[list[str]]:
    # StringIO would first copy the text at four bytes a character, and hold up other threads meanwhile.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _guess_separator(text: str) -> str:
    """The separator under which the most rows have the same number of cells."""

    def agreeing_rows(separator: str) -> int:
        rows = islice(_records(text[:_SAMPLE_CHARACTERS], separator), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max(SEPARATORS, key=agreeing_rows)
    # In a single column of numbers, commas are decimal or thousands marks.
    first, _, rest = text[:_SAMPLE_CHARACTERS].partition("\n")
    if "," not in first and re.fullmatch(r"(?:[\d.]*+,?+[\d.]*+\r?\n)*+[\d.,]*\s*", rest):
        return best if agreeing_rows(best) and best != "," else "\t"
    return best


def _check_size(text: str, separator: str) -> None:
    """Counting is far quicker than splitting. What stands inside quotation marks does not count."""

    def check(part: str) -> None:
        check_extent(part.count("\n") // 2, 1)  # every other line may be empty
        check_extent(1, part.partition("\n")[0].partition("\r")[0].count(separator))

    try:
        check(text)
    except InputError:
        check(re.sub(r'"[^"]*"', "", text))


def split_text(text: str, separator: str | None = None, progress: Progress = SILENT) -> Sheet:
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or _guess_separator(text)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError("The separator must be one character, other than a quotation mark.")
    _check_size(text, separator)
    lines = text.count("\n") + 1
    rows: list[tuple[str, ...]] = []  # unlike lists, the garbage collector soon stops visiting these
    # A quotation mark that is never closed swallows the rest of the file, and this last line with it.
    records, width, written = _records(text + "\n\0", separator), 1, 0
    while batch := list(islice(records, max(50_000 // width, 1) if rows else 20)):
        rows += map(tuple, batch)
        width, written = max(width, *map(len, batch)), written + sum(map(bool, batch))
        check_extent(max(written, len(rows) // 2), width)
        progress.report(min(len(rows) / lines, 1), "Reading the rows")
    if rows.pop() != ("\0",):
        raise InputError(f"Row {len(rows) + 1:,} opens a quotation mark that is never closed.")
    return Sheet.from_rows("", rows, separator)
