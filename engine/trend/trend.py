"""The trend: a linear model of log effort, blended with members that need not be linear.

Every feature with a direction acts through one number, the scope, in which it is linear. The blend is a profile
along the scope, whose slope is bounded. That is why more scope never costs less, and a small step stays small.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np

from engine.features.history import History
from engine.runtime.arrays import Floats
from engine.runtime.progress import SILENT, Progress
from engine.trend.linear_trend import LinearTrend, Parts
from engine.trend.member import FitMember, Lesson, Member
from engine.trend.points import PointScale
from engine.trend.profile import knots_along, positions, read_off, with_slopes_between
from engine.trend.proportion import evidence_against
from engine.trend.screening import robust_deviation
from engine.trend.trees import fit_trees
from engine.trend.wording import WordedScale

# The first trees learn productivity, and so keep to the linear effect of size. The second are mostly free of it.
MEMBERS: tuple[FitMember, ...] = (partial(fit_trees, reliance=1.0), partial(fit_trees, reliance=0.3))
# Before any data, the linear model counts for this many members. That belief is worth so many cases.
_LINEAR_PRIOR, _PRIOR_CASES = 2.0, 25
_FARTHEST_TAUGHT = (
    3.0  # usual residuals from the linear model, beyond which a case teaches the members no more
)
# A profile's slope along the scope. The least leaves the analogues room to flatten it.
_LEAST_SLOPE, _MOST_SLOPE = 0.15, 2.5
_MOST_ELASTICITY = 1.9  # of the estimate, which leaves its range room to widen
_ORDERINGS_BUDGET = 120  # coalitions for the members' Shapley values


@dataclass(frozen=True, eq=False)
class Outlook:
    """What the trend expects of some projects."""

    expected: Floats  # log effort
    scope: Floats
    places: Floats  # among the knots
    profiles: Floats
    steepest: Floats  # the most that a profile may rise from one knot to the next


def _shares(residuals: Floats) -> Floats:
    """Of each model, the linear one first: by robust least squares on their held-out residuals, cases x models."""
    count, models = residuals.shape
    prior = np.append(_LINEAR_PRIOR, np.ones(models - 1)) / (_LINEAR_PRIOR + models - 1)
    usual = residuals @ prior
    products = (residuals.T / np.hypot(robust_deviation(usual), usual)) @ residuals
    products += (1e-9 * np.trace(products) + 1e-12) * np.eye(models)
    used, best = np.ones(models, dtype=bool), -prior
    while (best < 0).any():
        best = np.zeros(models)
        best[used] = np.linalg.solve(products[np.ix_(used, used)], np.ones(used.sum()))
        used &= best > 0
    return np.asarray((count * best / best.sum() + _PRIOR_CASES * prior) / (count + _PRIOR_CASES))


def _outlook(knots: Floats, parts: Parts, profiles: Floats) -> Outlook:
    """Beyond the knots, effort goes on as the linear model has it."""
    most = np.minimum(_MOST_SLOPE, _MOST_ELASTICITY / (parts.elasticity + 1e-12))
    profiles, places = with_slopes_between(profiles, knots, _LEAST_SLOPE, most), positions(knots, parts.scope)
    expected = read_off(profiles, places) + parts.scope - parts.scope.clip(knots[0], knots[-1])
    return Outlook(expected, parts.scope, places, profiles, most * (knots[1] - knots[0]))


def _deferring(shares: Floats, residuals: Floats, linear: LinearTrend) -> Floats:
    """The members give way to the team's own estimate, unless they clearly do better."""
    proportion = linear.proportion
    if proportion is None or linear.logs.names[proportion.feature] != linear.logs.own_estimate:
        return shares
    known = ~linear.gaps[:, proportion.feature]
    target = np.log(linear.logs.effort[known])
    own = target - linear.logs.values[known, proportion.feature] - proportion.rate
    members = shares[1:] * (1 - known.mean() * (1 - evidence_against(own, residuals[known] @ shares, target)))
    return np.append(1 - members.sum(), members)


def _deference(linear: LinearTrend, shares: Floats) -> float:
    """How much of the trend is a plain proportion. Where that does best, the analogues have little to add."""
    proportion = linear.proportion
    return (
        float(shares[0] * proportion.share * (~linear.gaps[:, proportion.feature]).mean())
        if proportion
        else 0.0
    )


def _point_scale(linear: LinearTrend, effort: Floats, residuals: Floats) -> PointScale | None:
    """Only for worded items without a measure of size, since along one the estimate must be smooth."""
    is_sized = any(one.is_continuous for one in compress(linear.logs.features, linear.is_directed))
    is_worded = isinstance(linear.scale, WordedScale)
    return PointScale.fit(np.log(effort) - residuals, effort) if is_worded and not is_sized else None


