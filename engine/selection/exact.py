"""The exact front: every subset is either scored, or shown not to be on it."""

import time

import numpy as np

from engine.errors import InputError
from engine.runtime.arrays import Bools, Ints
from engine.runtime.parallel import blocks, parallel_map
from engine.selection.front import SAME_ERROR
from engine.selection.scoring import Scorer, random_choices
from engine.selection.sequential import sequential_search

MOST_WORK = 2**42  # subsets x the cost of each; for plain analogy, 30 features of 64 cases
_CHUNK_WORK = 2**28  # of one kernel call, so that a cancel is noticed soon
_ROUND_WORK = 2**30  # between two tightenings of the bounds
_TRIAL_SUBSETS = 64


def _most_features(cost: int) -> int:
    return max((MOST_WORK // cost).bit_length() - 1, 0)


def _bits(numbers: Ints, width: int) -> Bools:
    return np.asarray(numbers[:, None] >> np.arange(width) & 1, dtype=bool)


def _time_left(seconds: float) -> str:
    return f"{max(seconds, 1):.0f} s" if seconds < 90 else f"{seconds / 60:.0f} min"


def _score_some(scorer: Scorer, subsets: Bools) -> None:
    if len(subsets := subsets[subsets.any(axis=1)]):
        scorer.score(subsets)


def score_every_subset(scorer: Scorer) -> None:
    width = len(scorer.free)
    _score_some(scorer, scorer.with_pinned(_bits(np.arange(2**width), width)))
    scorer.scored = 2**width - (not scorer.pinned.any())


def enumerate_subsets(scorer: Scorer) -> None:
    """Leaves the exact front in the scorer's record. Whatever is there already tightens the bounds."""
    free, count, progress = scorer.free, len(scorer.cases), scorer.progress
    if len(free) > (most := _most_features(scorer.cost)):
        raise InputError(
            f"An exact search of {len(free):,} features would take too long: with {count:,} cases, the limit is "
            f"{most}. Pin or bar some, or use MASE."
        )
    if len(free) <= 8:  # too few for bounds to pay
        score_every_subset(scorer)
        return
    sequential_search(scorer, forward=True)
    random = np.random.default_rng(0)
    trial = scorer.with_pinned(random_choices(_TRIAL_SUBSETS, len(free), random))
    hardest_first = np.argsort(-scorer.case_errors(trial).mean(axis=0))
    _score_some(scorer, trial)
    width = int(np.clip(np.log2(_CHUNK_WORK / count**2), 4, min(12, len(free) - 2)))
    varied, outer = free[:width], free[width:]
    inner_sizes = np.bitwise_count(np.arange(2**width)).astype(int)
    # In random order, so that the chunks done so far forecast the time of the rest.
    chunks = _bits(random.permutation(2 ** len(outer)), len(outer))
    per_round = max(_ROUND_WORK // (count**2 << width), 8)
    began = time.monotonic()
    for part in blocks(len(chunks), per_round):
        lowest = scorer.lowest_up_to() * (1 + SAME_ERROR)

        def survivors_of(chunk: Bools, lowest: np.ndarray = lowest) -> Bools:
            progress.check()
            fixed = np.concatenate([np.flatnonzero(scorer.pinned), outer[chunk]])
            found = scorer.prune(fixed, varied, hardest_first, lowest[len(fixed) + inner_sizes])
            return scorer.with_pinned(np.hstack([_bits(found, width), np.tile(chunk, (len(found), 1))]))

        survivors = np.vstack(list(parallel_map(survivors_of, list(chunks[part]))))
        for block in blocks(len(survivors), 2**12):
            _score_some(scorer, survivors[block])
        done, scorer.scored = part.stop / len(chunks), (part.stop << width) - (not scorer.pinned.any())
        left = _time_left((time.monotonic() - began) * (1 / done - 1))
        progress.report(done, f"Checking all {2 ** len(free):,} subsets: about {left} left")
        progress.offer(scorer.selection)
