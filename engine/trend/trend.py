"""The trend: a linear model of log effort, blended with members that learn productivity.

The members predict what is left of log effort after the linear model's effect of size. So the blend follows size
beyond the largest past project, which trees alone cannot.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.features.history import History
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import cached_property
from engine.runtime.progress import SILENT, Progress
from engine.trend.linear_trend import LinearTrend
from engine.trend.member import FitMember, Member
from engine.trend.trees import fit_trees

MEMBERS: tuple[FitMember, ...] = (fit_trees,)
# Before any data, the linear model counts for this many members. That belief is worth so many cases.
_LINEAR_PRIOR, _PRIOR_CASES = 1.5, 30
_ORDERINGS_BUDGET = 160  # coalitions for the members' Shapley values


def _blend(residuals: Sequence[Floats], real: int) -> tuple[Floats, Floats]:
    """The share of each model, the linear one first, and the blend's residuals.

    Each member in turn is mixed into the blend so far, by least squares on the real cases' held-out residuals.
    """
    shares, blended = np.ones(1), residuals[0]
    for earlier, own in enumerate(residuals[1:]):
        gap = (blended - own)[:real]
        best = np.clip(-(own[:real] @ gap) / (gap @ gap + 1e-12), 0, 1)
        prior = (_LINEAR_PRIOR + earlier) / (_LINEAR_PRIOR + earlier + 1)
        kept = float((real * best + _PRIOR_CASES * prior) / (real + _PRIOR_CASES))
        shares, blended = np.append(kept * shares, 1 - kept), kept * blended + (1 - kept) * own
    return shares, blended


@dataclass(frozen=True, eq=False)
class Trend:
    linear_trend: LinearTrend
    linear_share: float
    members: tuple[tuple[float, Member], ...]  # each with its share
    residuals: Floats  # of each case's log effort, predicted without it

    @classmethod
    def fit(
        cls,
        linear_trend: LinearTrend,
        cases: History,
        seed: int,
        progress: Progress = SILENT,
        members: Sequence[FitMember] = MEMBERS,
    ) -> Trend:
        """`cases` are the linear trend's, then any synthetic ones, from which nothing is learned."""
        linear, real = linear_trend.model, len(linear_trend.logs)
        logs, target = replace(cases, values=linear_trend.scale.apply(cases.values)), np.log(cases.effort)
        predicted, due_to_size = linear.predict(logs.values)
        of_linear = target - predicted
        of_linear[linear.learned_from] *= linear.inflation
        productivity = target - due_to_size - linear.intercept
        fitted = [fit(logs, productivity, real, seed, progress) for fit in members]
        shares, residuals = _blend([of_linear, *(productivity - one.held_out for one in fitted)], real)
        return cls(
            linear_trend, float(shares[0]), tuple(zip(shares[1:].tolist(), fitted, strict=True)), residuals
        )

    @cached_property
    def noise(self) -> float:
        """A robust standard deviation of the residuals."""
        return float(1.4826 * np.median(np.abs(self.residuals[: len(self.linear_trend.logs)]))) + 1e-6

    @cached_property
    def _slopes(self) -> Floats:
        """The effect of size counts in full, since every member builds on it."""
        linear = self.linear_trend.model
        return np.asarray(linear.slopes * np.where(linear.is_size, 1.0, self.linear_share))

    def adjust(self, values: Floats, analogues: list[Ints]) -> tuple[Floats, list[Floats]]:
        """Each project's log effort by the trend, and the log of each of its analogues' adjusted effort.

        That is actual x f(project) / f(analogue), with both predicted as if the analogue were not in the history.
        """
        linear, logs = self.linear_trend.model, self.linear_trend.scale.apply(values)
        columns, counts = linear.columns(logs), list(map(len, analogues))
        projects, cases = np.repeat(np.arange(len(values)), counts), np.concatenate(analogues)
        expected = linear.intercept + columns @ self._slopes
        adjusted = expected[projects] - self.linear_share * linear.influence_on(columns[projects], cases)
        for share, member in self.members:
            with_all, without = member.predict_without(logs, projects, cases)
            expected, adjusted = expected + share * with_all, adjusted + share * without
        return expected, np.split(adjusted + self.residuals[cases], np.cumsum(counts)[:-1])

    def shap_values(self, values: Floats) -> tuple[float, Floats]:
        """For one project: the log effort of a typical one, and each feature's share of the difference.

        The linear part's shares are exact. The members' are averaged over seeded orderings of the known features,
        each of which adds up exactly.
        """
        linear, logs = self.linear_trend.model, self.linear_trend.scale.apply(values)
        shares = linear.design.by_feature(linear.columns(logs[None])[0] * self._slopes)
        known, random = np.flatnonzero(~np.isnan(logs)), np.random.default_rng(0)
        forward = [
            random.permutation(known) for _ in range(max(_ORDERINGS_BUDGET // (2 * len(known) + 2), 1))
        ]
        orderings = [*forward, *(ordering[::-1] for ordering in forward)]
        for ordering in orderings:
            coalitions = np.full((len(known) + 1, len(logs)), np.nan)
            coalitions[1:, ordering] = np.where(np.tri(len(known), dtype=bool), logs[ordering], np.nan)
            parts = (share * member.predict(coalitions) for share, member in self.members)
            worth = sum(parts, np.zeros(len(coalitions)))
            shares[ordering] += np.diff(worth) / len(orderings)
        return float(linear.intercept + worth[0]), shares