@dataclass(frozen=True, eq=False)
class Trend:
    linear_trend: LinearTrend
    knots: Floats
    linear_share: float
    members: tuple[tuple[float, Member], ...]  # each with its share
    tolerance: float  # how far from the trend an analogue may lie and still be believed
    # For every case, synthetic ones too:
    scope: Floats
    residuals: Floats  # its log effort as of today, less what the trend expects of it
    points: PointScale | None = None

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
        real, of_linear = linear_trend.logs, linear_trend.held_out
        parts, target = linear_trend.parts(linear_trend.as_learned), np.log(real.effort)
        knots, reach = knots_along(parts.scope), _FARTHEST_TAUGHT * robust_deviation(of_linear)
        taught = target - of_linear + of_linear.clip(-reach, reach)
        lesson = Lesson(real.keep(np.flatnonzero(~linear_trend.is_directed)), parts.scope, taught, knots)
        fitted = [fit(lesson, seed + place, progress) for place, fit in enumerate(members)]
        held_out = np.column_stack(
            [of_linear, *(target - _outlook(knots, parts, unseen).expected for _, _, unseen in fitted)]
        )
        shares = _deferring(_shares(held_out), held_out, linear_trend)
        weighted = list(zip(shares[1:].tolist(), fitted, strict=True))
        profiles = shares[0] * (parts.rest[:, None] + knots) + sum(share * one[1] for share, one in weighted)
        trend = cls(
            linear_trend,
            knots,
            float(shares[0]),
            tuple((share, one[0]) for share, one in weighted),
            robust_deviation(held_out @ shares) * (1 - 0.8 * _deference(linear_trend, shares)),
            parts.scope,
            target - _outlook(knots, parts, profiles).expected,
            _point_scale(linear_trend, cases.effort[: len(real)], held_out @ shares),
        )
        return trend._with_synthetic(cases.take(np.arange(len(real), len(cases))))

    def _with_synthetic(self, cases: History) -> Trend:
        if not len(cases):
            return self
        linear = self.linear_trend
        today = np.log(cases.effort) + (linear.drift.today if linear.drift else 0)
        return replace(
            self,
            scope=np.append(self.scope, linear.parts(linear.scale.apply(cases.values)).scope),
            residuals=np.append(self.residuals, today - self.outlook(cases.values).expected),
        )

    def _outlook(self, logs: Floats, parts: Parts) -> Outlook:
        free = logs[:, ~self.linear_trend.is_directed]
        profiles = self.linear_share * (parts.rest[:, None] + self.knots)
        return _outlook(
            self.knots, parts, profiles + sum(share * one.profiles(free) for share, one in self.members)
        )

    def outlook(self, values: Floats) -> Outlook:
        logs = self.linear_trend.scale.apply(values)
        return self._outlook(logs, self.linear_trend.parts(logs))

    def shap_values(self, values: Floats) -> tuple[float, Floats]:
        """For one project: the log effort of a typical one today, and each feature's share of the difference.

        They are averaged over seeded orderings of the known features, each of which adds up exactly. What is
        inferred of the unknown features comes last, and is shared among them.
        """
        linear, logs = self.linear_trend, self.linear_trend.scale.apply(values)
        whole, effects, unknown = linear.parts(logs[None]), linear.effects(logs[None])[0], np.isnan(logs)
        known, random = np.flatnonzero(~unknown), np.random.default_rng(0)
        forward = [
            random.permutation(known) for _ in range(max(_ORDERINGS_BUDGET // (2 * len(known) + 2), 1))
        ]
        orderings, shares = [*forward, *(ordering[::-1] for ordering in forward)], np.zeros(len(logs))
        turns = np.full((len(orderings), 1, len(logs)), len(logs))
        for turn, ordering in zip(turns, orderings, strict=True):
            turn[0, ordering] = np.arange(len(known))
        is_in = (turns < np.arange(len(known) + 1)[:, None]).reshape(-1, len(logs))
        parts = Parts(
            is_in @ (effects * linear.is_directed),
            linear.coefficients(unknown)[0] + is_in @ (effects * ~linear.is_directed),
            whole.elasticity.repeat(len(is_in)),
        )
        worths = self._outlook(np.where(is_in, logs, np.nan), parts).expected.reshape(len(orderings), -1)
        for ordering, worth in zip(orderings, worths, strict=True):
            shares[ordering] += np.diff(worth) / len(orderings)
        if unknown.any():
            shares[unknown] = (self._outlook(logs[None], whole).expected[0] - worths[0, -1]) / unknown.sum()
        return float(worths[0, 0]), shares
