"""Categories, as codes. They match or they don't, and a model sees a column for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.features.feature import FEATURE_KINDS, Feature, FeatureWithLevels, ModelColumns, factorize
from engine.features.kernel_codes import MISMATCH
from engine.runtime.arrays import Floats, Ints
from engine.tables.labels import as_text

UNSEEN = -1.0  # the code of a category that no past project has
MOST_LEVELS = 32  # rarer categories are pooled: they have no column of their own


@dataclass(frozen=True, eq=False)
class OneHot(ModelColumns):
    codes: Floats

    @classmethod
    def learn(cls, features: Sequence[Feature], values: Floats, own: Ints) -> Self:
        codes = [_commonest(values[:, column]) for column in own]
        return cls(np.repeat(own, list(map(len, codes))), np.concatenate(codes))

    def matrix(self, values: Floats) -> Floats:
        matrix = values[:, self.owners]
        return np.asarray(np.equal(matrix, self.codes, out=matrix))


def _commonest(values: Floats) -> Floats:
    codes, counts = np.unique(values, return_counts=True)
    return np.sort(codes[np.argsort(-counts, kind="stable")[:MOST_LEVELS]])


@dataclass(frozen=True)
class Category(FeatureWithLevels):
    difference, model_columns = MISMATCH, OneHot

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self:
        return cls(name, tuple(sorted(set(map(as_text, factorize(values)[1])))))

    def _encode(self, value: Any) -> float:
        code = self._code(value)
        return UNSEEN if code is None else float(code)

    def fill_value(self, known: Floats) -> float:
        return len(self.levels)  # a category of its own

    def is_unseen(self, value: float) -> bool:
        return bool(value == UNSEEN)


FEATURE_KINDS.add("category", Category, position=100)  # last, since it takes any column
