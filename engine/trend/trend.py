"""The trend: a blend of a linear model of log effort, and trees that learn productivity.

The trees predict what is left of log effort after the linear model's effect of size. So the blend follows size
beyond the largest past project, which trees alone cannot.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from engine.features.history import History
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import cached_property
from engine.runtime.progress import SILENT, Progress
from engine.space.logs import LogScale
from engine.space.similarity import comparisons_of
from engine.trend.linear import Linear, fit_linear
from engine.trend.trees import Trees, grow_trees

_LINEAR_SHARE, _SHARE_CASES = 0.6, 30  # the blend before any data, and how many cases that is worth
_ORDERINGS_BUDGET = 160  # coalitions for the trees' Shapley values


@dataclass(frozen=True, eq=False)
class LinearTrend:
    """The linear part alone, which is cheap, and enough to say what matters and what lies outside the history."""

    scale: LogScale
    logs: History
    linear: Linear

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress = SILENT) -> LinearTrend:
        scale = LogScale.of(cases)
        logs = replace(cases, values=scale.apply(cases.values))
        return cls(scale, logs, fit_linear(logs, scale.is_logged, scale.offset == 0, seed, progress))

    def effects(self, logs: Floats) -> Floats:
        """Projects x features: the linear model's SHAP values."""
        return self.linear.design.by_feature(self.linear.columns(logs) * self.linear.slopes)

    @cached_property
    def importance(self) -> Floats:
        return np.asarray(np.abs(self.effects(self.logs.values[self.linear.learned_from])).mean(axis=0))

    @property
    def order(self) -> tuple[str, ...]:
        """The features, the most important first."""
        return tuple(self.logs.names[column] for column in np.argsort(-self.importance, kind="stable"))

    @cached_property
    def _extent(self) -> tuple[Floats, Floats]:
        measured, values = self.logs.is_measured, self.logs.values
        return np.where(measured, values.min(axis=0), -np.inf), np.where(measured, values.max(axis=0), np.inf)

    def doubts(self, values: Floats) -> tuple[Floats, Floats]:
        """How unsure the model is in units of its noise, and how much log effort it adds outside the history."""
        logs = self.scale.apply(values)
        columns = self.linear.columns(logs)
        inside = self.linear.columns(np.clip(logs, *self._extent))
        return self.linear.uncertainty(columns), (columns - inside) @ self.linear.slopes


@dataclass(frozen=True, eq=False)
class Trend:
    slope: LinearTrend
    trees: Trees
    share: float  # of the linear model
    residuals: Floats  # of each case's log effort, predicted without it

    @classmethod
    def fit(cls, slope: LinearTrend, cases: History, seed: int, progress: Progress = SILENT) -> Trend:
        """`cases` are those that the slope learned from, then any synthetic ones, from which nothing is learned."""
        linear, real = slope.linear, len(slope.logs)
        logs, target = slope.scale.apply(cases.values), np.log(cases.effort)
        fitted, due_to_size = linear.predict(logs)
        of_linear = target - fitted
        of_linear[linear.learned_from] *= linear.inflation
        productivity = target - due_to_size - linear.intercept
        trees = grow_trees(comparisons_of(cases), logs, productivity, real, seed, progress)
        of_trees = productivity - trees.out_of_bag
        gap = (of_linear - of_trees)[:real]
        best = np.clip(-(of_trees[:real] @ gap) / (gap @ gap + 1e-12), 0, 1)
        share = float((real * best + _SHARE_CASES * _LINEAR_SHARE) / (real + _SHARE_CASES))
        return cls(slope, trees, share, share * of_linear + (1 - share) * of_trees)

    @cached_property
    def noise(self) -> float:
        """A robust standard deviation of the residuals."""
        return float(1.4826 * np.median(np.abs(self.residuals[: len(self.slope.logs)]))) + 1e-6

    @cached_property
    def _slopes(self) -> Floats:
        linear = self.slope.linear
        return np.asarray(linear.slopes * np.where(linear.is_size, 1.0, self.share))

    def adjust(self, values: Floats, analogues: list[Ints]) -> tuple[Floats, list[Floats]]:
        """Each project's log effort by the trend, and the log of each of its analogues' adjusted effort.

        That is actual x f(project) / f(analogue), with both predicted as if the analogue were not in the history.
        """
        linear, logs = self.slope.linear, self.slope.scale.apply(values)
        columns, of_trees = linear.columns(logs), self.trees.predict(logs)
        straight = linear.intercept + columns @ self._slopes
        counts = list(map(len, analogues))
        projects, cases = np.repeat(np.arange(len(values)), counts), np.concatenate(analogues)
        places = np.minimum(np.searchsorted(linear.learned_from, cases), len(linear.learned_from) - 1)
        pulls = linear.pulls[places] * (linear.learned_from[places] == cases)[:, None]
        pull = pulls[:, 0] + np.einsum("ij,ij->i", pulls[:, 1:], columns[projects])
        unseen = self.trees.unseen[cases]
        without = np.einsum("ij,ij->i", of_trees[projects], unseen) / unseen.sum(axis=1)
        adjusted = straight[projects] - self.share * pull + (1 - self.share) * without + self.residuals[cases]
        return straight + (1 - self.share) * of_trees.mean(axis=1), np.split(adjusted, np.cumsum(counts)[:-1])

    def shap_values(self, values: Floats) -> tuple[float, Floats]:
        """For one project: the log effort of a typical one, and each feature's share of the difference.

        The linear part's shares are exact. The trees' are averaged over seeded orderings of the known features,
        each of which adds up exactly.
        """
        linear, logs = self.slope.linear, self.slope.scale.apply(values)
        shares = linear.design.by_feature(linear.columns(logs[None])[0] * self._slopes)
        known, random = np.flatnonzero(~np.isnan(logs)), np.random.default_rng(0)
        forward = [
            random.permutation(known) for _ in range(max(_ORDERINGS_BUDGET // (2 * len(known) + 2), 1))
        ]
        orderings = [*forward, *(ordering[::-1] for ordering in forward)]
        for ordering in orderings:
            coalitions = np.full((len(known) + 1, len(logs)), np.nan)
            coalitions[1:, ordering] = np.where(np.tri(len(known), dtype=bool), logs[ordering], np.nan)
            worth = (1 - self.share) * self.trees.predict(coalitions).mean(axis=1)
            shares[ordering] += np.diff(worth) / len(orderings)
        return float(linear.intercept + worth[0]), shares
