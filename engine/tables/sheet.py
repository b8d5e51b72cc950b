"""A grid of cells as the file holds it, before anything is made of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from engine.runtime.arrays import Ints, Objects
from engine.runtime.parallel import blocks
from engine.tables.limits import check_shape


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    cells: Objects  # str, float or datetime; "" when empty
    row_numbers: Ints  # what the user's editor calls each row
    lengths: Ints  # how many cells each row was written with
    separator: str = ""
    # The nominal values that an ARFF header lists, by column. Such a sheet's first row is its header.
    declared: Mapping[int, Sequence[str]] | None = field(default=None)

    @classmethod
    def from_rows(cls, name: str, rows: Sequence[Sequence[object]], separator: str = "") -> Sheet:
        lengths = np.fromiter(map(len, rows), dtype=np.int64, count=len(rows))
        width = int(lengths.max(initial=0))
        check_shape(len(rows), width)
        cells = np.empty((len(rows), width), dtype=object)
        for block in blocks(len(rows), 100_000 // max(width, 1)):  # other threads run between blocks
            cells[block] = [
                row if len(row) == width else [*row, *[""] * (width - len(row))] for row in rows[block]
            ]
        return cls(name, cells, np.arange(1, len(rows) + 1), lengths, separator)
