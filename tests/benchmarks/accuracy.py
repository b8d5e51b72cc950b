"""The accuracy of every method: on the twenty benchmark sets, on small parts of them, and on other files."""

import numpy as np

from engine.analogy.methods import METHODS
from engine.evaluation.splits import Protocol, Split, make_splits
from engine.evaluation.trials import run_trials
from tests.benchmarks.harness import TARGETS, figure, geometric_mean, heading, line
from tests.data import as_cases, both_suites, imported, suite, suite_set

COMPARED = ("recommended", "atlm", "lp4ee", "forest")
FRESH_SEED = 1_000  # no constant was chosen on this seed or the nine after it
SMALL = (5, 8, 12)


def repeats_for(effort, most=3):
    return 1 if len(effort) > 300 else most


def _maes(history, splits, names):
    *_, trials = run_trials(history, splits, {name: METHODS[name] for name in names}, 0)
    return {name: trial.metrics().mae for name, trial in trials.items()}


def errors(features, effort, names, seed=0, repeats=None):
    cases = as_cases(features, effort)
    protocol = Protocol(repeats=repeats or repeats_for(effort))
    return _maes(cases.history, make_splits(cases, protocol, seed), names)


def suite_ratios(names, sets, **options):
    found = {name: errors(*suite_set(name), ("analogy", *names), **options) for name in sets}
    return {name: [maes[method] / maes["analogy"] for method in names] for name, maes in found.items()}


def means(rows):
    return [geometric_mean(column) for column in zip(*rows, strict=True)]


def small_splits(count, size, draws, tested):
    orders = (np.random.default_rng(FRESH_SEED + draw).permutation(count) for draw in range(draws))
    return [Split(draw, order[:size], order[size : size + tested]) for draw, order in enumerate(orders)]


def small_ratios(size):
    for name in both_suites():
        history = as_cases(*suite_set(name)).history
        maes = _maes(history, small_splits(len(history), size, 6, 30), ("analogy", *COMPARED))
        yield [maes[method] / maes["analogy"] for method in COMPARED]


def other_histories():
    """Files outside the suites, with the roles that the import gives them."""
    for name, count in (
        ("UCP_Dataset.csv", 71),
        ("usp05.arff", 203),
        ("kitchenham.arff", 145),
        ("Sip-task-info.csv", 300),
        ("CESAW_task_fact.csv", 300),
    ):
        training = imported(name).training
        rows = np.sort(np.random.default_rng(1).permutation(len(training.effort))[:count])
        yield f"{name}, {len(rows)} cases", training.features.iloc[rows], training.effort[rows]


def report():
    ratios = suite_ratios(COMPARED, both_suites())
    yield heading("MAE over plain analogy's", *COMPARED)
    yield from (line(name, *(f"{ratio:.2f}" for ratio in row)) for name, row in ratios.items())
    for file in ("suite", "suite-more"):
        yield line(f"Geometric mean of `{file}.json`", *means(ratios[name] for name in suite(file)))
    usual = means(ratios.values())
    yield line("**Of all twenty**", *usual)
    yield from (line(f"Histories cut to {size} cases", *means(small_ratios(size))) for size in SMALL)
    yield heading("MAE over the forest's", *COMPARED[:3])
    for title, features, effort in other_histories():
        maes = errors(features, effort, COMPARED)
        yield line(title, *(f"{maes[name] / maes['forest']:.2f}" for name in COMPARED[:3]))
    yield TARGETS
    (ours, *others), target = usual, "0.745, and below every reference"
    yield figure("MAE over plain analogy's", f"{ours:.3f}", target, ours <= min(0.745, *others))
    (fresh,) = means(suite_ratios(COMPARED[:1], both_suites(), seed=FRESH_SEED, repeats=10).values())
    yield figure("The same on ten fresh seeds", f"{fresh:.3f}", "0.745", fresh <= 0.745)
