"""Columns in brief: for the column panel, the estimate's form and `precedent inspect`."""

from dataclasses import dataclass

import numpy as np

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.cells import Value, as_numbers, levels_of, plain_value
from engine.cases.schema import Column
from engine.runtime.arrays import Floats
from engine.tables.categories import natural_order
from engine.tables.labels import split_labels
from engine.tables.options import Kind

_BARS = 12


@dataclass(frozen=True)
class Profile:
    column: Column
    missing: int
    bars: tuple[float, ...]  # a histogram, with 1 for the tallest bar
    lowest: Value | None = None
    highest: Value | None = None
    choices: tuple[str, ...] = ()
    is_yes_no: bool = False  # held as 1 and 0


def suits_log_axis(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and known.min() > 0 and known.max() > 20 * known.min())


def profile(cases: CaseBase, column: Column) -> Profile:
    values = cases.frame[column.name]
    if column.kind is Kind.TEXT:
        return Profile(column, int(values.isna().sum()), ())
    every = as_numbers(values)
    numbers = every[~np.isnan(every)]
    missing = len(every) - len(numbers)
    if column.kind.has_levels:
        levels = levels_of(values)
        counts = np.bincount(numbers.astype(int), minlength=len(levels))
        counts = counts if column.kind is Kind.ORDERED else np.sort(counts)[::-1]
        if column.kind is Kind.SEVERAL:
            levels = natural_order({label for level in levels for label in split_labels(level)})
        return Profile(column, missing, _heights(counts[:_BARS]), choices=tuple(levels))
    if not len(numbers):
        return Profile(column, missing, ())
    is_yes_no = (
        column.kind is Kind.NUMBER and set(np.unique(numbers)) == {0, 1} and not naming.is_amount(column.name)
    )
    numbers = np.log(numbers) if suits_log_axis(numbers) else numbers
    shares = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
    counts = np.bincount(np.minimum(shares * _BARS, _BARS - 1).astype(int), minlength=_BARS)
    used = np.flatnonzero(cases.usable & ~np.isnan(every))
    lowest, highest = (
        [values.iloc[used[pick(every[used])]] for pick in (np.argmin, np.argmax)] if len(used) else [None] * 2
    )
    return Profile(
        column, missing, _heights(counts), plain_value(lowest), plain_value(highest), is_yes_no=is_yes_no
    )


def _heights(counts: np.ndarray) -> tuple[float, ...]:
    return tuple((counts / max(counts.max(initial=0), 1)).tolist())
