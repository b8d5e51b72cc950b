"""Each analogue's effort is corrected by the trend, and the estimate is their robust geometric mean."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from engine.analogy.adaptation import Adaptation, Analogy
from engine.analogy.retrieval import Retrieved
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress

if TYPE_CHECKING:
    from engine.analogy.pipeline import Pipeline

_MOST_TIED = 200  # adjusted analogues; a larger tie is thinned evenly over its efforts
_FARTHEST = np.log(1_000)  # an adjusted effort stays within this factor of the history's efforts


def _adapt(pipeline: Pipeline, values: Floats, found: list[Retrieved], progress: Progress) -> list[Analogy]:
    robust_weights = lazy_import("engine.analogy.robust_weights").robust_weights
    trend, effort, found = pipeline.trend, pipeline.cases.effort, [one.thinned(_MOST_TIED) for one in found]
    assert trend is not None
    lowest, highest = np.log([effort.min(), effort.max()]) + np.array([-_FARTHEST, _FARTHEST])
    analogies = []
    for one, expected, logs in zip(found, *trend.adjust(values, [one.cases for one in found]), strict=True):
        logs = logs.clip(lowest, highest)
        weights = robust_weights(one.share, one.distance, logs, expected, trend.noise)
        analogies.append(Analogy(float(np.exp(weights @ logs)), one, np.exp(logs), weights))
    return analogies


ADAPTATIONS.add(
    "adjusted",
    Adaptation(
        "Adjusted",
        "Each analogue's actual effort is corrected for the ways in which this project differs, by a trend "
        "learned from the whole history without that analogue. The estimate is the weighted geometric mean of "
        "the adjusted efforts: multiply them, each raised to its weight.",
        _adapt,
        uses_trend=True,
    ),
    position=7,
)
