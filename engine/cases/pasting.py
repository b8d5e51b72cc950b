"""Cells pasted from a spreadsheet."""

from collections.abc import Sequence

from engine.cases.casebase import CaseBase
from engine.cases.editing import set_cells
from engine.errors import InputError, counted
from engine.tables.delimited import split_text
from engine.tables.labels import match_key
from engine.tables.options import ReadOptions
from engine.tables.survey import is_measurement


def is_table_with_names(cases: CaseBase, text: str) -> bool:
    """Such a paste is an import: it starts with the case base's column names, or is a whole new history."""
    lines = [line.split("\t") for line in text.splitlines()[:20] if line.strip()]
    if len(lines) < 2:
        return False
    if len(lines[0]) == 1 and len(cells := lines[0][0].replace(";", ",").split(",")) > 2:
        lines = [cells, *(line[0].replace(";", ",").split(",") for line in lines[1:])]
    names = {match_key(column.name) for column in cases.columns}
    if sum(match_key(cell) in names for cell in lines[0]) >= 2:
        return True
    has_names = not any(map(is_measurement, lines[0])) and any(map(is_measurement, lines[-1]))
    return cases.is_blank and has_names and len(lines[-1]) > 1


def paste_cells(
    cases: CaseBase, text: str, rows: Sequence[int], columns: Sequence[int], selected: int, style: ReadOptions
) -> CaseBase:
    """Pastes over `rows` from the first of `columns`, adding rows as needed. One cell fills the selection."""
    cells = split_text(text.removesuffix("\n").removesuffix("\r"), "\t").cells
    if cells.shape == (1, 1):
        targets = rows[: max(selected, 1)] or [len(cases)]
        return set_cells(
            cases, targets, {cases.columns[n].name: [cells[0, 0]] * len(targets) for n in columns}, style
        )
    room = cases.columns[columns[0] :]
    if (cells[:, len(room) :] != "").any():
        raise InputError(
            f"The pasted cells have {counted(cells.shape[1], 'column')}, but there is room for {len(room)}. Add "
            "columns first, or paste them with their names to import them."
        )
    targets = [*rows, *range(len(cases), len(cases) + len(cells))][: len(cells)]
    return set_cells(
        cases,
        targets,
        {column.name: values.tolist() for column, values in zip(room, cells.T, strict=False)},
        style,
    )
