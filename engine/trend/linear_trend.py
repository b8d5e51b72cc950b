"""The linear part of the trend, on the log scale that suits each feature, and as of today."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from engine.features.design import Design
from engine.features.history import History, stratified_sample
from engine.features.kinds.text import text_columns
from engine.features.log_scale import LogScale
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.parallel import blocks
from engine.runtime.progress import SILENT, Progress
from engine.trend.drift import Drift, fit_drift, plausible_times
from engine.trend.linear import LinearModel, fit_linear, screened_design
from engine.trend.proportion import Proportion, fit_proportion, held_out_rates
from engine.trend.sizes import Sizes
from engine.trend.wording import WordedScale, score_wording

_MOST_CASES = 4_000
_MOST_INFERRED, _LEAST_SHARE = 4, 0.02  # sizes whose gaps are worth more than a median


@dataclass(frozen=True, eq=False)
class Parts:
    """The linear trend's log effort for some projects is `scope` + `rest`."""

    scope: Floats  # what the features with a direction add. They reach the estimate through nothing else
    rest: Floats
    elasticity: Floats  # of the scope: the largest in any one amount
    is_proportional: Bools  # whether the size of the proportion is known


def _regression(covariance: Floats, unknown: Bools, count: int) -> Floats:
    """Known x unknown columns: the slopes that give what is expected of the unknown ones."""
    known = covariance[np.ix_(~unknown, ~unknown)]
    ridge = (len(known) / count + 0.01) * np.diag(np.diag(known) + 1e-6)
    return np.linalg.solve(known + ridge, covariance[np.ix_(~unknown, unknown)])


def _infer_sizes(logs: Floats, gaps: Bools, design: Design, sizes: Sizes, sample: Ints) -> Floats:
    """Fills the gaps of the main sizes with what the other features suggest, and gives each size's variance then."""
    doubts = np.zeros(logs.shape[1])
    wanted = sizes.shares * gaps.any(axis=0) * np.isin(np.arange(len(doubts)), design.owners)
    for feature in np.argsort(-wanted, kind="stable")[: min(_MOST_INFERRED, np.sum(wanted > _LEAST_SHARE))]:
        known, is_own = sample[~gaps[sample, feature]], design.owners == feature
        if len(known) < 3:
            continue
        matrix = design.matrix(logs[known])
        matrix[:, is_own] = logs[known, feature, None]
        means, covariance = matrix.mean(axis=0), np.atleast_2d(np.cov(matrix.T))
        slopes = _regression(covariance, is_own, len(known))[:, 0]
        doubts[feature] = max(
            (covariance[is_own, is_own] - covariance[is_own][:, ~is_own] @ slopes).item(), 0
        )
        missing = np.flatnonzero(gaps[:, feature])
        for rows in (missing[block] for block in blocks(len(missing), 2_000)):
            inferred = means[is_own] + (design.matrix(logs[rows]) - means)[:, ~is_own] @ slopes
            logs[rows, feature] = inferred.clip(logs[known, feature].min(), logs[known, feature].max())
    return doubts


