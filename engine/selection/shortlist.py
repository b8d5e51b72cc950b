"""Of very many features, those worth searching among.

An evolution would spend its budget on shedding the rest, and take longest over the subsets that hold most of them.
"""

import numpy as np

from engine.runtime.arrays import Bools
from engine.selection.front import SAME_ERROR
from engine.selection.scoring import Scorer

SHORTLIST = 48
_MOST_STEPS = 8


def shortlist(scorer: Scorer) -> Bools:
    """Leaves free only the features that do best at some step of forward selection, so also those that matter only
    beside another. Returns the subsets of those steps, as choices among them."""
    free, rankings, lowest = scorer.free, [], np.inf
    path = [np.zeros(len(free), dtype=bool)]
    for step in range(_MOST_STEPS):
        scorer.progress.report(0, f"Shortlisting from {len(free):,} features: round {step + 1}")
        moves = np.flatnonzero(~path[-1])
        choices = path[-1] | np.eye(len(free), dtype=bool)[moves]
        errors = scorer.score(scorer.with_pinned(choices))
        rankings.append(moves[np.argsort(errors, kind="stable")[:SHORTLIST]])
        scorer.progress.offer(scorer.selection)
        if errors.min() >= lowest * (1 - SAME_ERROR):
            break
        lowest = float(errors.min())
        path.append(choices[errors.argmin()])
    # Each step's best, then each step's second best, and so on.
    in_turn = [feature for place in zip(*rankings, strict=False) for feature in place]
    kept = np.sort(list(dict.fromkeys(in_turn))[:SHORTLIST])
    scorer.free = free[kept]
    return np.array(path[1:])[:, kept]
