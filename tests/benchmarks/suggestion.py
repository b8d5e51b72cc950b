"""What it costs to keep only the suggested inputs: chosen on training cases, and measured on the others."""

import numpy as np
from sklearn.model_selection import KFold

from engine import make_estimator, select_features
from tests.benchmarks.harness import TARGETS, figure, geometric_mean, heading, line
from tests.data import suite, suite_set

SEEDS, FEWEST_FEATURES = (0, 1), 7


def log_error(features, effort, train, test):
    estimates = (
        make_estimator("recommended").fit(features.iloc[train], effort[train]).predict(features.iloc[test])
    )
    return np.abs(np.log(estimates / effort[test])).sum()


def measure(features, effort):
    """The error over that of every input, the share of the inputs dropped, and how often all were kept."""
    ours, every, kept = 0, 0, []
    for seed in SEEDS:
        for train, test in KFold(5, shuffle=True, random_state=seed).split(features):
            suggested = select_features(features.iloc[train], effort[train], recipe="recommended").suggested
            ours += log_error(features[list(suggested)], effort, train, test)
            every += log_error(features, effort, train, test)
            kept.append(len(suggested) / features.shape[1])
    return float(ours / every), 1 - np.mean(kept), np.mean(np.equal(kept, 1))


def report():
    yield heading("Data set", "Inputs", "Error over that of all", "Dropped", '"Keep them all"')
    results = []
    for name in (*suite(), *suite("suite-more")):
        features, effort = suite_set(name)
        if features.shape[1] >= FEWEST_FEATURES:
            results.append(found := measure(features, effort))
            yield line(name, features.shape[1], found[0], f"{found[1]:.0%}", f"{found[2]:.0%}")
    cost, dropped = geometric_mean(one[0] for one in results) - 1, np.mean([one[1] for one in results])
    yield TARGETS
    yield figure("Change in error, geometric mean", f"{cost:+.1%}", "at most +2%", cost <= 0.02)
    yield figure("Inputs dropped, mean", f"{dropped:.0%}", "at least a third", dropped >= 1 / 3)
