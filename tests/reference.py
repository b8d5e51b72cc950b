"""Plain analogy written out slowly and directly, to check the engine against."""

from itertools import combinations

import numpy as np
import pandas as pd


def squared_terms(features):
    terms = {}
    for name, values in features.items():
        if isinstance(values.dtype, pd.CategoricalDtype) and not values.dtype.ordered:
            codes = values.cat.codes.to_numpy()
            terms[name] = (codes[:, None] != codes).astype(float)
        else:
            numbers = (values.cat.codes if hasattr(values, "cat") else values).to_numpy(dtype=float)
            terms[name] = ((numbers[:, None] - numbers) / (np.ptp(numbers) or 1)) ** 2
    return terms


def leave_one_out(terms, effort, subset, k=3):
    squared, estimates = sum(terms[name] for name in subset), []
    for case in range(len(effort)):
        others = [(squared[case, other], effort[other]) for other in range(len(effort)) if other != case]
        places = min(k, len(others))
        last = sorted(others)[places - 1][0]
        nearer = [value for distance, value in others if distance < last - 1e-9]
        tied = [value for distance, value in others if abs(distance - last) <= 1e-9]
        estimates.append((sum(nearer) + (places - len(nearer)) * np.mean(tied)) / places)
    return np.array(estimates)


def brute_force_front(features, effort, error=lambda misses, effort: np.mean(misses / effort), k=3):
    """(size, error) of every size that improves on all smaller ones."""
    terms, front = squared_terms(features), []
    for size in range(1, features.shape[1] + 1):
        best = min(
            error(np.abs(leave_one_out(terms, effort, subset, k) - effort), effort)
            for subset in combinations(features.columns, size)
        )
        if not front or best < front[-1][1] - 1e-9:
            front.append((size, best))
    return front
