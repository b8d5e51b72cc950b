"""Folds for cross-validation."""

import numpy as np

from engine.features.history import History
from engine.runtime.arrays import Ints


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
