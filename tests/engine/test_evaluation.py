from dataclasses import replace

import numpy as np
import pytest

from engine.analogy.methods import METHODS
from engine.cases import editing
from engine.cases.schema import Role
from engine.evaluation.drift import check_drift
from engine.evaluation.evaluation import evaluate
from engine.evaluation.own_estimates import CALIBRATED, OWN
from engine.evaluation.plans import EvaluationPlan
from engine.evaluation.scores import ablation_gains, rank_trials, verdict
from engine.evaluation.significance import holm, signed_rank_test
from engine.evaluation.splits import Protocol, make_splits
from engine.evaluation.trials import Trial, run_trials
from engine.features.folds import inner_folds
from engine.features.history import History
from engine.metrics import Metrics
from engine.recipe import RECIPES, Mixup, Recipe
from engine.runtime.progress import Progress
from tests.data import ablation_arms, as_cases, projects

ONCE = Protocol(folds=3, repeats=1)
EVERYTHING = METHODS | {
    "all stages": Recipe(imputation="forest", mixup=Mixup(kind="classic"), adaptation="adjusted")
}


def trial(cases, method, splits=None):
    *_, trials = run_trials(cases.history, splits or make_splits(cases, ONCE, 0), {"": method}, 0)
    return trials[""]


@pytest.mark.parametrize("name", EVERYTHING)
def test_a_test_cases_effort_never_changes_its_own_estimate(name):
    features, effort = projects(24, gaps=0.05)
    (split, *_) = make_splits(as_cases(features, effort), ONCE, 0)
    changed = effort.copy()
    changed[split.test] = changed[split.test][::-1] * 50
    before, after = (
        trial(as_cases(features, one), EVERYTHING[name], [split]).estimates for one in (effort, changed)
    )
    np.testing.assert_array_equal(before, after)


@pytest.mark.parametrize("name", EVERYTHING)
def test_on_shuffled_efforts_nothing_beats_the_median(name):
    features, effort = projects(60)
    cases = as_cases(features, np.random.default_rng(1).permutation(effort))
    gain = trial(cases, "median").misses() - trial(cases, EVERYTHING[name]).misses()
    assert gain.mean() < 2 * gain.std() / np.sqrt(60) + 1e-9


def test_arms_that_share_their_work_give_the_same_results_as_apart():
    cases, arms = as_cases(*projects(18)), ablation_arms()
    *_, together = run_trials(cases.history, make_splits(cases, ONCE, 0), arms, 0)
    for name, recipe in arms.items():
        np.testing.assert_array_equal(together[name].estimates, trial(cases, recipe).estimates)


def test_inner_folds_keep_groups_together():
    history = History.of(*projects(30), groups=np.arange(30) // 3)
    for train, test in inner_folds(history, 5, 0):
        assert not set(history.rows[train] // 3) & set(history.rows[test] // 3)


def test_wilcoxon_holm_and_effect_size():
    # Only the smallest of six differences goes the other way: 2 of the 64 sign patterns are as extreme, each side.
    assert signed_rank_test(np.full(6, 10.0), np.array([9.0, 12, 13, 14, 15, 16])) == pytest.approx(
        (4 / 64, 19 / 21)
    )
    assert signed_rank_test(np.ones(5), np.ones(5)) == (1, 0)
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_gains_are_signed_so_that_positive_is_better():
    values = {"baseline": (10, 0.2), "shap": (8, 0.3), "mixup": (11, 0.2), "shap-mixup": (6, 0.25)}
    gains = {
        one.metric: one
        for one in ablation_gains(
            {arm: Metrics(mae, 1, 1, 1, pred, 0, 1) for arm, (mae, pred) in values.items()}
        )
    }
    assert (gains["mae"].shap, gains["mae"].mixup, gains["mae"].joint, gains["mae"].synergy) == (2, -1, 4, 3)
    assert (gains["pred25"].shap, gains["pred25"].synergy) == pytest.approx((0.1, -0.05))


def test_an_evaluation_ranks_marks_and_fills_in():
    features, effort = projects(60)
    cases = as_cases(features, effort, **{"First estimate": effort * 1.1})
    methods = {
        "recommended": RECIPES["recommended"],
        "median": "median",
        "picked": Recipe(features=("size",)),
    }
    partials = []
    found = evaluate(cases, methods, EvaluationPlan(), 0, Progress(on_partial=partials.append))
    scores = {one.name: one for one in found.scores}
    assert list(scores) == [CALIBRATED, OWN, "recommended", "picked", "median"]
    assert scores[OWN].metrics.mmre == pytest.approx(0.1)
    assert 0.65 < scores["recommended"].coverage < 0.95
    assert scores["median"].mae_interval[0] < scores["median"].metrics.mae < scores["median"].mae_interval[1]
    assert "Calibrated own estimates is the most accurate" in found.verdict
    assert "picked is optimistic" in found.verdict
    assert (partials[0].cases, partials[0].is_finished, found.is_finished) == (12, False, True)


def test_drift_is_noticed_when_there_is_some():
    features, effort = projects(80)
    year = 2000 + np.arange(80.0) // 4
    verdicts = []
    for growth in (1, 1.06):
        cases = as_cases(features, effort * growth ** (year - 2000), Year=year)
        assert check_drift(replace(cases), RECIPES["recommended"], 0) is None
        verdicts.append(check_drift(editing.set_role(cases, ["Year"], Role.DATE), RECIPES["recommended"], 0))
    assert [has_drifted for has_drifted, _ in verdicts] == [False, True]
    assert "more effort" in verdicts[1][1]


def test_methods_rank_by_the_mae_shown_when_some_cases_are_tested_more_often():
    actual, gap = np.full(3, 100.0), np.nan
    trials = {
        "misses the common case": Trial.of(actual, np.array([[130, 100, gap], [130, gap, 100]])),
        "misses the rare cases": Trial.of(actual, np.array([[100, 120, gap], [100, gap, 120]])),
    }
    best, other = rank_trials(trials, (), slice(None))
    assert (best.name, best.metrics.mae, other.metrics.mae) == ("misses the rare cases", 10, 15)
    assert (best.p_value, trials[other.name].misses().mean()) == (None, 15)


def test_the_verdict_says_when_another_method_is_closer_on_most_cases():
    actual = np.full(40, 100.0)
    estimates = {"steady": actual + 10, "wild": np.append(actual[1:], 1000)}
    trials = {name: Trial.of(actual, row[None]) for name, row in estimates.items()}
    assert verdict(rank_trials(trials, (), slice(None)), 40) == (
        "steady has the lowest mean error. Case by case, wild did better, but with larger misses."
    )
