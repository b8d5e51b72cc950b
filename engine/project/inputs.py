"""Read what the user types about a planned project."""

from dataclasses import replace

import pandas as pd

from engine.cases.casebase import CaseBase
from engine.cases.cells import PLAIN_STYLE, levels_of, plain_value, read_into, speller
from engine.cases.schema import Column
from engine.errors import InputError, quoted
from engine.project.planned import Input, Uncertain
from engine.runtime.arrays import Floats
from engine.tables.options import ReadOptions


def as_inputs(
    cases: CaseBase, column: Column, values: pd.Series, span_ends: Floats | None
) -> list[Input | None]:
    """Values that were read for a column, in its own spellings, and with their spans; None for unknown."""
    inputs: list[Input | None] = list(map(plain_value, values.tolist()))
    if column.kind.has_levels:
        spell = speller(column, levels_of(cases.frame[column.name]))
        spelled = {cell: str(spell(cell)) for cell in set(inputs) if isinstance(cell, str)}
        return [spelled[cell] if isinstance(cell, str) else cell for cell in inputs]
    for row, (low, high) in enumerate(() if span_ends is None else span_ends.tolist()):
        if low < high and isinstance(likely := inputs[row], float):
            inputs[row] = Uncertain(low, likely, high)
    return inputs


def read_typed(cases: CaseBase, name: str, cell: object, style: ReadOptions = PLAIN_STYLE) -> Input | None:
    """A number may also be a span: "300 to 450", or with the likeliest value, "300 / 350 / 450"."""
    column = cases.column(name)
    try:
        reading = read_into(column, cases.frame[name], [cell], None, replace(style, keeps_spans=True))
    except InputError as error:
        raise InputError(str(error).removeprefix(f"Row 1, column {quoted(name)}: ")) from error
    return as_inputs(cases, column, reading.values, reading.span_ends)[0]


def read_effort(cases: CaseBase, text: str, style: ReadOptions = PLAIN_STYLE) -> float:
    """An override or an actual, in the history's unit."""
    effort = cases.target_column
    if effort is None or not text.strip():
        raise InputError("Enter a number." if effort else "No column has the role of effort.")
    value = read_typed(cases, effort.name, text, style)
    if not isinstance(value, float) or not 0 < value < 1e100:
        raise InputError(f"{quoted(text)} is not one number above zero.")
    return value
