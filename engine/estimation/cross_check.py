"""A second opinion, from those reference methods that have earned one on this history."""

from dataclasses import replace

import numpy as np

from engine.features.folds import inner_folds
from engine.ranges.calibration import Calibration, Model
from engine.recipe import REFERENCES
from engine.runtime.arrays import Floats
from engine.runtime.progress import Progress

_CANDIDATES, _MOST_CHECKERS, _FOLDS = ("atlm", "lp4ee", "forest"), 2, 4
_CHECKED_CASES, _CHECKED_CELLS = 3_000, 200_000  # a second opinion must not hold up the first
_TESTED_CASES = 600
_SLACK = np.array([1.3, 2.0])  # over the recipe's two errors


def _errors(actual: Floats, estimates: Floats) -> Floats:
    """The mean log error, and the mean relative one, which shows a method that now and then runs off."""
    return np.array([np.abs(np.log(estimates / actual)).mean(), np.abs(estimates / actual - 1).mean()])


def sound_checkers(
    calibration: Calibration, recipe: Model, seed: int, progress: Progress
) -> dict[str, Model]:
    """Those that beat the median on unseen cases and come close to the recipe, the best first.

    They learn from the screened cases, with the recipe's correction for drift.
    """
    history = calibration.history
    actual = history.effort[calibration.tested]
    ours, guess = _errors(actual, calibration.estimates), _errors(actual, calibration.medians)
    cases = history.take(calibration.kept)
    if cases.times is not None:
        cases = replace(cases, effort=cases.effort / recipe.as_of(cases.times))
    cases = cases.sample(min(_CHECKED_CASES, _CHECKED_CELLS // len(history.features)), seed)
    tested, found = cases.sample(_TESTED_CASES, seed), {}
    for name in _CANDIDATES:
        estimates = np.empty(len(tested))
        for train, test in inner_folds(tested, _FOLDS, seed):
            estimates[test] = (
                REFERENCES[name].fit(tested.take(train), seed, progress).predict(tested.values[test])
            )
        errors = _errors(tested.effort, estimates)
        if errors[0] < guess[0] and (errors <= _SLACK * ours + 0.02).all():
            found[name] = errors[0]
    best = sorted(found, key=found.__getitem__)[:_MOST_CHECKERS]
    return {name: REFERENCES[name].fit(cases, seed, progress) for name in best}
