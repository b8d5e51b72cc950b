"""The design matrix: features as the plain numbers that models need, in the columns that each kind gives."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.features.feature import ModelColumns
from engine.features.history import History
from engine.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Design:
    """Its columns are in the order of their features."""

    parts: tuple[ModelColumns, ...]  # one for each kind, since a call for each feature would be slow
    feature_count: int

    @classmethod
    def of(cls, cases: History) -> Design:
        """For cases without gaps."""
        kinds = defaultdict(list)
        for column, feature in enumerate(cases.features):
            kinds[feature.model_columns].append(column)
        parts = (kind.learn(cases.features, cases.values, np.array(own)) for kind, own in kinds.items())
        return cls(tuple(parts), len(cases.features))

    @cached_property
    def owners(self) -> Ints:
        """The feature behind each column."""
        return np.sort(np.concatenate([part.owners for part in self.parts]))

    @cached_property
    def _places(self) -> list[Ints]:
        """Where each part's columns stand in the matrix."""
        owners = [part.owners for part in self.parts]
        places = np.concatenate(owners).argsort(kind="stable").argsort()
        return np.split(places, np.cumsum(list(map(len, owners)))[:-1])

    def matrix(self, values: Floats) -> Floats:
        if len(self.parts) == 1:
            return self.parts[0].matrix(values)
        matrix = np.empty((len(values), len(self.owners)), order="F")
        for part, places in zip(self.parts, self._places, strict=True):
            matrix[:, places] = part.matrix(values)
        return matrix

    def coarse_matrix(self, values: Floats) -> Floats:
        """On a grid whose midpoints are exact in single precision, which shap compares a tree's thresholds in.

        Otherwise a value that lies on a threshold can take another branch in shap than in the model.
        """
        matrix = self.matrix(values)  # changed in place, since it may be large
        matrix *= 2**16
        return np.divide(matrix.round(out=matrix), 2**16, out=matrix)

    def by_feature(self, columns: Floats) -> Floats:
        """Adds up the columns that belong to one feature."""
        owners, starts = np.unique(self.owners, return_index=True)
        sums = np.zeros((*columns.shape[:-1], self.feature_count))
        sums[..., owners] = np.add.reduceat(columns, starts, axis=-1)
        return sums

    def keep(self, columns: Ints) -> Design:
        kept = (np.flatnonzero(np.isin(places, columns)) for places in self._places)
        return replace(self, parts=tuple(part.keep(own) for part, own in zip(self.parts, kept, strict=True)))

    def uncentred(self, sizes: Floats) -> Design:
        """For a model without an intercept: zero stays zero, and each feature is divided by its size."""
        return replace(self, parts=tuple(part.uncentred(sizes) for part in self.parts))
