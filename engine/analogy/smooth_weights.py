"""The compiled loops that weigh analogues, so that the estimate follows the scope smoothly.

Simply taking the nearest would make the estimate jump as cases come and go. So analogues are retrieved at fixed
knots along the scope, and weight passes gradually from those of one knot to those of the next: in full, unless
that would make the estimate fall or leap.
"""

import numpy as np

from engine.features.kernel_codes import TIE
from engine.runtime.arrays import Floats
from engine.runtime.compiled import compiled

_NEAR = 0.2  # added to a distance, so that one identical case does not silence all the others
_MOST_TIED = 100  # a larger tie is thinned evenly over its efforts
_MOST_STEPS = 40


@compiled
def _kth_least(squares: Floats, k: int) -> float:
    least = np.full(k, np.inf)
    for square in squares:
        if square < least[-1]:
            place = k - 1
            while place > 0 and least[place - 1] > square:
                least[place], place = least[place - 1], place - 1
            least[place] = square
    return float(least[-1])


@compiled
def _weigh_nearest(squares: Floats, credit: Floats, k: int, reach: float) -> Floats:
    """The k nearest, or all within reach if those are more. Cases that tie for the last place share it."""
    last, weights = max(_kth_least(squares, k), reach), np.zeros(len(squares))
    cases = np.flatnonzero(squares <= last + TIE)
    tied = cases[squares[cases] >= last - TIE]
    weights[cases] = 1.0
    if last > reach:
        count = min(len(tied), _MOST_TIED)
        weights[tied] = 0.0
        for place in range(count):
            weights[tied[(2 * place + 1) * len(tied) // (2 * count)]] = (k - len(cases) + len(tied)) / count
    weights[cases] *= credit[cases] / (np.sqrt(squares[cases]) + _NEAR)
    weights[cases] /= weights[cases].sum()
    return weights


@compiled
def smooth_weights(
    squares: Floats,
    scope: Floats,
    knots: Floats,
    place: float,
    profile: Floats,
    steepest: float,
    residuals: Floats,
    credit: Floats,
    k: int,
    reach: float,
) -> Floats:
    """Each case's weight for one project, which stands at `place` among the knots.

    `squares` are its squared distances in the features without a direction, and `scope` and `knots` are on their
    scale. From one knot to the next, the profile and the weighted residuals together rise by 0 to `steepest`.
    """
    knot = len(knots) // 2 if len(knots) > 2 else 0
    weights = _weigh_nearest(squares + (scope - knots[knot]) ** 2, credit, k, reach)
    way = 1 if place > knot else -1
    while way * (place - knot) > 0:
        following = _weigh_nearest(squares + (scope - knots[knot + way]) ** 2, credit, k, reach)
        rise, change = way * (profile[knot + way] - profile[knot]), 0.0
        for case in range(len(weights)):
            change += way * (following[case] - weights[case]) * residuals[case]
        allowed = min(max(change, min(-rise, 0.0)), max(steepest - rise, 0.0))
        passed = min(way * (place - knot), 1.0) * (1.0 if allowed == change else allowed / change)
        for case in range(len(weights)):
            weights[case] = (1 - passed) * weights[case] + passed * following[case]
        knot += way
    return weights


@compiled
def tilted(weights: Floats, residuals: Floats, mean: float) -> Floats:
    """The closest weights, by relative entropy, that give the residuals this mean. Empty if there are none."""
    gaps, tilt = residuals - mean, 0.0
    for _ in range(_MOST_STEPS):
        found = weights * np.exp(tilt * gaps - (tilt * gaps).max())
        found /= found.sum()
        miss = (found * gaps).sum()
        if abs(miss) < 1e-12:
            return np.asarray(found)
        tilt -= miss / (found * gaps**2).sum()
    return weights[:0]
