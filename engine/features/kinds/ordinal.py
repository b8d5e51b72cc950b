"""Ordered categories, as their ranks."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.features.feature import FEATURE_KINDS, FeatureWithLevels
from engine.features.kinds.number import OrderedFeature
from engine.runtime.arrays import Floats
from engine.tables.labels import as_text


@dataclass(frozen=True)
class Ordinal(FeatureWithLevels, OrderedFeature):
    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self | None:
        if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered:
            return cls(name, tuple(map(as_text, values.dtype.categories)))
        return None

    def _encode(self, value: Any) -> float:
        rank = self._code(value)
        return np.nan if rank is None else float(rank)  # a word that is not on the scale counts as unknown

    def nearest_valid(self, values: Floats) -> Floats:
        return np.round(values)


FEATURE_KINDS.add("ordinal", Ordinal, position=3)
