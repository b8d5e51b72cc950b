"""A first look at one column: which of its distinct cells are gaps, numbers or dates."""

from collections.abc import Sequence
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.runtime.arrays import Bools, Floats, Objects
from engine.tables.dates import day_order, parse_date
from engine.tables.gaps import GAP_WORDS, NO_NUMBER_WORDS, is_gap
from engine.tables.labels import as_text
from engine.tables.numbers import Written, is_ambiguous, parse_number, proven_mark
from engine.tables.sheet import UNCALCULATED, Formatted

_SAMPLE = 60
_GAP_SPELLINGS = frozenset(case(word) for word in GAP_WORDS for case in (str.lower, str.upper, str.title))
_EPOCH = datetime(1970, 1, 1)


def is_measurement(cell: object) -> bool:
    """Whether a cell is a number or a date, which no column name is likely to be."""
    if not isinstance(cell, str) or cell == UNCALCULATED:
        return True
    text = as_text(cell)
    if not any(map(str.isdigit, text)):
        return False
    # "2020/2021" may be a name.
    return parse_number(text, with_spans=text.count("/") != 1) is not None or parse_date(text) is not None


def as_number(cell: object, *, with_spans: bool = False) -> Written | None:
    if isinstance(cell, Formatted):
        return Written.of(cell.number, cell.unit.lower())
    return Written.of(cell) if isinstance(cell, float) else parse_number(as_text(cell), with_spans=with_spans)


class Survey:
    """Everything is worked out once for each distinct cell; `codes` spreads it over the rows."""

    def __init__(self, cells: Objects, *, with_spans: bool = False) -> None:
        self._with_spans = with_spans
        self.codes, distinct = pd.factorize(cells)
        self.distinct: list[Any] = distinct.tolist()
        self.counts = np.bincount(self.codes, minlength=len(self.distinct))

    @cached_property
    def texts(self) -> list[str]:
        """Tidy text, and "" for a gap."""
        return ["" if is_gap(text) or text == UNCALCULATED else text for text in map(as_text, self.distinct)]

    def rows_with(self, text: str) -> Bools:
        return np.array([text in str(cell) for cell in self.distinct], dtype=bool)[self.codes]

    def is_blank(self, place: int) -> bool:
        text = as_text(self.distinct[place])
        return is_gap(text) or text == UNCALCULATED or text.casefold() in NO_NUMBER_WORDS

    def _sample(self) -> list[int]:
        step = max(1, len(self.distinct) // _SAMPLE)
        return [place for place in range(0, len(self.distinct), step) if not self.is_blank(place)]

    def _mostly(self, fits: list[bool], sample: list[int]) -> bool:
        return bool(2 * self.counts[sample][fits].sum() > self.counts[sample].sum())

    @cached_property
    def looks_like_dates(self) -> bool:
        sample = self._sample()
        return self._mostly([self._date(self.distinct[place], True) is not None for place in sample], sample)

    @cached_property
    def looks_like_numbers(self) -> bool:
        sample = self._sample()
        fits = [parse_number(as_text(self.distinct[place])) is not None for place in sample]
        return not sample or self._mostly(fits, sample)

    @cached_property
    def holds_spans(self) -> bool:
        """Whether it is all numbers once spans count, such as "5 / 6 / 10". Without spaces, that is a date."""
        texts = [text for text in self.texts if text] if self._with_spans else []
        return bool(texts) and all(parse_number(text, with_spans=" " in text) for text in texts)

    @cached_property
    def plain_numbers(self) -> Floats | None:
        """The quick way, for a column that holds nothing but gaps and what Python reads as numbers."""
        filled = np.array([cell not in _GAP_SPELLINGS for cell in self.distinct], dtype=bool)
        values = np.full(len(filled), np.nan)
        cells = np.array(self.distinct, dtype=object)[filled]
        try:
            values[filled] = cells.astype(float)
        except ValueError, TypeError:
            return None
        has_underscores = "_" in "".join(cell for cell in cells.tolist() if type(cell) is str)  # 1_2 is no 12
        return values if np.isfinite(values[filled]).all() and not has_underscores else None

    @cached_property
    def written_numbers(self) -> list[Written | None]:
        return [as_number(cell, with_spans=self._with_spans) for cell in self.distinct]

    @cached_property
    def decimal_evidence(self) -> tuple[set[str], list[str]]:
        """The decimal marks that the column proves, and its spellings that could be read either way."""
        if self.plain_numbers is not None:
            spellings = [cell.strip() for cell in self.distinct if type(cell) is str and "." in cell]
            spellings = [text for text in spellings if text not in _GAP_SPELLINGS]
            return ({"."}, []) if any(map(proven_mark, spellings)) else (set(), spellings)
        spellings = [amount.digits for number in self.written_numbers if number for amount in number.amounts]
        return set(filter(None, map(proven_mark, spellings))), list(filter(is_ambiguous, spellings))

    @cached_property
    def day_evidence(self) -> tuple[set[bool], str | None]:
        return day_order({cell.lstrip()[:10] for cell in self.distinct if type(cell) is str})

    @staticmethod
    def _date(cell: object, day_first: bool) -> float | None:
        if isinstance(cell, str):
            return parse_date(as_text(cell), day_first)
        return round((cell - _EPOCH).total_seconds()) if isinstance(cell, datetime) else None

    def seconds(self, day_first: bool) -> Floats:
        quick = [parse_date(cell, day_first) if type(cell) is str else None for cell in self.distinct]
        seconds = np.array(quick, dtype=float)
        for place in np.flatnonzero(np.isnan(seconds)):
            seconds[place] = self._date(self.distinct[place], day_first)
        return seconds

    def strays(self, values: Floats) -> Bools:
        """Which rows have something in them that gave no value."""
        unread = np.isnan(values)
        places: Sequence[int] = np.flatnonzero(unread).tolist()
        unread[places] = [not self.is_blank(place) for place in places]
        return unread[self.codes]
