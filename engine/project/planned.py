"""Projects that are still to be done."""

from __future__ import annotations

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from engine.cases.casebase import CaseBase
from engine.cases.cells import PLAIN_STYLE, Value, known_spelling, levels_of, plain_value, read_cells
from engine.cases.importing import matching_columns, values_for
from engine.cases.schema import Column, Role
from engine.errors import InputError, listed, quoted
from engine.labels import as_text
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table

Input = Value


class Planned(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    inputs: dict[str, Input] = {}  # by column; what is left out is unknown

    def with_input(self, name: str, value: Input | None) -> Planned:
        others = {key: known for key, known in self.inputs.items() if key != name}
        return replace(self, inputs=others if value is None else {**others, name: value})


def free_name(wanted: str, taken: Collection[str]) -> str:
    name, copy = wanted, 1
    while name in taken:
        copy += 1
        name = f"{wanted} {copy}"
    return name


def _in_known_spelling(cases: CaseBase, column: Column, value: Value | None) -> Value | None:
    if value is None or not column.kind.has_levels:
        return value
    return str(known_spelling(column, levels_of(cases.frame[column.name]), str(value)))


def read_input(cases: CaseBase, name: str, cell: object, style: ReadOptions = PLAIN_STYLE) -> Value | None:
    """A typed input as a value of its column; None for unknown."""
    column = cases.column(name)
    try:
        value = plain_value(read_cells(column, [cell], style=style).iloc[0])
    except InputError as error:
        expected = f"a {column.kind}" + (f" in {column.unit}" if column.unit else "")
        raise InputError(f"{quoted(cell)} is not {expected}.") from error
    return _in_known_spelling(cases, column, value)


def planned_from(cases: CaseBase, table: Table, taken: Collection[str] = ()) -> list[Planned]:
    """A planned project for each row. Columns are matched whatever their case or order."""
    matched = matching_columns(cases, table)
    features = [column for column in cases.features if column.name in matched]
    if not features:
        names = listed([quoted(column.name) for column in cases.features], 8)
        raise InputError(f"No column has the name of one of the history's features: {names}.")
    inputs: list[dict[str, Value]] = [{} for _ in range(len(table.frame))]
    for column in features:
        cells = list(map(plain_value, values_for(column, table, matched[column.name])))
        spelled = {cell: _in_known_spelling(cases, column, cell) for cell in set(cells)}
        for known, cell in zip(inputs, cells, strict=True):
            if (value := spelled[cell]) is not None:
                known[column.name] = value
    named = cases.with_role(Role.NAME)
    titles = (name for name, kind in table.kinds.items() if kind is Kind.TEXT)
    title = matched[named.name] if named and named.name in matched else next(titles, None)
    used, planned = set(taken), []
    for row, (known, cell) in enumerate(
        zip(inputs, table.frame[title] if title else [None] * len(inputs), strict=True)
    ):
        name = free_name(f"New project {row + 1}" if plain_value(cell) is None else as_text(cell), used)
        used.add(name)
        planned.append(Planned(name, known))
    return planned
