"""Fill the history's gaps with random forests that learn from its other features, and never from effort."""

from dataclasses import replace

import numpy as np

from engine.features.design import Design
from engine.features.history import History
from engine.learners.forests import grow_forest, predict_forest
from engine.runtime.progress import SILENT, Progress

_TREES, _MOST_CASES, _FEWEST_CASES = 30, 2_000, 3


def impute_with_forests(cases: History, seed: int, progress: Progress = SILENT) -> History:
    filled, gaps = cases.filled(), np.isnan(cases.values)
    columns = np.flatnonzero(gaps.any(axis=0) & ((~gaps).sum(axis=0) >= _FEWEST_CASES))
    if not len(columns) or len(cases.features) == 1:
        return filled
    design, values = Design.of(filled), filled.values.copy()
    # The history is sorted by effort, which would otherwise reach the forests through their random draws.
    order = np.lexsort(cases.values.T)
    for done, column in enumerate(columns):
        progress.report(done / len(columns), "Filling gaps")
        feature, others = cases.features[column], design.owners != column
        known = np.random.default_rng(seed).permutation(order[~gaps[order, column]])[:_MOST_CASES]
        target = cases.values[known, column]
        levels, counts = np.unique(target, return_counts=True)
        levels = levels[np.argsort(-counts, kind="stable")[:32]]
        # Regressing on indicators is classification by the Gini criterion, and one forest serves both.
        outputs = target if feature.is_ordered else np.squeeze(target[:, None] == levels).astype(float)
        inputs, tried = (
            design.matrix(filled.values[known])[:, others],
            1 / 3 if others.sum() < 100 else "sqrt",
        )
        forest = grow_forest(inputs, outputs, progress, _TREES, max_features=tried, random_state=seed)
        guesses = predict_forest(forest, design.matrix(filled.values[gaps[:, column]])[:, others])
        if not feature.is_ordered:
            guesses = levels[guesses.reshape(len(guesses), -1).argmax(axis=1)]
        values[gaps[:, column], column] = feature.nearest_valid(guesses)
    return replace(cases, values=values)
