"""How effort and duration go wrong together, as a cloud of equally likely outcomes."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import

OUTCOMES = 4_000
USUAL_CORRELATION = 0.35  # about the middle of the public histories
_PRIOR_PAIRS = 8  # with this many pairs, they and the usual correlation count equally
_SMOOTHING_PAIRS = 60  # and with this many, their own shape and a normal one


def _ranks(values: Floats) -> Floats:
    """Along the last axis, as shares between 0 and 1."""
    return np.asarray((values.argsort(kind="stable").argsort() + 0.5) / values.shape[-1])


def normal_scores(values: Floats) -> Floats:
    """Equal values get their ranks by lot, so that the order of the cases cannot look like a pattern."""
    jitter = 1e-9 * np.random.default_rng(0).random(values.shape)
    return np.asarray(lazy_import("scipy.special").ndtri(_ranks(values + jitter)))


def _normal_pairs(correlation: float) -> Floats:
    """On a lattice, which leaves no clumps for a chance to be misread from."""
    steps = np.arange(OUTCOMES) + 0.5
    first, second = lazy_import("scipy.special").ndtri([steps / OUTCOMES, steps * (np.sqrt(5) - 1) / 2 % 1])
    pairs = np.array([first, correlation * first + np.sqrt(1 - correlation**2) * second])
    return pairs[:, np.random.default_rng(0).permutation(OUTCOMES)]


@dataclass(frozen=True, eq=False)
class Cloud:
    """Each outcome is a chance on the effort's curve and one on the duration's, so both keep their own ranges."""

    chances: Floats  # 2 x OUTCOMES
    correlation: float
    pairs: int  # of past errors behind it

    @classmethod
    def of(cls, errors: Floats) -> Cloud:
        """`errors` is 2 x cases: of effort and of duration, each made without knowing its case."""
        count = errors.shape[1]
        if count < 4:
            return assumed_cloud()
        scores = normal_scores(errors)
        measured = float(scores[0] @ scores[1] / (scores[0] @ scores[0]))
        correlation = (count * measured + _PRIOR_PAIRS * USUAL_CORRELATION) / (count + _PRIOR_PAIRS)
        # Each past pair is blurred, and the more so the fewer there are.
        own = min(count / (count + _SMOOTHING_PAIRS), 0.9)
        blur = float(np.clip((correlation - own * measured) / (1 - own), -0.99, 0.99))
        drawn = scores[:, np.resize(np.random.default_rng(1).permutation(count), OUTCOMES)] / scores.std()
        return cls(_ranks(np.sqrt(own) * drawn + np.sqrt(1 - own) * _normal_pairs(blur)), correlation, count)

    def chance_of_both(self, first: float, second: float) -> float:
        """Given the chance of each by itself."""
        share = np.count_nonzero((self.chances[0] <= first) & (self.chances[1] <= second)) / OUTCOMES
        return float(min(max(share, first + second - 1), first, second))

    def frontier(self, level: float) -> Floats:
        """2 x points: pairs of chances that together give `level`, from the least budget to the least time."""
        needed = round(level * OUTCOMES)
        firsts = level + (0.995 - level) * np.linspace(0.03, 1, 40) ** 2
        seconds = [
            np.partition(self.chances[1][self.chances[0] <= one], needed - 1)[needed - 1]
            for one in np.maximum(firsts, level + 1 / OUTCOMES)
        ]
        points = np.array([firsts, seconds])
        return points[:, points[1] <= 0.995]


@cache
def assumed_cloud() -> Cloud:
    return Cloud(_ranks(_normal_pairs(USUAL_CORRELATION)), USUAL_CORRELATION, 0)
