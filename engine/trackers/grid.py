"""A table's cells before their kinds are settled, while its rows and columns are still being rearranged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from engine.runtime.arrays import Bools, Floats, Ints, Objects
from engine.tables.column_reader import ColumnReader, Conventions
from engine.tables.columns import Reading, read_column
from engine.tables.labels import match_key
from engine.tables.layout import Layout
from engine.tables.options import Kind, Question, ReadOptions
from engine.tables.sheet import Sheet
from engine.tables.survey import Survey
from engine.vocabulary.fields import Fields


def as_cells(numbers: Floats) -> Objects:
    cells = numbers.astype(object)
    cells[np.isnan(numbers)] = ""
    return cells


@dataclass(eq=False)
class Grid:
    """Each step changes it in place, but never writes into a column's array, which may be the file's own."""

    sheet: Sheet
    header_row: int
    columns: dict[str, Objects]
    row_numbers: Ints
    units: dict[str, str]
    kinds: dict[str, Kind] = field(default_factory=dict)  # where the field settles it
    numbers: set[str] = field(default_factory=set)  # columns that have been read, and hold floats in `units`
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    @classmethod
    def of(cls, sheet: Sheet, layout: Layout) -> Grid:
        places = zip(layout.names, layout.columns.tolist(), strict=True)
        return cls(
            sheet,
            layout.header_row,
            {name: layout.cells[layout.rows, place] for name, place in places},
            sheet.row_numbers[layout.rows],
            dict(zip(layout.names, layout.units, strict=True)),
            notes=list(layout.notes),
        )

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def fields(self) -> Fields:
        return Fields(list(self.columns))

    def laid_out(self) -> tuple[Sheet, Layout]:
        cells, names = np.column_stack(list(self.columns.values())), list(self.columns)
        layout = Layout(
            cells,
            names,
            [self.units.get(name, "") for name in names],
            np.arange(len(names)),
            np.arange(len(self)),
            self.header_row,
            self.notes,
            self.kinds,
            frozenset(self.numbers),
        )
        return replace(self.sheet, cells=cells, row_numbers=self.row_numbers, declared=None), layout

    def keep_rows(self, rows: Ints | Bools) -> None:
        self.columns = {name: cells[rows] for name, cells in self.columns.items()}
        self.row_numbers = self.row_numbers[rows]

    def texts(self, name: str) -> Objects:
        """Tidy text, and "" for a gap."""
        survey = Survey(self.columns[name])
        return np.array(survey.texts, dtype=object)[survey.codes]

    def keys(self, name: str) -> Objects:
        """Equal for cells that name the same thing, also after a spreadsheet has made 12 into 12.0."""
        survey = Survey(self.columns[name])
        return np.array([as_key(text) for text in survey.texts], dtype=object)[survey.codes]

    def filled(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if (self.columns[name] != "").any()]

    def read(self, name: str, kind: Kind, options: ReadOptions, *, asks: bool = True) -> Reading:
        """ "1d 4h" is how trackers write time, and their day is a working day, so nobody is asked about that."""
        survey, converting = Survey(self.columns[name]), replace(options, convert_time=True)
        reader = ColumnReader(
            name, survey, self.row_numbers, converting, header_unit=self.units.get(name, "")
        )
        reading = read_column(reader, kind, Conventions(self.sheet.separator))
        if asks:
            self.notes += reader.notes
            for question in reader.questions:
                choices = (
                    (text, replace(one, convert_time=options.convert_time)) for text, one in question.choices
                )
                self.questions.append(replace(question, choices=tuple(choices)))
        return reading

    def put_numbers(self, name: str, numbers: Floats, unit: str) -> None:
        self.columns[name], self.units[name], self.kinds[name] = as_cells(numbers), unit, Kind.NUMBER
        self.numbers.add(name)

    def floats(self, name: str) -> Floats:
        """Of a column that has been read."""
        return np.where(self.columns[name] == "", np.nan, self.columns[name]).astype(float)


def as_key(text: str) -> str:
    return match_key(text).removeprefix("#").removesuffix(".0") if text else ""


def stacked(parts: Sequence[Grid], identify: Callable[[Grid], Objects] | None = None) -> Grid:
    """One below the other, with every column of any. A row gives way to a later part's of the same identity."""
    if len(parts) == 1:
        return parts[0]
    names = {match_key(name): name for part in reversed(parts) for name in part.columns}
    columns: dict[str, list[Objects]] = {
        names[match_key(name)]: [] for part in parts for name in part.columns
    }
    for part in parts:
        own = {names[match_key(name)]: cells for name, cells in part.columns.items()}
        for name, pieces in columns.items():
            pieces.append(own.get(name, np.full(len(part), "", dtype=object)))
    whole = replace(
        parts[0],
        columns={name: np.concatenate(pieces) for name, pieces in columns.items()},
        row_numbers=np.concatenate([part.row_numbers for part in parts]),
        units={name: unit for part in parts for name, unit in part.units.items() if unit},
        kinds={name: kind for part in parts for name, kind in part.kinds.items()},
        numbers={name for part in parts for name in part.numbers},
        notes=list(dict.fromkeys(note for part in parts for note in part.notes)),
        questions=[question for part in parts for question in part.questions],
    )
    if identify is None:
        return whole
    # Rows that are alike within one part are all kept, so they are numbered.
    rows = pd.concat(
        pd.DataFrame({"key": keys, "copy": pd.Series(keys).groupby(keys).cumcount()})
        for keys in map(identify, parts)
    )
    is_repeat = (rows.duplicated(keep="last") & (rows["key"] != "")).to_numpy()
    if is_repeat.any():
        whole.notes.append(f"Rows that are in more than one file count once ({is_repeat.sum():,}).")
        whole.keep_rows(~is_repeat)
    return whole
