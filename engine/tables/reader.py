"""From a file to a typed table, in two steps: split it into sheets, then interpret one of them."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import pandas as pd

from engine.errors import InputError, listed, quoted
from engine.runtime.arrays import Floats, Ints
from engine.runtime.progress import SILENT, Progress
from engine.tables.arff_file import split_arff
from engine.tables.columns import ColumnReader, Conventions
from engine.tables.delimited import decode, split_text
from engine.tables.labels import match_key
from engine.tables.layout import find_layout
from engine.tables.limits import read_bytes
from engine.tables.options import Kind, Question, ReadOptions
from engine.tables.sheet import Sheet
from engine.tables.survey import Survey, is_measurement
from engine.tables.vocabulary import COST_WORDS, EFFORT_WORDS, TIME_WORDS, mentions
from engine.tables.workbook import is_workbook, split_workbook


@dataclass(frozen=True, eq=False)
class Table:
    """The best reading of a sheet. It can be trusted once no question is left."""

    frame: pd.DataFrame
    kinds: Mapping[str, Kind]
    units: Mapping[str, str]
    row_numbers: Ints
    sheet: str
    separator: str
    header_row: int
    notes: tuple[str, ...]
    questions: tuple[Question, ...]
    span_ends: Mapping[str, Floats]  # rows x (low, high), if the options keep spans


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Starts any message about bad input with the name of the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name or path}: {error}") from error


def split_data(data: bytes, name: str, options: ReadOptions, progress: Progress = SILENT) -> list[Sheet]:
    if is_workbook(data):
        return split_workbook(data, progress)
    text = decode(data, options.encoding)
    if name.lower().endswith(".arff") or text.lstrip()[:9].lower() == "@relation":
        return [split_arff(text)]
    return [split_text(text, options.separator, progress)]


def _choose_sheet(sheets: Sequence[Sheet], options: ReadOptions) -> Sheet:
    """The first sheet that is about as good as the best: one with the wanted columns and many numbers."""
    if options.sheet is not None:
        for sheet in sheets:
            if match_key(sheet.name) == match_key(options.sheet):
                return sheet
        names = listed([quoted(sheet.name) for sheet in sheets if sheet.name]) or "no named sheets"
        raise InputError(f"There is no sheet {quoted(options.sheet)}; the file has {names}.")
    expected = set(map(match_key, options.kinds))

    def is_wanted(name: str) -> bool:
        return match_key(name) in expected or mentions(name, EFFORT_WORDS | TIME_WORDS | COST_WORDS)

    def promise(sheet: Sheet) -> float:
        top = sheet.cells[:40, :60]
        measured = sum(map(is_measurement, top.flat)) * len(sheet.cells) / len(top)
        wanted = any(
            isinstance(cell, str) and len(cell) < 40 and is_wanted(cell) for cell in sheet.cells[:20].flat
        )
        return measured * (1000 if wanted else 1)

    scores = [promise(sheet) for sheet in sheets] if len(sheets) > 1 else [0.0]
    return next(sheet for sheet, score in zip(sheets, scores, strict=True) if score >= 0.8 * max(scores))


def interpret(sheets: Sequence[Sheet], options: ReadOptions, progress: Progress = SILENT) -> Table:
    sheet = _choose_sheet(sheets, options)
    layout = find_layout(sheet, options)
    row_numbers = sheet.row_numbers[layout.rows]
    chosen = {match_key(name): kind for name, kind in options.kinds.items()}
    readers, kinds = [], {}
    for name, unit, column in zip(layout.names, layout.units, layout.columns.tolist(), strict=True):
        progress.check()
        survey = Survey(sheet.cells[layout.rows, column], with_spans=options.keeps_spans)
        readers.append(
            ColumnReader(name, survey, row_numbers, options, (sheet.declared or {}).get(column), unit)
        )
        kinds[name] = options.kinds.get(name) or chosen.get(match_key(name)) or readers[-1].guess_kind()

    def surveys(kind: Kind) -> list[Survey]:
        return [reader.survey for reader in readers if kinds[reader.name] is kind]

    conventions = Conventions(
        sheet.separator,
        frozenset(mark for survey in surveys(Kind.NUMBER) for mark in survey.decimal_evidence[0]),
        frozenset(order for survey in surveys(Kind.DATE) for order in survey.day_evidence[0]),
    )
    columns = {}
    for reader in readers:
        progress.check()
        columns[reader.name] = reader.read(kinds[reader.name], conventions)
    others = [quoted(other.name) for other in sheets if other is not sheet]
    notes = [f"Read the sheet {quoted(sheet.name)}, not {listed(others)}."] if others else []
    return Table(
        pd.DataFrame(columns),
        kinds,
        {reader.name: reader.unit for reader in readers},
        row_numbers,
        sheet.name,
        sheet.separator,
        layout.header_row,
        (*notes, *layout.notes, *(note for reader in readers for note in reader.notes)),
        tuple(question for reader in readers for question in reader.questions),
        {reader.name: reader.span_ends for reader in readers if reader.span_ends is not None},
    )


def _keywords_that_answer(question: Question, options: ReadOptions) -> str:
    names = [
        field.name
        for field in fields(options)
        if any(getattr(answer, field.name) != getattr(options, field.name) for _, answer in question.choices)
    ]
    return f"Correct it, or set the option {' or '.join(names)}."


def load_table(
    path: Path,
    options: ReadOptions,
    remedy: Callable[[Question, ReadOptions], str] = lambda question, _: question.remedy,
) -> Table:
    """For where nobody can be asked: an open question is an error."""
    with naming(path):
        table = interpret(split_data(read_bytes(path), path.name, options), options)
        if table.questions:
            raise InputError(f"{table.questions[0].message} {remedy(table.questions[0], options)}")
        return table


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, ODS or ARFF file as a typed DataFrame. `options` are ReadOptions' fields."""
    options["kinds"] = {name: Kind(kind) for name, kind in options.get("kinds", {}).items()}
    options["lenient"] = frozenset(options.get("lenient", ()))
    frame = load_table(Path(path), ReadOptions(**options), _keywords_that_answer).frame
    present = set(map(match_key, frame.columns))
    if absent := [
        name for name in (*options["kinds"], *options["lenient"]) if match_key(name) not in present
    ]:
        raise InputError(f"{Path(path).name}: There is no column {listed(list(map(quoted, absent)))}.")
    return frame
