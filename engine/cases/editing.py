"""Edits of a case base. Each returns a new one, or raises InputError and changes nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases.casebase import CaseBase, included
from engine.cases.cells import PLAIN_STYLE, levels_of, read_cells, read_into, recoded, share_levels
from engine.cases.filters import RowFilter
from engine.cases.schema import CHOSEN_BY_USER, Column, Role
from engine.errors import InputError, quoted
from engine.tables.columns import level_type
from engine.tables.labels import as_text, match_key
from engine.tables.limits import check_shape
from engine.tables.options import Kind, ReadOptions


def blank_history() -> CaseBase:
    """A few usual columns to type or paste into."""
    cases = CaseBase((), pd.DataFrame(index=range(12)), included(12), np.arange(12))
    for column in (
        Column("Project", Kind.TEXT, Role.NAME),
        Column("Size", Kind.NUMBER),
        Column("Team size", Kind.NUMBER),
        Column("Type", Kind.CATEGORY),
        Column("Complexity", Kind.ORDERED),
        Column("Effort", Kind.NUMBER, Role.EFFORT, unit="hours"),
    ):
        cases = add_column(cases, column)
    return set_levels(cases, "Complexity", ["Very low", "Low", "Medium", "High", "Very high"])


def _with(cases: CaseBase, column: Column, values: pd.Series | None = None) -> CaseBase:
    frame = cases.frame
    if values is not None:
        frame = frame.copy(deep=False)
        frame[column.name] = values
    columns = tuple(column if other.name == column.name else other for other in cases.columns)
    return replace(cases, columns=columns, frame=frame)


def put_values(cases: CaseBase, name: str, rows: Sequence[int], new: pd.Series) -> CaseBase:
    column = cases.column(name)
    values, new = share_levels(column, cases.frame[name], new)
    array = values.array.copy()
    array[np.asarray(rows, dtype=int)] = new.array
    return _with(cases, column, pd.Series(array))


def set_cells(
    cases: CaseBase,
    rows: Sequence[int],
    cells: Mapping[str, Sequence[object]],
    style: ReadOptions = PLAIN_STYLE,
) -> CaseBase:
    """Typed or pasted cells, by column. Rows past the end are added."""
    cases = add_rows(cases, max(rows, default=0) + 1 - len(cases))
    for name, texts in cells.items():
        cases = put_values(
            cases, name, rows, read_into(cases.column(name), cases.frame[name], texts, np.add(rows, 1), style)
        )
    return cases


def add_rows(cases: CaseBase, count: int) -> CaseBase:
    if count <= 0:
        return cases
    check_shape(len(cases) + count, len(cases.columns))
    frame = cases.frame.reindex(range(len(cases) + count))
    ids = np.concatenate([cases.ids, cases.ids.max(initial=-1) + 1 + np.arange(count)])
    return replace(
        cases, frame=frame, exclusions=np.concatenate([cases.exclusions, included(count)]), ids=ids
    )


def delete_rows(cases: CaseBase, rows: Sequence[int]) -> CaseBase:
    kept = np.delete(np.arange(len(cases)), list(rows))
    return replace(
        cases,
        frame=cases.frame.iloc[kept].reset_index(drop=True),
        exclusions=cases.exclusions[kept],
        ids=cases.ids[kept],
    )


def exclude_rows(cases: CaseBase, rows: Sequence[int], reason: str) -> CaseBase:
    """An empty reason includes the rows again."""
    exclusions = cases.exclusions.copy()
    exclusions[list(rows)] = reason
    return replace(cases, exclusions=exclusions)


def _free_name(cases: CaseBase, name: str, own: str = "") -> str:
    name = as_text(name)
    if not name:
        raise InputError("A column needs a name.")
    if any(column.name.casefold() == name.casefold() and column.name != own for column in cases.columns):
        raise InputError(f"There already is a column {quoted(name)}.")
    return name


def add_column(cases: CaseBase, column: Column) -> CaseBase:
    check_shape(len(cases), len(cases.columns) + 1)
    role = column.role if column.role.suits(column.kind) else Role.IGNORED
    column = changed(column, name=_free_name(cases, column.name), role=role)
    widened = replace(cases, columns=(*cases.columns, column))
    return _with(widened, column, read_cells(column, [""] * len(cases)))


def delete_columns(cases: CaseBase, names: Sequence[str]) -> CaseBase:
    if len(set(names)) >= len(cases.columns):
        raise InputError("A case base needs at least one column.")
    return replace(
        cases,
        columns=tuple(column for column in cases.columns if column.name not in names),
        frame=cases.frame.drop(columns=list(names)),
        filters=tuple(
            test for test in cases.filters if test.column not in names and test.divisor not in names
        ),
    )


def rename_column(cases: CaseBase, old: str, new: str) -> CaseBase:
    new = _free_name(cases, new, own=old)

    def follow(test: RowFilter) -> RowFilter:
        return changed(
            test,
            column=new if test.column == old else test.column,
            divisor=new if test.divisor == old else test.divisor,
        )

    return replace(
        cases,
        columns=tuple(
            changed(column, name=new) if column.name == old else column for column in cases.columns
        ),
        frame=cases.frame.rename(columns={old: new}),
        filters=tuple(map(follow, cases.filters)),
    )


def set_kind(cases: CaseBase, names: Iterable[str], kind: Kind) -> CaseBase:
    for name in names:
        column = cases.column(name)
        if column.kind is kind:
            continue
        if not column.role.suits(kind):
            column = changed(
                column, role=Role.IGNORED, reason=f"A column of this kind cannot be the {column.role}."
            )
        column = changed(column, kind=kind, labels=column.labels if kind.has_levels else ())
        cases = _with(cases, column, read_cells(column, cases.frame[name].tolist()))
    return set_filters(cases, cases.filters)


def set_role(cases: CaseBase, names: Sequence[str], role: Role, reason: str = CHOSEN_BY_USER) -> CaseBase:
    if role.is_single and len(names) > 1:
        raise InputError(f"Only one column can be the {role}.")
    if role.is_single and (holder := cases.with_role(role)) and holder.name not in names:
        successor = Role.AFTERWARDS if role is Role.EFFORT else Role.IGNORED
        cases = _with(cases, changed(holder, role=successor, reason=f"Another column is the {role}."))
    for name in names:
        if not role.suits(cases.column(name).kind):
            kind = {Role.EFFORT: Kind.NUMBER, Role.DATE: Kind.DATE}.get(role, Kind.CATEGORY)
            cases = set_kind(cases, [name], kind)
        column = cases.column(name)
        unit = column.unit or (column.measured_in if role is Role.EFFORT else "")
        cases = _with(cases, changed(column, role=role, reason=reason, unit=unit))
    return cases


def set_unit(cases: CaseBase, name: str, unit: str) -> CaseBase:
    return _with(cases, changed(cases.column(name), unit=as_text(unit)))


def set_levels(
    cases: CaseBase, name: str, levels: Sequence[str], labels: Mapping[str, str] | None = None
) -> CaseBase:
    """Reorder or extend a column's levels, and say what its codes stand for."""
    column, values = cases.column(name), cases.frame[name]
    if lost := set(levels_of(values.cat.remove_unused_categories())).difference(levels):
        raise InputError(f"{quoted(min(lost))} is still used in {quoted(name)}.")
    pairs = tuple((level, text) for level in levels if (text := as_text((labels or {}).get(level, ""))))
    shown = [dict(pairs).get(level, level).casefold() for level in levels]
    if len(set(shown)) < len(shown) or not all(shown):
        raise InputError(f"Every value of {quoted(name)} needs a name of its own.")
    return _with(cases, changed(column, labels=pairs), recoded(values, {}, level_type(levels, column.kind)))


