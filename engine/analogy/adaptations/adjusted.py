"""Each analogue's effort is corrected by the trend, and the estimate is their weighted geometric mean."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from engine.analogy.adaptation import Adaptation, Analogy
from engine.analogy.retrieval import Retrieved
from engine.analogy.similarity import Similarity
from engine.features.kernel_codes import TIE
from engine.recipe import ADAPTATIONS, SIMILARITIES
from engine.runtime.arrays import Floats, Ints
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress

if TYPE_CHECKING:
    from engine.analogy.pipeline import Pipeline

_AGREEMENT = 0.7  # of the noise: an analogue that far from the trend counts half
_FARTHEST = np.log(1_000)  # an estimate stays within this factor of the history's efforts


@dataclass(frozen=True, eq=False)
class _Weighed(Retrieved):
    """Its shares are the final weights."""

    expected: float  # the project's log effort, by the trend


def _reach(similarity: Similarity, threshold: float | None) -> float:
    """The squared distance up to which a case is that similar."""
    if threshold is None:
        return -1.0
    distances = np.linspace(20, 0, 20_001)
    return float(np.interp(threshold, similarity.from_distance(distances), distances) ** 2)


def _on_the_nearest(weights: Floats, apart: Floats, residuals: Floats, k: int, reach: float) -> Floats:
    """Two knots bring more than k analogues. Where the nearest k can give the very same estimate, they suffice."""
    count = np.count_nonzero(apart**2 <= max(apart[:k][-1] ** 2, reach) + TIE)
    tilted = lazy_import("engine.analogy.smooth_weights").tilted
    fewer: Floats = tilted(weights[:count], residuals[:count], weights @ residuals)
    return fewer if len(fewer) else weights


def _find(pipeline: Pipeline, values: Floats, barred: Ints | None) -> list[Retrieved]:
    smooth_weights = lazy_import("engine.analogy.smooth_weights").smooth_weights
    trend, recipe, similarity = pipeline.trend, pipeline.recipe, SIMILARITIES[pipeline.recipe.similarity]
    assert trend is not None
    outlook, is_directed = trend.outlook(values), trend.linear_trend.is_directed
    # The features with a direction are compared as one, by the scope, which has the sum of their weights.
    known = ~np.isnan(values) * pipeline.weights
    of_scope = known[:, is_directed].sum(axis=1) / np.maximum(known.sum(axis=1), 1e-300)
    squares = similarity.distances(
        pipeline.space, np.where(is_directed, np.nan, values), pipeline.weights, recipe.rho
    )
    squares *= squares * np.maximum(1 - of_scope, 0)[:, None]
    k, reach = min(recipe.k, len(trend.scope)), _reach(similarity, recipe.threshold)
    if barred is not None:
        squares[:, barred], k = np.inf, min(k, len(trend.scope) - len(barred))
    credits, found = 1 / (1 + (trend.residuals / (_AGREEMENT * trend.blend.tolerances[:, None])) ** 2), []
    for project, scale in enumerate(np.sqrt(of_scope / 2) / (trend.scope.std() + 1e-6)):
        weights = smooth_weights(
            squares[project],
            scale * trend.scope,
            scale * trend.knots,
            outlook.places[project],
            outlook.profiles[project],
            outlook.steepest[project],
            trend.residuals,
            credits[int(outlook.parts.is_proportional[project])],
            k,
            reach,
        )
        cases = np.flatnonzero(weights > 1e-9)
        apart = np.sqrt(
            squares[project, cases] + (scale * (trend.scope[cases] - outlook.parts.scope[project])) ** 2
        )
        order = np.argsort(apart, kind="stable")
        cases, apart = cases[order], apart[order]
        shares = _on_the_nearest(
            weights[cases] / weights[cases].sum(), apart, trend.residuals[cases], k, reach
        )
        cases, apart = cases[: len(shares)], apart[: len(shares)]
        found.append(
            _Weighed(cases, apart, similarity.from_distance(apart), shares, outlook.expected[project])
        )
    return list(found)


def _adapt(pipeline: Pipeline, values: Floats, found: list[Retrieved], progress: Progress) -> list[Analogy]:
    trend, effort, analogies = pipeline.trend, pipeline.cases.effort, []
    assert trend is not None
    lowest, highest = np.log(effort.min()) - _FARTHEST, np.log(effort.max()) + _FARTHEST
    for one in found:
        assert isinstance(one, _Weighed)
        correction = float(one.share @ (residuals := trend.residuals[one.cases]))
        estimate = min(max(one.expected + correction, lowest), highest)
        estimate = trend.points.median_at(estimate) if trend.points else estimate
        analogies.append(
            Analogy(float(np.exp(estimate)), one, np.exp(estimate - correction + residuals), one.share)
        )
    return analogies


ADAPTATIONS.add(
    "adjusted",
    Adaptation(
        "Adjusted",
        "Each analogue's actual effort is corrected for the ways in which this project differs, by a trend "
        "learned from the whole history. The estimate is the weighted geometric mean of the adjusted efforts: "
        "multiply them, each raised to its weight.",
        _adapt,
        uses_trend=True,
        find=_find,
    ),
    position=7,
)
