"""The compiled leave-one-out error of plain analogy, for many feature subsets at a time.

A distance is a 64-bit key: the sum of its features' terms in the high bits, and the other case's number in the
low ones. Integer sums are the same in any order, and keys never repeat, so finding the next nearest case is one
branch-free minimum, which the processor takes over several cases at once. Efforts are whole numbers of a
tiny unit for the same reasons.
"""

import numpy as np

from engine.features.differences import fill_differences, to_compare
from engine.features.kernel_codes import TIE
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.compiled import compiled

CASE_BITS = 12
MOST_CASES = 1 << CASE_BITS
LANES = 32  # rows of keys are padded to a multiple of this, so that no loop has a slow remainder
_UNIT = 2.0**38  # a term of 1; thousands of features still fit in a key
_TIE = int(TIE * _UNIT)
_FAR = 1 << 62


@compiled
def _fill_terms(
    comparisons: Ints, points: Floats, tables: Floats, features: Ints, case: int, terms: Ints, start: Ints
) -> None:
    """These features' terms for one case against all, and the keys of the empty subset."""
    count = points.shape[1]
    scratch = np.empty(count)
    for feature in features:
        theirs = to_compare(comparisons[feature], points, tables, feature, case)
        fill_differences(comparisons[feature], points[feature, case], theirs, scratch)
        for other in range(count):
            terms[feature, other] = np.int64(scratch[other] * scratch[other] * _UNIT + 0.5) << CASE_BITS
    for other in range(len(start)):
        start[other] = other if other < count and other != case else _FAR


@compiled
def _add_terms(terms: Ints, features: Ints, keys: Ints) -> None:
    for feature in features:
        for other in range(len(keys)):
            keys[other] += terms[feature, other]


@compiled
def _estimate(keys: Ints, effort: Ints, k: int) -> float:
    """The mean effort of the k nearest, with cases tied for the last place sharing it."""
    total, last, key = 0, 0, -1
    for place in range(k + 1):
        # As unsigned numbers, the keys that were already taken wrap round to the far end.
        floor, step = key + 1, np.uint64(1 << 63)
        for other in range(len(keys)):
            step = min(step, np.uint64(keys[other] - floor))
        key = floor + int(np.int64(step))
        if place < k:
            total, last = total + effort[key & (MOST_CASES - 1)], key >> CASE_BITS
    if (key >> CASE_BITS) - last > _TIE:
        return float(total / k)
    return _estimate_with_ties(keys, effort, k, (last - _TIE) << CASE_BITS, (last + _TIE + 1) << CASE_BITS)


@compiled
def _estimate_with_ties(keys: Ints, effort: Ints, k: int, lowest: int, beyond: int) -> float:
    nearer = within = nearer_sum = within_sum = 0
    for other in range(len(keys)):
        is_nearer, is_within = keys[other] < lowest, keys[other] < beyond
        nearer, within = nearer + is_nearer, within + is_within
        nearer_sum += effort[other] * is_nearer
        within_sum += effort[other] * is_within
    tied_mean = (within_sum - nearer_sum) / (within - nearer)
    return float((nearer_sum + (k - nearer) * tied_mean) / k)


@compiled
def estimate_subsets(
    comparisons: Ints, points: Floats, tables: Floats, effort: Ints, k: int, subsets: Bools, cases: Ints
) -> Floats:
    """Subsets x cases: the estimate of each of these cases from all the others."""
    width = len(effort)
    terms, start, keys = (
        np.zeros((len(comparisons), width), np.int64),
        np.empty(width, np.int64),
        np.empty(width, np.int64),
    )
    estimates, uses = np.empty((len(subsets), len(cases))), subsets.sum(axis=0)
    # What all subsets share is added once, and what none has is never worked out.
    used, shared = np.flatnonzero(uses), np.flatnonzero(uses == len(subsets))
    is_own = subsets & (uses < len(subsets))
    own, sizes = np.nonzero(is_own)[1].copy(), is_own.sum(axis=1)
    ends = np.cumsum(sizes)
    for place, case in enumerate(cases):
        _fill_terms(comparisons, points, tables, used, case, terms, start)
        _add_terms(terms, shared, start)
        for subset in range(len(subsets)):
            for other in range(width):
                keys[other] = start[other]
            for entry in range(
                ends[subset] - sizes[subset], ends[subset]
            ):  # a call here would double the time
                feature = own[entry]
                for other in range(width):
                    keys[other] += terms[feature, other]
            estimates[subset, place] = _estimate(keys, effort, k)
    return estimates


@compiled
def _fill_sums(terms: Ints, features: Ints, sums: Ints) -> None:
    """Row m becomes row 0 plus the terms of the features whose bits are set in m, at one addition a row."""
    for bit, feature in enumerate(features):
        for row in range(1 << bit):
            for other in range(sums.shape[1]):
                sums[row + (1 << bit), other] = sums[row, other] + terms[feature, other]


@compiled
def prune_subsets(
    comparisons: Ints,
    points: Floats,
    tables: Floats,
    effort: Ints,
    k: int,
    fixed: Ints,
    varied: Ints,
    cases: Ints,
    divisors: Floats,
    bounds: Floats,
    is_median: bool,
) -> Ints:
    """Of all subsets that add some `varied` features to the `fixed` ones: those whose error stays within its bound.

    A subset is abandoned as soon as the cases seen so far put it past its bound, so the hardest should come first.
    """
    width, half = len(effort), len(varied) // 2
    terms, keys = np.zeros((len(comparisons), width), np.int64), np.empty(width, np.int64)
    lower, upper = (
        np.zeros((1 << half, width), np.int64),
        np.zeros((1 << (len(varied) - half), width), np.int64),
    )
    used = np.concatenate((fixed, varied))
    alive, spent, count = np.arange(len(bounds)), np.zeros(len(bounds)), len(bounds)
    for case in cases:
        _fill_terms(comparisons, points, tables, used, case, terms, lower[0])
        _add_terms(terms, fixed, lower[0])
        _fill_sums(terms, varied[:half], lower)
        _fill_sums(terms, varied[half:], upper)
        kept = 0
        for subset in alive[:count]:
            low, high = subset & ((1 << half) - 1), subset >> half
            for other in range(width):
                keys[other] = lower[low, other] + upper[high, other]
            error = abs(_estimate(keys, effort, k) - effort[case]) / divisors[case]
            # A median is past its bound once more than half of the cases are.
            spent[subset] += (error > bounds[subset]) if is_median else error
            alive[kept] = subset
            kept += spent[subset] <= len(cases) * (0.5 if is_median else bounds[subset])
        count = kept
        if not count:
            break
    return alive[:count]
