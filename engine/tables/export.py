"""Tables out: CSV, Excel and the clipboard. Users' text never becomes a formula."""

import csv
import io
import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

import pandas as pd
import xlsxwriter

from engine.runtime.saving import write_atomically
from engine.tables.labels import as_text

Figure = Literal["bars", "boxes", "radar", "heatmap"]
Figures = Mapping[str, tuple[Figure, str]]  # by table: how a workbook also draws it, and under which title
_HEAT = {
    "min_color": "#56b4e9",
    "mid_color": "#ffffff",
    "max_color": "#f0883e",
    "mid_type": "num",
    "mid_value": 0,
}


def _rows(frame: pd.DataFrame) -> Iterator[list[object]]:
    for row in frame.itertuples(index=False, name=None):
        yield [None if pd.isna(cell) else cell for cell in row]


def as_delimited(frame: pd.DataFrame, separator: str = ",", decimal: str = ".", header: bool = True) -> str:
    def spell(cell: object) -> str:
        if isinstance(cell, float):
            return as_text(cell).replace(".", decimal)
        text = "" if cell is None else as_text(cell)
        # A leading apostrophe tells spreadsheets that the cell is text.
        return "'" + text if isinstance(cell, str) and re.match(r"[=+\-@](?![\d.]*$)", text) else text

    output = io.StringIO()
    writer = csv.writer(output, delimiter=separator, lineterminator="\n")
    if header:
        writer.writerow(map(spell, frame.columns))
    writer.writerows(map(spell, row) for row in _rows(frame))
    return output.getvalue()


def _draw(book: Any, sheet: Any, frame: pd.DataFrame, figure: Figure, title: str) -> None:
    """The table's first column names the rows, and each other one is a series."""
    rows, last = len(frame), len(frame.columns) - 1
    if figure == "heatmap":
        sheet.conditional_format(1, 1, rows, last, {"type": "3_color_scale", **_HEAT})
        return
    # Excel's older charts have no box plot, so percentiles become bars side by side.
    chart = book.add_chart({"type": {"radar": "radar", "bars": "column", "boxes": "bar"}[figure]})
    for column in range(1, last + 1):
        cells = {"name": (0, column), "categories": (1, 0, rows, 0), "values": (1, column, rows, column)}
        chart.add_series({part: [sheet.name, *place] for part, place in cells.items()})
    chart.set_title({"name": f"{title} "})  # without the space, a title such as "a!A1" is taken for a formula
    sheet.insert_chart(rows + 2, 0, chart, {"x_scale": 1.5, "y_scale": 1.4})


def _as_workbook(tables: Mapping[str, pd.DataFrame], figures: Figures) -> bytes:
    output = io.BytesIO()
    settings = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}
    with xlsxwriter.Workbook(output, {**settings, "in_memory": True}) as book:
        bold, day = book.add_format({"bold": True}), book.add_format({"num_format": "yyyy-mm-dd"})
        for title, frame in tables.items():
            sheet = book.add_worksheet(re.sub(r"[\[\]:*?/\\']", " ", title)[:31])
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(map(str, frame.columns)):
                sheet.set_column(column, column, min(max(len(name) + 2, 12), 40))
                sheet.write_string(0, column, name, bold)
            for number, row in enumerate(_rows(frame), start=1):
                for column, cell in enumerate(row):
                    if isinstance(cell, str):  # write() would still take "{=A1}" for a formula
                        sheet.write_string(number, column, cell)
                    elif cell is not None:
                        sheet.write(number, column, cell, day if isinstance(cell, datetime) else None)
            if title in figures:
                _draw(book, sheet, frame, *figures[title])
    return output.getvalue()


def export_tables(path: Path, tables: Mapping[str, pd.DataFrame], figures: Figures | None = None) -> None:
    """A workbook gets a sheet for each table; a CSV file gets them one below the other."""
    if path.suffix.lower() == ".xlsx":
        write_atomically(path, _as_workbook(tables, figures or {}))
    else:
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        write_atomically(path, "\n".join(map(as_delimited, tables.values())).encode("utf-8-sig"))
