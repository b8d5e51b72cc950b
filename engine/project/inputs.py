"""Read what is known about planned projects, as typed or from a table."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from engine.cases.casebase import CaseBase
from engine.cases.cells import PLAIN_STYLE, Value, known_spelling, levels_of, plain_value, read_into
from engine.cases.importing import matching_columns, reading_like, values_for
from engine.cases.schema import Column, Role
from engine.errors import InputError, listed, quoted
from engine.labels import as_text
from engine.project.planned import Input, Planned, Uncertain, free_name
from engine.tables.numbers import span_parts
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table


def _in_known_spelling(cases: CaseBase, column: Column, value: Value | None) -> Value | None:
    if value is None or not column.kind.has_levels:
        return value
    return str(known_spelling(column, levels_of(cases.frame[column.name]), str(value)))


def read_input(cases: CaseBase, name: str, cell: object, style: ReadOptions = PLAIN_STYLE) -> Value | None:
    """A typed input as a value of its column; None for unknown."""
    column = cases.column(name)
    try:
        value = plain_value(read_into(column, cases.frame[name], [cell], None, style).iloc[0])
    except InputError as error:
        expected = f"a {column.kind}" + (f" in {column.unit}" if column.unit else "")
        raise InputError(f"{quoted(cell)} is not {expected}.") from error
    return _in_known_spelling(cases, column, value)


def read_typed(cases: CaseBase, name: str, text: str, style: ReadOptions = PLAIN_STYLE) -> Input | None:
    """A number may also be a span: "300 to 450", or with the likeliest value, "300 / 350 / 450"."""
    if cases.column(name).kind is not Kind.NUMBER or not (parts := span_parts(text)):
        return read_input(cases, name, text, style)
    numbers = [float(read_input(cases, name, part, style) or 0) for part in parts]
    if numbers != sorted(numbers):
        raise InputError("Give a span from low to high, such as 300 to 450, or 300 / 350 / 450.")
    low, high = numbers[0], numbers[-1]
    return low if low == high else Uncertain(low, numbers[1] if len(numbers) == 3 else (low + high) / 2, high)


def reading_planned(cases: CaseBase, options: ReadOptions) -> ReadOptions:
    return replace(reading_like(cases, options), keeps_spans=True)


def _inputs(cases: CaseBase, column: Column, table: Table, name: str) -> list[Input | None]:
    cells = list(map(plain_value, values_for(cases, column, table, name)))
    spelled = {cell: _in_known_spelling(cases, column, cell) for cell in set(cells)}
    inputs: list[Input | None] = [spelled[cell] for cell in cells]
    if column.kind is Kind.NUMBER and name in table.span_ends:
        ends = (replace(table, frame=pd.DataFrame({name: end})) for end in table.span_ends[name].T)
        lows, highs = (values_for(cases, column, end, name) for end in ends)
        for row, (low, likely, high) in enumerate(zip(lows, cells, highs, strict=True)):
            if isinstance(likely, float) and low <= likely <= high and low < high:
                inputs[row] = Uncertain(low, likely, high)
    return inputs


def planned_from(cases: CaseBase, table: Table, taken: Collection[str] = ()) -> list[Planned]:
    """A planned project for each row. Columns are matched whatever their case or order."""
    matched = matching_columns(cases, table)
    features = [column for column in cases.features if column.name in matched]
    if not features:
        names = listed([quoted(column.name) for column in cases.features], 8)
        raise InputError(f"No column has the name of one of the history's features: {names}.")
    inputs: list[dict[str, Input]] = [{} for _ in range(len(table.frame))]
    for column in features:
        for known, value in zip(inputs, _inputs(cases, column, table, matched[column.name]), strict=True):
            if value is not None:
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
