"""A case base as the project file holds it."""

import re
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from msgspec.structs import asdict
from msgspec.structs import replace as changed

from engine.cases.bookings import Bookings
from engine.cases.casebase import CaseBase, included
from engine.cases.cells import levels_of
from engine.cases.editing import set_filters
from engine.cases.filters import RowFilter
from engine.cases.provenance import Former, Provenance
from engine.cases.reasons import SENTENCES, Reason
from engine.cases.schema import Column, Role
from engine.errors import InputError, quoted
from engine.runtime.progress import Progress
from engine.storage import schema
from engine.tables.columns import level_type
from engine.tables.limits import check_shape
from engine.tables.options import Kind

_SECONDS = (-62_135_596_800, 253_402_300_799)  # the years 1 to 9999


def _store_reason(text: str) -> schema.Reason:
    reason = Reason.of(text)
    return schema.Reason(reason.code, list(reason.details))


def _restore_reason(stored: schema.Reason) -> str:
    if stored.code not in SENTENCES or len(stored.details) < len(
        set(re.findall(r"{\d}", SENTENCES[stored.code]))
    ):
        raise InputError(f"there is no reason {quoted(stored.code)} with these details")
    return Reason(stored.code, *stored.details)


def _store_column(column: Column) -> schema.Column:
    return msgspec.convert(
        asdict(column) | {"reason": _store_reason(column.reason)}, schema.Column, from_attributes=True
    )


def _restore_column(stored: schema.Column) -> Column:
    return changed(
        msgspec.convert(asdict(stored) | {"reason": ""}, Column), reason=_restore_reason(stored.reason)
    )


def _store(column: Column, values: pd.Series) -> schema.Cells:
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
    return schema.Cells(_store_column(column), levels, encoded)


def store_cases(cases: CaseBase, progress: Progress) -> schema.Cases:
    columns, provenance = [], cases.provenance
    for column in cases.columns:
        progress.check()
        columns.append(_store(column, cases.frame[column.name]))
    return schema.Cases(
        len(cases),
        columns,
        {
            row: _store_reason(cases.exclusions[row])
            for row in np.flatnonzero(cases.exclusions != "").tolist()
        },
        cases.ids.tolist(),
        msgspec.convert(cases.filters, list[schema.RowFilter], from_attributes=True),
        cases.source,
        cases.is_synthetic,
        sorted(cases.dismissed),
        dict(cases.prices),
        {name: dict(edits) for name, edits in provenance.edits.items()},
        list(map(dict, provenance.deleted)),
        [
            schema.FormerCells(name, one.values.index.tolist(), _store(one.column, one.values))
            for name, former in provenance.former.items()
            for one in former.values()
        ],
        provenance.next_id,
        msgspec.convert(provenance.bookings, schema.Bookings, from_attributes=True),
    )


def _values(stored: schema.Cells, column: Column, rows: int) -> pd.Series:
    kind = column.kind
    allowed = {type(None), str if kind is Kind.TEXT else int, float if kind is Kind.NUMBER else type(None)}
    if len(stored.values) != rows or not allowed.issuperset(map(type, stored.values)):
        raise ValueError(f"it does not hold {rows:,} values of its kind")
    if not column.role.suits(kind):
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


def _restore(stored: schema.Cells, rows: int) -> tuple[Column, pd.Series]:
    try:
        column = _restore_column(stored.column)
        return column, _values(stored, column, rows)
    except (ValueError, OverflowError, msgspec.ValidationError) as error:
        raise InputError(f"column {quoted(stored.column.name)}: {error}") from error


def _restore_provenance(stored: schema.Cases, names: set[str]) -> Provenance:
    former: dict[str, dict[Kind, Former]] = {}
    for one in stored.former:
        column, values = _restore(one.cells, len(one.ids))
        former.setdefault(one.name, {})[column.kind] = Former(
            column, values.set_axis(pd.Index(one.ids, dtype=np.int64))
        )
    edited = {case for edits in stored.edits.values() for case in edits}
    is_distinct = all(len(set(one.ids)) == len(one.ids) for one in stored.former)
    if not (names >= {*former, *stored.edits} and edited <= set(stored.ids) and is_distinct):
        raise InputError("an earlier value belongs to a cell that does not exist")
    bookings = msgspec.convert(stored.bookings, Bookings, from_attributes=True)
    return Provenance(stored.edits, tuple(stored.deleted), former, stored.next_id, bookings)


def restore_cases(stored: schema.Cases) -> CaseBase:
    check_shape(stored.rows, len(stored.columns))
    restored = [_restore(one, stored.rows) for one in stored.columns]
    columns, values = (
        tuple(column for column, _ in restored),
        {column.name: cells for column, cells in restored},
    )
    if len(values) < len(columns):
        raise InputError("two columns have the same name")
    if any(role.is_single and sum(column.role is role for column in columns) > 1 for role in Role):
        raise InputError("two columns have a role that only one can have")
    if not all(0 <= row < stored.rows for row in stored.exclusions):
        raise InputError("an excluded row does not exist")
    exclusions = included(stored.rows)
    for row, reason in stored.exclusions.items():
        exclusions[row] = _restore_reason(reason)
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
        provenance=_restore_provenance(stored, set(values)),
    )
    return set_filters(cases, msgspec.convert(stored.filters, list[RowFilter], from_attributes=True))
