"""The trend: a linear model of log effort, blended with members that need not be linear.

Every feature with a direction acts through one number, the scope, in which it is linear. The blend is a profile
along the scope, whose slope is bounded. That is why more scope never costs less, and a small step stays small.
"""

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
_MANY_CASES = 100  # among more, an odd case has less sway, and is more often a real one
# A profile's slope along the scope. The least leaves the analogues room to flatten it.
_LEAST_SLOPE, _MOST_SLOPE = 0.15, 2.5
_MOST_ELASTICITY = 1.9  # of the estimate, which leaves its range room to widen
_ORDERINGS_BUDGET = 120  # coalitions for the members' Shapley values


@dataclass(frozen=True, eq=False)
class Outlook:
    """What the trend expects of some projects."""

    expected: Floats  # log effort
    parts: Parts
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
    return Outlook(expected, parts, places, profiles, most * (knots[1] - knots[0]))


@dataclass(frozen=True, eq=False)
class _Blend:
    """Each field has two rows: for projects without the size of the proportion, and for those with it."""

    shares: Floats  # of each model, the linear one first
    tolerances: Floats  # how far from the trend an analogue may lie and still be believed

    @classmethod
    def fit(cls, held_out: Floats, linear: LinearTrend, leniency: float) -> _Blend:
        shares, proportion = _shares(held_out), linear.proportion
        tolerance = leniency * robust_deviation(held_out @ shares)
        if proportion is None:
            return cls(np.array([shares, shares]), np.array([tolerance, tolerance]))
        known, own = ~linear.gaps[:, proportion.feature], shares
        if linear.logs.names[proportion.feature] == linear.logs.own_estimate:
            # The members give way to the team's own estimate, unless they clearly do better.
            target = np.log(linear.logs.effort[known])
            theirs = target - linear.logs.values[known, proportion.feature] - proportion.rate
            members = shares[1:] * evidence_against(theirs, held_out[known] @ shares, target)
            own = np.append(1 - members.sum(), members)
        of_own = leniency * robust_deviation(held_out[known] @ own)
        return cls(np.array([shares, own]), np.array([tolerance, of_own]))

    def profiles(self, knots: Floats, parts: Parts, of_members: Sequence[Floats]) -> Floats:
        every = np.array([parts.rest[:, None] + knots, *of_members])
        return np.asarray(np.einsum("pm,mpk->pk", self.shares[parts.is_proportional * 1], every))


def _point_scale(linear: LinearTrend, effort: Floats, residuals: Floats) -> PointScale | None:
    """Only for worded items without a measure of size, since along one the estimate must be smooth."""
    is_sized = any(one.is_continuous for one in compress(linear.logs.features, linear.is_directed))
    is_worded = isinstance(linear.scale, WordedScale)
    return PointScale.fit(np.log(effort) - residuals, effort) if is_worded and not is_sized else None


@dataclass(frozen=True, eq=False)
class Trend:
    linear_trend: LinearTrend
    knots: Floats
    members: tuple[Member, ...]
    blend: _Blend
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
        leniency = max(len(real) / _MANY_CASES, 1) ** 0.25
        knots, reach = knots_along(parts.scope), _FARTHEST_TAUGHT * leniency * robust_deviation(of_linear)
        taught = target - of_linear + of_linear.clip(-reach, reach)
        lesson = Lesson(real.keep(np.flatnonzero(~linear_trend.is_directed)), parts.scope, taught, knots)
        fitted = [fit(lesson, seed + place, progress) for place, fit in enumerate(members)]
        held_out = np.column_stack(
            [of_linear, *(target - _outlook(knots, parts, unseen).expected for _, _, unseen in fitted)]
        )
        blend = _Blend.fit(held_out, linear_trend, leniency)
        expected = _outlook(
            knots, parts, blend.profiles(knots, parts, [seen for _, seen, _ in fitted])
        ).expected
        points = _point_scale(linear_trend, cases.effort[: len(real)], held_out @ blend.shares[0])
        fitted_members = tuple(one[0] for one in fitted)
        trend = cls(linear_trend, knots, fitted_members, blend, parts.scope, target - expected, points)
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
        profiles = self.blend.profiles(self.knots, parts, [member.profiles(free) for member in self.members])
        return _outlook(self.knots, parts, profiles)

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
            whole.is_proportional.repeat(len(is_in)),
        )
        worths = self._outlook(np.where(is_in, logs, np.nan), parts).expected.reshape(len(orderings), -1)
        for ordering, worth in zip(orderings, worths, strict=True):
            shares[ordering] += np.diff(worth) / len(orderings)
        if unknown.any():
            shares[unknown] = (self._outlook(logs[None], whole).expected[0] - worths[0, -1]) / unknown.sum()
        return float(worths[0, 0]), shares
