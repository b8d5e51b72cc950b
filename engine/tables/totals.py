"""Rows among the data that sum it up. A project is never taken for one without good evidence."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
import pandas as pd

from engine.runtime.arrays import Bools, Floats, Ints, Objects
from engine.tables.labels import as_text
from engine.tables.sheet import UNCALCULATED
from engine.tables.survey import as_number, is_measurement
from engine.units import HOURS, TIME, WorkingCalendar, as_unit, factor
from engine.vocabulary import cell_meanings, words

Statistic = Callable[[Floats], float]
_STATISTICS: dict[str, Statistic] = {
    "mean": np.mean,
    "median": np.median,
    "min": np.min,
    "max": np.max,
    "tally": len,
    "spread": lambda values: float(np.std(values, ddof=1)),
}
_DASHES = frozenset(["-", "--", "–", "—"])
_PERCENTAGE = re.compile(r"(\d+(?:[.,]\d+)?)\s*%")
FOOT = 6  # rows at the end, where any row may be a total
_COLUMNS_TRIED = 25  # enough to tell a row of sums, however wide the table
_MOST_MISSES, _MOST_SHAPES, _MOST_NESTED = 300, 20, 12
# So many digits do not agree by chance, as 100 + 200 = 300 does: by themselves, or with another sign of a total.
_TELLING_DIGITS, _SUPPORTING_DIGITS = 6, 4


def _speaks_of_total(label: str) -> bool:
    """Also "Team A total" and "Total effort"."""
    return len(label) < 60 and any("sum" in cell_meanings(part) for part in (label, *words(label)))


def _is_marked(label: object) -> bool:
    if type(label) is not str or label[-1:].isdigit():
        return False
    return _speaks_of_total(label) or not cell_meanings(label).isdisjoint(_STATISTICS)


def _size(spelled: str) -> float:
    unit = as_unit(spelled)
    if unit is None or unit.dimension != TIME:
        return unit.scale if unit else 1.0
    return factor(unit, HOURS, WorkingCalendar()) or 1.0


@lru_cache(maxsize=4096, typed=True)
def _value(cell: object, mark: str) -> float | None:
    return number.figures(mark, _size)[1] if (number := as_number(cell)) else None


class _Candidate:
    """One row of a table, and the rows that it might sum up."""

    def __init__(self, cells: Objects, row: int, parts: Ints) -> None:
        self._cells, self._parts = cells, parts
        self._row = np.where([cell in _DASHES for cell in cells[row]], "", cells[row])
        numeric = (column for column, cell in enumerate(self._row) if _value(cell, "."))
        self._columns = list(islice(numeric, _COLUMNS_TRIED))
        texts = (as_text(cell) for cell in self._row if not is_measurement(cell))
        self._words = list(islice(filter(None, texts), _COLUMNS_TRIED))
        self._is_bare = len(set(self._words)) <= 1  # it says nothing but its label

    def _numbers(self, column: int, mark: str, first: int | None = None) -> Floats:
        values = (_value(cell, mark) for cell in self._cells[self._parts[:first], column])
        return np.array([value for value in values if value is not None])

    def _agrees(self, column: int, statistic: Statistic, mark: str) -> bool:
        value = _value(self._row[column], mark) or 0.0
        tolerance = abs(value) * 1e-3
        # The first rows rule out most sums without reading the whole column.
        if statistic is np.sum and value > 0:
            if any(self._numbers(column, mark, first).sum() > value + tolerance for first in (5, 40, 400)):
                return False
        elif statistic is not np.sum:
            tolerance += 0.5 if statistic is not len and value % 1 == 0 else 0.05
        numbers = self._numbers(column, mark)
        return bool(np.count_nonzero(numbers) > 1 and abs(statistic(numbers) - value) <= tolerance)

    def _holding(self, statistic: Statistic, columns: list[int]) -> list[int]:
        return [one for one in columns if any(self._agrees(one, statistic, mark) for mark in ".,")]

    @cached_property
    def _sums(self) -> list[int]:
        """The columns that it adds up, if it sums or averages at least half of them."""
        sums = self._holding(np.sum, self._columns)
        others = [column for column in self._columns if column not in sums]
        if len(sums) >= len(others) or (sums and 2 * len(self._holding(np.mean, others)) >= len(others)):
            return sums
        return []

    @property
    def digits(self) -> int:
        """How many significant digits its sums have."""
        figures = (f"{abs(_value(self._row[column], '.') or 0):.12g}" for column in self._sums)
        return sum(len(figure.replace(".", "").strip("0")) for figure in figures)

    @property
    def is_labelled(self) -> bool:
        return any(map(_speaks_of_total, self._words))

    @cached_property
    def _blanks(self) -> list[int]:
        """The columns that it leaves empty although its parts fill them."""
        is_blank = (self._cells[self._parts[:200]] != "").all(axis=0) & (self._row == "")
        return np.flatnonzero(is_blank).tolist() if len(self._parts) else []

    def _holds_words(self, column: int) -> bool:
        return not is_measurement(self._cells[self._parts[0], column])

    def _lacks_a_name(self) -> bool:
        """It leaves empty a column whose cells differ from row to row: the first one, or one of words."""
        top = self._cells[self._parts[:200]]
        first = (top != "").all(axis=0).argmax()
        return any(
            len(set(top[:, column])) == len(top)
            and (column == first or (len(top) > 2 and self._holds_words(column)))
            for column in self._blanks
        )

    def _exceeds_its_parts(self) -> bool:
        """A labelled total may be out of date, or of filtered rows. It is still larger than a single project."""
        return not self._columns or any(
            (_value(self._row[column], ".") or 0) >= self._numbers(column, ".", 400).max(initial=0)
            for column in self._columns
        )

    def _is_statistic(self, name: str) -> bool:
        """ "Max" is a name too, and "Average" may be the middle one of three plans."""
        fitting = len(self._holding(_STATISTICS[name], self._columns))
        is_unlikely_by_chance = len(self._parts) > 2 and (name not in ("min", "max") or fitting > 1)
        is_plain = is_unlikely_by_chance or any(map(self._holds_words, self._blanks))
        return UNCALCULATED in self._row or (is_plain and 2 * fitting > len(self._columns))

    def _is_nameless_total(self) -> bool:
        """Small whole numbers add up by chance, so a gap beside them is not enough."""
        if not self._columns:
            return UNCALCULATED in self._row
        if self._sums == self._columns and (len(self._parts) > 3 or self._lacks_a_name()):
            return True
        if self.digits >= _SUPPORTING_DIGITS - 1:
            return True
        are_large = sum((_value(self._row[column], ".") or 0) >= 100 for column in self._columns) > 1
        return are_large and self._lacks_a_name() and self._holding(np.mean, self._columns) == self._columns

    def _is_share(self, share: float) -> bool:
        """Whether each of its figures is this share of its column's sum, or just states the share."""
        figures = [one for one in self._columns if not _PERCENTAGE.fullmatch(as_text(self._row[one]))]

        def holds(column: int, mark: str) -> bool:
            expected = share * float(self._numbers(column, mark).sum())
            return abs((_value(self._row[column], mark) or 0) - expected) <= max(0.01 * expected, 0.5)

        return bool(figures) and all(holds(column, ".") or holds(column, ",") for column in figures)

    def is_allowance(self) -> bool:
        """ "Contingency 10%" is added to the projects, and is none. "Buffer" with all its cells filled is one."""
        if not self._words or not self._is_bare or not self._columns or len(self._parts) < 2:
            return False
        stated = _PERCENTAGE.search(label := self._words[0])
        is_named = "allowance" in cell_meanings(" ".join(filter(str.isalpha, words(label))))
        if stated and self._is_share(float(stated[1].replace(",", ".")) / 100):
            return True
        if stated and any("allowance" in cell_meanings(word) for word in words(label)):
            return is_named or bool(self._blanks)
        is_round_share = any(self._is_share(percent / 100) for percent in range(5, 55, 5))
        return is_named and (bool(self._blanks) or is_round_share)

    def sums_its_group(self) -> bool:
        """As one of a series of subtotals, which may be of a single row."""
        if len(set(self._words)) > 2 or not self._columns:
            return False
        if len(self._parts) > 1:
            return bool(self._sums)
        only = self._cells[self._parts[0]]
        return all(_value(only[column], ".") == _value(self._row[column], ".") for column in self._columns)

    def is_total(self) -> bool:
        if not len(self._parts):
            return False
        label = self._words[0] if self._words else ""
        meanings = cell_meanings(label.partition("(")[0])
        if statistics := meanings & _STATISTICS.keys():
            return self._is_bare and self._is_statistic(min(statistics))
        if not self._is_bare:
            has_support = self.is_labelled and (self._blanks or self.digits >= _SUPPORTING_DIGITS)
            return bool(has_support and self._sums)
        if self.is_labelled:
            return bool(self._sums) or ("sum" in meanings and self._exceeds_its_parts())
        if not label and self._blanks and self._is_nameless_total():
            return True
        if len(self._parts) < 3 or not self._sums:
            return False
        # Any other label is a project's name, unless the figures leave no doubt.
        if len(self._sums) > 1 and self.digits >= _TELLING_DIGITS:
            return True
        return len(self._blanks) > bool(label) and (len(self._sums) > 1 or self.digits >= _SUPPORTING_DIGITS)


