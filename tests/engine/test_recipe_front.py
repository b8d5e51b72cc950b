from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace as changed

from engine import InputError, Recipe, make_estimator, select_features
from engine.analyses.recipe_features import own_point, recipe_front_digest, search_for_recipe
from engine.estimation.forecaster import Forecaster
from engine.estimation.preview import preview_recipes
from engine.evaluation.recipe_front import Point, RecipeFront, Unseen
from engine.features.folds import inner_folds
from engine.features.history import History
from engine.project.planned import Override, PlannedProject
from engine.project.project import Project
from engine.recipe import RECIPES, Search
from engine.runtime.memo import Memo
from engine.runtime.progress import Cancelled, Progress
from engine.selection.stand_ins import RidgeStandIn
from engine.storage.archive import decode_project, encode_project
from tests.data import as_cases, projects

DRIVERS = {"size", "language", "complexity"}


def cross_validated(features, effort, recipe):
    """By the public estimator, in the ten folds of a small history. In the order of the rows."""
    history, estimates = History.of(features, effort), np.empty(len(effort))

    def estimate(names):
        for train, test in ((history.rows[a], history.rows[b]) for a, b in inner_folds(history, 10, 0)):
            model = make_estimator(recipe).fit(features.iloc[train][list(names)], effort[train])
            estimates[test] = model.predict(features.iloc[test][list(names)])
        return estimates.copy()

    return estimate


@cache
def searched():
    project = Project(as_cases(*projects(60, noise=0.15)))
    return project, search_for_recipe(project)


def test_inputs_that_do_not_move_effort_are_dropped():
    _, found = searched()
    assert set(found.suggested) == DRIVERS
    assert found.answer.startswith("3 of your 5 inputs estimate")
    assert [len(one.features) for one in found.points] == [1, 2, 3, 4, 5]
    assert all(one.unseen.low <= one.unseen.error <= one.unseen.high for one in found.points)
    assert {name for name, share in found.chosen.items() if share == 1} == DRIVERS


def test_all_are_kept_when_each_one_matters():
    random = np.random.default_rng(0)
    features = pd.DataFrame(random.lognormal(3, 0.6, (50, 3)), columns=list("abc"))
    found = select_features(
        features, features.prod(axis=1) * random.lognormal(0, 0.1, 50), recipe="recommended"
    )
    assert (found.suggested, found.answer[:13]) == (("a", "b", "c"), "Keep them all")


def test_the_line_is_the_headlines_error_and_a_point_is_scored_like_a_subset_of_ones_own():
    project, found = searched()
    assert found.all_features == pytest.approx(Forecaster.fit(project).calibration.typical_error)
    assert own_point(project, found.points[1].features).error == pytest.approx(found.points[1].error)


@pytest.mark.parametrize("recipe", ["recommended", Recipe(k=1, similarity="grey")])
def test_every_point_is_scored_by_the_recipe_itself(recipe):
    features, effort = projects(24)
    estimate = cross_validated(features, effort, recipe)
    for point in select_features(features, effort, recipe=recipe, objective="mae").points:
        assert point.error == pytest.approx(np.abs(estimate(point.features) - effort).mean())


def test_an_exact_search_finds_the_recipes_lowest_log_error_at_each_size():
    features, effort = projects(14, gaps=0.1)
    features = features.iloc[:, :3]
    estimate = cross_validated(features, effort, "analogy")
    found = select_features(features, effort, "exact", recipe="analogy")
    assert found.exact
    for point in found.points:
        subsets = combinations(features, len(point.features))
        assert point.features == min(subsets, key=lambda one: np.abs(np.log(estimate(one) / effort)).mean())


def test_on_noise_the_searchs_own_error_is_lower_than_that_on_unseen_cases():
    random = np.random.default_rng(1)
    found = select_features(random.normal(size=(40, 14)), random.lognormal(5, 0.5, 40), recipe="analogy")
    small = found.points[1:6]
    assert np.mean([one.error for one in small]) < 0.9 * np.mean([one.unseen.error for one in small])


def test_the_ridge_stand_in_leaves_each_case_out():
    features, effort = projects(20)
    history = History.of(features[["noise"]], effort)
    x, y = history.values[:, 0], np.log(history.effort)
    matrix = np.column_stack([np.ones(20), (x - x.mean()) / x.std()])
    expected = [
        matrix[case]
        @ np.linalg.solve(matrix[rest].T @ matrix[rest] + np.diag([0, 3]), matrix[rest].T @ y[rest])
        for case, rest in enumerate(~np.eye(20, dtype=bool))
    ]
    assert np.log(RidgeStandIn(history, Search(), 0).estimates(np.array([[True]]))[0]) == pytest.approx(
        expected
    )


@pytest.mark.parametrize(
    ("error", "unseen", "holds"),
    [
        (0.2, (0.29, 0.27, 0.31), True),
        (0.2, (0.31, 0.3, 0.311), False),
        (0.2, (0.29, 0.2, 0.4), False),
        (0.31, (0.2, 0.1, 0.25), False),
    ],
)
def test_a_point_holds_if_it_is_under_the_line_and_its_band_is_near_it(error, unseen, holds):
    point = Point(("a",), error, Unseen(*unseen))
    found = RecipeFront(points=(point,), inputs=2, all_features=0.3, scored=3, cases=9, is_sampled=False)
    assert found.holds(point) == holds