def merge_levels(cases: CaseBase, name: str, merged: dict[str, str]) -> CaseBase:
    column, values = cases.column(name), cases.frame[name]
    dtype = level_type([level for level in levels_of(values) if level not in merged], column.kind)
    usual = {match_key(rare): level for rare, level in merged.items()}
    filters = [
        changed(test, values=tuple(usual.get(match_key(value), value) for value in test.values))
        if test.column == name
        else test
        for test in cases.filters
    ]
    return set_filters(_with(cases, column, recoded(values, merged, dtype)), filters)


def set_filters(cases: CaseBase, filters: Sequence[RowFilter]) -> CaseBase:
    for test in filters:
        test.passes(cases.columns, cases.frame)  # refuses a filter that cannot be applied
    return replace(cases, filters=tuple(filters))


def set_prices(cases: CaseBase, prices: Mapping[int, float]) -> CaseBase:
    if prices and not cases.may_be_priced:
        raise InputError("A price index needs a history in money, and a column with the role of date.")
    if not all(1e-9 < index < 1e12 for index in prices.values()):
        raise InputError("A price index must be above zero.")
    priced = replace(cases, prices=tuple(sorted(prices.items())))
    if priced.obstacle and not cases.obstacle:
        raise InputError("The index must reach back to the years of the past projects.")
    return priced


def dismiss(cases: CaseBase, finding: str) -> CaseBase:
    return replace(cases, dismissed=cases.dismissed | {finding})
