"""Edits of a case base. Each returns a new one, or raises InputError and changes nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases.casebase import CaseBase, included
from engine.cases.cells import (
    PLAIN_STYLE,
    Value,
    levels_of,
    plain_value,
    read_cells,
    read_into,
    recoded,
    share_levels,
)
from engine.cases.filters import RowFilter
from engine.cases.provenance import Former
from engine.cases.reasons import CHOSEN_BY_USER, Reason
from engine.cases.schema import Column, Role
from engine.errors import InputError, quoted
from engine.features.direction import Direction
from engine.tables.columns import level_type
from engine.tables.labels import as_text, match_key
from engine.tables.limits import check_shape
from engine.tables.options import Kind, ReadOptions
from engine.units import as_unit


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
    return put_columns(cases, {name: (rows, new)})


def put_columns(cases: CaseBase, changes: Mapping[str, tuple[Sequence[int], pd.Series]]) -> CaseBase:
    """New values for some rows of each column. The frame is built once, however many columns change."""
    frame, provenance = cases.frame.copy(deep=False), cases.provenance
    for name, (rows, cells) in changes.items():
        values, new = share_levels(cases.column(name), cases.frame[name], cells)
        array, places = values.array.copy(), np.asarray(rows, dtype=int)
        array[places] = new.array
        frame[name] = pd.Series(array)
        provenance = provenance.overwritten(name, cases.ids[places])
    return replace(cases, frame=frame, provenance=provenance)


def _noting_edits(before: CaseBase, after: CaseBase, name: str, rows: Sequence[int]) -> CaseBase:
    """Keeps what the file said in each cell that the user changed, so that the next import can tell."""
    edits = dict(after.provenance.edits.get(name, {}))
    cells = (map(plain_value, cases.frame[name].iloc[list(rows)].tolist()) for cases in (before, after))
    for case, old, new in zip(after.ids[list(rows)].tolist(), *cells, strict=True):
        if edits.setdefault(case, old) == new:
            del edits[case]
    return replace(after, provenance=after.provenance.with_edits(name, edits))


def set_cells(
    cases: CaseBase,
    rows: Sequence[int],
    cells: Mapping[str, Sequence[object]],
    style: ReadOptions = PLAIN_STYLE,
) -> CaseBase:
    """Typed or pasted cells, by column. Rows past the end are added."""
    cases = add_rows(cases, max(rows, default=0) + 1 - len(cases))
    for name, texts in cells.items():
        column, known = cases.column(name), cases.frame[name]
        reading = read_into(column, known, texts, np.add(rows, 1), style)
        if reading.unit and not column.measured_in and not known.count():  # the first values give the unit
            cases = set_unit(cases, name, reading.unit)
        cases = _noting_edits(cases, put_values(cases, name, rows, reading.values), name, rows)
    return cases


def fill_gaps(cases: CaseBase, row: int, cells: Mapping[str, object]) -> CaseBase:
    """With what was only expected. Unlike an edit, it gives way to whatever a file says later."""
    for name, cell in cells.items():
        if pd.isna(cases.frame[name].iloc[row]):
            cases = put_values(
                cases, name, [row], read_cells(cases.column(name), [cell], np.array([row + 1]))
            )
    return cases


def add_rows(cases: CaseBase, count: int) -> CaseBase:
    if count <= 0:
        return cases
    check_shape(len(cases) + count, len(cases.columns))
    frame = cases.frame.reindex(range(len(cases) + count))
    ids = np.concatenate([cases.ids, cases.next_id + np.arange(count)])
    return replace(
        cases, frame=frame, exclusions=np.concatenate([cases.exclusions, included(count)]), ids=ids
    )


def _as_imported(cases: CaseBase, rows: Sequence[int]) -> list[dict[str, Value]]:
    """Without the user's edits; so nothing at all for a row that was typed in."""
    ids, records = cases.ids[list(rows)].tolist(), [dict[str, Value]() for _ in rows]
    for name, values in cases.frame.iloc[list(rows)].items():
        edits = cases.provenance.edits.get(str(name), {})
        for record, case, cell in zip(records, ids, values.tolist(), strict=True):
            if (value := edits.get(case, plain_value(cell))) is not None:
                record[str(name)] = value
    return records


def delete_rows(cases: CaseBase, rows: Sequence[int], *, for_good: bool = True) -> CaseBase:
    """`for_good` keeps the next import from bringing them back."""
    kept, provenance = np.delete(np.arange(len(cases)), list(rows)), cases.provenance
    deleted = (*provenance.deleted, *filter(None, _as_imported(cases, rows) if for_good else ()))
    gone = set(cases.ids[list(rows)].tolist())
    for name, edits in provenance.edits.items():
        provenance = provenance.with_edits(
            name, {case: cell for case, cell in edits.items() if case not in gone}
        )
    return replace(
        cases,
        frame=cases.frame.iloc[kept].reset_index(drop=True),
        exclusions=cases.exclusions[kept],
        ids=cases.ids[kept],
        provenance=replace(provenance, deleted=deleted, next_id=cases.next_id),
    )


