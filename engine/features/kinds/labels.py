"""Several categories in one cell, as a bit for each. They differ by Jaccard's distance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from engine.features.feature import FEATURE_KINDS, Feature, FeatureWithLevels, ModelColumns, factorize
from engine.features.kernel_codes import JACCARD
from engine.runtime.arrays import Floats, Ints
from engine.tables.labels import LabelSet, as_text, split_labels

MOST_LABELS = 32  # rarer labels share one more bit


@dataclass(frozen=True, eq=False)
class MultiHot(ModelColumns):
    bits: Ints

    @classmethod
    def learn(cls, features: Sequence[Feature], values: Floats, own: Ints) -> Self:
        widths = [max(int(values[:, column].max()).bit_length(), 1) for column in own]
        return cls(np.repeat(own, widths), np.concatenate([np.arange(width) for width in widths]))

    def matrix(self, values: Floats) -> Floats:
        return np.asarray(values[:, self.owners].astype(np.int64) >> self.bits & 1, dtype=float)


@dataclass(frozen=True)
class Labels(FeatureWithLevels):
    difference, model_columns = JACCARD, MultiHot

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Self | None:
        codes, distinct = factorize(values)
        if not any(isinstance(level, LabelSet) for level in distinct):
            return None
        uses: Counter[str] = Counter()
        for level, count in zip(distinct, np.bincount(codes[codes >= 0]), strict=True):
            uses.update(dict.fromkeys(split_labels(LabelSet(level)), count))
        return cls(name, tuple(sorted(sorted(uses), key=lambda label: -uses[label])[:MOST_LABELS]))

    def _encode(self, value: Any) -> float:
        bits = set(map(self._code, split_labels(value if isinstance(value, str) else as_text(value))))
        return float(sum(1 << (len(self.levels) if bit is None else bit) for bit in bits))

    def _decode(self, value: float) -> str | None:
        labels = (label for bit, label in enumerate([*self.levels, "other"]) if int(value) >> bit & 1)
        return "; ".join(labels) or None

    def fill_value(self, known: Floats) -> float:
        return 0.0  # no label


FEATURE_KINDS.add("labels", Labels, position=4)
