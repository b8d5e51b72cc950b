"""What every kind of feature provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from engine.runtime.arrays import Floats, Ints
from engine.runtime.registry import Registry
from engine.tables.labels import as_text, match_key

# From some values and some others: how each of the first differs from each of the second, from 0 to 1.
Difference = Callable[[Floats, Floats], Floats]
# A column goes to the first kind, by position, that takes it.
FEATURE_KINDS: Registry[type[Feature]] = Registry("kind of feature", "engine.features.kinds")


@dataclass(frozen=True, eq=False)
class ModelColumns(ABC):
    """The columns that a model sees of all features of one kind, any number for each.

    They are learned anew from the cases that each model is fitted to, so never from a test fold.
    """

    owners: Ints  # the feature behind each column, ascending

    @classmethod
    @abstractmethod
    def learn(cls, features: Sequence[Feature], values: Floats, own: Ints) -> Self:
        """From cases without gaps. `own` says which of the features are of this kind."""

    @abstractmethod
    def matrix(self, values: Floats) -> Floats:
        """Cases x these columns, from cases x all features."""

    def keep(self, columns: Ints) -> Self:
        """This serves where every field has one entry for each column."""
        return replace(self, **{one.name: getattr(self, one.name)[columns] for one in fields(self)})

    def uncentred(self, sizes: Floats) -> Self:
        """For a model without an intercept: zero stays zero, and each feature is divided by its size."""
        return self


@dataclass(frozen=True)
class Feature(ABC):
    """One of the user's columns. A case's value is one float, with NaN for a gap.

    Unless the kind `is_ordered`, that float is a code which nothing averages or scales. So it can stand for a
    richer value that the feature itself holds, which its `learn_difference` compares and its `model_columns` spread
    over many columns.
    """

    name: str

    difference: ClassVar[int]  # one of engine.features.kernel_codes
    model_columns: ClassVar[type[ModelColumns]]
    is_ordered: ClassVar[bool] = False  # values can be compared, scaled and blended
    is_continuous: ClassVar[bool] = False  # whatever lies between two values is a value too
    is_quantity: ClassVar[bool] = False  # the float is the user's own number, and its zero means none

    @classmethod
    @abstractmethod
    def learn(cls, name: str, values: pd.Series) -> Self | None:
        """None for a column of another kind."""

    @abstractmethod
    def _encode(self, value: Any) -> float: ...

    @abstractmethod
    def _decode(self, value: float) -> float | str | None: ...

    @abstractmethod
    def fill_value(self, known: Floats) -> float:
        """What a gap in the history becomes, given the values that are there."""

    def learn_difference(self, values: Floats) -> Difference:
        """For a kind whose `difference` is OWN. `values` are the training cases', without gaps."""
        raise NotImplementedError

    def encode_value(self, value: Any) -> float:
        return np.nan if value is None or pd.isna(value) or value == "" else self._encode(value)

    def encode(self, values: pd.Series) -> Floats:
        codes, distinct = factorize(values)
        return np.take([*map(self.encode_value, distinct), np.nan], codes)

    def decode(self, value: float) -> float | str | None:
        """The user's own value for an encoded one; None for a gap."""
        return None if np.isnan(value) else self._decode(value)

    def decode_all(self, values: Floats) -> np.ndarray:
        distinct, codes = np.unique(values, return_inverse=True)
        return np.array([self.decode(value) for value in distinct], dtype=object)[codes]

    def nearest_valid(self, values: Floats) -> Floats:
        """Of values that were blended or predicted."""
        return values

    def is_unseen(self, value: float) -> bool:
        """Whether it stands for something that no past project has."""
        return False


@dataclass(frozen=True)
class FeatureWithLevels(Feature):
    levels: tuple[str, ...]

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {level: code for code, level in enumerate(self.levels)}

    @cached_property
    def _loose_codes(self) -> dict[str, int]:
        return {match_key(level): code for code, level in enumerate(self.levels)}

    def _code(self, level: object) -> int | None:
        code = self._codes.get(as_text(level))
        return self._loose_codes.get(match_key(level)) if code is None else code

    def _decode(self, value: float) -> str | None:
        return self.levels[round(value)] if 0 <= round(value) < len(self.levels) else None


def factorize(values: pd.Series) -> tuple[np.ndarray, list[Any]]:
    if isinstance(values.dtype, pd.CategoricalDtype):
        codes, used = pd.factorize(values.cat.codes.to_numpy())
        distinct = np.append(values.cat.categories.to_numpy(dtype=object), [None])[used]
        gap = np.flatnonzero(used < 0)
        if len(gap):
            codes = np.where(codes == gap[0], -1, codes - (codes > gap[0]))
        return codes, np.delete(distinct, gap).tolist()
    codes, found = pd.factorize(values)
    return codes, list(found)