@pytest.mark.parametrize("method", ["mase", "fsfs", "bsfs", "sofs", "nofs"])
def test_pins_and_bars_hold_for_every_method(method):
    found = select_features(*projects(30), method, recipe="analogy", pinned=("noise",), barred=("size",))
    assert all("noise" in one.features and "size" not in one.features for one in found.points)
    assert found.answer.startswith("Keep all 4 that are not barred")


@pytest.mark.parametrize("name", RECIPES)
def test_every_recipe_has_a_front_even_on_few_cases(name):
    features, effort = projects(5 if RECIPES[name].is_slow else 7)
    found = select_features(features[["size", "language"]], effort, recipe=name)
    assert [len(one.features) for one in found.points] == [1, 2]
    assert ("too few cases" in found.answer) == (len(effort) == 5)


@pytest.mark.parametrize("recipe", ["recommended", "analogy"])
def test_odd_histories_give_an_answer(recipe):
    features, effort = projects(12, gaps=0.3)
    assert select_features(features[["size"]], effort, recipe=recipe).answer == "Keep your one input."
    assert len(select_features(features, np.full(12, 8.0), recipe=recipe).suggested) == 1
    assert select_features(features[:3], effort[:3], recipe=recipe).suggested == tuple(features)
    assert select_features(features, effort, recipe=recipe, pinned=tuple(features)).suggested == tuple(
        features
    )
    assert select_features(
        features.assign(same=1, empty=np.nan), effort, recipe=recipe, groups=np.arange(12) // 6
    ).answer


def test_of_very_many_inputs_the_one_that_matters_is_found():
    features = pd.DataFrame(np.random.default_rng(0).lognormal(3, 1, (20, 70))).add_prefix("x")
    found = select_features(features, 10 * features["x61"], recipe="analogy", generations=1)
    assert (found.suggested, len(found.points[-1].features)) == (("x61",), 70)


def test_the_order_of_rows_and_columns_changes_nothing():
    features, effort = projects(25)
    first = select_features(features, effort, recipe="analogy")
    second = select_features(features.iloc[::-1, ::-1], effort[::-1], recipe="analogy")
    assert second.in_order_of(list(features)) == first


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"recipe": "atlm"}, "reference method"),
        ({"recipe": "x"}, "no recipe"),
        ({"recipe": "analogy", "method": "exact"}, "limit is 10"),
    ],
)
def test_what_cannot_be_searched_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        select_features(np.random.default_rng(0).normal(size=(9, 11)), np.arange(1, 10), **settings)


def test_the_front_grows_and_can_be_cancelled():
    project, partials, shares = Project(as_cases(*projects(20)), RECIPES["analogy"]), [], []
    search_for_recipe(project, Progress(lambda share, _: shares.append(share), partials.append))
    assert [len(one.features) for one in partials[0].points] == [1, 5]
    assert (partials[0].points[0].unseen, partials[-1].suggestion) == (None, None)
    assert shares == sorted(shares)
    with pytest.raises(Cancelled):
        search_for_recipe(project, Progress(is_cancelled=lambda: True))


def test_a_front_is_saved_and_outlives_adopting_a_point_but_not_another_recipe():
    project, found = searched()
    assert (
        decode_project(encode_project(project.with_results(recipe_front=found))).results.recipe_front == found
    )
    assert (
        recipe_front_digest(project.with_recipe(project.recipe.with_subset(("size",)))) == found.input_digest
    )
    assert recipe_front_digest(project.with_recipe(project.recipe.changed(k=5))) != found.input_digest


def test_the_command_line_gives_the_same_front(precedent, tmp_path):
    features, effort = projects(30)
    features = features[["size", "team", "noise"]]
    features.assign(Effort=effort).to_csv(tmp_path / "h.csv", index=False)
    printed = precedent("select", tmp_path / "h.csv", "--recipe", "recommended")
    found = select_features(features, effort, recipe="recommended")
    assert [(tuple(one["features"]), one["error"], one["honest_error"]) for one in printed["front"]] == [
        (one.features, one.error, one.unseen.error) for one in found.front
    ]
    assert (tuple(printed["suggested"]), printed["answer"]) == (found.suggested, found.answer)
    assert precedent("select", tmp_path / "h.csv", "--recipe", "current")["points"] == printed["points"]
    assert precedent("select", tmp_path / "h.csv")["objective"] == "mmre"


def test_a_preview_is_what_estimation_would_show():
    plan = PlannedProject("A", {"size": 300.0, "language": "C"})
    overruled = changed(plan, name="B", override=Override(5, "why"))
    project = Project(as_cases(*projects(30)), planned=(plan, overruled, PlannedProject("Empty")))
    recipe = project.recipe.with_subset(("size",))
    now, then = preview_recipes(project, [project.recipe, recipe], Memo(), Memo())
    after = replace(project, recipe=recipe)
    estimate = Forecaster.fit(after).estimate(after, plan)
    assert (then.planned, then.typical_error) == (
        {"A": pytest.approx(estimate.effort)},
        estimate.typical_error,
    )
    assert then.against(now).change > 0
    assert project.cases.effort[then.rows].tolist() == then.actual.tolist()
