"""The estimator keeps scikit-learn's conventions, and the public names are documented."""

import doctest
import inspect

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from engine import EffortEstimator, InputError, Recipe, make_estimator, select_features
from engine.recipe import RECIPES, REFERENCES, Mixup, Weighting
from tests.data import projects

FEATURES, EFFORT = projects(40)
# The slow recipes differ only in stages behind the same `fit`; test_every_estimator.py runs those too.
QUICK = [*(name for name, recipe in RECIPES.items() if not recipe.is_slow), *REFERENCES]


@parametrize_with_checks([EffortEstimator(name) for name in QUICK])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_a_field_of_the_recipe_is_a_parameter():
    model = EffortEstimator("analogy").set_params(recipe__k=5, recipe__weighting__kind="trend", seed=2)
    recipe = Recipe(k=5, weighting=Weighting(kind="trend"))
    assert clone(model).get_params(deep=False) == {
        "recipe": recipe,
        "seed": 2,
        "directions": None,
        "text": None,
    }
    assert model.get_params()["recipe__weighting__kind"] == "trend"
    assert RECIPES["analogy"] == Recipe()


def test_a_whole_is_set_before_its_fields():
    model = make_estimator("atlm").set_params(
        recipe__mixup__multiple=2, recipe__mixup=Mixup(kind="classic"), recipe="analogy"
    )
    assert model.recipe == Recipe(mixup=Mixup(kind="classic", multiple=2))


def test_setting_what_was_got_changes_nothing():
    model = EffortEstimator("mase")
    assert model.set_params(**model.get_params()).recipe == "mase"


@pytest.mark.parametrize(
    ("name", "parameter"),
    [("analogy", "recipe__kk"), ("analogy", "recipe__k__x"), ("analogy", "k"), ("atlm", "recipe__k")],
)
def test_an_unknown_parameter_is_refused(name, parameter):
    with pytest.raises(InputError, match=f'Invalid parameter "{parameter}"'):
        make_estimator(name).set_params(**{parameter: 5})


@pytest.mark.parametrize("given", [{"recipe__k": 0}, {"recipe__adaptation": "mode"}, {"recipe": None}])
def test_a_bad_value_is_refused_by_fit(given):
    model = make_estimator().set_params(**given)
    with pytest.raises(InputError):
        model.fit(FEATURES, EFFORT)


def test_a_grid_search_scores_the_recipes_that_it_names():
    grid = {
        "effortestimator__recipe__k": np.array([1, 4]),
        "effortestimator__recipe__weighting__kind": np.array(["equal", "trend"]),
    }
    search = GridSearchCV(make_pipeline(make_estimator("analogy")), grid, cv=2).fit(FEATURES, EFFORT)
    recipes = [Recipe(k=k, weighting=Weighting(kind=kind)) for k in (1, 4) for kind in ("equal", "trend")]
    expected = [cross_val_score(make_estimator(one), FEATURES, EFFORT, cv=2).mean() for one in recipes]
    assert len(set(expected)) == 4
    assert search.cv_results_["mean_test_score"] == pytest.approx(expected)


@pytest.mark.parametrize("form", [sparse.csr_matrix, sparse.dok_array, np.ndarray.tolist])
def test_other_forms_of_a_table_give_the_same_estimates(form):
    numbers = FEATURES[["size", "team"]].to_numpy() - [0, 1]
    expected = make_estimator().fit(numbers, EFFORT).predict(numbers)
    assert np.array_equal(make_estimator().fit(form(numbers), EFFORT).predict(form(numbers)), expected)


def test_a_huge_sparse_matrix_is_refused_before_it_is_made_dense():
    with pytest.raises(InputError, match="sparse"):
        make_estimator().fit(sparse.coo_array((10**6, 10**6)), np.ones(10**6))


def test_only_named_columns_give_feature_names():
    model = make_estimator("analogy").fit(FEATURES, EFFORT)
    assert model.feature_names_in_.tolist() == list(FEATURES)
    assert not hasattr(model.fit(FEATURES[["size"]].to_numpy(), EFFORT), "feature_names_in_")


METHODS = [one for name, one in vars(EffortEstimator).items() if inspect.isfunction(one) and name[0] != "_"]


@pytest.mark.parametrize(
    "public",
    [
        EffortEstimator,
        Recipe,
        make_estimator,
        select_features,
        *(m for m in METHODS if "_request" not in m.__name__),
    ],
    ids=lambda public: public.__qualname__,
)
def test_a_public_name_documents_its_parameters_and_its_example_runs(public):
    text = inspect.getdoc(public)
    documented = {line.split(" : ")[0].lstrip("*") for line in text.splitlines()}
    assert set(inspect.signature(public).parameters) - {"self"} <= documented
    assert inspect.isclass(public) or "Returns\n-------" in text
    example = doctest.DocTestParser().get_doctest(text, {}, public.__qualname__, None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(example)
    assert attempted
    assert not failed
