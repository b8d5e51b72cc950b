"""The accuracy of every method, and whether ranges and totals hold."""

from itertools import pairwise

import numpy as np
from sklearn.model_selection import KFold

from engine import make_estimator
from engine.analogy.methods import METHODS
from engine.evaluation.splits import Protocol, make_splits
from engine.evaluation.trials import run_trials
from tests.benchmarks.harness import TARGETS, figure, geometric_mean, heading, line
from tests.data import as_cases, imported, suite, suite_set

COMPARED = ("recommended", "atlm", "lp4ee", "forest", "mase", "shap-mixup")


def repeats_for(effort):
    return 1 if len(effort) > 400 else 3


def errors(features, effort, names, seed=0):
    cases = as_cases(features, effort)
    splits = make_splits(cases, Protocol(repeats=repeats_for(effort)), seed)
    *_, trials = run_trials(cases.history, splits, {name: METHODS[name] for name in names}, 0)
    return {name: trial.metrics().mae for name, trial in trials.items()}


def suite_ratios(names, seed=0):
    found = {name: errors(*suite_set(name), ("analogy", *names), seed) for name in suite()}
    return {name: [maes[method] / maes["analogy"] for method in names] for name, maes in found.items()}


def other_histories():
    """Files outside the suite, with the roles that the import gives them."""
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


def ranges(method, name, unknown=lambda features, effort: [], history=None):
    """Rows of actual, P10, P90 and expected, for unseen cases."""
    features, effort = suite_set(name)
    if history:
        orders = [np.random.default_rng(seed).permutation(len(effort)) for seed in range(40)]
        splits = [(order[:history], order[history : history + 3]) for order in orders]
    else:
        splits = [
            split
            for seed in range(repeats_for(effort))
            for split in KFold(5, shuffle=True, random_state=seed).split(effort)
        ]
    found = []
    for train, test in splits:
        model = make_estimator(method).fit(features.iloc[train], effort[train])
        new = features.iloc[test].assign(**dict.fromkeys(unknown(features, effort), np.nan))
        found.append(
            np.column_stack(
                [effort[test], model.predict_quantiles(new, [0.1, 0.9]), model.predict_expected(new)]
            )
        )
    return np.vstack(found)


def pooled(method="recommended", **options):
    return np.vstack([ranges(method, name, **options) for name in suite()])


def coverage(found):
    return np.mean((found[:, 1] <= found[:, 0]) & (found[:, 0] <= found[:, 2]))


def interval_score(found):
    """On log effort, so that data sets in different units can be pooled."""
    actual, low, high = np.log(found[:, :3]).T
    return np.mean(high - low + 10 * np.maximum(low - actual, 0) + 10 * np.maximum(actual - high, 0))


def sizes(features, effort):
    numbers = features.select_dtypes("number")
    return numbers.columns[numbers.rank().corrwith(features.assign(e=effort)["e"].rank()) > 0.5]


def sip_in_order():
    """The later half by TaskNumber, refitting every tenth: the team's estimates, ours, expected values, actuals."""
    cases = imported("Sip-task-info.csv")
    order = np.argsort(cases.frame["TaskNumber"].to_numpy()[cases.usable])
    features, effort = cases.training.features.iloc[order], cases.training.effort[order]
    found = []
    for start, end in pairwise(np.linspace(len(effort) // 2, len(effort), 6).astype(int)):
        model, new = make_estimator().fit(features[:start], effort[:start]), features[start:end]
        found.append(
            np.column_stack(
                [new["HoursEstimate"], model.predict(new), model.predict_expected(new), effort[start:end]]
            )
        )
    return np.vstack(found).T


def report():
    ratios = suite_ratios(COMPARED)
    yield heading("MAE over plain analogy's", *COMPARED)
    yield from (line(name, *(f"{ratio:.2f}" for ratio in row)) for name, row in ratios.items())
    means = [geometric_mean(column) for column in zip(*ratios.values(), strict=True)]
    yield line("**Geometric mean**", *means)
    yield heading("MAE over the forest's", "recommended", "atlm", "lp4ee")
    for title, features, effort in other_histories():
        maes = errors(features, effort, COMPARED[:4])
        yield line(title, *(f"{maes[name] / maes['forest']:.2f}" for name in COMPARED[:3]))
    yield TARGETS
    worst = max(row[0] for row in ratios.values())
    yield figure(
        "MAE over plain analogy's",
        f"{means[0]:.3f}; worst set {worst:.2f}",
        "0.72; no set above 1",
        means[0] <= 0.72 and worst <= 1,
    )
    yield figure(
        "The same on other folds (seeds 20 to 22)",
        f"{geometric_mean(row[0] for row in suite_ratios(COMPARED[:1], 20).values()):.3f}",
    )
    ours, forest = pooled(), pooled("forest")
    yield figure("80% ranges hold", f"{coverage(ours):.1%}", "77 to 84%", 0.77 <= coverage(ours) <= 0.84)
    yield figure(
        "Interval score",
        f"{interval_score(ours):.2f}",
        f"below the forest's {interval_score(forest):.2f}",
        interval_score(ours) < interval_score(forest),
    )
    for title, options in (
        ("with every measure of size unknown", {"unknown": sizes}),
        ("with every second input unknown", {"unknown": lambda features, _: features.columns[::2]}),
        ("on histories of 8", {"history": 8}),
        ("on histories of 12", {"history": 12}),
    ):
        held = coverage(pooled(**options))
        yield figure(f"80% ranges hold {title}", f"{held:.1%}", "at least 77%", held >= 0.77)
    china = ranges("recommended", "china")
    own, estimated, expected, actual = sip_in_order()
    for title, share in (
        ("China", china[:, 3].sum() / china[:, 0].sum()),
        ("SiP, later half", expected.sum() / actual.sum()),
    ):
        yield figure(
            f"Expected values over the actual total, {title}",
            f"{share:.2f}",
            "0.90 to 1.10",
            abs(share - 1) <= 0.1,
        )
    yield figure("50/50 estimates over the actual total, SiP", f"{estimated.sum() / actual.sum():.2f}")
    share = np.abs(estimated - actual).mean() / np.abs(own - actual).mean()
    yield figure("MAE over the team's own, SiP, later half", f"{share:.3f}", "0.88", round(share, 2) <= 0.88)
