"""The compiled loops behind every distance."""

import numpy as np

from engine.features.kernel_codes import ABSOLUTE, ABSOLUTES, GREY, JACCARD, MISMATCH, OWN, SQUARES
from engine.runtime.arrays import Floats, Ints
from engine.runtime.compiled import compiled

_STRIP = 2048  # cases at a time, so that a strip of every feature stays in the cache across queries


@compiled
def _bit_count(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@compiled
def fill_differences(comparison: int, ours: float, theirs: Floats, out: Floats) -> None:
    """How one value of a feature differs from many. Sets of labels differ by Jaccard's distance."""
    if comparison == ABSOLUTE:
        for case in range(len(theirs)):
            out[case] = abs(ours - theirs[case])
    elif comparison == MISMATCH:
        for case in range(len(theirs)):
            out[case] = 1.0 if ours != theirs[case] else 0.0
    elif comparison == JACCARD:
        for case in range(len(theirs)):
            first, second = int(ours), int(theirs[case])
            out[case] = _bit_count(first ^ second) / max(_bit_count(first | second), 1)
    else:
        for case in range(len(theirs)):
            out[case] = theirs[case]


@compiled
def to_compare(comparison: int, points: Floats, tables: Floats, feature: int, query: int) -> Floats:
    """What `fill_differences` takes as `theirs`: the cases' values, or differences that are worked out already."""
    row: Floats = points[feature] if comparison < OWN else tables[comparison - OWN, query]
    return row


@compiled
def _extremes(
    comparisons: Ints, points: Floats, tables: Floats, query: int, values: Floats, weights: Floats
) -> tuple[float, float]:
    least, most, scratch = np.inf, 0.0, np.empty(points.shape[1])
    for feature in range(len(values)):
        if weights[feature] > 0:
            theirs = to_compare(comparisons[feature], points, tables, feature, query)
            fill_differences(comparisons[feature], values[feature], theirs, scratch)
            for difference in scratch:
                least, most = min(least, difference), max(most, difference)
    return least, most


@compiled
def weighted_sums(
    comparisons: Ints, points: Floats, tables: Floats, queries: Floats, weights: Floats, term: int, rho: float
) -> Floats:
    """Queries x cases: the weighted sum of a term of each feature's difference."""
    count = points.shape[1]
    totals, scratch = np.zeros((len(queries), count)), np.empty(_STRIP)
    least, damping = np.zeros(len(queries)), np.ones(len(queries))
    for query in range(len(queries) if term == GREY else 0):
        lowest, highest = _extremes(comparisons, points, tables, query, queries[query], weights[query])
        if highest > 0:
            least[query], damping[query] = lowest, rho * highest
    for start in range(0, count, _STRIP):
        end = min(start + _STRIP, count)
        for query in range(len(queries)):
            total, floor, damp = totals[query, start:end], least[query], damping[query]
            for feature in range(len(comparisons)):
                weight = weights[query, feature]
                if weight > 0:
                    theirs = to_compare(comparisons[feature], points, tables, feature, query)
                    fill_differences(
                        comparisons[feature], queries[query, feature], theirs[start:end], scratch
                    )
                    _add_terms(total, scratch, weight, term, floor, damp)
    return totals


@compiled
def _add_terms(
    total: Floats, differences: Floats, weight: float, term: int, least: float, damping: float
) -> None:
    if term == SQUARES:
        for case in range(len(total)):
            total[case] += weight * differences[case] * differences[case]
    elif term == ABSOLUTES:
        for case in range(len(total)):
            total[case] += weight * differences[case]
    else:  # one minus the grey relational coefficient
        for case in range(len(total)):
            total[case] += weight * (differences[case] - least) / (differences[case] + damping)


@compiled
def cosine_differences(
    queries: tuple[Ints, Ints, Floats], by_term: tuple[Ints, Ints, Floats], count: int, texts: Ints
) -> Floats:
    """Queries x these of `count` texts: one minus the cosine, squared. The unit vectors come as sparse rows."""
    (starts, terms, weights), (term_starts, holders, held) = queries, by_term
    apart, cosines = np.empty((len(starts) - 1, len(texts))), np.empty(count)
    for query in range(len(apart)):
        cosines[:] = 0
        for entry in range(starts[query], starts[query + 1]):
            for use in range(term_starts[terms[entry]], term_starts[terms[entry] + 1]):
                cosines[holders[use]] += weights[entry] * held[use]
        for place, text in enumerate(texts):
            apart[query, place] = (1 - cosines[text]) ** 2
    return apart
