"""A column of quantities, as numbers in one unit. Every route by which a number enters a project ends here."""

from dataclasses import dataclass

import numpy as np

from engine.errors import counted, quoted
from engine.runtime.arrays import Bools, Floats
from engine.tables.column_reader import ColumnReader, Conventions
from engine.tables.conversion import Conversion
from engine.tables.labels import as_text
from engine.tables.numbers import LOWER_BOUND_FACTOR, UPPER_BOUND_FACTOR, parse_quantity
from engine.tables.options import Kind
from engine.units import split_heading
from engine.vocabulary import mentions

_AMOUNTS = "effort cost size count time duration capacity forecast actual total".split()
_MISSING_CODES = (-1, -9, -99, -999, -9999)
_LONGEST_HOURS = 1e9  # no duration in a workbook is this long on purpose


@dataclass(frozen=True, eq=False)
class Quantities:
    figures: Floats  # distinct cells x (low, likely, high)
    unit: str
    decimal: str | None  # the mark, where the column proves it or somebody named it


def is_named_as_amount(reader: ColumnReader) -> bool:
    has_unit = split_heading(reader.name)[1] or reader.header_unit
    return bool(mentions(reader.name, *_AMOUNTS) or has_unit or (reader.known and reader.known.is_effort))


def is_plainly_an_amount(reader: ColumnReader) -> bool:
    """By its name, or because its numbers are too many and too varied to be codes."""
    if is_named_as_amount(reader):
        return True
    numbers = [number for number in reader.survey.written_numbers if number]
    is_varied = len(numbers) >= 8 and len(numbers) >= 0.8 * len(reader.survey.distinct)
    return is_varied or any(amount.unit for number in numbers for amount in number.amounts)


def _decimal_mark(reader: ColumnReader, conventions: Conventions) -> str | None:
    (proven, ambiguous), options = reader.survey.decimal_evidence, reader.options
    marks = proven or conventions.decimal_marks
    if options.decimal or len(marks) == 1:
        return options.decimal or next(iter(marks))
    if not ambiguous or (options.usual.decimal and not marks):
        return options.usual.decimal
    # Commas between cells mean decimal points, unless 950 stands beside 12.500 and so suggests otherwise.
    padded = any(text.endswith("0") and "." in text for text in ambiguous)
    padded &= any(text.isdigit() and text != "0" for text in reader.survey.texts)
    if marks or conventions.separator != "," or padded:
        example = ambiguous[0]
        readings = {".": example.replace(",", ""), ",": example.replace(".", "").replace(",", ".")}
        reader.ask(
            reader.survey.rows_with(example),
            f"{{}} could mean {readings['.']} or {readings[',']}.",
            [reader.choice(f"It means {readings[mark]}", decimal=mark) for mark in ".,"],
            f"In {quoted(reader.heading)}, {quoted(example)} was read as {readings['.']}.",
        )
    return None


def _share_factor(reader: ColumnReader, values: Floats) -> float:
    """Files hold 30% as 30 or as 0.3. Bare numbers that only make sense as the other are converted."""
    known, values = reader.known, values[~np.isnan(values)]
    if known is None or not len(values):
        return 1.0
    if known.holds_percentages and not reader.is_typed and np.abs(values).max() <= 1 and (values % 1).any():
        reader.notes.append(f"{quoted(reader.heading)} holds fractions, which were converted to %.")
        return 100.0
    if known.holds_fractions and known.unit and np.median(values) > 2:
        reader.notes.append(f"{quoted(reader.heading)} holds percentages, which were converted to fractions.")
        return 0.01
    return 1.0


def _missing_codes(reader: ColumnReader, values: Floats) -> Bools:
    negative, survey = np.unique(values[values < 0]), reader.survey
    if len(negative) != 1 or negative[0] not in _MISSING_CODES or not (values >= 0).any():
        return np.zeros(len(values), dtype=bool)
    coded: Bools = values == negative[0]
    count, highest = int(survey.counts[coded].sum()), np.nanmax(values)
    # On a short scale such as -1, 0, 1, 2 it is a rating, unless it is rare.
    if negative[0] == -1 and (highest <= 1 or (highest <= 5 and count > 0.1 * len(survey.codes))):
        return np.zeros(len(values), dtype=bool)
    reader.notes.append(
        f"In {quoted(reader.heading)}, {negative[0]:g} was read as a gap ({counted(count, 'cell')})."
    )
    return coded


def _written_figures(reader: ColumnReader, conversion: Conversion, decimal: str) -> Floats:
    survey, sizes = (
        reader.survey,
        {spelled: conversion.size(spelled) for spelled in ("", *conversion.spellings)},
    )
    written, keeps_spans = conversion.written, reader.options.keeps_spans
    figures = np.array([one.figures(decimal, sizes.__getitem__) if one else [np.nan] * 3 for one in written])
    falls = (np.diff(figures) < 0).any(axis=1) & np.array([bool(one and one.points[1:]) for one in written])
    is_absurd = np.array(
        [
            one is not None and one.amounts[0].unit == "hours" and abs(one.amounts[0].factor) > _LONGEST_HOURS
            for one in written
        ]
    )
    strays = survey.strays(np.where([one is None for one in written] | falls | is_absurd, np.nan, 0))
    if strays.any():
        first = parse_quantity(as_text(survey.distinct[survey.codes[strays.argmax()]]))
        problem = (
            "is not a number."
            if not first
            else "is not a span from low to high."
            if first.points[1:]
            else "is too long for a duration."
        )
        as_category = reader.choice(
            "Read the column as categories", kinds={**reader.options.kinds, reader.heading: Kind.CATEGORY}
        )
        matters = is_plainly_an_amount(reader) or Kind.NUMBER in (
            kind for name, kind in reader.options.kinds.items() if reader.is_named(name)
        )
        reader.lose(
            strays,
            "what is not a number",
            f"{{}} {problem}",
            [as_category] * (not reader.known),
            matters=matters,
        )
    if any(one and (one.is_bound or (one.points[1:] and not keeps_spans)) for one in written):
        reader.notes.append(
            f"In {quoted(reader.heading)}, {'' if keeps_spans else 'intervals count as their midpoint, '}"
            f"lower bounds count ×{LOWER_BOUND_FACTOR} and upper bounds ×{UPPER_BOUND_FACTOR}."
        )
    conversion.check(figures)
    figures[falls | is_absurd] = np.nan
    return figures


def read_quantities(reader: ColumnReader, conventions: Conventions) -> Quantities:
    survey, decimal = reader.survey, _decimal_mark(reader, conventions)
    plain = survey.plain_numbers if decimal != "," or not survey.decimal_evidence[1] else None
    conversion = Conversion(reader, [])
    if plain is not None and conversion.size("") == 1:  # nearly every column, and much the quickest
        figures = np.repeat(plain[:, None], 3, axis=1)
        conversion.check_known_unit()
    else:
        conversion = Conversion(reader, survey.written_numbers)
        figures = _written_figures(reader, conversion, decimal or ".")
    scale = conversion.size("")
    figures[_missing_codes(reader, figures[:, 1] / scale)] = np.nan
    if not conversion.spellings and scale == 1:
        figures *= _share_factor(reader, figures[:, 1])
    # A unit that the heading gives is not stored twice.
    is_told = conversion.spellings or conversion.imposed or reader.header_unit
    return Quantities(figures, conversion.stored_unit if is_told else "", decimal)
