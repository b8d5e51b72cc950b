"""Fit typed, pasted or imported values into a column that already exists."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.cases.schema import Column
from engine.errors import InputError, listed, quoted
from engine.runtime.arrays import Ints
from engine.tables.categories import natural_order, rating_scale
from engine.tables.columns import ColumnReader, Conventions, level_type
from engine.tables.labels import LabelSet, as_text, match_key, split_labels
from engine.tables.options import Kind, ReadOptions
from engine.tables.survey import Survey

Value = float | str
# Typed text follows the user's locale, which the window passes in; these apply when there is none.
PLAIN_STYLE = ReadOptions(decimal=".", day_first=True)


def plain_value(cell: object) -> Value | None:
    """A cell as JSON can hold it."""
    if cell is None or cell is pd.NaT or cell != cell:
        return None
    return float(cell) if isinstance(cell, float) else as_text(cell)


def read_cells(
    column: Column, cells: Sequence[object], row_numbers: Ints | None = None, style: ReadOptions = PLAIN_STYLE
) -> pd.Series:
    """Cells as values of the column's kind. Anything that does not fit is an error that names its place."""
    grid = np.empty(len(cells), dtype=object)
    grid[:] = cells
    grid[pd.isna(grid)] = ""
    numbers = np.arange(1, len(cells) + 1) if row_numbers is None else row_numbers
    reader = ColumnReader(
        column.name, Survey(grid), numbers, replace(style, convert_time=True), unit=column.measured_in
    )
    values = reader.read(column.kind, Conventions())
    if reader.questions:
        raise InputError(reader.questions[0].message)
    return values


def in_known_percent(column: Column, known: pd.Series, new: pd.Series, has_percent_signs: bool) -> pd.Series:
    """A workbook holds 30% as 0.3, and text holds it as 30. New values follow whichever the column has."""
    if column.kind is not Kind.NUMBER or not known.count() or has_percent_signs == (column.unit == "%"):
        return new
    if has_percent_signs:
        return new / 100 if known.abs().max() <= 2 else new
    return new * 100 if known.median() > 2 and new.abs().max() <= 1 and (new % 1 > 0).any() else new


def read_into(
    column: Column, known: pd.Series, cells: Sequence[object], row_numbers: Ints | None, style: ReadOptions
) -> pd.Series:
    has_percent_signs = any(isinstance(cell, str) and "%" in cell for cell in cells)
    values = read_cells(column, cells, row_numbers, style)
    return in_known_percent(column, known, values, True) if has_percent_signs else values


def levels_of(values: pd.Series) -> list[str]:
    return list(values.cat.categories.to_numpy(dtype=object))  # iterating over the index itself is far slower


def share_levels(column: Column, known: pd.Series, new: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Both series over one set of levels, in which the known spellings and their labels win."""
    if not column.kind.has_levels:
        return known, new
    levels = levels_of(known)
    used = levels_of(new.cat.remove_unused_categories())
    spelled = {level: known_spelling(column, levels, level) for level in used}
    added = sorted(set(spelled.values()).difference(levels))
    if column.kind is not Kind.ORDERED:
        levels = natural_order(levels + added)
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


def known_spelling(column: Column, levels: Sequence[str], text: str) -> str:
    """The level that the text names, by its code or its label; or the text itself if it is new."""
    if column.kind is Kind.SEVERAL:
        usual = {match_key(label): label for level in levels for label in split_labels(level)}
        return LabelSet.of(usual.get(match_key(label), label) for label in split_labels(text))
    if text in levels:
        return text
    key = match_key(text)
    names = [*((level, level) for level in levels), *column.labels]
    return next((level for level, name in names if match_key(name) == key), text)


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
