"""Fit typed, pasted or imported values into a column that already exists."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from engine.cases.schema import Column
from engine.errors import InputError, listed, quoted
from engine.runtime.arrays import Ints, Objects
from engine.tables.categories import natural_order, rating_scale
from engine.tables.column_reader import ColumnReader, Conventions
from engine.tables.columns import Reading, level_type, read_column
from engine.tables.labels import LabelSet, as_written, match_key, split_labels
from engine.tables.options import Kind, KnownColumn, ReadOptions
from engine.tables.survey import Survey

Value = float | str
# Typed text follows the user's locale, which the window passes in; these apply when there is none.
PLAIN_STYLE = ReadOptions(decimal=".", day_first=True)


def plain_value(cell: object) -> Value | None:
    """A cell as JSON can hold it."""
    if cell is None or cell is pd.NaT or cell != cell:
        return None
    return float(cell) if isinstance(cell, float) else as_written(cell)


def as_known(column: Column, values: pd.Series | None = None) -> KnownColumn:
    """What the reader needs to know of a column, to fit new cells into it."""
    unit, is_empty = column.measured_in, values is not None and not values.count()
    known = KnownColumn(
        column.name, None if is_empty else column.kind, unit, column.heading, column.role.is_target
    )
    if values is None or is_empty or column.kind is not Kind.NUMBER or (unit and unit.base != "%"):
        return known
    numbers = values.dropna().to_numpy()
    # Under "Reuse (%)" a workbook may well hold 0.3.
    are_small = np.abs(numbers).max() <= 1 and (numbers % 1).any() if unit else np.abs(numbers).max() <= 2
    return replace(
        known,
        holds_fractions=bool(are_small and not column.unit),
        holds_percentages=bool(unit and np.median(numbers) > 2),
    )


def read_into(
    column: Column,
    known: pd.Series | None,
    cells: Sequence[object] | Objects,
    row_numbers: Ints | None = None,
    style: ReadOptions = PLAIN_STYLE,
) -> Reading:
    """Cells in the kind and unit of a column that holds `known`. Anything that does not fit is an error that
    names its place, unless the style is lenient with the column."""
    grid = np.empty(len(cells), dtype=object)
    grid[:] = cells
    grid[pd.isna(grid)] = ""
    reader = ColumnReader(
        column.name,
        Survey(grid, with_spans=style.keeps_spans),
        np.arange(1, len(cells) + 1) if row_numbers is None else row_numbers,
        replace(style, convert_time=True),
        as_known(column, known),
        is_typed=column.name not in style.lenient,
    )
    reading = read_column(reader, column.kind, Conventions())
    if reader.questions:
        raise InputError(reader.questions[0].message)
    return reading


def read_cells(
    column: Column, cells: Sequence[object], row_numbers: Ints | None = None, style: ReadOptions = PLAIN_STYLE
) -> pd.Series:
    return read_into(column, None, cells, row_numbers, style).values


def read_stored(column: Column, cells: Sequence[object]) -> pd.Series:
    """Plain values that were put by, perhaps while the column had another kind. What no longer fits is a gap."""
    return read_cells(column, cells, style=replace(PLAIN_STYLE, lenient=frozenset([column.name])))


def levels_of(values: pd.Series) -> list[str]:
    return list(values.cat.categories.to_numpy(dtype=object))  # iterating over the index itself is far slower


def share_levels(column: Column, known: pd.Series, new: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Both series over one set of levels, in which the known spellings and their labels win."""
    if not column.kind.has_levels:
        return known, new
    levels = levels_of(known)
    used = levels_of(new.cat.remove_unused_categories())
    same = set(levels)
    spell = speller(column, levels)
    spelled = {level: level if level in same else spell(level) for level in used}
    added = sorted(set(spelled.values()).difference(levels))
    if column.kind is not Kind.ORDERED:
        levels = natural_order(levels + added) if added else levels
    elif not levels:
        levels = levels_of(new)
    elif added:
        scale = rating_scale(levels + added)
        if scale is None or not set(levels) <= set(scale[0]):
            raise InputError(
                f"{quoted(added[0])} is not on the scale of {quoted(column.name)}: {listed(levels, 8)}."
            )
        levels, spelled = scale[0], {level: scale[1][name] for level, name in spelled.items()}
    dtype = level_type(levels, column.kind)
    return recoded(known, {}, dtype), recoded(new, spelled, dtype)


def speller(column: Column, levels: Sequence[str]) -> Callable[[str], str]:
    """Gives the level that a text names, by its code or its label; or the text itself if it is new."""

    def key(text: str) -> str:
        return match_key(text).removesuffix(".0")

    @cache
    def usual() -> dict[str, str]:
        if column.kind is Kind.SEVERAL:
            return {key(label): label for level in levels for label in split_labels(level)}
        return {
            key(name): level for level, name in [*column.labels, *((level, level) for level in levels[::-1])]
        }

    def spell(text: str) -> str:
        if column.kind is Kind.SEVERAL:
            return LabelSet.of(usual().get(key(label), label) for label in split_labels(text))
        return text if len(levels) < 200 and text in levels else usual().get(key(text), text)

    return spell


def recoded(values: pd.Series, renamed: dict[str, str], dtype: pd.CategoricalDtype) -> pd.Series:
    position = {level: place for place, level in enumerate(dtype.categories.to_numpy(dtype=object))}
    codes = np.array([position.get(renamed.get(level, level), -1) for level in levels_of(values)] + [-1])
    return pd.Series(pd.Categorical.from_codes(codes[values.cat.codes], dtype=dtype), index=values.index)


def as_numbers(values: pd.Series) -> np.ndarray:
    """Numbers, days since 1970, or positions among the levels; NaN for gaps."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.cat.codes.to_numpy()
        return np.where(codes < 0, np.nan, codes)
    if values.dtype.kind == "M":
        return np.asarray((values.to_numpy() - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    return values.to_numpy(dtype=float)
