"""A profile is a project's log effort at each of some knots along the scope, with its other features held.

Between knots it is a straight line. So bounds on its steps are bounds on its slope everywhere.
"""

import numpy as np

from engine.runtime.arrays import Floats

_KNOTS = 12


def knots_along(scope: Floats) -> Floats:
    """At even steps. Their width is never zero, even if no feature has a direction."""
    low, high = scope.min(), scope.max()
    return np.linspace(low, high, _KNOTS) if high - low > 1e-6 else np.array([low, low + 1])


def positions(knots: Floats, scope: Floats) -> Floats:
    """The number of the knot, with a fraction. Beyond the ends it is that of the last one."""
    return np.asarray(np.interp(scope, knots, np.arange(len(knots))))


def read_off(profiles: Floats, places: Floats) -> Floats:
    before, rows = np.minimum(places.astype(int), profiles.shape[1] - 2), np.arange(len(places))
    return np.asarray(
        profiles[rows, before] + (places - before) * (profiles[rows, before + 1] - profiles[rows, before])
    )


def _never_falling(profiles: Floats) -> Floats:
    """Midway between the nearest such profiles above and below."""
    below = np.minimum.accumulate(profiles[:, ::-1], axis=1)[:, ::-1]
    return np.asarray((np.maximum.accumulate(profiles, axis=1) + below) / 2)


def with_slopes_between(
    profiles: Floats, knots: Floats, least: Floats | float, most: Floats | float
) -> Floats:
    """A bound is one number, or one for each profile. The second pass keeps what the first achieved."""
    floor, ceiling = (np.reshape(bound, (-1, 1)) * knots for bound in (least, most))
    return np.asarray(ceiling - _never_falling(ceiling - floor - _never_falling(profiles - floor)))
