"""Cases as points, with their features on one scale."""

from dataclasses import dataclass, replace

import numpy as np

from engine.features.differences import fill_differences, to_compare, weighted_sums
from engine.features.feature import Difference
from engine.features.history import History
from engine.features.kernel_codes import OWN, SQUARES
from engine.features.log_scale import LogScale
from engine.recipe import Scaling
from engine.runtime.arrays import Floats, Ints

BLOCK_CELLS = (
    500_000  # distances worked out at a time, so that memory never grows with the square of the cases
)


@dataclass(frozen=True, eq=False)
class Space:
    """Gap-free cases, scaled so that differences in different features can be compared."""

    comparisons: Ints
    origin: Floats
    spread: Floats  # infinite for a number that never varies, so that it tells no projects apart
    points: Floats  # features x cases
    logs: LogScale | None
    own: dict[int, Difference]  # by feature, for those that work out their own differences

    @classmethod
    def around(cls, history: History, scaling: Scaling) -> Space:
        logs = LogScale.of(history) if scaling == "log" else None
        values, measured = logs.apply(history.values) if logs else history.values, history.is_ordered
        # Under "log", two cases drawn at random are about as far apart in a number as two categories are.
        spread = (
            np.ptp(values, axis=0) if scaling == "range" else values.std(axis=0) * (np.sqrt(2) if logs else 1)
        )
        spread = np.where(measured, np.where(spread * np.ptp(values, axis=0) > 0, spread, np.inf), 1.0)
        origin = np.where(measured, values.min(axis=0), 0.0)
        own = {
            column: history.features[column].learn_difference(history.values[:, column])
            for column in np.flatnonzero(history.comparisons >= OWN).tolist()
        }
        return cls(history.comparisons, origin, spread, np.empty(0), logs, own).holding(history.values)

    def place(self, values: Floats) -> Floats:
        return np.ascontiguousarray(
            ((self.logs.apply(values) if self.logs else values) - self.origin) / self.spread
        )

    def holding(self, values: Floats) -> Space:
        """The same scaling around other cases."""
        return replace(self, points=np.ascontiguousarray(self.place(values).T))

    def __len__(self) -> int:
        return int(self.points.shape[1])

    def tables(self, values: Floats) -> Floats:
        """Features x queries x cases: the differences that the compiled loops cannot work out."""
        tables = np.zeros((len(self.own), len(values), len(self)))
        for table, (column, difference) in zip(tables, self.own.items(), strict=True):
            if (known := ~np.isnan(values[:, column])).any():
                table[known] = difference(values[known, column], self.points[column])
        return tables

    def differences(self, values: Floats, cases: Ints) -> Floats:
        """Cases x features: how one project differs from some of the cases; 0 where it is unknown."""
        points, placed = np.ascontiguousarray(self.points[:, cases]), self.place(values)
        found, tables = np.zeros(points.shape), np.ascontiguousarray(self.tables(values[None])[..., cases])
        for column in np.flatnonzero(~np.isnan(placed)).tolist():
            theirs = to_compare(self.comparisons[column], points, tables, column, 0)
            fill_differences(self.comparisons[column], placed[column], theirs, found[column])
        return found.T

    def weighted_sums(self, values: Floats, weights: Floats, term: int = SQUARES, rho: float = 1.0) -> Floats:
        """Queries x cases, by default the squared distances. `weights` are for all queries, or for each."""
        weights = np.ascontiguousarray(np.where(np.isnan(values), 0.0, weights))
        return weighted_sums(
            self.comparisons, self.points, self.tables(values), self.place(values), weights, term, float(rho)
        )
