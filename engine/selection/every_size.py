"""The best subset of every size, also of those past the end of the front.

A search's error flatters small subsets most, so the size that holds up on unseen cases may lie beyond its front.
"""

from collections.abc import Sequence

import numpy as np

from engine.runtime.arrays import Bools
from engine.runtime.libraries import lazy_import
from engine.selection.exact import score_every_subset
from engine.selection.scoring import Scorer
from engine.selection.shortlist import SHORTLIST, shortlist

_MOST_ENUMERATED = 9


def best_single(scorer: Scorer) -> Bools:
    """The first point of any front: the pinned features, or else the best one alone."""
    if scorer.pinned.any():
        return scorer.pinned
    singles = scorer.with_pinned(np.eye(len(scorer.free), dtype=bool))
    return np.asarray(singles[scorer.score(singles).argmin()])


def _add_one_by_one(scorer: Scorer) -> Bools:
    """Forward selection that does not stop. Returns the choices among the free features, a row for each step."""
    path = [np.zeros(len(scorer.free), dtype=bool)]
    while len(moves := np.flatnonzero(~path[-1])):
        choices = path[-1] | np.eye(len(scorer.free), dtype=bool)[moves]
        path.append(choices[scorer.score(scorer.with_pinned(choices)).argmin()])
    return np.array(path)


def _steadier(scorer: Scorer, forward: Bools) -> Bools:
    """The best of many subsets is partly the luckiest, so it must beat forward selection's by a standard error."""
    best = scorer.best_of_size(int(forward.sum()))
    gains = np.subtract(*scorer.case_errors(np.array([forward, best])))
    return best if gains.mean() > gains.std() / np.sqrt(len(gains)) else forward


def search_sizes(scorer: Scorer, sizes: Sequence[int]) -> list[Bools]:
    """MASE, from a population that holds forward selection's subsets."""
    if len(scorer.free) > SHORTLIST:
        shortlist(scorer)
    path, pinned = _add_one_by_one(scorer), int(scorer.pinned.sum())
    if pinned:
        scorer.score(scorer.pinned[None])
    if not len(scorer.free) or (scorer.search.may_enumerate and len(scorer.free) <= _MOST_ENUMERATED):
        score_every_subset(scorer)
    else:
        for run in range(scorer.search.runs):
            lazy_import("engine.selection.evolution").evolve(scorer, run, founders=path)
    return [_steadier(scorer, scorer.with_pinned(path)[size - pinned]) for size in sizes]
