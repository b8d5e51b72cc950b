"""Extremely randomised trees that split categories directly, and take unknown inputs.

They are written here because the trend needs what scikit-learn's do not give: the prediction of just those trees
that never saw a given case, quickly enough to follow every keystroke.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.features.history import History
from engine.features.kernel_codes import ABSOLUTE, MISMATCH, OWN
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.compiled import compiled
from engine.runtime.parallel import blocks, parallel_map
from engine.runtime.progress import SILENT, Progress

_IN_BAG = 0.65
_MOST_CANDIDATES = 48  # features tried at a split
_FEATURE, _LEFT = 0, 1  # a node's links; the right child follows the left, and a leaf's feature is -1
_CUT, _VALUE = 0, 1  # a node's numbers; an inner node's value is the share of its cases that went left


@compiled
def _chance(first: int, second: int) -> float:
    """A number in [0, 1) that depends on nothing but its arguments (SplitMix64's mixer)."""
    bits = np.uint64(first) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(second) * np.uint64(
        0xD1B54A32D192ED03
    )
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64(bits >> np.uint64(11))) / 2.0**53


@compiled
def _goes_left(comparison: int, value: float, cut: float) -> bool:
    """A cut is a threshold, the key to a random half of the categories, or the bit of one label."""
    if comparison == ABSOLUTE:
        return value <= cut
    if comparison == MISMATCH:
        return _chance(int(cut), int(value) + 1) < 0.5
    return (int(value) >> int(cut)) & 1 == 1


@compiled
def _random_cut(comparison: int, values: Floats, cases: Ints, key: int) -> float:
    """NaN if the cases do not differ. For categories, a few keys are tried to find one that divides them."""
    if comparison >= OWN:  # its codes mean nothing here, so it is left to the linear model
        return np.nan
    low = high = values[cases[0]]
    for case in cases:
        low, high = min(low, values[case]), max(high, values[case])
    if low == high:
        return np.nan
    if comparison == ABSOLUTE:
        return float(low + _chance(key, 0) * (high - low))
    for attempt in range(200):
        cut = np.floor(_chance(key, attempt) * (2.0**40 if comparison == MISMATCH else 33))
        if _goes_left(comparison, low, cut) != _goes_left(comparison, high, cut):
            return float(cut)
    return np.nan


@compiled
def _best_split(
    comparisons: Ints, points: Floats, target: Floats, cases: Ints, total: float, key: int
) -> tuple[int, float]:
    width, best, best_cut, best_gain = len(comparisons), -1, 0.0, 0.0
    for candidate in range(min(width, _MOST_CANDIDATES)):
        feature = candidate if width <= _MOST_CANDIDATES else int(_chance(key, -1 - candidate) * width)
        comparison, values = comparisons[feature], points[feature]
        cut = _random_cut(comparison, values, cases, key * 64 + candidate)
        count, left_total = 0, 0.0
        for case in cases[: 0 if np.isnan(cut) else len(cases)]:
            is_left = _goes_left(comparison, values[case], cut)
            count += is_left
            left_total += is_left * target[case]
        if 0 < count < len(cases):
            gain = (left_total - total * count / len(cases)) ** 2 / (count * (len(cases) - count))
            # Cuts that divide the cases alike must be told apart by chance, and not by rounding.
            gain = (gain + 1e-12) * (1 + 1e-4 * _chance(key, candidate + 1))
            if gain > best_gain:
                best, best_cut, best_gain = feature, cut, gain
    return best, best_cut


@compiled
def _grow(
    comparisons: Ints, points: Floats, target: Floats, cases: Ints, fewest: int, seed: int
) -> tuple[Ints, Floats]:
    links, numbers = np.full((2 * len(cases), 2), -1, np.int32), np.zeros((2 * len(cases), 2))
    spans = np.zeros((2 * len(cases), 2), np.int64)
    spans[0, 1], node, count = len(cases), 0, 1
    while node < count:
        start, end = spans[node, 0], spans[node, 1]
        own, total = cases[start:end], 0.0
        for case in own:
            total += target[case]
        numbers[node, _VALUE] = total / len(own)
        feature, cut = (
            _best_split(comparisons, points, target, own, total, (seed << 24) + node)
            if len(own) >= fewest
            else (-1, 0.0)
        )
        if feature >= 0:
            middle = 0
            for place in range(len(own)):
                case = own[place]
                own[place], own[middle] = own[middle], case
                middle += _goes_left(comparisons[feature], points[feature, case], cut)
            links[node, _FEATURE], links[node, _LEFT] = feature, count
            numbers[node, _CUT], numbers[node, _VALUE] = cut, middle / len(own)
            spans[count, 0], spans[count, 1], spans[count + 1, 0], spans[count + 1, 1] = (
                start,
                start + middle,
                start + middle,
                end,
            )
            count += 2
        node += 1
    return links[:count].copy(), numbers[:count].copy()


