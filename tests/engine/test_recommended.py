from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog
from sklearn.ensemble import ExtraTreesRegressor

from engine import InputError, make_estimator
from engine.analogy.pipeline import fit_pipeline
from engine.features.history import History
from engine.ranges.spread import Spread, error_quantiles
from engine.recipe import RECIPES
from engine.trend.linear_trend import LinearTrend
from engine.trend.member import Lesson
from engine.trend.profile import positions, read_off
from engine.trend.proportion import held_out_rates
from engine.trend.trees import fit_trees
from tests.benchmarks.accuracy import suite_ratios
from tests.benchmarks.harness import geometric_mean
from tests.data import both_suites, needs_data, projects

FEATURES, EFFORT = projects(80)
NEW, ACTUAL = projects(1_500, seed=1)
MODEL = make_estimator().fit(FEATURES, EFFORT)


def width(new):
    low, high = MODEL.predict_quantiles(new, [0.1, 0.9]).T
    return np.log(high / low).mean()


def test_the_estimate_is_the_weighted_geometric_mean_of_the_adjusted_efforts():
    for analogy in MODEL.model_.analogies(History.of(NEW[:9], ACTUAL[:9]).values):
        assert analogy.weights.sum() == pytest.approx(1)
        assert analogy.effort == pytest.approx(np.prod(analogy.adjusted**analogy.weights))


def test_an_identical_analogue_is_not_adjusted():
    history = MODEL.history_
    for case, analogy in enumerate(MODEL.model_.analogies(history.values)):
        assert (analogy.found.cases[0], analogy.adjusted[0]) == (case, pytest.approx(history.effort[case]))


def test_the_closed_form_for_leaving_a_case_out_equals_refitting_without_it():
    linear_trend = LinearTrend.fit(
        History.of(FEATURES, EFFORT, directions=dict.fromkeys(["team", "noise"], "free")), 0
    )
    linear, target = linear_trend.model, np.log(linear_trend.logs.effort)
    matrix = np.column_stack([np.ones(80), linear.columns(linear_trend.logs.values)])
    precision, coefficients = np.linalg.inv(linear.covariance), np.append(linear.intercept, linear.slopes)
    for case in (3, 40, 79):
        row, weight = matrix[case], linear.precisions[case]
        without = np.linalg.solve(
            precision - weight * np.outer(row, row), precision @ coefficients - weight * row * target[case]
        )
        assert linear.held_out[case] == pytest.approx(target[case] - row @ without)


def test_the_median_of_the_others():
    for count in (3, 4, 9, 10):
        rates = np.random.default_rng(count).normal(size=count).round(1)
        assert held_out_rates(rates) == pytest.approx([np.median(np.delete(rates, n)) for n in range(count)])


def test_the_trees_learn_as_well_as_scikit_learns_and_never_see_their_own_case():
    random, knots = np.random.default_rng(0), np.linspace(0, 1, 12)
    values = random.random((600, 4))
    target = np.sin(6 * values[:, 0]) + (values[:, 1] > 0.5) + random.normal(0, 0.2, 600)
    cases = replace(History.of(values[:300, 1:], np.ones(300)), values=values[:300, 1:])
    trees = fit_trees(Lesson(cases, values[:300, 0], target[:300], knots), 0, reliance=0)[0]
    ours = read_off(trees.profiles(values[300:, 1:]), positions(knots, values[300:, 0]))
    theirs = ExtraTreesRegressor(random_state=0).fit(values[:300], target[:300]).predict(values[300:])
    assert np.std(ours - target[300:]) < 1.1 * np.std(theirs - target[300:])
    noise = random.normal(size=300)
    _, seen, unseen = fit_trees(Lesson(cases, values[:300, 0], noise, knots), 0, reliance=0)
    fits = [
        np.corrcoef(read_off(one, positions(knots, values[:300, 0])), noise)[0, 1] for one in (seen, unseen)
    ]
    assert fits[0] > 0.6 > 0.2 > abs(fits[1])


def test_shap_values_add_up_to_the_trend_and_find_the_true_factors():
    trend, names = MODEL.model_.trend, MODEL.history_.names
    values = np.array([3, 0, np.nan, 1000, 3.0])  # very high complexity, in C
    base, shares = trend.shap_values(values)
    assert base + shares.sum() == pytest.approx(trend.outlook(values[None]).expected[0])
    factors = dict(zip(names, np.exp(shares), strict=True))
    assert (factors["size"], factors["language"], factors["complexity"], factors["team"]) == pytest.approx(
        (4, 1.5, 1.45, 1), rel=0.2
    )


