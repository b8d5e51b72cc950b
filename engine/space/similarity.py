"""How far apart, and how similar, projects are."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.recipe import Scaling, Similarity
from engine.space.encoding import Scale
from engine.space.history import History


@dataclass(frozen=True, eq=False)
class Space:
    """Gap-free cases, scaled so that differences in different features can be compared."""

    scales: tuple[Scale, ...]
    origin: Floats
    spread: Floats  # infinite for a number that never varies, so that it tells no projects apart
    points: Floats  # features x cases

    @classmethod
    def around(cls, history: History, scaling: Scaling) -> Space:
        values, measured = history.values, history.is_measured
        spread = values.std(axis=0) if scaling == "zscore" else np.ptp(values, axis=0)
        spread = np.where(measured, np.where(np.ptp(values, axis=0) > 0, spread, np.inf), 1.0)
        origin = np.where(measured, values.min(axis=0), 0.0)
        space = cls(tuple(feature.scale for feature in history.features), origin, spread, np.empty(0))
        return space.holding(values)

    def place(self, values: Floats) -> Floats:
        return (values - self.origin) / self.spread

    def holding(self, values: Floats) -> Space:
        """The same scaling around other cases."""
        return Space(self.scales, self.origin, self.spread, np.ascontiguousarray(self.place(values).T))

    def __len__(self) -> int:
        return int(self.points.shape[1])

    def difference(self, column: int, ours: Floats, theirs: Floats) -> Floats:
        """Between placed values of one feature, broadcast against each other."""
        scale = self.scales[column]
        if scale.is_measured:
            return np.abs(ours - theirs)
        if scale is Scale.CATEGORY:
            return np.asarray(ours != theirs, dtype=float)
        first, second = ours.astype(np.int64), theirs.astype(np.int64)  # Jaccard's distance between sets
        return np.asarray(np.bitwise_count(first ^ second) / np.maximum(np.bitwise_count(first | second), 1))

    def squared_distances(self, placed: Floats, weights: Floats) -> Floats:
        """Queries x cases. `weights` has a row for each query."""
        total = np.zeros((len(placed), len(self)))
        for column in np.flatnonzero(weights.any(axis=0)).tolist():
            term = self.difference(column, placed[:, column, None], self.points[column])
            term *= term
            term *= weights[:, column, None]
            total += term
        return total


def known_weights(values: Floats, weights: Floats) -> Floats:
    """For each query, the weights of the features that it knows, renormalised."""
    known = np.where(np.isnan(values), 0.0, weights)
    total = known.sum(axis=1, keepdims=True)
    return known / np.where(total > 0, total, 1.0)


def distances(space: Space, values: Floats, weights: Floats, measure: Similarity, rho: float) -> Floats:
    """Queries x cases. For Manhattan and grey similarity, the distance is one minus the similarity."""
    placed, weights = np.nan_to_num(space.place(values)), known_weights(values, weights)
    if measure == "euclidean":
        return np.sqrt(space.squared_distances(placed, weights))
    columns = np.flatnonzero(weights.any(axis=0)).tolist()

    def delta(column: int) -> Floats:
        return space.difference(column, placed[:, column, None], space.points[column])

    total = np.zeros((len(values), len(space)))
    if measure == "manhattan":
        for column in columns:
            total += weights[:, column, None] * delta(column)
        return total
    least, most = np.full((len(values), 1), np.inf), np.zeros((len(values), 1))
    for column in columns:
        counts, differences = weights[:, column, None] > 0, delta(column)
        least = np.where(counts, np.minimum(least, differences.min(axis=1, keepdims=True)), least)
        most = np.where(counts, np.maximum(most, differences.max(axis=1, keepdims=True)), most)
    least, damping = np.where(most > 0, least, 0.0), np.where(most > 0, rho * most, 1.0)
    for column in columns:
        differences = delta(column)
        total += weights[:, column, None] * (differences - least) / (differences + damping)
    return total


def similarity_of(distance: Floats, measure: Similarity) -> Floats:
    return np.exp(-distance) if measure == "euclidean" else np.maximum(1 - distance, 0.0)
