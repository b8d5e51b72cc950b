"""Extremely randomised trees that split categories directly, and take unknown inputs.

They are written here because the trend needs what scikit-learn's do not give: a project's whole profile along the
scope in one descent, quickly enough to follow every keystroke.
"""

from dataclasses import dataclass

import numpy as np

from engine.features.kernel_codes import ABSOLUTE, MISMATCH, OWN
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.compiled import compiled
from engine.runtime.parallel import blocks, parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.trend.member import Lesson

_IN_BAG, _FEWEST_SPLIT, _FEWEST_GROUPS = 0.65, 4, 5
_MOST_IN_BAG = 50_000  # cases; of a larger history, each tree learns from a smaller share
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
        is_drawn = width > _MOST_CANDIDATES and candidate > 0  # the first feature, the scope, is always tried
        feature = int(_chance(key, -1 - candidate) * width) if is_drawn else candidate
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
def _sum_profiles(
    comparisons: Ints,
    links: Ints,
    numbers: Floats,
    roots: Ints,
    values: Floats,
    is_repeat: Bools,
    knots: Floats,
    unseen: Bools,
) -> Floats:
    """Two tables of projects x knots: the sum over all trees, and over those marked in `unseen`, if it has rows.

    Where an input is unknown, each tree goes its own way, as often left as its cases did. Alike projects
    are quickest side by side, and equal ones then share one descent.
    """
    sums, waiting = np.zeros((2, len(values), len(knots))), np.empty((len(knots), 2), np.int64)
    profile = np.empty(len(knots))
    for tree, root in enumerate(roots):
        for project in range(len(values)):
            node, start, end, depth = root, len(knots) * is_repeat[project], len(knots), 0
            while start < len(knots):
                feature, left = links[node, _FEATURE], root + links[node, _LEFT]
                if feature < 0:
                    for knot in range(start, end):
                        profile[knot] = numbers[node, _VALUE]
                    start, depth = end, depth - 1
                    node, end = waiting[depth, 0], waiting[depth, 1]
                elif feature == 0:
                    middle = start
                    while middle < end and knots[middle] <= numbers[node, _CUT]:
                        middle += 1
                    if start < middle < end:
                        waiting[depth, 0], waiting[depth, 1] = left + 1, end
                        end, depth = middle, depth + 1
                    node = left + (middle == start)
                elif np.isnan(values[project, feature - 1]):
                    node = left + (_chance(node, 0) >= numbers[node, _VALUE])
                else:
                    value = values[project, feature - 1]
                    node = left + (not _goes_left(comparisons[feature], value, numbers[node, _CUT]))
            for table in range(2 if len(unseen) > 0 and unseen[project, tree] else 1):
                for knot in range(len(knots)):
                    sums[table, project, knot] += profile[knot]
    return sums


@dataclass(frozen=True, eq=False)
class Trees:
    comparisons: Ints
    links: Ints
    numbers: Floats
    roots: Ints
    knots: Floats
    reliance: float

    def sums(self, logs: Floats, unseen: Bools) -> Floats:
        return _sum_profiles(
            self.comparisons,
            self.links,
            self.numbers,
            self.roots,
            np.ascontiguousarray(logs),
            np.append(False, (logs[1:] == logs[:-1]).all(axis=1)),
            self.knots,
            unseen,
        )

    def profiles(self, logs: Floats) -> Floats:
        total = self.sums(logs, np.empty((0, 0), dtype=bool))[0]
        return np.asarray(total / len(self.roots) + self.reliance * self.knots)


def _left_out(lesson: Lesson, count: int, seed: int) -> Bools:
    """Cases x trees. Every case is left out of the same share of the trees, along with its group."""
    units = np.arange(len(lesson.target))
    if (groups := lesson.cases.groups) is not None and len(np.unique(groups)) >= _FEWEST_GROUPS:
        units = np.unique(groups, return_inverse=True)[1]
    pattern = np.tile(
        np.arange(count) >= min(_IN_BAG, _MOST_IN_BAG / len(lesson.target)) * count, (int(units.max()) + 1, 1)
    )
    unseen = np.random.default_rng(seed).permuted(pattern, axis=1)[units]
    unseen[0, unseen.all(axis=0)] = False
    return np.asarray(unseen)


def fit_trees(
    lesson: Lesson, seed: int, progress: Progress = SILENT, *, reliance: float
) -> tuple[Trees, Floats, Floats]:
    """They learn what is left after this share of the scope. Many cases need fewer trees, and coarser ones."""
    cases, target = len(lesson.target), lesson.target - reliance * lesson.scope
    work = cases * np.clip(len(lesson.cases.features) / 16, 1, 4)
    count, fewest = (
        int(np.clip(200_000 // work, 20, 150)),
        _FEWEST_SPLIT if cases < 2_000 else int(np.clip(cases // 500, 16, _MOST_IN_BAG // 300)),
    )
    comparisons = np.append(ABSOLUTE, lesson.cases.comparisons)
    points = np.ascontiguousarray(np.vstack([lesson.scope, lesson.cases.values.T]))
    unseen = _left_out(lesson, count, seed)

    def grow_one(tree: int) -> tuple[Ints, Floats]:
        bag = np.flatnonzero(~unseen[:, tree])  # copied, since cases that lie together are quicker to reach
        own = points.take(bag, axis=1), target[bag], np.arange(len(bag))
        return _grow(comparisons, *own, fewest, seed % 2**20 * 512 + tree)

    def grow(trees: slice) -> list[tuple[Ints, Floats]]:
        progress.check()
        return [grow_one(tree) for tree in range(count)[trees]]

    def describe(block: slice) -> Floats:
        progress.check()
        return trees.sums(lesson.cases.values[alike[block]], unseen[alike[block]])

    codes = lesson.cases.values[:, ~lesson.cases.is_ordered][:, :_MOST_CANDIDATES].astype(np.float32)
    alike = np.lexsort(codes.T) if codes.size else np.arange(cases)
    grown = [tree for part in parallel_map(grow, blocks(count, 20_000 // cases)) for tree in part]
    links, numbers = zip(*grown, strict=True)
    roots = np.cumsum([0, *map(len, links[:-1])])
    trees = Trees(comparisons, np.concatenate(links), np.concatenate(numbers), roots, lesson.knots, reliance)
    sums = np.concatenate(list(parallel_map(describe, blocks(cases, 4_000))), axis=1)
    total, out_of_bag = sums[:, alike.argsort()]
    line = reliance * lesson.knots
    return trees, total / count + line, out_of_bag / np.maximum(unseen.sum(axis=1), 1)[:, None] + line
