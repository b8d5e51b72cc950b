"""Density-aware Mixup (equations 12 to 14 of the SHAP-Mixup paper), and classic Mixup."""

from dataclasses import dataclass, replace

import numpy as np

from engine.features.history import History, stratified_sample
from engine.features.space import BLOCK_CELLS, Space
from engine.learners.families import Learner
from engine.recipe import Mixup
from engine.runtime.arrays import Floats, Ints
from engine.runtime.parallel import blocks, parallel_map
from engine.runtime.progress import SILENT, Progress

MOST_PARENTS = 4_000  # of a larger history, a sample stratified by effort may be parents
_SIGMA_ROWS = 300


@dataclass(frozen=True, eq=False)
class Synthetic:
    values: Floats
    effort: Floats
    parents: Ints  # two real cases for each synthetic one
    mix: Floats  # lambda: the first parent's share
    effective_parents: float  # as many equally likely first parents would be as varied

    def __len__(self) -> int:
        return len(self.effort)

    def added_to(self, cases: History) -> History:
        """The real cases first. A synthetic case stands in no row of the user's table."""
        rows = np.concatenate([cases.rows, np.full(len(self), -1)])
        return replace(
            cases,
            values=np.vstack([cases.values, self.values]),
            effort=np.concatenate([cases.effort, self.effort]),
            groups=None,
            rows=rows,
            times=None,
        )


def _normalised(logs: Floats) -> Floats:
    """In log space, since with many features every plain probability underflows."""
    chances = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(chances / chances.sum(axis=-1, keepdims=True))


class ParentSampler:
    """The chances of each case to be a parent, on z-scored features."""

    def __init__(self, cases: History, weights: Floats | None = None, progress: Progress = SILENT) -> None:
        self._values, self._space, self._progress = cases.values, Space.around(cases, "zscore"), progress
        # Weights that add up to 1 are scaled to keep distances as large as they are unweighted.
        self._weights = np.ones(len(cases.features)) if weights is None else weights * len(weights)
        self._block = min(BLOCK_CELLS, 20 * BLOCK_CELLS // len(cases.features)) // len(cases)
        sample = np.arange(0, len(cases), -(-len(cases) // _SIGMA_ROWS))
        apart = np.concatenate([self._squared(sample[block]) for block in blocks(len(sample), self._block)])
        apart = apart[np.isfinite(apart)]
        self._sigma_squared = float(np.median(apart) or apart.mean() or 1)

    def _squared(self, cases: Ints) -> Floats:
        self._progress.check()
        apart = self._space.weighted_sums(self._values[cases], self._weights)
        apart[np.arange(len(cases)), cases] = np.inf
        return apart

    def first(self, neighbours: int) -> Floats:
        count = len(self._values)
        k = min(neighbours, count - 1)

        def remoteness(block: slice) -> Floats:
            return np.asarray(np.partition(self._squared(np.arange(count)[block]), k - 1)[:, :k].mean(axis=1))

        return _normalised(-np.concatenate(list(parallel_map(remoteness, blocks(count, self._block)))))

    def second(self, firsts: Ints) -> Floats:
        return _normalised(-self._squared(firsts) / (2 * self._sigma_squared))

    def draw_seconds(self, firsts: Ints, random: np.random.Generator) -> Ints:
        order = np.argsort(firsts, kind="stable")
        distinct, starts = np.unique(firsts[order], return_index=True)
        children, seconds, luck = (
            np.split(order, starts[1:]),
            np.empty_like(firsts),
            random.random(len(firsts)),
        )
        for block in blocks(len(distinct), self._block):
            for cumulative, own in zip(
                self.second(distinct[block]).cumsum(axis=1), children[block], strict=True
            ):
                seconds[own] = np.searchsorted(cumulative, luck[own] * cumulative[-1], side="right")
        return seconds


def mix_up(
    cases: History, mixup: Mixup, seed: int, progress: Progress = SILENT, weights: Floats | None = None
) -> Synthetic:
    """For cases without gaps. `weights` guide which cases count as neighbours."""
    random, count = np.random.default_rng(seed), mixup.multiple * len(cases)
    progress.report(0, "Choosing parents for synthetic cases")
    if mixup.kind == "classic":
        firsts = random.integers(len(cases), size=count)
        parents = np.column_stack(
            [firsts, (firsts + random.integers(1, len(cases), size=count)) % len(cases)]
        )
        effective = float(len(cases))
    else:
        pool = stratified_sample(cases.effort, min(len(cases), MOST_PARENTS), seed)
        sampler = ParentSampler(cases.take(pool), weights, progress)
        chances = sampler.first(mixup.neighbours)
        firsts = random.choice(len(pool), count, p=chances)
        parents, effective = (
            pool[np.column_stack([firsts, sampler.draw_seconds(firsts, random)])],
            float(1 / (chances @ chances)),
        )
    mix = random.beta(mixup.alpha, mixup.beta, count)
    first, second = cases.values[parents[:, 0]], cases.values[parents[:, 1]]
    values = np.where(
        cases.is_ordered,
        second + mix[:, None] * (first - second),
        np.where(mix[:, None] >= 0.5, first, second),
    )
    for column, feature in enumerate(cases.features):
        values[:, column] = feature.nearest_valid(values[:, column])
    progress.report(0.5, "Estimating the effort of synthetic cases")
    if mixup.kind == "classic":
        effort = mix * cases.effort[parents[:, 0]] + (1 - mix) * cases.effort[parents[:, 1]]
    else:
        effort = Learner.fit(mixup.family, cases, seed, progress).predict_within_bounds(values, progress)
    return Synthetic(values, effort, parents, mix, effective)
