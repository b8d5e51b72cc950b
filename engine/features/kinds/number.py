"""Numbers. They differ by their distance, and a model sees them standardised."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.errors import InputError, quoted
from engine.features.feature import FEATURE_KINDS, Feature, ModelColumns
from engine.features.kernel_codes import ABSOLUTE
from engine.runtime.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Standardised(ModelColumns):
    centre: Floats
    spread: Floats  # infinite for a feature that never varies

    @classmethod
    def learn(cls, features: Sequence[Feature], values: Floats, own: Ints) -> Self:
        spread = values.std(axis=0)
        spread = np.where(np.ptp(values, axis=0) * spread > 0, spread, np.inf)
        return cls(own, values.mean(axis=0)[own], spread[own])

    def matrix(self, values: Floats) -> Floats:
        return np.clip((values[:, self.owners] - self.centre) / self.spread, -1e30, 1e30)

    def uncentred(self, sizes: Floats) -> Self:
        return replace(self, centre=np.zeros(len(self.owners)), spread=sizes[self.owners])


@dataclass(frozen=True)
class OrderedFeature(Feature):
    """What numbers, dates and ordered categories share."""

    difference, model_columns, is_ordered = ABSOLUTE, Standardised, True

    def fill_value(self, known: Floats) -> float:
        return float(np.median(known)) if len(known) else 0.0


@dataclass(frozen=True)
class Number(OrderedFeature):
    is_continuous = is_quantity = True

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self | None:
        return cls(name) if values.dtype.kind in "iuf" else None

    def _encode(self, value: Any) -> float:
        try:
            return float(value)
        except (ValueError, TypeError) as error:
            raise InputError(f"In column {quoted(self.name)}, {quoted(value)} is not a number.") from error

    def encode(self, values: pd.Series) -> Floats:
        if values.dtype.kind in "iufb":
            return values.to_numpy(dtype=float, na_value=np.nan)
        return super().encode(values)

    def _decode(self, value: float) -> float:
        return float(value)

    def decode_all(self, values: Floats) -> Floats:
        return values


FEATURE_KINDS.add("number", Number, position=1)
