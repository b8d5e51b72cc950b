"""One column for each field. Jira gives every label a column, and Azure DevOps every level of its tree."""

import re

import numpy as np

from engine.runtime.arrays import Objects
from engine.tables.labels import as_text
from engine.tables.options import Kind
from engine.trackers.grid import Grid
from engine.vocabulary.fields import fields_of, has_sign

_COPY = re.compile(
    r"(.+?)(?: \(\d+\)|\.\d+|_\d+)"
)  # as the reader, pandas and others number a repeated heading
_TREE_LEVEL = re.compile(r"(.+) (\d)")


def _joined(columns: list[Objects], separator: str) -> Objects:
    cells = np.column_stack(columns)
    joined, is_filled = np.full(len(cells), "", dtype=object), cells != ""
    for row in np.flatnonzero(is_filled.any(axis=1)).tolist():
        joined[row] = separator.join(map(as_text, cells[row, is_filled[row]]))
    return joined


def _first_filled(columns: list[Objects]) -> Objects:
    cells = np.column_stack(columns)
    return np.asarray(cells[np.arange(len(cells)), (cells != "").argmax(axis=1)])


def fold_repeated_columns(grid: Grid) -> None:
    copies: dict[str, list[str]] = {}
    for name in grid.columns:
        if (copy := _COPY.fullmatch(name)) and copy[1] in grid.columns:
            copies.setdefault(copy[1], [copy[1]]).append(name)
    for name, names in copies.items():
        columns = [grid.columns[name], *map(grid.columns.pop, names[1:])]
        first = _first_filled(columns)
        is_number = (
            not fields_of(name).keys().isdisjoint(("points", "spent", "estimate"))
        )  # two fields of one name
        if is_number or all(((cells == "") | (cells == first)).all() for cells in columns):
            grid.columns[name] = first
        elif has_sign(name, "activity"):
            grid.columns[name], grid.kinds[name] = _joined(columns, "\n"), Kind.TEXT
        else:
            grid.columns[name], grid.kinds[name] = _joined(columns, "; "), Kind.SEVERAL


def fold_tree(grid: Grid) -> None:
    """Makes one title of "Title 1" and "Title 2". An item's parent is the last one above it that is less deep."""
    levels = [
        found
        for found in map(_TREE_LEVEL.fullmatch, grid.columns)
        if found and "title" in fields_of(found[1])
    ]
    if not levels or levels[0][1] in grid.columns:
        return
    columns = [grid.columns.pop(level[0]) for level in levels]
    grid.columns[levels[0][1]] = _first_filled(columns)
    if (key := grid.fields.first("key")) and not grid.fields.first("parent"):
        parents, above = np.full(len(grid), "", dtype=object), dict[int, object]()
        for row, depth in enumerate((np.column_stack(columns) != "").argmax(axis=1).tolist()):
            above = {level: item for level, item in above.items() if level < depth}
            parents[row], above[depth] = above[max(above)] if above else "", grid.columns[key][row]
        grid.columns["Parent"] = parents
