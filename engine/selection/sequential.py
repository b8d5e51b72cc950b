"""The baselines that take every feature, or add or remove one feature at a time."""

import numpy as np

from engine.selection.front import SAME_ERROR, Subset
from engine.selection.scoring import Scorer


def all_features(scorer: Scorer) -> Subset:
    subsets = scorer.with_pinned(np.ones((1, len(scorer.free)), dtype=bool))
    return scorer.subset(subsets[0], scorer.score(subsets)[0])


def sequential_search(scorer: Scorer, *, forward: bool) -> Subset:
    """Adds (or removes) whichever feature helps most, until none does."""
    chosen = scorer.with_pinned(np.full((1, len(scorer.free)), not forward))[0]
    error = scorer.score(chosen[None])[0] if chosen.any() else np.inf
    while len(moves := scorer.free[chosen[scorer.free] != forward]) and (forward or chosen.sum() > 1):
        scorer.progress.report(
            1 - len(moves) / len(scorer.free), f"{'Adding' if forward else 'Removing'} features one by one"
        )
        neighbours = np.tile(chosen, (len(moves), 1))
        neighbours[np.arange(len(moves)), moves] = forward
        errors = scorer.score(neighbours)
        if errors.min() >= error * (1 - SAME_ERROR):
            break
        chosen, error = neighbours[errors.argmin()], errors.min()
    return scorer.subset(chosen, error)
