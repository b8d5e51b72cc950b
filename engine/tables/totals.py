"""Rows among the data that sum it up. A project is never taken for one without good evidence."""

from collections.abc import Callable
from itertools import islice

import numpy as np

from engine.runtime.arrays import Floats, Objects
from engine.tables.labels import as_text
from engine.tables.sheet import UNCALCULATED
from engine.tables.survey import as_number, is_measurement
from engine.units import HOURS, TIME, WorkingCalendar, as_unit, factor
from engine.vocabulary import cell_meanings, words

_STATISTICS: dict[str, Callable[[Floats], float]] = {
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "tally": len,
    "spread": lambda values: float(np.std(values, ddof=1)),
}
_COLUMNS_TRIED = 25  # enough to tell a row of sums, however wide the table
_TELLING_DIGITS = 6  # so many do not agree by chance, as 100 + 200 = 300 does


def speaks_of_total(label: str) -> bool:
    """Also "Team A total" and "Total effort"."""
    return len(label) < 60 and any("sum" in cell_meanings(part) for part in (label, *words(label)))


def _size(spelled: str) -> float:
    unit = as_unit(spelled)
    if unit is None or unit.dimension != TIME:
        return unit.scale if unit else 1.0
    return factor(unit, HOURS, WorkingCalendar()) or 1.0


def _numbers(cells: Objects, mark: str) -> Floats:
    return np.array([number.figures(mark, _size)[1] for number in map(as_number, cells) if number])


def _agrees(cell: Objects, parts: Objects, statistic: Callable[[Floats], float], mark: str) -> bool:
    (value,) = _numbers(cell, mark)
    # The first rows rule out most sums without reading the whole column.
    if statistic is np.sum and any(
        _numbers(parts[:count], mark).sum() > value * 1.001 > 0 for count in (20, 400)
    ):
        return False
    numbers = _numbers(parts, mark)
    if statistic is np.sum:
        return bool(np.count_nonzero(numbers) > 1 and abs(numbers.sum() - value) <= abs(value) * 1e-3)
    rounding = 0.5 if statistic is np.mean and value % 1 == 0 else 0.05
    return len(numbers) > 1 and bool(abs(statistic(numbers) - value) <= abs(value) * 1e-3 + rounding)


class Candidate:
    """One row, and the rows that it might sum up."""

    def __init__(self, row: Objects, parts: Objects) -> None:
        self._row, self._parts = row, parts
        numeric = (column for column, cell in enumerate(row) if _numbers(row[column : column + 1], ".").any())
        self._columns = list(islice(numeric, _COLUMNS_TRIED))
        self._words = [text for cell in row if not is_measurement(cell) and (text := as_text(cell))]

    def _holding(self, statistic: Callable[[Floats], float], columns: list[int]) -> list[int]:
        return [
            column
            for column in columns
            if any(
                _agrees(self._row[column : column + 1], self._parts[:, column], statistic, mark)
                for mark in ".,"
            )
        ]

    def _sums(self) -> list[int]:
        """The columns that it adds up, if it sums or averages at least half of them."""
        sums = self._holding(np.sum, self._columns)
        others = [column for column in self._columns if column not in sums]
        is_summary = len(sums) >= len(others) or (
            sums and 2 * len(self._holding(np.mean, others)) >= len(others)
        )
        return sums if is_summary else []

    def _exceeds_its_parts(self) -> bool:
        """A labelled total may be out of date, or of filtered rows. It is still larger than a single project."""
        tops = (_numbers(self._parts[:400, column], ".").max(initial=0) for column in self._columns)
        values = (_numbers(self._row[column : column + 1], ".")[0] for column in self._columns)
        return not self._columns or any(value >= top for value, top in zip(values, tops, strict=True))

    def _lacks_a_name(self) -> bool:
        """Whether it leaves empty what every other row fills: the first column, or one of words."""
        always = np.flatnonzero((self._parts[:200] != "").all(axis=0))
        return any(
            self._row[column] == "" and (column == always[0] or not is_measurement(self._parts[0, column]))
            for column in always
        )

    def is_total(self) -> bool:
        label = self._words[0] if self._words else ""
        meanings, is_lone = cell_meanings(label.partition("(")[0]), len(set(self._words)) <= 1
        if statistics := meanings & _STATISTICS.keys():
            fitting = self._holding(_STATISTICS[min(statistics)], self._columns)
            # "Max" is a name too. One whose figures are the largest also equals no other row.
            is_plain = min(statistics) not in ("min", "max") or self._lacks_a_name() or len(fitting) > 1
            return is_lone and (
                UNCALCULATED in self._row or (is_plain and 2 * len(fitting) > len(self._columns))
            )
        if speaks_of_total(label):
            return bool(self._sums()) or (is_lone and "sum" in meanings and self._exceeds_its_parts())
        if not is_lone or not len(self._parts):
            return False
        if not label and self._lacks_a_name():
            return bool(self._sums()) or (not self._columns and UNCALCULATED in self._row)
        sums = self._sums()
        digits = sum(
            len(f"{abs(_numbers(self._row[c : c + 1], '.')[0]):.12g}".replace(".", "").strip("0"))
            for c in sums
        )
        return len(sums) > 1 and len(self._parts) > 2 and digits >= _TELLING_DIGITS
