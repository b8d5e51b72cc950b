"""The engine against the libraries that a user would otherwise reach for."""

import tracemalloc
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import lightgbm
import numpy as np
import pandas as pd
import shap
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import cross_val_predict

from engine import make_estimator
from engine.augmentation.mixup import mix_up
from engine.evaluation.plans import SHAP_MIXUP_PAPER
from engine.evaluation.splits import make_splits
from engine.evaluation.trials import run_trials
from engine.features.design import Design
from engine.learners.families import LIGHTGBM
from tests.benchmarks.harness import TARGETS, figure, in_new_process, timed
from tests.data import (
    DATA,
    ablation_arms,
    as_cases,
    drafted,
    imported,
    project_from,
    projects,
    suite,
    suite_set,
)

WEIGHTS_AND_MIXUP = """
from engine import make_estimator
from tests.data import ablation_arms, drafted, project_from, imported
training = imported("CESAW_task_fact.csv").training
make_estimator("shap-mixup").fit(training.features, training.effort).predict(training.features[:5])
"""


def as_codes(features):
    return features.apply(lambda values: values.cat.codes if hasattr(values, "cat") else values).to_numpy(
        float
    )


def with_ranges(features, effort):
    return make_estimator().fit(features, effort).predict_quantiles(features[:1], [0.1, 0.9])


def fitting():
    def ratio(features, effort):
        forest = partial(cross_val_predict, RandomForestRegressor(), as_codes(features), np.log(effort))
        return timed(partial(with_ranges, features, effort), 2)[0] / timed(forest)[0]

    ratios = [ratio(*suite_set(name)) for name in suite()]
    return figure(
        "Fit with ranges, over a forest's 5-fold time",
        f"{min(ratios):.2f} to {max(ratios):.2f}",
        "at most 2",
        max(ratios) <= 2,
    )


def on_cesaw():
    training = imported("CESAW_task_fact.csv").training
    test, train = np.split(np.random.default_rng(7).permutation(len(training.effort)), [1_000])
    features, effort, codes = training.features, training.effort, as_codes(training.features)
    ours, found = timed(
        lambda: make_estimator().fit(features.iloc[train], effort[train]).predict(features.iloc[test])
    )
    forest = RandomForestRegressor(n_jobs=-1, random_state=0)
    theirs, logs = timed(lambda: forest.fit(codes[train], np.log(effort[train])).predict(codes[test]))
    errors = np.abs(found - effort[test]).mean() / np.abs(np.exp(logs) - effort[test]).mean()
    measured = f"{ours / theirs:.2f} of the forest's time ({ours:.1f} s), {errors:.2f} of its MAE"
    return figure("CESAW: fit, and predict 1,000", measured, "0.5 and 1", ours <= theirs / 2 and errors <= 1)


