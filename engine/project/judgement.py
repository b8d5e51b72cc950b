"""A three-point judgement as an estimate, so that it is committed and summed like any other."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from engine.cases.targets import Target
from engine.project.estimate import Estimate, Range
from engine.project.planned import ThreePoint
from engine.ranges.spread import CHANCES

JUDGEMENT = "Judgement"
_SCORES = np.array(list(map(NormalDist().inv_cdf, CHANCES))) / NormalDist().inv_cdf(0.9)
_WIDEST = 12.0  # in logs


@lru_cache(maxsize=4096)
def judged(name: str, figures: ThreePoint, target: Target) -> Estimate:
    """Each side is half a log-normal curve, which passes through the low or the high figure."""
    widths = np.log(np.where(_SCORES < 0, figures.likely / figures.low, figures.high / figures.likely))
    curve = figures.likely * np.exp(np.clip(_SCORES * widths, -_WIDEST, _WIDEST))
    expected = np.interp((np.arange(2_000) + 0.5) / 2_000, CHANCES, curve).mean()
    return Estimate(
        input_digest="",
        name=name,
        target=target.name,
        effort=figures.likely,
        analogues=(),
        analogue_count=0,
        range=Range(tuple(curve.tolist()), float(expected)),
        is_judgement=True,
    )
