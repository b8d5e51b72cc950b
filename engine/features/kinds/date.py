"""Dates, as days since 1970."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.errors import InputError, quoted
from engine.features.feature import FEATURE_KINDS
from engine.features.kinds.number import OrderedFeature
from engine.runtime.arrays import Floats

_SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Date(OrderedFeature):
    is_continuous = True

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self | None:
        return cls(name) if values.dtype.kind == "M" else None

    def _encode(self, value: Any) -> float:
        try:
            return float(pd.Timestamp(value).timestamp()) / _SECONDS_A_DAY
        except (ValueError, TypeError) as error:
            raise InputError(f"In column {quoted(self.name)}, {quoted(value)} is not a date.") from error

    def encode(self, values: pd.Series) -> Floats:
        if values.dtype.kind != "M":
            return super().encode(values)
        seconds = (values - pd.Timestamp(0, tz=values.dt.tz)).dt.total_seconds()
        return np.asarray(seconds / _SECONDS_A_DAY, dtype=float)

    def _decode(self, value: float) -> str:
        return pd.Timestamp(value, unit="D").date().isoformat()

    def decode_all(self, values: Floats) -> np.ndarray:
        return super().decode_all(values.round())


FEATURE_KINDS.add("date", Date, position=2)
