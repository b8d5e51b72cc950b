"""Row filters, and the SHAP-Mixup paper's five filters for the ISBSG repository."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct

from engine.cases.cells import as_numbers, read_cells
from engine.cases.schema import Column
from engine.errors import InputError, quoted
from engine.runtime.arrays import Bools
from engine.tables.labels import match_key, split_labels
from engine.tables.options import Kind

Test = Literal["is", "is not", "at least", "at most", "below", "above"]
_COMPARISONS = {"at least": np.greater_equal, "at most": np.less_equal, "below": np.less, "above": np.greater}


class RowFilter(Struct, frozen=True, forbid_unknown_fields=True):
    column: str
    test: Test
    values: tuple[str, ...]
    divisor: str | None = None  # compare column / divisor instead

    def describe(self) -> str:
        subject = f"{self.column} / {self.divisor}" if self.divisor else self.column
        return (
            f"{subject} {'' if self.test.startswith('is') else 'is '}{self.test} {' or '.join(self.values)}"
        )

    def passes(self, columns: Sequence[Column], frame: pd.DataFrame) -> Bools:
        """A gap passes "is not" and fails every other test."""
        column = next((column for column in columns if column.name == self.column), None)
        if column is None or (self.divisor or self.column) not in frame:
            raise InputError(f"The filter {quoted(self.describe())} names a column that does not exist.")
        if not self.values:
            raise InputError(f"The filter on {quoted(self.column)} needs a value.")
        values = frame[self.column]
        if self.test in _COMPARISONS:
            numbers = as_numbers(values) if column.kind in (Kind.NUMBER, Kind.DATE, Kind.ORDERED) else None
            if numbers is None or (self.divisor and frame[self.divisor].dtype != float):
                raise InputError(f"{quoted(self.column)} has no order, so it cannot be {self.test} anything.")
            with np.errstate(divide="ignore", invalid="ignore"):
                numbers = numbers / frame[self.divisor].to_numpy() if self.divisor else numbers
            return np.asarray(_COMPARISONS[self.test](numbers, self._bound(column, values)))
        if column.kind in (Kind.NUMBER, Kind.DATE):
            found = values.isin(self._read(column)).to_numpy()
        else:
            codes, levels = pd.factorize(values)
            found = np.array([self._names(column, level) for level in levels] + [False])[codes]
        return found if self.test == "is" else ~found

    def _names(self, column: Column, level: str) -> bool:
        spellings = [
            level,
            column.label(level),
            *(split_labels(level) if column.kind is Kind.SEVERAL else ()),
        ]
        return not set(map(match_key, self.values)).isdisjoint(map(match_key, spellings))

    def _read(self, column: Column) -> pd.Series:
        try:
            return read_cells(column, self.values).dropna()
        except InputError as error:
            raise InputError(f"The filter {quoted(self.describe())} needs a {column.kind}.") from error

    def _bound(self, column: Column, values: pd.Series) -> float:
        if column.kind is Kind.ORDERED:
            ranks = [rank for rank, level in enumerate(values.cat.categories) if self._names(column, level)]
        else:
            ranks = as_numbers(self._read(column)).tolist()
        if not ranks:
            raise InputError(f"{quoted(self.values[0])} is not a value of {quoted(self.column)}.")
        return float(ranks[0])


def isbsg_presets(names: Sequence[str]) -> dict[str, tuple[RowFilter, ...]]:
    """The paper's two subsets (its section 4.2), if the table has the release's columns."""
    known = {match_key(name): name for name in names}
    wanted = ["Data Quality Rating", "UFP rating", "Resource Level", "Development Type", "Count Approach"]
    found = [known.get(match_key(name)) for name in [*wanted, "Summary Work Effort"]]
    found.append(known.get("normalisedworkeffort") or known.get("normalisedworkeffortlevel1"))
    if None in found:
        return {}
    quality, rating, level, development, approach, summary, normalised = map(str, found)

    def steps(kind: str, approaches: tuple[str, ...]) -> tuple[RowFilter, ...]:
        return (
            RowFilter(quality, "is", ("A", "B")),
            RowFilter(rating, "is", ("A",)),
            RowFilter(level, "is", ("1",)),
            RowFilter(development, "is", (kind,)),
            RowFilter(approach, "is", approaches),
            RowFilter(normalised, "at most", ("1.2",), divisor=summary),
        )

    return {
        "ISBSG new developments": steps("New Development", ("IFPUG 4+", "NESMA")),
        "ISBSG enhancements": steps("Enhancement", ("IFPUG 4+",)),
    }