def _series(filled: Bools, is_marked: Bools) -> Iterator[Ints]:
    """Rows that could be the subtotals of groups: those labelled so, and those that leave the same cells empty."""
    yield np.flatnonzero(is_marked)
    widths = filled.sum(axis=1)
    sparse = np.flatnonzero(widths < np.median(widths))
    shapes = pd.factorize(
        np.array([row.tobytes() for row in np.packbits(filled[sparse], axis=1)], dtype=object)
    )[0]
    for shape in np.argsort(-np.bincount(shapes), kind="stable")[:_MOST_SHAPES]:
        yield sparse[shapes == shape]


def _subtotals(cells: Objects, series: Ints, order: Ints) -> list[int]:
    """Those of the rows that sum up the group before them in this order, if nearly all of them do."""
    found, digits, failures, start = [], 0, 0, 0
    for end in np.flatnonzero(np.isin(order, series)).tolist():
        row, group, start = int(order[end]), order[start:end], end + 1
        if not len(group):
            continue
        if (candidate := _Candidate(cells, row, group)).sums_its_group():
            found.append(row)
            digits += candidate.digits and (_SUPPORTING_DIGITS if candidate.is_labelled else candidate.digits)
        elif (failures := failures + 1) > len(found) + 2:
            return []
    return found if len(found) >= max(2, 2 * failures) and digits >= _SUPPORTING_DIGITS else []


