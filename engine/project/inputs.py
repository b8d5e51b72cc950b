"""Read what the user types about a planned project."""

from engine.cases.casebase import CaseBase
from engine.cases.cells import PLAIN_STYLE, Value, known_spelling, levels_of, plain_value, read_into
from engine.cases.schema import Column
from engine.errors import InputError, quoted
from engine.project.planned import Input, Uncertain
from engine.tables.numbers import span_parts
from engine.tables.options import Kind, ReadOptions


def in_known_spelling(cases: CaseBase, column: Column, value: Value | None) -> Value | None:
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
    return in_known_spelling(cases, column, value)


def read_typed(cases: CaseBase, name: str, text: str, style: ReadOptions = PLAIN_STYLE) -> Input | None:
    """A number may also be a span: "300 to 450", or with the likeliest value, "300 / 350 / 450"."""
    if cases.column(name).kind is not Kind.NUMBER or not (parts := span_parts(text)):
        return read_input(cases, name, text, style)
    numbers = [float(read_input(cases, name, part, style) or 0) for part in parts]
    if numbers != sorted(numbers):
        raise InputError("Give a span from low to high, such as 300 to 450, or 300 / 350 / 450.")
    low, high = numbers[0], numbers[-1]
    return low if low == high else Uncertain(low, numbers[1] if len(numbers) == 3 else (low + high) / 2, high)