def exclude_rows(cases: CaseBase, rows: Sequence[int], reason: str) -> CaseBase:
    """An empty reason includes the rows again."""
    exclusions = cases.exclusions.copy()
    exclusions[list(rows)] = np.array([reason], dtype=object)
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
        provenance=cases.provenance.without_columns(names),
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
            changed(column, name=new, heading=column.heading or old) if column.name == old != new else column
            for column in cases.columns
        ),
        frame=cases.frame.rename(columns={old: new}),
        filters=tuple(map(follow, cases.filters)),
        provenance=cases.provenance.with_column_renamed(old, new),
    )


def _converted(
    cases: CaseBase, column: Column, former: Mapping[Kind, Former], style: ReadOptions
) -> tuple[pd.Series, str]:
    """Its values under a new kind, and any unit that they name. Cells that had that kind before are restored."""
    cells = cases.frame[column.name].to_numpy(dtype=object, copy=True)
    if Kind.TEXT in former and cases.column(column.name).kind.has_levels:
        rows = cases.rows_of(former[Kind.TEXT].values.index.to_numpy())
        cells[rows[rows >= 0]] = former[Kind.TEXT].values.to_numpy(dtype=object)[rows >= 0]
    earlier = former[column.kind].values if column.kind in former else read_cells(column, [""]).iloc[:0]
    is_restored = np.isin(cases.ids, earlier.index.to_numpy())
    cells[is_restored] = ""
    reading = read_into(column, earlier, cells, style=replace(style, decimal=".", day_first=True))
    if not is_restored.any():
        return reading.values, reading.unit
    restored, read = share_levels(column, earlier.reindex(cases.ids).reset_index(drop=True), reading.values)
    return restored.where(is_restored, read), reading.unit


def set_kind(cases: CaseBase, names: Iterable[str], kind: Kind, style: ReadOptions = PLAIN_STYLE) -> CaseBase:
    """The column as it was is put by, so that changing back loses nothing."""
    for old in (column for column in map(cases.column, names) if column.kind is not kind):
        if old.role.is_target:
            raise InputError(
                f"{quoted(old.name)} is the {old.role}, so it must hold numbers. Change its role first."
            )
        former = dict(cases.provenance.former.get(old.name, {}))
        earlier = former[kind].column if kind in former else old
        column = changed(old, kind=kind, labels=(earlier.labels or old.labels) if kind.has_levels else ())
        if Reason.of(old.reason).code == "wrong-kind":
            role = Role(Reason.of(old.reason).details[0])
            if role.suits(kind) and not (role.is_single and cases.with_role(role)):
                column = changed(
                    column, role=role, reason=earlier.reason if earlier.role is role else CHOSEN_BY_USER
                )
        elif not old.role.suits(kind):
            column = changed(column, role=Role.IGNORED, reason=Reason("wrong-kind", old.role.value))
        values, unit = _converted(cases, column, former, style)
        former.pop(kind, None)
        former[old.kind] = Former(old, cases.frame[old.name].set_axis(cases.ids))
        cases = replace(cases, provenance=cases.provenance.with_former(old.name, former))
        cases = _with(cases, changed(column, unit=column.unit or unit), values)
    return set_filters(cases, cases.filters)


def set_role(
    cases: CaseBase,
    names: Sequence[str],
    role: Role,
    reason: str = CHOSEN_BY_USER,
    style: ReadOptions = PLAIN_STYLE,
) -> CaseBase:
    if role.is_single and len(names) > 1:
        raise InputError(f"Only one column can be the {role}.")
    if role.is_single and (holder := cases.with_role(role)) and holder.name not in names:
        successor = Role.AFTERWARDS if role.is_target else Role.IGNORED
        cases = _with(cases, changed(holder, role=successor, reason=Reason("replaced", role.value)))
    for name in names:
        if not role.suits(cases.column(name).kind):
            kind = Kind.NUMBER if role.is_target else Kind.DATE if role is Role.DATE else Kind.CATEGORY
            cases = set_kind(cases, [name], kind, style)
        column = cases.column(name)
        unit = column.unit or (column.measured_in.name if role.is_target and column.measured_in else "")
        cases = _with(cases, changed(column, role=role, reason=reason, unit=unit))
    return cases


def set_direction(cases: CaseBase, names: Sequence[str], direction: Direction) -> CaseBase:
    for column in map(cases.column, names):
        if direction is not Direction.AUTO and not column.may_have_direction:
            raise InputError(
                f"{quoted(column.name)} is no feature with an order, so it cannot have a direction."
            )
        cases = _with(cases, changed(column, direction=direction))
    return cases


def set_unit(cases: CaseBase, name: str, unit: str) -> CaseBase:
    """Says what the numbers are in, and converts none of them."""
    known = as_unit(as_text(unit))
    column = changed(cases.column(name), unit=known.name if known else "")
    return cases if column == cases.column(name) else _with(cases, column)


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
    rows = np.flatnonzero(values.isin(list(merged)))
    after = replace(cases, provenance=cases.provenance.overwritten(name, cases.ids[rows]))
    after = _noting_edits(cases, _with(after, column, recoded(values, merged, dtype)), name, rows.tolist())
    return set_filters(after, filters)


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


def dismiss(cases: CaseBase, *findings: str) -> CaseBase:
    return replace(cases, dismissed=cases.dismissed | set(findings))
