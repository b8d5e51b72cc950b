"""From the user's columns to one matrix of floats, with a column for each feature."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, listed, quoted
from engine.runtime.arrays import Floats
from engine.runtime.memo import cached_property
from engine.tables.labels import LabelSet, as_text, match_key, split_labels

UNSEEN = -1.0  # the code of a category that no past project has
MOST_LABELS = 32  # of a several-categories column; rarer labels share one more bit
_LARGEST = 1e100  # squares of anything larger could overflow


class Scale(Enum):
    NUMBER = auto()
    RANK = auto()
    CATEGORY = auto()  # a code
    LABELS = auto()  # a bit for each label

    @property
    def is_measured(self) -> bool:
        return self in (Scale.NUMBER, Scale.RANK)


@dataclass(frozen=True)
class Feature:
    name: str
    scale: Scale
    levels: tuple[str, ...] = ()
    is_date: bool = False  # then the number is days since 1970

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Feature:
        if values.dtype == object:
            values = values.infer_objects()
        if values.dtype.kind in "iufM":
            return cls(name, Scale.NUMBER, is_date=values.dtype.kind == "M")
        if isinstance(values.dtype, pd.CategoricalDtype) and values.dtype.ordered:
            return cls(name, Scale.RANK, tuple(map(as_text, values.dtype.categories)))
        codes, distinct = _factorize(values)
        if any(isinstance(level, LabelSet) for level in distinct):
            uses: Counter[str] = Counter()
            for level, count in zip(distinct, np.bincount(codes[codes >= 0]), strict=True):
                uses.update(dict.fromkeys(split_labels(LabelSet(level)), count))
            return cls(
                name, Scale.LABELS, tuple(sorted(sorted(uses), key=lambda label: -uses[label])[:MOST_LABELS])
            )
        return cls(name, Scale.CATEGORY, tuple(sorted(set(map(as_text, distinct)))))

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    @cached_property
    def _loose_codes(self) -> dict[str, int]:
        return {match_key(level): code for code, level in enumerate(self.levels)}

    def _code(self, level: object) -> int | None:
        code = self._codes.get(as_text(level))
        return self._loose_codes.get(match_key(level)) if code is None else code

    def encode_value(self, value: Any) -> float:
        if value is None or pd.isna(value) or value == "":
            return np.nan
        if self.scale is Scale.NUMBER:
            try:
                return pd.Timestamp(value).timestamp() / 86_400 if self.is_date else float(value)
            except (ValueError, TypeError) as error:
                kind = "date" if self.is_date else "number"
                raise InputError(
                    f"In column {quoted(self.name)}, {quoted(value)} is not a {kind}."
                ) from error
        if self.scale is Scale.LABELS:
            bits = {
                self._code(label)
                for label in split_labels(value if isinstance(value, str) else as_text(value))
            }
            return float(sum(1 << (len(self.levels) if bit is None else bit) for bit in bits))
        code = self._code(value)
        if code is None:  # a word that is not on the scale has no rank, so it counts as unknown
            return np.nan if self.scale is Scale.RANK else UNSEEN
        return float(code)

    def encode(self, values: pd.Series) -> Floats:
        if self.is_date and values.dtype.kind == "M":
            seconds = (values - pd.Timestamp(0, tz=values.dt.tz)).dt.total_seconds()
            return np.asarray(seconds / 86_400, dtype=float)
        if self.scale is Scale.NUMBER and not self.is_date and values.dtype.kind in "iufb":
            return values.to_numpy(dtype=float, na_value=np.nan)
        codes, distinct = _factorize(values)
        return np.take([*map(self.encode_value, distinct), np.nan], codes)

    def decode(self, value: float) -> float | str | None:
        """The user's own value for an encoded one; None for a gap."""
        if np.isnan(value):
            return None
        if self.scale is Scale.NUMBER:
            return pd.Timestamp(value, unit="D").date().isoformat() if self.is_date else float(value)
        if self.scale is Scale.LABELS:
            return (
                "; ".join(label for bit, label in enumerate([*self.levels, "other"]) if int(value) >> bit & 1)
                or None
            )
        return self.levels[round(value)] if 0 <= round(value) < len(self.levels) else None


def _factorize(values: pd.Series) -> tuple[np.ndarray, list[Any]]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, used = pd.factorize(values.cat.codes.to_numpy())
        distinct = np.append(values.cat.categories.to_numpy(dtype=object), [None])[used]
        gap = np.flatnonzero(used < 0)
        if len(gap):
            codes = np.where(codes == gap[0], -1, codes - (codes > gap[0]))
        return codes, np.delete(distinct, gap).tolist()
    codes, found = pd.factorize(values)
    return codes, list(found)


def as_frame(table: Any) -> pd.DataFrame:
    """Any table, with distinct text for column names."""
    if not isinstance(table, pd.DataFrame):
        if not isinstance(table, Mapping) and np.ndim(table) != 2:
            raise InputError("The features must be a table, with a row for each project.")
        table = pd.DataFrame(table).infer_objects()
    frame: pd.DataFrame = table.set_axis([str(name) for name in table.columns], axis=1)
    if frame.columns.has_duplicates:
        raise InputError(
            f"More than one column is named {quoted(frame.columns[frame.columns.duplicated()][0])}."
        )
    return frame


def encode_frame(features: Sequence[Feature], frame: pd.DataFrame) -> Floats:
    if absent := [quoted(feature.name) for feature in features if feature.name not in frame]:
        raise InputError(f"The new projects lack the column {listed(absent)}. Use NaN for what is unknown.")
    values = np.empty((len(frame), len(features)))
    for column, feature in enumerate(features):
        values[:, column] = feature.encode(frame[feature.name])
    return _bounded(features, values)


def encode_inputs(features: Sequence[Feature], inputs: Mapping[str, object]) -> Floats:
    """For one project, given as name: value. What is left out is unknown."""
    return _bounded(
        features, np.array([[feature.encode_value(inputs.get(feature.name)) for feature in features]])
    ).ravel()


def _bounded(features: Sequence[Feature], values: Floats) -> Floats:
    if len(huge := np.argwhere(np.abs(values) > _LARGEST)):
        row, column = huge[0]
        raise InputError(f"Row {row + 1:,}, column {quoted(features[column].name)}: the number is too large.")
    return values
