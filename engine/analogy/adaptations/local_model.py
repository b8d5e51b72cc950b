"""A model fitted to each project's analogues alone, as in the SHAP-Mixup paper."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from engine.analogy.adaptation import Adaptation, Analogy
from engine.analogy.retrieval import Retrieved
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import Progress

if TYPE_CHECKING:
    from engine.analogy.pipeline import Pipeline

_FEWEST_LOCAL, _MOST_LOCAL = 3, 1_000  # cases for a local model; of more, the nearest
_FALLBACK = "similarity-weighted"


def _local_estimates(
    pipeline: Pipeline, values: Floats, found: list[Retrieved], progress: Progress
) -> Floats:
    """Each by a model of its retrieved cases, over what is known. NaN if they are too few or too alike for one."""
    learner, family = lazy_import("engine.learners.families").Learner, pipeline.recipe.local_family
    sources = [
        (np.sort(one.thinned(_MOST_LOCAL).cases[:_MOST_LOCAL]), np.flatnonzero(~np.isnan(project)))
        for one, project in zip(found, values, strict=True)
    ]
    # Above a threshold, many projects retrieve the very same cases. Those share one model.
    sharing = defaultdict(list)
    for place, (rows, known) in enumerate(sources):
        sharing[rows.tobytes(), known.tobytes()].append(place)

    def estimate(projects: list[int]) -> Floats | float:
        rows, known = sources[projects[0]]
        local = pipeline.cases.take(rows).keep(known)
        if len(local) < _FEWEST_LOCAL or not np.ptp(local.effort) or not np.ptp(local.values, axis=0).any():
            return np.nan
        model = learner.fit(family, local, pipeline.seed, progress)
        return np.asarray(model.predict_within_bounds(values[projects][:, known]))

    groups, estimates = list(sharing.values()), np.empty(len(values))
    for projects, shared in zip(groups, parallel_map(estimate, groups), strict=True):
        estimates[projects] = shared
    return estimates


def _adapt(pipeline: Pipeline, values: Floats, found: list[Retrieved], progress: Progress) -> list[Analogy]:
    means = ADAPTATIONS[_FALLBACK].adapt(pipeline, values, found, progress)
    return [
        replace(mean, fell_back=True) if np.isnan(effort) else mean.scaled_to(float(effort))
        for mean, effort in zip(means, _local_estimates(pipeline, values, found, progress), strict=True)
    ]


ADAPTATIONS.add(
    "local-model",
    Adaptation(
        "Local model",
        "A model is fitted to the analogues alone, and applied to this project. The adjusted efforts show its "
        "correction, spread evenly over the analogues.",
        _adapt,
        uses_local_family=True,
        stand_in=_FALLBACK,
    ),
    position=6,
)