@dataclass(frozen=True, eq=False)
class LinearTrend:
    """The linear part alone, which is cheap, and enough to say what matters and what lies outside the history."""

    scale: LogScale
    logs: History  # without gaps, and with the efforts as they would be today
    gaps: Bools
    learned_from: Ints
    model: LinearModel
    proportion: Proportion | None
    drift: Drift | None
    _lines: Memo = field(default_factory=lambda: Memo(32))

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress = SILENT) -> LinearTrend:
        if len(text_columns(cases)):
            return cls._with_wording(cases, seed, progress)
        gaps, filled = np.isnan(cases.values), cases.filled()
        scale = LogScale.of(filled)
        logs = replace(cases, values=scale.apply(filled.values))
        sample = stratified_sample(cases.effort, min(len(cases), _MOST_CASES), seed)
        given = np.where(gaps[sample], np.nan, logs.values[sample])
        sizes = Sizes.of(replace(logs.take(sample), values=given), scale.is_logged)
        design = screened_design(logs.take(sample))
        doubts = gaps[sample] * _infer_sizes(logs.values, gaps, design, sizes, sample)
        if doubts.any():
            design = screened_design(logs.take(sample))
        is_positive = scale.is_logged & (scale.offset == 0)
        fit = partial(fit_linear, design=design, sizes=sizes, is_positive=is_positive, doubts=doubts)
        model, drift = fit(logs.take(sample), progress=progress), None
        if cases.times is not None:
            times, columns = plausible_times(cases.times), model.columns(logs.values[sample])
            # Twice, since the first model took the drift for noise, and the cases that show it best for odd ones.
            for _ in range(2):
                if not (found := fit_drift(times[sample], columns, np.log(cases.effort[sample]), model)):
                    break
                drift, logs = found, replace(logs, effort=cases.effort * np.exp(found.since(times)))
                model = fit(logs.take(sample), progress=progress)
        candidates = [one for one in design.owners[model.per_log > 0].tolist() if model.signs[one] > 0]
        proportion = fit_proportion(
            given,
            np.log(logs.effort[sample]),
            model.held_out,
            [one for one in candidates if sizes.shares[one] > _LEAST_SHARE],
            next((one for one in candidates if cases.names[one] == cases.own_estimate), None),
        )
        return cls(scale, logs, gaps, sample, model, proportion, drift)

    @classmethod
    def _with_wording(cls, cases: History, seed: int, progress: Progress) -> LinearTrend:
        """The wording may explain what the other features leave unexplained."""
        others = np.setdiff1d(np.arange(len(cases.features)), text_columns(cases))
        target = cls.fit(cases.keep(others), seed, progress).held_out if len(others) else np.log(cases.effort)
        scored, readers = score_wording(cases, target, seed, progress)
        trend = cls.fit(scored, seed, progress)
        return replace(trend, scale=WordedScale(**vars(trend.scale), readers=readers))

    @cached_property
    def is_directed(self) -> Bools:
        return np.asarray(self.model.signs != 0)

    @cached_property
    def _covariance(self) -> Floats:
        columns = self.model.columns(self.logs.values[self.learned_from])
        return columns.T @ columns / len(columns)

    def coefficients(self, unknown: Bools) -> tuple[float, Floats]:
        """The intercept and the slopes, with the proportion's share if its size is known."""
        model, proportion = self.model, self.proportion
        if proportion is None or unknown[proportion.feature]:
            return model.intercept, model.slopes
        size, share = self.logs.values[self.learned_from, proportion.feature], proportion.share
        return (
            (1 - share) * model.intercept + share * (proportion.rate + size.mean()),
            (1 - share) * model.slopes + share * size.std() * (model.design.owners == proportion.feature),
        )

    def _line(self, unknown: Bools) -> tuple[float, Floats, float]:
        """The intercept, the columns' slopes for the scope and for the rest, and the largest elasticity.

        A known feature also stands in for the unknown ones that go with it, but never against its own direction.
        """
        model, (intercept, own) = self.model, self.coefficients(unknown)
        hidden, is_directed = unknown[model.design.owners], self.is_directed[model.design.owners]
        slopes = np.column_stack([own * is_directed, own * ~is_directed])
        if hidden.any():
            slopes[~hidden] += _regression(self._covariance, hidden, len(self.learned_from)) @ slopes[hidden]
            slopes[hidden] = 0
        slopes[is_directed, 0], slopes[is_directed, 1] = model.bounded(slopes.sum(axis=1))[is_directed], 0
        return intercept, slopes, float(np.abs(slopes[:, 0] * model.per_log * is_directed).max())

    def parts(self, logs: Floats) -> Parts:
        """For projects on the log scale, with NaN for what is unknown."""
        found = np.empty((len(logs), 3))
        for block in blocks(len(logs), 2_000):
            unknown, columns = np.isnan(logs[block]), self.model.columns(logs[block])
            packed = np.ascontiguousarray(np.packbits(unknown, axis=1))
            _, first, which = np.unique(
                packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True
            )
            for place, mask in enumerate(unknown[first]):
                rows = which == place
                intercept, slopes, elasticity = self._lines.get(mask.tobytes(), partial(self._line, mask))
                found[block][rows, :2], found[block][rows, 2] = (
                    columns[rows] @ slopes + [0, intercept],
                    elasticity,
                )
        scope, rest, elasticities = found.T.copy()
        has_size = (
            ~np.isnan(logs[:, self.proportion.feature]) if self.proportion else np.zeros(len(logs), bool)
        )
        return Parts(scope, rest, elasticities, has_size)

    @cached_property
    def as_learned(self) -> Floats:
        """The cases as the trend takes them: filled in, except that no proportion is taken of a size that was."""
        logs = self.logs.values.copy()
        if self.proportion:
            logs[self.gaps[:, self.proportion.feature], self.proportion.feature] = np.nan
        return logs

    @cached_property
    def held_out(self) -> Floats:
        """Each case's residual, when it is predicted without it."""
        parts, target, sample = self.parts(self.as_learned), np.log(self.logs.effort), self.learned_from
        residuals = target - parts.scope - parts.rest
        residuals[sample] = self.model.held_out
        if proportion := self.proportion:
            known = sample[~self.gaps[sample, proportion.feature]]
            rates = target[known] - self.logs.values[known, proportion.feature]
            residuals[known] += proportion.share * (rates - held_out_rates(rates) - residuals[known])
        return np.asarray(residuals)

    def effects(self, logs: Floats) -> Floats:
        """Projects x features: the SHAP values of what is known. All the projects leave the same unknown."""
        slopes = self.coefficients(np.isnan(logs[0]))[1]
        return self.model.design.by_feature(self.model.columns(logs) * slopes)

    @cached_property
    def importance(self) -> Floats:
        """A feature that the proportion has displaced still tells analogues apart."""
        logs = self.logs.values[self.learned_from]
        own = self.model.design.by_feature(self.model.columns(logs) * self.model.slopes)
        return np.asarray((np.abs(self.effects(logs)) + np.abs(own)).mean(axis=0) / 2)

    @property
    def order(self) -> tuple[str, ...]:
        """The features, the most important first."""
        return tuple(self.logs.names[column] for column in np.argsort(-self.importance, kind="stable"))


def remembered_trend(cases: History, memo: Memo, seed: int, progress: Progress) -> LinearTrend:
    return memo.get((cases.digest, LinearTrend, seed), lambda: LinearTrend.fit(cases, seed, progress))
