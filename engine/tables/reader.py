"""From a file to a typed table, in two steps: split it into sheets, then interpret one of them."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, listed, quoted
from engine.runtime.arrays import Floats, Ints
from engine.runtime.progress import SILENT, Progress
from engine.tables.arff_file import split_arff
from engine.tables.column_reader import ColumnReader, Conventions
from engine.tables.columns import Reading, guess_kind, read_column
from engine.tables.delimited import LEGACY_ENCODINGS, decode, split_text
from engine.tables.labels import as_written, match_key
from engine.tables.layout import Layout, find_layout
from engine.tables.limits import read_bytes
from engine.tables.matching import expected_headings, is_reworded, match_columns, namesake
from engine.tables.options import Kind, Question, ReadOptions, Style
from engine.tables.sheet import Sheet
from engine.tables.survey import Survey, is_measurement
from engine.tables.workbook import is_workbook, split_workbook
from engine.units import WorkingCalendar, split_heading
from engine.vocabulary import mentions

_READING = "Reading the columns"


@dataclass(frozen=True, eq=False)
class Table:
    """The best reading of a sheet. It can be trusted once no question is left.

    A column that is one of the options' known columns has that column's name, kind and unit.
    """

    frame: pd.DataFrame
    kinds: Mapping[str, Kind]
    units: Mapping[str, str]
    headings: Mapping[str, str]  # what the file calls each column
    row_numbers: Ints
    style: Style
    separator: str
    header_row: int
    notes: tuple[str, ...]
    questions: tuple[Question, ...]
    span_ends: Mapping[str, Floats]  # rows x (low, high), if the options keep spans
    written: Mapping[str, pd.Series]  # by row: the text of each cell whose value does not keep all of it
    mostly_unread: frozenset[str]  # columns in which over a quarter of the rows became gaps

    def asking_only_about(self, used: Collection[str]) -> Table:
        """A column that is not used never blocks anything, so its questions become notes."""
        notes = (question.meanwhile for question in self.questions if question.column not in used)
        questions = tuple(question for question in self.questions if question.column in used)
        return replace(self, notes=(*self.notes, *notes), questions=questions)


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
    text, encoding = decode(data, options.encoding, options.usual.encoding)
    if name.lower().endswith(".arff") or text.lstrip()[:9].lower() == "@relation":
        sheet = split_arff(text)
    else:
        sheet = split_text(text, options.separator, progress)
    if encoding in LEGACY_ENCODINGS and not options.encoding and not text.isascii():
        note = (
            f"The text was read as {LEGACY_ENCODINGS[encoding]}. If names look wrong, name another encoding."
        )
        sheet = replace(sheet, notes=(note, *sheet.notes))
    return [sheet]


def _holds_table(sheet: Sheet) -> bool:
    top = sheet.cells[:200, :60]
    rows = top[(top != "").sum(axis=1) > 1]
    return len(rows) > 1 and any(map(is_measurement, rows.flat))


def _choose_sheet(sheets: Sequence[Sheet], options: ReadOptions) -> Sheet:
    """The first visible sheet that is about as good as the best: one with the wanted columns and many numbers."""
    wanted = options.usual.sheet if options.sheet is None else options.sheet
    for sheet in sheets if wanted is not None else ():
        if match_key(sheet.name) == match_key(wanted):
            return sheet
    if options.sheet is not None:
        names = listed([quoted(sheet.name) for sheet in sheets if sheet.name]) or "no named sheets"
        raise InputError(f"There is no sheet {quoted(options.sheet)}; the file has {names}.")
    if any(not sheet.is_hidden and _holds_table(sheet) for sheet in sheets[:-1]):
        sheets = [sheet for sheet in sheets if not sheet.is_hidden]
    expected = set(map(match_key, expected_headings(options)))

    def is_wanted(name: str) -> bool:
        return match_key(name) in expected or mentions(
            name, "effort", "time", "cost", "unit:hours", "unit:days"
        )

    def promise(sheet: Sheet) -> float:
        top = sheet.cells[:40, :60]
        measured = sum(map(is_measurement, top.flat)) * len(sheet.cells) / len(top)
        wanted = any(
            isinstance(cell, str) and len(cell) < 40 and is_wanted(cell) for cell in sheet.cells[:20].flat
        )
        return measured * (1000 if wanted else 1)

    scores = [promise(sheet) for sheet in sheets] if len(sheets) > 1 else [0.0]
    return next(sheet for sheet, score in zip(sheets, scores, strict=True) if score >= 0.8 * max(scores))


def _readers(sheet: Sheet, layout: Layout, options: ReadOptions, progress: Progress) -> list[ColumnReader]:
    known, readers = match_columns(layout.names, options.known), []
    names = {column.name for column in known.values()}
    columns = list(zip(layout.names, layout.units, layout.columns.tolist(), strict=True))
    for heading, unit, place in progress.over(columns, _READING):
        reader = ColumnReader(
            # A renamed column may have taken the name that another has in the file.
            f"{heading} (2)" if heading in names and heading not in known else heading,
            Survey(layout.cells[layout.rows, place], with_spans=options.keeps_spans),
            sheet.row_numbers[layout.rows],
            options,
            known.get(heading),
            (sheet.declared or {}).get(place),
            unit,
            heading in layout.converted,
        )
        if not reader.known and (
            other := namesake(heading, [one for one in options.known if one.name not in names])
        ):
            reader.notes.append(
                f"{quoted(heading)} was kept apart from {quoted(other.name)}: "
                f"{split_heading(heading)[1]} cannot be converted to {other.unit}."
            )
        if reader.known and is_reworded(heading, reader.known):
            reader.notes.append(f"{quoted(heading)} was taken to be {quoted(reader.name)}.")
        readers.append(reader)
    return readers


def _kind(reader: ColumnReader, layout: Layout) -> Kind:
    kinds = reader.options.kinds
    chosen = kinds.get(reader.heading) or next((kinds[name] for name in kinds if reader.is_named(name)), None)
    return (
        (reader.known and reader.known.kind)
        or chosen
        or layout.kinds.get(reader.heading)
        or guess_kind(reader)
    )


def _written(reader: ColumnReader, kind: Kind, reading: Reading) -> pd.Series:
    """Lists are sorted, spellings are merged and unreadable cells are dropped. This is their text, by row."""
    survey, rows = reader.survey, np.array(reader.lost_rows, dtype=int)
    if kind.has_levels:
        levels = {"", *reading.values.cat.categories.to_numpy(dtype=object)}
        rows = np.flatnonzero(np.array([text not in levels for text in survey.texts])[survey.codes])
    rows = np.unique(rows)
    return pd.Series(
        [as_written(survey.distinct[code]) for code in survey.codes[rows]], index=rows, dtype="str"
    )


def lay_out(sheets: Sequence[Sheet], options: ReadOptions) -> tuple[Sheet, Layout]:
    """The sheet to read, and where its table is."""
    sheet = _choose_sheet(sheets, options)
    if others := [quoted(other.name) for other in sheets if other is not sheet]:
        note = f"Read the {'hidden ' * sheet.is_hidden}sheet {quoted(sheet.name)}, not {listed(others)}."
        sheet = replace(sheet, notes=(note, *sheet.notes))
    return sheet, find_layout(sheet, options)


def interpret(sheets: Sequence[Sheet], options: ReadOptions, progress: Progress = SILENT) -> Table:
    return read_laid_out(*lay_out(sheets, options), options, progress)


def read_laid_out(sheet: Sheet, layout: Layout, options: ReadOptions, progress: Progress = SILENT) -> Table:
    readers = _readers(sheet, layout, options, progress.part(0, 0.4))
    kinds = {reader.name: _kind(reader, layout) for reader in progress.part(0.4, 0.7).over(readers, _READING)}

    def surveys(kind: Kind) -> Iterator[Survey]:
        return progress.muted().over([one.survey for one in readers if kinds[one.name] is kind])

    conventions = Conventions(
        sheet.separator,
        frozenset(mark for survey in surveys(Kind.NUMBER) for mark in survey.decimal_evidence[0]),
        frozenset(order for survey in surveys(Kind.DATE) for order in survey.day_evidence[0]),
    )
    readings, written = {}, {}
    for reader in progress.part(0.7, 1).over(readers, _READING):
        readings[reader.name] = reading = read_column(reader, kinds[reader.name], conventions)
        if len(texts := _written(reader, kinds[reader.name], reading)):
            written[reader.name] = texts
    return Table(
        pd.DataFrame({name: reading.values for name, reading in readings.items()}),
        kinds,
        {name: reading.unit for name, reading in readings.items()},
        {reader.name: reader.heading for reader in readers},
        np.asarray(sheet.row_numbers[layout.rows]),
        Style(
            sheet.name or None,
            options.encoding or options.usual.encoding,
            next((one.decimal for one in readings.values() if one.decimal), None),
            next((one.day_first for one in readings.values() if one.day_first is not None), None),
        ),
        sheet.separator,
        layout.header_row,
        (*sheet.notes, *layout.notes, *(note for reader in readers for note in reader.notes)),
        tuple(question for reader in readers for question in reader.questions),
        {name: reading.span_ends for name, reading in readings.items() if reading.span_ends is not None},
        written,
        frozenset(reader.name for reader in readers if 4 * len(reader.lost_rows) > len(layout.rows)),
    )


def open_table(path: Path, options: ReadOptions) -> Table:
    with naming(path):
        return interpret(split_data(read_bytes(path), path.name, options), options)


def load_table(path: Path, options: ReadOptions) -> Table:
    """For where nobody can be asked: an open question is an error."""
    table = open_table(path, options)
    for question in table.questions[:1]:
        remedy = f"Correct it, or set the option {' or '.join(question.options_that_answer(options))}."
        raise InputError(f"{path.name}: {question.message} {remedy}")
    return table


def read_table(path: str | os.PathLike[str], **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, Excel, ODS or ARFF file as a typed DataFrame, as the app reads it.

    Parameters
    ----------
    path : str or path
        The file.
    **options
        `sheet`, `encoding`, `separator`, `header_row`, `decimal` and `day_first` overrule what the reader
        finds. `kinds` and `units` do so by column. In the columns of `lenient`, bad cells become gaps.
        `convert_time` allows days among hours, at `hours_a_day` (8) and `days_a_month` (20).

    Returns
    -------
    pandas.DataFrame
        Every row and column of the table, with NaN for gaps.

    Raises
    ------
    InputError
        If the file cannot be read, or could be read in two ways.

    Examples
    --------
    >>> from resources import EXAMPLE
    >>> read_table(EXAMPLE)["Effort (hours)"].head(2).tolist()
    [640.0, 1770.0]
    """
    options["kinds"] = {name: Kind(kind) for name, kind in options.get("kinds", {}).items()}
    options["lenient"] = frozenset(options.get("lenient", ()))
    calendar = {name: options.pop(name) for name in vars(WorkingCalendar()) if name in options}
    chosen = ReadOptions(**options, calendar=WorkingCalendar(**calendar))
    frame = load_table(Path(path), chosen).frame
    present = set(map(match_key, frame.columns))
    if absent := [
        name for name in (*chosen.kinds, *chosen.units, *chosen.lenient) if match_key(name) not in present
    ]:
        raise InputError(f"{Path(path).name}: There is no column {listed(list(map(quoted, absent)))}.")
    return frame