@compiled
def _predict(comparisons: Ints, links: Ints, numbers: Floats, roots: Ints, values: Floats) -> Floats:
    """Trees x projects. Where an input is unknown, each tree goes its own way, as often left as its cases did."""
    found = np.empty((len(roots), len(values)))
    for tree, root in enumerate(roots):
        for project in range(len(values)):
            node = root
            while links[node, _FEATURE] >= 0:
                feature = links[node, _FEATURE]
                if np.isnan(values[project, feature]):
                    is_left = _chance(node, 0) < numbers[node, _VALUE]
                else:
                    is_left = _goes_left(comparisons[feature], values[project, feature], numbers[node, _CUT])
                node = root + links[node, _LEFT] + (not is_left)
            found[tree, project] = numbers[node, _VALUE]
    return found


@dataclass(frozen=True, eq=False)
class Trees:
    comparisons: Ints
    links: Ints
    numbers: Floats
    roots: Ints
    unseen: Bools  # cases x trees
    held_out: Floats  # each case's prediction by the trees that never saw it

    def predict(self, logs: Floats) -> Floats:
        return np.asarray(self.by_tree(logs).mean(axis=1))

    def predict_without(self, logs: Floats, projects: Ints, cases: Ints) -> tuple[Floats, Floats]:
        by_tree, unseen = self.by_tree(logs), self.unseen[cases]
        return by_tree.mean(axis=1), np.einsum("ij,ij->i", by_tree[projects], unseen) / unseen.sum(axis=1)

    def by_tree(self, values: Floats) -> Floats:
        """Projects x trees."""
        return _predict(
            self.comparisons, self.links, self.numbers, self.roots, np.ascontiguousarray(values)
        ).T


def fit_trees(cases: History, target: Floats, learn_from: int, seed: int, progress: Progress) -> Trees:
    """As a member of the trend."""
    return grow_trees(cases.comparisons, cases.values, target, learn_from, seed, progress)


def grow_trees(
    comparisons: Ints, values: Floats, target: Floats, learn_from: int, seed: int, progress: Progress = SILENT
) -> Trees:
    """From the first `learn_from` cases. Many cases need fewer trees, and coarser ones."""
    count = int(np.clip(400_000 // learn_from, 40, 300))
    fewest = 2 if learn_from < 2_000 else 6
    values, points, random = (
        np.ascontiguousarray(values),
        np.ascontiguousarray(values.T),
        np.random.default_rng(seed),
    )
    # Every case is left out of the same share of the trees.
    unseen = np.ones((len(values), count), dtype=bool)
    unseen[:learn_from] = random.permuted(
        np.tile(np.arange(count) >= _IN_BAG * count, (learn_from, 1)), axis=1
    )
    unseen[0, unseen.all(axis=0)] = False

    def grow(trees: slice) -> tuple[list[tuple[Ints, Floats]], Floats]:
        progress.check()
        grown, totals = [], np.zeros(len(values))
        for tree in range(count)[trees]:
            left_out = unseen[:, tree]
            grown.append(
                _grow(
                    comparisons,
                    points,
                    target,
                    np.flatnonzero(~left_out),
                    fewest,
                    (seed % 2**20) * 512 + tree,
                )
            )
            totals[left_out] += _predict(
                comparisons, *grown[-1], np.zeros(1, dtype=np.int64), values[left_out]
            )[0]
        return grown, totals

    parts = list(parallel_map(grow, blocks(count, 20_000 // learn_from)))
    links, numbers = zip(*(tree for grown, _ in parts for tree in grown), strict=True)
    roots = np.cumsum([0, *map(len, links[:-1])])
    out_of_bag = sum(totals for _, totals in parts) / unseen.sum(axis=1)
    return Trees(comparisons, np.concatenate(links), np.concatenate(numbers), roots, unseen, out_of_bag)
