"""A grid of cells as the file holds it, before anything is made of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.runtime.arrays import Ints, Objects
from engine.runtime.parallel import blocks
from engine.tables.limits import check_extent

UNCALCULATED = "#NO SAVED VALUE"  # stands in for a formula that no spreadsheet has worked out


class Formatted(str):
    """A workbook's number with the unit that its format shows, such as "60 %"."""

    __slots__ = ("number", "unit")
    number: float
    unit: str

    @classmethod
    def of(cls, number: float, unit: str) -> Formatted:
        cell = cls(f"{number:.15g} {unit}")
        cell.number, cell.unit = number, unit
        return cell


class Area(NamedTuple):
    """Counted from 0, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    cells: Objects  # str, float or datetime; "" when empty
    row_numbers: Ints  # what the user's editor calls each row
    lengths: Ints  # how many cells each row was written with
    separator: str = ""
    # The nominal values that an ARFF header lists, by column. Such a sheet's first row is its header.
    declared: Mapping[int, Sequence[str]] | None = None
    notes: tuple[str, ...] = ()
    is_hidden: bool = False
    hidden_rows: Sequence[int] = ()
    merged: Sequence[Area] = ()

    @classmethod
    def from_rows(cls, name: str, rows: Sequence[Sequence[object]], separator: str = "") -> Sheet:
        lengths = np.fromiter(map(len, rows), dtype=np.int64, count=len(rows))
        width = int(lengths.max(initial=0))
        check_extent(int(np.count_nonzero(lengths)), width)
        check_extent(len(rows) // 2, width)  # every other line may be empty
        cells = np.empty((len(rows), width), dtype=object)
        for block in blocks(len(rows), 100_000 // max(width, 1)):  # other threads run between blocks
            cells[block] = [
                row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows[block]
            ]
        return cls(name, cells, np.arange(1, len(rows) + 1), lengths, separator)
