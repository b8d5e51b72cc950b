"""CSV, TSV and pasted text."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from charset_normalizer import from_bytes

from engine.errors import InputError
from engine.runtime.progress import SILENT, Progress
from engine.tables.limits import check_cells, check_shape
from engine.tables.sheet import Sheet

# In order of preference: a comma is the likeliest of them to be part of a value.
SEPARATORS = ("\t", ";", "|", ",")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
_SAMPLE_CHARACTERS = 200_000


def decode(data: bytes, encoding: str | None) -> str:
    encodings = [encoding] if encoding else ["utf_8", "utf_16", "cp1252"]
    # The library's own ranking takes a table of currency signs for noise, or for Windows-1252. That encoding
    # reads nearly any bytes, so it comes last.
    readings = from_bytes(data, cp_isolation=encodings, threshold=math.inf, preemptive_behaviour=False)
    found = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if found is None:
        raise InputError(
            f"The file is not readable text in {' or '.join(encodings)}. Save it as CSV UTF-8 or as a "
            "workbook, or name its encoding."
        )
    return str(found)


def _records(text: str, separator: str) -> Iterator[list[str]]:
    # StringIO would first copy the text at four bytes a character, and hold up other threads meanwhile.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _guess_separator(text: str) -> str:
    """The separator under which the most rows have the same number of cells."""

    def agreeing_rows(separator: str) -> int:
        try:
            rows = list(islice(_records(text[:_SAMPLE_CHARACTERS], separator), 200))
        except csv.Error:
            return 0
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max(SEPARATORS, key=agreeing_rows)
    # In a single column of numbers, commas are decimal or thousands marks.
    first, _, rest = text[:_SAMPLE_CHARACTERS].partition("\n")
    if "," not in first and re.fullmatch(r"(?:[\d.]*+,?+[\d.]*+\r?\n)*+[\d.,]*\s*", rest):
        return best if agreeing_rows(best) and best != "," else "\t"
    return best


def split_text(text: str, separator: str | None = None, progress: Progress = SILENT) -> Sheet:
    if declared := _SEPARATOR_LINE.match(text):
        separator, text = separator or declared[1], text[declared.end() :]
    separator = separator or _guess_separator(text)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError("The separator must be one character, other than a quotation mark.")
    # Counting is far quicker than splitting. It allows for as many breaks and separators again inside quotes.
    check_shape(text.count("\n") // 2, 1)
    check_shape(1, text.partition("\n")[0].partition("\r")[0].count(separator) // 2)
    check_cells(text.count(separator) // 2)
    rows: list[tuple[str, ...]] = []  # unlike lists, the garbage collector soon stops visiting these
    # A quotation mark that is never closed swallows the rest of the file, and this last line with it.
    records, width = _records(text + "\n\0", separator), 1
    try:
        while batch := list(islice(records, 50_000 // width if rows else 20)):
            rows += map(tuple, batch)
            width = max(width, *map(len, batch))
            check_shape(len(rows) - 1, width)
            progress.check()
    except csv.Error as error:
        raise InputError(
            f"A cell after row {len(rows):,} is too long; is a quotation mark unclosed?"
        ) from error
    if rows.pop() != ("\0",):
        raise InputError(f"Row {len(rows) + 1:,} opens a quotation mark that is never closed.")
    return Sheet.from_rows("", rows, separator)
