from itertools import combinations
from math import factorial
from types import SimpleNamespace
from typing import get_args

import numpy as np
import pandas as pd
import pytest

from engine import EffortEstimator, Recipe
from engine.analogy.pipeline import fit_pipeline
from engine.features.history import History
from engine.learners.families import Learner
from engine.recipe import RECIPES, Family, Mixup, Search, Weighting
from engine.weighting.explainer import Explainer
from engine.weighting.importance import Attribution
from tests.data import needs_data, projects, suite_set

every_family = pytest.mark.parametrize("family", get_args(Family))


def test_equations_2_to_5():
    found = Attribution(
        SimpleNamespace(spread=1.0), None, None, np.array([[2.0, -1, 0], [-4, 1, 0], [6, 4, 0]])
    )
    assert found.importance == pytest.approx([4, 2, 0])
    assert found.variability == pytest.approx([np.sqrt(8 / 3), np.sqrt(2), 0])
    scores = np.array([4 / (np.sqrt(8 / 3) + 0.5), 2 / (np.sqrt(2) + 0.5), 0])
    assert found.weights(Weighting(kind="stability", epsilon=0.5)) == pytest.approx(scores / scores.sum())
    assert found.weights(Weighting(kind="magnitude")) == pytest.approx([2 / 3, 1 / 3, 0])


@pytest.mark.parametrize("measure", ["euclidean", "manhattan", "grey"])
def test_equations_6_to_11_use_the_weights(measure):
    features, effort = projects(30)
    history = History.of(features[["size", "team"]], effort)
    pipeline = fit_pipeline(
        Recipe(weighting=Weighting(kind="magnitude"), similarity=measure, k=30), history, 0
    )
    weights, found = pipeline.weights, pipeline.analogies(np.array([[300.5, 2.5]]))[0].found
    delta = np.abs(history.values - [300.5, 2.5]) / np.ptp(history.values, axis=0)
    expected = {
        "euclidean": np.exp(-np.sqrt(delta**2 @ weights)),
        "manhattan": 1 - delta @ weights,
        "grey": (delta.min() + delta.max() / 2) / (delta + delta.max() / 2) @ weights,
    }
    assert weights[0] > 0.6
    assert found.similarity == pytest.approx(expected[measure][found.cases])


@every_family
def test_shap_values_add_up_to_the_models_own_prediction(family):
    cases = History.of(*projects(50, gaps=0.05)).filled()
    learner = Learner.fit(family, cases, 0)
    explainer = Explainer(learner, cases.values[::2])
    new = History.of(*projects(6, seed=9)).values
    assert explainer.base + explainer.values(new).sum(axis=1) == pytest.approx(
        learner.predict(new), abs=1e-4 * learner.spread
    )


@every_family
def test_shap_values_match_shapleys_formula(family):
    features, effort = projects(40)
    cases = History.of(features[["size", "team", "complexity"]], effort)
    learner, background, case = Learner.fit(family, cases, 0), cases.values[::4], cases.values[33]

    def worth(coalition):
        return learner.predict(np.where(np.isin(range(3), coalition), case, background)).mean()

    expected = [
        sum(
            factorial(size) * factorial(2 - size) / 6 * (worth([*others, own]) - worth(others))
            for size in range(3)
            for others in combinations({0, 1, 2} - {own}, size)
        )
        for own in range(3)
    ]
    assert Explainer(learner, background).values(case[None])[0] == pytest.approx(
        expected, abs=1e-4 * learner.spread
    )


def test_the_quick_svr_prediction_is_scikit_learns():
    cases = History.of(*projects(40))
    learner = Learner.fit("svr", cases, 0)
    assert learner.predict(cases.values) == pytest.approx(
        learner.centre + learner.spread * learner.model.predict(learner.design.coarse_matrix(cases.values))
    )


@needs_data
@every_family
def test_fifteen_rows_give_sensible_weights(family):
    history = History.of(*suite_set("kemerer"))
    weights = fit_pipeline(Recipe(weighting=Weighting(kind="magnitude", family=family)), history, 0).weights
    by_name = dict(zip(history.names, weights, strict=True))
    assert by_name["KSLOC"] + by_name["AdjFP"] + by_name["RAWFP"] > 0.65
    assert weights.max() - weights.min() > 0.1


@every_family
def test_any_column_name_works_with_every_family_at_every_stage(family):
    features, effort = projects(14, gaps=0.1)
    features.columns = ["size [fp]", 'say "x", y', "复杂度", "a<b>{c}:", "it's"]
    recipe = RECIPES["shap-mixup"].changed(
        weighting=Weighting(kind="stability", family=family, most_cases=10),
        mixup=Mixup(kind="density", family=family, is_guided=True),
        local_family=family,
        k=8,
        imputation="forest",
    )
    estimates = EffortEstimator(recipe).fit(features, effort).predict(features[:2])
    assert (effort.min() <= estimates).all()
    assert (estimates <= effort.max()).all()


def test_the_stages_combine_with_a_mase_subset():
    pipeline = fit_pipeline(RECIPES["shap-mixup"].changed(search=Search()), History.of(*projects(40)), 0)
    assert "size" in pipeline.cases.names
    assert len(pipeline.weights) == len(pipeline.cases.names) < 5
    assert len(pipeline.cases) == 160


@every_family
def test_a_local_model_follows_its_analogues_and_gives_way_when_it_cannot(family):
    sizes = pd.DataFrame({"size": np.arange(1.0, 31)})

    def analogy(effort, k):
        recipe = Recipe(adaptation="local-model", local_family=family, k=k)
        return fit_pipeline(recipe, History.of(sizes, effort), 0).analogies(np.array([[29.0]]))[0]

    fitted, few, level = (
        analogy(10 * sizes["size"], 30),
        analogy(10 * sizes["size"], 1),
        analogy(np.full(30, 7), 10),
    )
    assert (fitted.fell_back, few.fell_back, level.fell_back) == (False, True, True)
    assert (fitted.effort, few.effort, level.effort) == (
        pytest.approx(290, rel=0.1),
        pytest.approx(290),
        pytest.approx(7),
    )
    assert fitted.weights @ fitted.adjusted == pytest.approx(fitted.effort)


@every_family
@pytest.mark.parametrize("sizes", [[1, 2, 3], [1, 1, 3], [1, 2, 3, 4, 5], [1] * 11 + [3]])
def test_a_local_model_learns_from_three_cases_and_from_a_single_one_that_differs(family, sizes):
    history = History.of(pd.DataFrame({"size": sizes}), 100.0 * np.array(sizes))
    pipeline = fit_pipeline(Recipe(adaptation="local-model", local_family=family, k=len(sizes)), history, 0)
    largest = pipeline.analogies(history.values[-1:])[0]
    assert not largest.fell_back
    assert largest.effort > (history.effort.mean() + history.effort.max()) / 2 - 10


def test_projects_that_share_a_local_model_get_what_each_would_get_alone():
    features, effort = projects(40)
    history = History.of(features, effort)
    pipeline = fit_pipeline(Recipe(adaptation="local-model", threshold=0.1), history, 0)
    values = history.values[::8].copy()
    values[1, 0] = np.nan
    assert {len(one.found.cases) for one in pipeline.analogies(values)} == {40}
    together = pipeline.predict(values)
    assert together.tolist() == [pipeline.predict(one[None])[0] for one in values]
    assert len(set(together)) == len(values)