def _single_totals(cells: Objects, suspects: Bools, is_case: Bools) -> Iterator[int]:
    """Each covers the rows since the last total. After another, or at the end, it may cover several groups."""
    cases, count = np.empty(len(cells), dtype=int), 0  # those so far
    starts = [0]  # where their groups begin
    place = misses = 0
    for row in np.flatnonzero(suspects | ~is_case).tolist():
        cases[count : count + row - place] = np.arange(place, row)
        count, place = count + row - place, row + 1
        tried = {starts[-1]}
        if starts[-1] == count or row >= len(cells) - FOOT:
            tried |= {0, *starts[-_MOST_NESTED:]}
        groups = [cases[start:count] for start in sorted(tried) if start < count]
        if misses > _MOST_MISSES and row < len(cells) - FOOT:  # or each "Max" would read the whole table
            groups = []
        if is_case[row] and not any(_Candidate(cells, row, parts).is_total() for parts in groups):
            cases[count], count, misses = row, count + 1, misses + 1
            continue
        starts += [count] * (count > starts[-1])
        if is_case[row]:
            yield row


def find_totals(cells: Objects, filled: Bools) -> list[int]:
    """Of a table's rows of data."""
    first, rows = filled.argmax(axis=1), np.arange(len(cells))
    codes, labels = pd.factorize(cells[rows, first])
    is_marked = np.array(list(map(_is_marked, labels)), dtype=bool)[codes]
    is_case = np.ones(len(cells), dtype=bool)
    for series in _series(filled, is_marked):
        if len(series := series[is_case[series]]) > 1:
            order = rows[is_case]
            is_case[_subtotals(cells, series, order) or _subtotals(cells, series, order[::-1])] = False
    suspects = is_marked | (rows >= len(cells) - FOOT)
    suspects[np.flatnonzero(first > np.median(first))[: _MOST_MISSES // 2]] = True
    is_case[list(_single_totals(cells, suspects, is_case))] = False
    # What stands on top sums up the rest, now that the totals below it are known.
    for row in rows[is_case][:FOOT].tolist():
        if not _Candidate(cells, row, rows[is_case][1:]).is_total():
            break
        is_case[row] = False
    return np.flatnonzero(~is_case).tolist()


def find_allowances(cells: Objects, totals: list[int]) -> list[int]:
    """Lines at the foot that add a share to the projects above them, and the totals that include those."""
    is_case, found = np.ones(len(cells), dtype=bool), list[int]()
    is_case[totals] = False
    for row in range(max(len(cells) - FOOT - 2, 0), len(cells)):
        parts = np.flatnonzero(is_case[:row])
        candidate = _Candidate(cells, row, parts)
        if is_case[row] and (
            candidate.is_allowance() or (found and candidate.is_labelled and candidate.is_total())
        ):
            is_case[row] = False
            found.append(row)
    return found
