"""Amounts on a log scale, where twice as large is the same step anywhere."""

from dataclasses import dataclass

import numpy as np

from engine.features.history import History
from engine.runtime.arrays import Bools, Floats

_ZERO_OFFSET = 0.3  # of the median positive value, added to a count that can be zero
_WIDE = 0.25  # a standard deviation of the log from which a feature varies by factors, as sizes do


def _offset(values: Floats) -> float:
    """A few zeros need only a small one, which leaves the other values much as they would be without them."""
    positive = values[values > 0]
    return float(np.median(positive) * min(_ZERO_OFFSET, 1.5 * (1 - len(positive) / len(values))))


@dataclass(frozen=True, eq=False)
class LogScale:
    is_logged: Bools
    offset: Floats
    lowest: Floats  # how far a new project's value is followed beyond those of the history
    highest: Floats

    @classmethod
    def of(cls, cases: History) -> LogScale:
        """For cases without gaps."""
        is_logged, offset = np.zeros(len(cases.features), dtype=bool), np.zeros(len(cases.features))
        for column, (feature, values) in enumerate(zip(cases.features, cases.values.T, strict=True)):
            low, high = values.min(), values.max()
            if (
                feature.is_quantity
                and 0 <= low < high
                and (low > 0 or ((values > 0) & (values < high)).any())
            ):
                is_logged[column] = True
                offset[column] = 0 if low > 0 else _offset(values)
        logs = cls(is_logged, offset, np.full(len(offset), -np.inf), np.full(len(offset), np.inf)).apply(
            cases.values
        )
        spread = logs.std(axis=0)
        reach = np.where(cases.is_ordered, spread * np.where(is_logged & (spread > _WIDE), 8, 2), np.inf)
        reach = np.where(is_logged, np.minimum(reach, np.log(100)), reach)
        return cls(is_logged, offset, logs.min(axis=0) - reach, logs.max(axis=0) + reach)

    def apply(self, values: Floats) -> Floats:
        logs = np.where(self.is_logged, np.log(np.maximum(values + self.offset, 1e-300)), values)
        return np.clip(logs, self.lowest, self.highest)