def test_a_project_ten_times_the_largest_gets_a_sane_estimate_and_a_wider_range():
    largest = FEATURES.loc[[FEATURES["size"].idxmax()]]
    giant = largest.assign(size=10 * largest["size"])
    assert 6 < MODEL.predict(giant)[0] / MODEL.predict(largest)[0] < 14
    assert width(giant) > 1.2 * width(largest)


def test_one_mistyped_effort_does_not_bend_the_estimates():
    spoiled = EFFORT.copy()
    spoiled[7] *= 1_000
    assert (
        np.median(
            np.abs(
                np.log(make_estimator().fit(FEATURES, spoiled).predict(NEW[:200]) / MODEL.predict(NEW[:200]))
            )
        )
        < 0.05
    )


@pytest.mark.parametrize("unknown", [[], ["size"], ["language", "complexity"], list(FEATURES)])
def test_ranges_hold_also_with_inputs_unknown(unknown):
    low, high = MODEL.predict_quantiles(NEW.assign(**dict.fromkeys(unknown, np.nan)), [0.1, 0.9]).T
    assert 0.72 < np.mean((low <= ACTUAL) & (high >= ACTUAL)) < 0.88


@pytest.mark.parametrize("count", [8, 12])
def test_ranges_hold_on_small_histories(count):
    held = []
    for seed in range(80):
        features, effort = projects(count + 20, seed=seed + 10)
        low, high = (
            make_estimator()
            .fit(features[:count], effort[:count])
            .predict_quantiles(features[count:], [0.1, 0.9])
            .T
        )
        held.append(np.mean((low <= effort[count:]) & (high >= effort[count:])))
    assert 0.76 < np.mean(held) < 0.9, np.mean(held)


def test_quantiles_of_normal_errors_are_the_normal_ones():
    spread = Spread(error_quantiles(np.random.default_rng(0).normal(0, 0.5, 20_000)), 1)
    assert np.log(spread.factors(np.array([0.1, 0.5, 0.8, 0.975]))) == pytest.approx(
        [-0.641, 0, 0.421, 0.980], abs=0.02
    )
    with pytest.raises(InputError, match="between 0 and 1"):
        MODEL.predict_quantiles(NEW[:1], [80])


def test_expected_values_add_up_where_medians_fall_short():
    model, (new, actual) = make_estimator().fit(*projects(600, noise=0.9)), projects(4_000, seed=1, noise=0.9)
    assert model.predict(new).sum() / actual.sum() < 0.8
    assert model.predict_expected(new).sum() / actual.sum() == pytest.approx(1, abs=0.1)


@needs_data
def test_it_meets_its_accuracy_target_on_the_suites():
    ratios = [row[0] for row in suite_ratios(["recommended"], both_suites()).values()]
    assert max(ratios) < 1.1
    assert geometric_mean(ratios) <= 0.745


def test_five_projects_scale_about_in_proportion_to_size():
    doublings = []
    for seed in range(20):
        features, effort = projects(5, seed)
        small, large = (
            make_estimator().fit(features, effort).predict(features.iloc[[0, 0]].assign(size=[200, 400]))
        )
        doublings.append(large / small)
    assert np.median(doublings) == pytest.approx(2, rel=0.15)


def test_atlm_recovers_a_power_law():
    size = np.geomspace(10, 10_000, 25)
    model = make_estimator("atlm").fit(pd.DataFrame({"size": size}), 3 * size**1.1)
    assert model.predict(pd.DataFrame({"size": [500]})) == pytest.approx(3 * 500**1.1, rel=1e-4)


def test_lp4ee_solves_the_linear_programme_of_its_paper():
    numbers = FEATURES[["size", "team", "noise"]].abs()
    slack = np.eye(80)
    solved = linprog(
        np.append(np.zeros(3), np.ones(160)), A_eq=np.hstack([numbers, slack, -slack]), b_eq=EFFORT
    )
    assert make_estimator("lp4ee").fit(numbers, EFFORT).predict(numbers) == pytest.approx(
        numbers.to_numpy() @ solved.x[:3], rel=1e-4
    )


def test_synthetic_cases_do_not_teach_the_trend():
    history, recipe = MODEL.history_, RECIPES["recommended"]
    mixed = fit_pipeline(recipe.changed(mixup={"kind": "classic"}), history, 0)
    assert mixed.trend.residuals[:80] == pytest.approx(MODEL.model_.trend.residuals)
