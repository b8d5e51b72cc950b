"""Which features have a direction, and which of those measure size."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.features.direction import Direction
from engine.features.history import History
from engine.runtime.arrays import Bools, Floats

_WIDE = 0.25  # a standard deviation of the log from which an amount varies by factors, as sizes do
_NARROW = 0.02  # below this, as for a year, a step of 1% is no small step
_RISES, _SIZE_RISES = 0.2, 0.1  # rank correlations with effort: of any ordered feature, and of a wide amount
# Effort goes with a size to about this power, and with any other amount to about the power of zero.
ELASTICITY, _DOUBT = 0.95, 0.25
_SIGNS = {Direction.RISING: 1, Direction.FALLING: -1, Direction.FREE: 0}


@dataclass(frozen=True, eq=False)
class Sizes:
    """Every array has an entry for each feature."""

    signs: Floats  # 1 where effort may only rise with it, -1 where it may only fall, and 0 where it is free
    is_amount: Bools  # logged, so that its slope is an elasticity, which is bounded if it has a direction
    may_rise: Bools  # an amount that could still get a direction from its effect beside the other features
    shares: Floats  # of the effect of size, as expected before any fit
    chance: float  # that the history has a measure of size at all

    @classmethod
    def of(cls, logs: History, is_logged: Bools) -> Sizes:
        """For cases on the log scale, with their gaps."""
        target = np.log(logs.effort)
        counts, spread, slopes, errors = _lines(logs.values, target)
        ranks = pd.DataFrame(np.column_stack([logs.values, target])).rank().to_numpy()
        correlations = _correlations(ranks[:, :-1], ranks[:, -1])
        for column in np.flatnonzero((counts < len(logs)) & logs.is_ordered):
            known = ~np.isnan(ranks[:, column])
            own = pd.Series(target[known]).rank().to_numpy()
            correlations[column] = _correlations(ranks[known, column, None], own)[0]
        is_wide = is_logged & (spread > _WIDE)
        signs = 1.0 * (logs.is_ordered & (correlations > np.where(is_wide, _SIZE_RISES, _RISES)))
        is_set = np.isin(logs.names, list(logs.directions))
        signs[is_set] = [_SIGNS[logs.directions[name]] for name in logs.names if name in logs.directions]
        # The odds that a line this steep belongs to a size, which few amounts out of very many are.
        evidence = (slopes**2 - (slopes - ELASTICITY) ** 2) / (2 * (errors + _DOUBT**2))
        odds = (
            np.exp(evidence.clip(-30, 30)) * (spread / 0.6).clip(0, 2) ** 2 * min(1, 8 / (is_wide.sum() + 1))
        )
        chances = np.where(is_wide & (signs >= 0) & (correlations > 0), odds / (1 + odds), 0.0)
        shares = chances * correlations**2 * counts
        return cls(
            signs,
            is_logged & (spread > _NARROW),
            is_wide & ~is_set,
            shares / (shares.sum() or 1),
            float(chances.max()),
        )


def _centred(values: Floats, target: Floats) -> tuple[Floats, Floats, Floats]:
    """Each column and the target, centred over the cases that have that column and zero for the others."""
    known = ~np.isnan(values)
    counts = np.maximum(known.sum(axis=0), 1)
    ours = np.where(known, values - np.nansum(values, axis=0) / counts, 0.0)
    return counts, ours, (target[:, None] - target @ known / counts) * known


def _correlations(values: Floats, target: Floats) -> Floats:
    _, ours, theirs = _centred(values, target)
    return np.asarray(
        (ours * theirs).sum(axis=0) / np.sqrt((ours**2).sum(axis=0) * (theirs**2).sum(axis=0) + 1e-12)
    )


def _lines(values: Floats, target: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """For each column alone: its count and standard deviation, and its line's slope with that slope's variance."""
    counts, ours, theirs = _centred(values, target)
    squares = (ours**2).sum(axis=0) + 1e-12
    slopes = (ours * theirs).sum(axis=0) / squares
    noise = (((theirs - slopes * ours) ** 2).sum(axis=0) + 0.3) / counts
    return counts, np.sqrt(squares / counts), slopes, noise / squares
