"""Folds for cross-validation."""

import numpy as np

from engine.features.history import History
from engine.runtime.arrays import Ints

_FEWEST_DATED, _ENOUGH_ERRORS = 30, 80


def fold_numbers(units: Ints, folds: int, seed: int) -> Ints:
    """The fold of each case. Cases of one unit stay together.

    For single cases these are the folds of scikit-learn's KFold(folds, shuffle=True, random_state=seed).
    """
    distinct, unit_of = np.unique(units, return_inverse=True)
    numbers = np.empty(len(distinct), dtype=int)
    shuffled = np.random.RandomState(seed).permutation(len(distinct))
    for fold, members in enumerate(np.array_split(shuffled, min(folds, len(distinct)))):
        numbers[members] = fold
    return numbers[unit_of]


def inner_folds(history: History, folds: int, seed: int) -> list[tuple[Ints, Ints]]:
    """(train, test) within a history, by group unless there are too few groups to divide."""
    units = history.groups
    if units is None or np.bincount(units).max() > len(history) - 2:
        units = np.arange(len(history))
    numbers = fold_numbers(units, folds, seed)
    return [
        (np.flatnonzero(numbers != fold), np.flatnonzero(numbers == fold))
        for fold in range(numbers.max() + 1)
    ]


def folds_in_time(history: History, folds: int) -> list[tuple[Ints, Ints]]:
    """(train, test), the latest first: each period is estimated from those before it. None without enough dates.

    The earliest third has too little before it. Unless there are errors enough, it is estimated from the others.
    """
    times = np.full(len(history), np.nan) if history.times is None else history.times
    known = np.sort(times[~np.isnan(times)])
    if len(known) < max(_FEWEST_DATED, 0.7 * len(history)):
        return []
    starts = np.unique(
        known[(np.linspace(1 / 3, 1, folds - folds // 4, endpoint=False) * len(known)).astype(int)]
    )
    starts = starts[np.searchsorted(known, starts) >= len(known) / 5]
    periods = np.searchsorted(starts, np.nan_to_num(times, nan=-np.inf), side="right")
    pairs = [(periods < period, periods == period) for period in range(len(starts), 0, -1)]
    if np.count_nonzero(periods) < _ENOUGH_ERRORS:
        turns = np.cumsum(periods == 0) % (folds // 4)
        pairs += [(~test, test) for test in ((periods == 0) & (turns == turn) for turn in range(folds // 4))]
    if history.groups is not None:
        pairs = [(train & ~np.isin(history.groups, history.groups[test]), test) for train, test in pairs]
    # Groups that last through the whole history leave too little to learn from, and are better kept apart.
    if len(starts) < 2 or min(np.count_nonzero(train) for train, _ in pairs) < len(history) / 6:
        return []
    return [(np.flatnonzero(train), np.flatnonzero(test)) for train, test in pairs]