def plain_model(cases):
    design, mean, spread = Design.of(cases), cases.effort.mean(), cases.effort.std()
    for leaf in range(np.clip(len(cases) // 3, 1, 3), 0, -1):  # until the cases can be split
        model = lightgbm.LGBMRegressor(
            **LIGHTGBM | {"min_data_in_leaf": leaf}, feature_pre_filter=False, verbosity=-1
        )
        model.fit(design.coarse_matrix(cases.values), (cases.effort - mean) / spread)
        if model.feature_importances_.any():
            break
    return model, design, mean, spread


def plain_arm(recipe, train, new):
    """One arm on one fold, as a script would do it. It borrows the engine's random draws, to get the same results."""
    cases = mix_up(train, recipe.mixup, 0).added_to(train) if recipe.mixup.kind != "none" else train
    weights = np.ones(len(cases.features))
    if recipe.weighting.uses_shap:
        (model, design, *_), random = plain_model(cases), np.random.default_rng(0)
        backgrounds = [
            design.coarse_matrix(cases.values[random.choice(len(cases), 100, replace=False)])
            for _ in range(3)
        ]
        explained = design.coarse_matrix(cases.sample(200, 0).values)
        values = np.abs(
            np.mean([shap.TreeExplainer(model, one).shap_values(explained) for one in backgrounds], axis=0)
        )
        weights = values.mean(axis=0) / (values.std(axis=0) + 1e-6)
    for project in new:
        similarity = np.exp(
            -np.sqrt(((cases.values - project) / np.ptp(train.values, axis=0)) ** 2 @ weights / weights.sum())
        )
        nearest = np.argsort(-similarity, kind="stable")[: np.clip((similarity >= 0.85).sum(), 3, 1_000)]
        if not np.ptp(cases.effort[nearest]):
            yield np.average(cases.effort[nearest], weights=similarity[nearest])
        else:
            model, design, mean, spread = plain_model(local := cases.take(np.sort(nearest)))
            estimate = (
                mean + spread * model.booster_.predict(design.coarse_matrix(project[None]), num_threads=1)[0]
            )
            yield np.clip(estimate, local.effort.min(), local.effort.max())


def ablation():
    cases, arms = as_cases(*suite_set("china")), ablation_arms()
    history, splits = cases.history, make_splits(cases, SHAP_MIXUP_PAPER.protocol, 0)
    place = np.argsort(history.rows)
    ours, trials = timed(lambda: list(run_trials(history, splits, arms, 0))[-1])
    folds = [
        (history.take(np.sort(place[split.train])), history.values[place[split.test]]) for split in splits
    ]
    theirs, plain = timed(
        lambda: [
            estimate for recipe in arms.values() for fold in folds for estimate in plain_arm(recipe, *fold)
        ]
    )
    same = np.isclose(
        plain,
        [one for trial in trials.values() for split in splits for one in trial.estimates[0, split.test]],
    ).mean()
    measured = f"{theirs / ours:.1f}x faster ({ours:.0f} s); {same:.1%} of estimates the same"
    return figure(
        "The ablation on China, against a plain loop", measured, "3x", theirs >= 3 * ours and same > 0.99
    )


def growth():
    costs = []
    for count in (600, 6_000, 60_000):
        features, effort = projects(count)
        seconds = timed(partial(with_ranges, features, effort), 2)[0]
        tracemalloc.start()
        with_ranges(features, effort)
        costs.append((count, seconds, tracemalloc.get_traced_memory()[1]))
        tracemalloc.stop()
    for before, after in pairwise(costs):
        time, memory = after[1] / before[1], after[2] / before[2]
        yield figure(
            f"Fit with ranges, {before[0]:,} to {after[0]:,} cases",
            f"{time:.1f}x the time, {memory:.1f}x the memory",
            "15x and 12x",
            time <= 15 and memory <= 12,
        )


def refreshing():
    """The newer file has another effort in every hundredth row."""
    frame = pd.read_csv(DATA / "CESAW_task_fact.csv", dtype=str)
    effort = "task_actual_time_minutes"
    frame.loc[::100, effort] = (frame[effort][::100].astype(float) + 7).astype(str)
    with TemporaryDirectory() as folder:
        frame.to_csv(newer := Path(folder, "newer.csv"), index=False)
        first, project = timed(lambda: project_from(DATA / "CESAW_task_fact.csv"), 3)
        again, draft = timed(lambda: drafted(newer, project), 3)
    measured = f"{again / first:.2f}x its first import; {draft.summary}"
    return figure("Refresh CESAW with 1% changed", measured, "2x", again <= 2 * first)


def report():
    with_ranges(*projects())
    yield TARGETS
    yield fitting()
    yield on_cesaw()
    yield from growth()
    ours, theirs = (
        timed(lambda: imported.__wrapped__("CESAW_task_fact.csv"), 5)[0],
        timed(lambda: pd.read_csv(DATA / "CESAW_task_fact.csv"), 5)[0],
    )
    yield figure(
        "Import CESAW with roles",
        f"{ours / theirs:.1f}x pandas.read_csv ({ours:.2f} s)",
        "at most 10x",
        ours <= 10 * theirs,
    )
    yield refreshing()
    seconds, memory, _ = in_new_process("-c", WEIGHTS_AND_MIXUP)
    yield figure(
        "SHAP weights and Mixup on CESAW", f"{memory:.2f} GB, {seconds:.0f} s", "1.5 GB", memory <= 1.5
    )
    yield ablation()
