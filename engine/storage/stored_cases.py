"""A case base as the project file holds it."""

from typing import Annotated, Any

import msgspec
import numpy as np
import pandas as pd
from msgspec import Meta, Struct

from engine.cases.casebase import CaseBase, included
from engine.cases.cells import levels_of
from engine.cases.editing import set_filters
from engine.cases.filters import RowFilter
from engine.cases.schema import Column, Role
from engine.errors import InputError, quoted
from engine.runtime.progress import Progress
from engine.tables.columns import level_type
from engine.tables.limits import MAX_COLUMNS, MAX_ROWS, check_shape
from engine.tables.options import Kind

_SECONDS = (-62_135_596_800, 253_402_300_799)  # the years 1 to 9999


class StoredColumn(Struct, forbid_unknown_fields=True):
    column: Column
    levels: list[str]
    # Numbers, seconds since 1970, positions in `levels`, or text; null for a gap.
    values: list[float | int | str | None]


class StoredCases(Struct, forbid_unknown_fields=True):
    rows: Annotated[int, Meta(ge=0, le=MAX_ROWS)]
    columns: Annotated[list[StoredColumn], Meta(min_length=1, max_length=MAX_COLUMNS)]
    exclusions: dict[int, str]
    ids: list[Annotated[int, Meta(ge=0, lt=2**53)]]
    filters: tuple[RowFilter, ...]
    source: str
    is_synthetic: bool
    dismissed: list[str]
    prices: dict[Annotated[int, Meta(ge=0, le=9999)], Annotated[float, Meta(gt=1e-9, lt=1e12)]]


def _store(column: Column, values: pd.Series) -> StoredColumn:
    levels: list[str] = []
    if column.kind.has_levels:
        levels, plain = list(map(str, levels_of(values))), values.cat.codes.to_numpy()
    elif column.kind is Kind.DATE:
        plain = values.to_numpy().astype("datetime64[s]").astype(np.int64)
    else:
        plain = values.to_numpy()
    cells = plain.astype(object)
    cells[values.isna().to_numpy()] = None
    # Encoded a column at a time: the whole table in one call would hold the GIL, and so the window, too long.
    encoded: Any = msgspec.Raw(msgspec.json.encode(cells.tolist()))
    return StoredColumn(column, levels, encoded)


def store_cases(cases: CaseBase, progress: Progress) -> StoredCases:
    columns = []
    for column in cases.columns:
        progress.check()
        columns.append(_store(column, cases.frame[column.name]))
    return StoredCases(
        len(cases),
        columns,
        {row: cases.exclusions[row] for row in np.flatnonzero(cases.exclusions != "").tolist()},
        cases.ids.tolist(),
        cases.filters,
        cases.source,
        cases.is_synthetic,
        sorted(cases.dismissed),
        dict(cases.prices),
    )


def _restore(stored: StoredColumn, rows: int) -> pd.Series:
    kind = stored.column.kind
    allowed = {type(None), str if kind is Kind.TEXT else int, float if kind is Kind.NUMBER else type(None)}
    if len(stored.values) != rows or not allowed.issuperset(map(type, stored.values)):
        raise ValueError(f"it does not hold {rows:,} values of its kind")
    if not stored.column.role.suits(kind):
        raise ValueError("its role does not suit its kind")
    if kind is Kind.TEXT:
        return pd.Series(stored.values, dtype="str")
    numbers = np.array(stored.values, dtype=float)
    if kind is Kind.NUMBER:
        return pd.Series(numbers)
    lowest, highest = _SECONDS if kind is Kind.DATE else (0, len(stored.levels) - 1)
    if ((numbers < lowest) | (numbers > highest)).any():
        raise ValueError("a value is out of range")
    if kind is Kind.DATE:
        return pd.Series(numbers.astype("datetime64[s]"))
    codes = np.nan_to_num(numbers, nan=-1).astype(np.int32)
    return pd.Series(pd.Categorical.from_codes(codes, dtype=level_type(stored.levels, kind)))


def restore_cases(stored: StoredCases) -> CaseBase:
    check_shape(stored.rows, len(stored.columns))
    columns, values = tuple(one.column for one in stored.columns), {}
    for one in stored.columns:
        try:
            values[one.column.name] = _restore(one, stored.rows)
        except (ValueError, OverflowError) as error:
            raise InputError(f"column {quoted(one.column.name)}: {error}") from error
    if len(values) < len(columns):
        raise InputError("two columns have the same name")
    if any(role.is_single and sum(column.role is role for column in columns) > 1 for role in Role):
        raise InputError("two columns have a role that only one can have")
    if not all(0 <= row < stored.rows for row in stored.exclusions):
        raise InputError("an excluded row does not exist")
    exclusions = included(stored.rows)
    exclusions[list(stored.exclusions)] = list(stored.exclusions.values())
    if len(set(stored.ids)) != stored.rows or len(stored.ids) != stored.rows:
        raise InputError("the rows do not have an id each")
    cases = CaseBase(
        columns,
        pd.DataFrame(values),
        exclusions,
        np.array(stored.ids, dtype=np.int64),
        source=stored.source,
        is_synthetic=stored.is_synthetic,
        dismissed=frozenset(stored.dismissed),
        prices=tuple(sorted(stored.prices.items())),
    )
    return set_filters(cases, stored.filters)
