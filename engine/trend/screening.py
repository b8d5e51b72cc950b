"""Keeps slips of the keyboard from teaching the trend: wild cells, and rows that were entered twice."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.features.history import FEWEST_CASES, History
from engine.runtime.arrays import Bools, Floats, Ints
from engine.trend.linear_trend import LinearTrend

_FEWEST_CASES = 8  # with fewer, anything may be usual
_MANY_TASKS = 300
_FAR = np.log(15)  # nothing is wild within this factor of the rest
_WILD = np.log(7)
_DEVIATIONS, _ISOLATION = 4.0, 1.5  # of a wild residual: over the usual one, and over the next largest


@dataclass(frozen=True)
class Suspect:
    row: int  # as in `History.rows`
    feature: str | None = None  # None where the effort does not fit the row, which is then left out
    factor: float = 1.0  # that effort, over what the row's features suggest


@dataclass(frozen=True, eq=False)
class Screening:
    cases: History  # those that are kept, in the features asked for, with gaps for their wild cells
    kept: Ints  # where they stand in the history
    suspects: tuple[Suspect, ...] = ()


def robust_deviation(residuals: Floats) -> float:
    """The mean counts too, since half the residuals are zero where work is booked as it was estimated."""
    sizes = np.abs(residuals)
    return float(max(1.4826 * np.median(sizes), np.minimum(sizes, np.quantile(sizes, 0.8)).mean(), 1e-6))


def _originals(history: History) -> Ints:
    """The cases that are no copy of another.

    Among small tasks, equal rows are coincidence: there the same features also come with other efforts, and the
    same effort with other features, if not for this row then for most of a large history. Of those, only a
    multiple that all rows share is taken out.
    """
    if len(np.unique(history.effort)) == len(history):
        return np.arange(len(history))
    patterns = pd.factorize(pd.util.hash_pandas_object(pd.DataFrame(history.values), index=False))[0]
    efforts = pd.factorize(history.effort)[0]
    _, first, which, counts = np.unique(
        patterns * len(history) + efforts, return_index=True, return_inverse=True, return_counts=True
    )
    shares_features, shares_effort = (
        np.bincount(codes[first])[codes[first]] > 1 for codes in (patterns, efforts)
    )
    is_coarse = len(first) >= _MANY_TASKS and shares_effort.mean() > 0.8 and shares_features.mean() > 0.1
    allowed = np.where(is_coarse | (shares_features & shares_effort), counts // np.gcd.reduce(counts), 1)
    kept = np.flatnonzero(pd.Series(which).groupby(which).cumcount().to_numpy() < allowed[which])
    return kept if len(kept) >= FEWEST_CASES else np.arange(len(history))


def _beyond_the_rest(values: Floats, least: float, spreads: float) -> Bools:
    """Of a few values at either end, those that lie farther out than `least` and than so many usual spreads."""
    known = np.sort(values[~np.isnan(values)])
    few = 1 + len(known) // 30
    if len(known) < _FEWEST_CASES or (low := known[few]) == (high := known[-1 - few]):
        return np.zeros(len(values), dtype=bool)
    margin = max(least, spreads * (high - low))
    return np.asarray((values < low - margin) | (values > high + margin))


def _odd_cells(values: Floats, is_quantity: bool) -> tuple[Bools, Bools]:
    """In one column: the values that cannot be, and those that are far from the rest."""
    known, none = values[~np.isnan(values)], np.zeros(len(values), dtype=bool)
    few, positive = max(1, len(known) // 40), known[known > 0]
    if not is_quantity or np.count_nonzero(known < 0) > few or len(positive) < 4:
        return none, _beyond_the_rest(values, 0, 10)
    # A zero among counts that come down to one or two is a count like them.
    is_count = not (positive % 1).any() and positive.min() <= 3
    is_zero_odd = len(positive) >= max(len(known) - few, _FEWEST_CASES) and not is_count
    impossible = (values < 0) | ((values == 0) & is_zero_odd)
    return impossible, _beyond_the_rest(np.log(np.where(values > 0, values, np.nan)), _FAR, 0.7)


def _wild_cells(cases: History, fit: Callable[[History], LinearTrend]) -> Bools:
    impossible, far = np.zeros((2, *cases.values.shape), dtype=bool)
    for column, feature in enumerate(cases.features):
        if feature.is_continuous:
            impossible[:, column], far[:, column] = _odd_cells(cases.values[:, column], feature.is_quantity)
    if len(rows := np.flatnonzero(far.any(axis=1))):
        # A real giant is borne out by its effort.
        linear = fit(replace(cases, values=np.where(impossible | far, np.nan, cases.values)))
        misses = []
        for hidden in (impossible | far, impossible):
            parts = linear.parts(linear.scale.apply(np.where(hidden[rows], np.nan, cases.values[rows])))
            misses.append(np.abs(np.log(linear.logs.effort[rows]) - parts.scope - parts.rest))
        far[rows[misses[1] < misses[0] - np.sqrt(linear.model.noise)]] = False
    return np.asarray(impossible | far)


def _is_wild(residuals: Floats) -> Bools:
    """Real heavy tails are many cases deep, so none of them stands out from the next."""
    if len(residuals) < _FEWEST_CASES:
        return np.zeros(len(residuals), dtype=bool)
    sizes = np.abs(residuals)
    following = np.sort(sizes)[-3 - len(sizes) // 200]
    return np.asarray(sizes > max(_WILD, _DEVIATIONS * robust_deviation(residuals), _ISOLATION * following))


def screen(history: History, columns: Ints, fit: Callable[[History], LinearTrend]) -> Screening:
    kept = _originals(history)
    cases = history.take(kept).keep(columns)
    wild = _wild_cells(cases, fit)
    suspects = [Suspect(int(cases.rows[case]), cases.names[column]) for case, column in np.argwhere(wild)]
    if suspects:
        cases = replace(cases, values=np.where(wild, np.nan, cases.values))
    residuals = fit(cases).held_out
    if not (is_wild := _is_wild(residuals)).any():
        return Screening(cases, kept, tuple(suspects))
    factors = np.exp(residuals[is_wild].clip(-300, 300))
    left_out = [
        Suspect(int(row), None, float(f)) for row, f in zip(cases.rows[is_wild], factors, strict=True)
    ]
    return Screening(cases.take(~is_wild), kept[~is_wild], (*left_out, *suspects))
