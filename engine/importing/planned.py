"""Planned projects from a table."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from engine.cases.casebase import CaseBase
from engine.cases.cells import plain_value
from engine.cases.importing import matching_columns, reading_like, values_for
from engine.cases.schema import Column, Role
from engine.errors import InputError, listed, quoted
from engine.project.inputs import in_known_spelling
from engine.project.planned import Input, PlannedProject, Uncertain, free_name
from engine.tables.labels import as_text
from engine.tables.options import Kind, ReadOptions
from engine.tables.reader import Table


def reading_planned(cases: CaseBase, options: ReadOptions) -> ReadOptions:
    return replace(reading_like(cases, options), keeps_spans=True)


def _inputs(cases: CaseBase, column: Column, table: Table, name: str) -> list[Input | None]:
    cells = list(map(plain_value, values_for(cases, column, table, name)))
    spelled = {cell: in_known_spelling(cases, column, cell) for cell in set(cells)}
    inputs: list[Input | None] = [spelled[cell] for cell in cells]
    if column.kind is Kind.NUMBER and name in table.span_ends:
        ends = (replace(table, frame=pd.DataFrame({name: end})) for end in table.span_ends[name].T)
        lows, highs = (values_for(cases, column, end, name) for end in ends)
        for row, (low, likely, high) in enumerate(zip(lows, cells, highs, strict=True)):
            if isinstance(likely, float) and low <= likely <= high and low < high:
                inputs[row] = Uncertain(low, likely, high)
    return inputs


def planned_from(cases: CaseBase, table: Table, taken: Collection[str] = ()) -> list[PlannedProject]:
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
        planned.append(PlannedProject(name, known))
    return planned
