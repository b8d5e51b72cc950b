"""Features as the plain numbers that models need: standardised, with a column for each category."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from engine.features.encoding import Scale
from engine.features.history import History
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import cached_property

MOST_LEVELS = 32  # rarer categories are pooled: they have no column of their own


@dataclass(frozen=True, eq=False)
class Design:
    owners: Ints  # the feature behind each column
    codes: Floats  # the category or the label's bit that a column stands for
    scales: tuple[Scale, ...]
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, cases: History) -> Design:
        """For cases without gaps."""
        codes = [
            _column_codes(feature.scale, values)
            for feature, values in zip(cases.features, cases.values.T, strict=True)
        ]
        spread = cases.values.std(axis=0)
        return cls(
            np.repeat(np.arange(len(codes)), list(map(len, codes))),
            np.concatenate(codes),
            tuple(feature.scale for feature in cases.features),
            cases.values.mean(axis=0),
            np.where(np.ptp(cases.values, axis=0) * spread > 0, spread, np.inf),
        )

    def matrix(self, values: Floats) -> Floats:
        numbers = np.clip((values - self.centre) / self.spread, -1e30, 1e30)
        matrix = np.where(self._is_measured, numbers, values)[:, self.owners]
        categories, labels = self._columns_of(Scale.CATEGORY), self._columns_of(Scale.LABELS)
        if labels.any():
            matrix[:, labels] = matrix[:, labels].astype(np.int64) >> self.codes[labels].astype(np.int64) & 1
        return np.asarray(np.equal(matrix, self.codes, out=matrix, where=categories))

    def coarse_matrix(self, values: Floats) -> Floats:
        """On a grid whose midpoints are exact in single precision, which shap compares a tree's thresholds in.

        Otherwise a value that lies on a threshold can take another branch in shap than in the model.
        """
        matrix = self.matrix(values)  # changed in place, since it may be large
        matrix *= 2**16
        return np.divide(matrix.round(out=matrix), 2**16, out=matrix)

    @cached_property
    def _is_measured(self) -> Bools:
        return np.array([scale.is_measured for scale in self.scales], dtype=bool)

    def _columns_of(self, wanted: Scale) -> Bools:
        return np.asarray(self._scale_numbers == wanted.value)

    @cached_property
    def _scale_numbers(self) -> Ints:
        return np.take([scale.value for scale in self.scales], self.owners)

    def by_feature(self, columns: Floats) -> Floats:
        """Adds up the columns that belong to one feature."""
        owners, starts = np.unique(self.owners, return_index=True)
        sums = np.zeros((*columns.shape[:-1], len(self.scales)))
        sums[..., owners] = np.add.reduceat(columns, starts, axis=-1)
        return sums

    def keep(self, columns: Ints) -> Design:
        return replace(self, owners=self.owners[columns], codes=self.codes[columns])


def _column_codes(scale: Scale, values: Floats) -> Floats:
    if scale is Scale.CATEGORY:
        codes, counts = np.unique(values, return_counts=True)
        return np.sort(codes[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])
    return np.arange(max(int(values.max()).bit_length(), 1) if scale is Scale.LABELS else 1, dtype=float)
