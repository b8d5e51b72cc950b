"""The training cases in encoded form and canonical order."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from engine.errors import InputError, listed, quoted
from engine.features.direction import Direction, checked_directions
from engine.features.encoding import as_frame, as_times, encode_frame, learn_feature
from engine.features.feature import Feature
from engine.features.kernel_codes import OWN
from engine.runtime.arrays import Bools, Floats, Ints

FEWEST_CASES = 3


@dataclass(frozen=True, eq=False)
class Work:
    """What a history of durations knows about the same cases' effort."""

    efforts: Floats  # by `History.rows`
    directions: Mapping[str, Direction]
    own_estimate: str | None


@dataclass(frozen=True, eq=False)
class History:
    features: tuple[Feature, ...]
    values: Floats  # cases x features, with NaN for gaps
    effort: Floats
    groups: Ints | None
    rows: Ints  # where each case stood in the table that it came from
    times: Floats | None = None  # when each case took place, on any scale, with NaN for gaps
    directions: Mapping[str, Direction] = field(default_factory=dict)  # those that the user has set
    own_estimate: str | None = None  # the feature that holds what the team itself estimated
    work: Work | None = None  # if `effort` holds durations

    @classmethod
    def of(
        cls,
        table: Any,
        effort: Any,
        groups: Any = None,
        *,
        signed: bool = False,
        dates: Any = None,
        directions: Mapping[str, str] | None = None,
        own_estimate: str | None = None,
    ) -> History:
        """Sorts rows and columns, so that nothing learned can depend on the order of the user's file."""
        frame, target = as_frame(table), _checked_effort(effort, signed)
        if any(part is not None and len(part) != len(target) for part in (frame, groups, dates)):
            raise InputError(
                f"There are {len(frame):,} rows of features, but another number of efforts, groups or dates."
            )
        if len(target) < FEWEST_CASES:
            raise InputError(
                f"An estimate needs at least {FEWEST_CASES} past projects; there are {len(target)}."
            )
        if not len(frame.columns):
            raise InputError("There is no feature to compare projects by.")
        features = tuple(learn_feature(name, frame[name]) for name in sorted(frame.columns))
        values = encode_frame(features, frame)
        times = None if dates is None else as_times(dates)
        order = np.lexsort([*([] if times is None else [times]), *values.T[::-1], target])
        codes = None if groups is None else pd.factorize(np.asarray(groups)[order], use_na_sentinel=False)[0]
        return cls(
            features,
            values[order],
            target[order],
            codes,
            order,
            None if times is None else times[order],
            checked_directions(directions or {}, features),
            own_estimate,
        )

    def __len__(self) -> int:
        return len(self.effort)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @cached_property
    def is_ordered(self) -> Bools:
        return np.array([feature.is_ordered for feature in self.features], dtype=bool)

    @cached_property
    def comparisons(self) -> Ints:
        """How each feature's values differ, as the compiled loops are told it."""
        codes = np.array([feature.difference for feature in self.features], dtype=np.int64)
        codes[codes == OWN] += np.arange(np.count_nonzero(codes == OWN))
        return codes

    @cached_property
    def digest(self) -> bytes:
        """Equal for histories from which the same would be learned."""
        parts = [self.values, self.effort, self.rows, self.groups, self.times]
        return hashlib.sha256(
            repr((self.features, sorted(self.directions.items()), self.own_estimate)).encode()
            + b"|".join(b"" if part is None else part.tobytes() for part in parts)
        ).digest()

    def take(self, cases: Ints | Bools) -> History:
        return replace(
            self,
            values=self.values[cases],
            effort=self.effort[cases],
            groups=None if self.groups is None else self.groups[cases],
            rows=self.rows[cases],
            times=None if self.times is None else self.times[cases],
        )

    def sample(self, most: int, seed: int) -> History:
        return self if len(self) <= most else self.take(stratified_sample(self.effort, most, seed))

    def columns_of(self, names: Sequence[str]) -> Ints:
        if unknown := [quoted(name) for name in names if name not in self.names]:
            raise InputError(f"There is no feature {listed(unknown)}.")
        return np.flatnonzero(np.isin(self.names, list(names)))

    def keep(self, columns: Ints) -> History:
        return replace(
            self, features=tuple(self.features[c] for c in columns), values=self.values[:, columns]
        )

    @cached_property
    def fill_values(self) -> Floats:
        """What a gap in the history becomes, in each feature."""
        pairs = zip(self.features, self.values.T, strict=True)
        return np.array(
            [feature.fill_value(values[~np.isnan(values)]) for feature, values in pairs], dtype=float
        )

    @cached_property
    def typical(self) -> Floats:
        """Each feature's median, or its commonest value."""
        typical = self.fill_values.copy()
        for column in np.flatnonzero(~self.is_ordered):
            levels, counts = np.unique(
                np.nan_to_num(self.values[:, column], nan=typical[column]), return_counts=True
            )
            typical[column] = levels[counts.argmax()]
        return typical

    def filled(self) -> History:
        gaps = np.isnan(self.values)
        return replace(self, values=np.where(gaps, self.fill_values, self.values)) if gaps.any() else self


def stratified_sample(effort: Floats, count: int, seed: int) -> Ints:
    """One case from each of `count` equal slices of the efforts."""
    edges = np.linspace(0, len(effort), count + 1).astype(int)
    return np.sort(
        np.argsort(effort, kind="stable")[np.random.default_rng(seed).integers(edges[:-1], edges[1:])]
    )


def _checked_effort(effort: Any, signed: bool) -> Floats:
    try:
        if np.iscomplexobj(np.asarray(effort)):
            raise TypeError("Complex data not supported")
        target = np.asarray(effort, dtype=float)
    except (ValueError, TypeError) as error:
        raise InputError(f"Every effort must be a number ({error}).") from error
    if target.ndim == 2 and target.shape[1] == 1:
        target = target[:, 0]
    if target.ndim != 1:
        raise InputError("The effort must be one number for each project.")
    if len(bad := np.flatnonzero(~(np.abs(target) < 1e100) | ((target <= 0) & (not signed)))):
        raise InputError(
            f"Row {bad[0] + 1:,}: the effort is {target[bad[0]]:g}, but must be a number above zero. "
            f"Leave out such rows ({len(bad):,} in all)."
        )
    return target
