"""One suite of checks, run over every estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict

from engine import make_estimator
from engine.analogy.methods import METHODS
from tests.data import projects

pytestmark = pytest.mark.parametrize("name", METHODS)


def is_sound(estimates):
    return np.isfinite(estimates).all() and (estimates > 0).all()


def test_the_order_of_rows_and_columns_does_not_matter(name):
    features, effort = projects(40, gaps=0.05)
    new, order = projects(4, seed=1)[0], np.random.default_rng(0).permutation(40)
    expected = make_estimator(name).fit(features, effort).predict(new)
    assert make_estimator(name).fit(features.iloc[order, ::-1], effort[order]).predict(new) == pytest.approx(
        expected
    )


def test_the_unit_of_effort_only_scales_the_estimate(name):
    features, effort = projects(40)
    new = projects(4, seed=1)[0]
    expected = make_estimator(name).fit(features, effort).predict(new)
    assert make_estimator(name).fit(features, effort * 8).predict(new) == pytest.approx(
        expected * 8, rel=1e-4
    )


def test_constant_empty_unseen_and_unknown_values_give_a_sound_estimate(name):
    features, effort = projects(20, gaps=0.1)
    odd = {"constant": 1.0, "empty": np.nan, "same": "x", "day": pd.Timestamp("2020-01-01"), "flag": True}
    new = (
        projects(3, seed=1)[0]
        .assign(**odd)
        .assign(constant=5.0, language=["Rust", None, "go"], size=[1e7, 0, -5])
    )
    new = pd.concat([new, pd.DataFrame(index=[9], columns=new.columns)])
    assert is_sound(make_estimator(name).fit(features.assign(**odd), effort).predict(new))


@pytest.mark.parametrize("effort", [[10, 30, 20], [7, 7, 7]])
@pytest.mark.parametrize("size", [[1, 3, 2], [4, 4, 4]])
def test_three_cases_are_enough(name, size, effort):
    model, new = make_estimator(name).fit(pd.DataFrame({"size": size}), effort), pd.DataFrame({"size": [2]})
    estimates = model.predict(new)
    assert is_sound(model.predict_quantiles(new, [0.1, 0.9]))
    assert min(effort) / 2.5 <= estimates[0] <= max(effort) * 1.001


def test_quantiles_rise_through_the_estimate(name):
    features, effort = projects(12)
    model, new = make_estimator(name).fit(features, effort), projects(3, seed=1, gaps=0.2)[0]
    quantiles = model.predict_quantiles(new, [0.01, 0.1, 0.5, 0.8, 0.99])
    assert is_sound(quantiles)
    assert (np.diff(quantiles) > 0).all()
    assert quantiles[:, 2] == pytest.approx(model.predict(new))
    assert (model.predict_expected(new) >= quantiles[:, 2] * 0.999).all()


def test_it_follows_scikit_learn(name):
    features, effort = projects(24)
    numbers, model = features[["size", "team"]].to_numpy(), make_estimator(name, seed=3)
    with pytest.raises(NotFittedError):
        model.predict(numbers)
    assert is_sound(cross_val_predict(model, features, effort, cv=2))
    first = model.fit(numbers, effort).predict(numbers[:3])
    refitted = clone(model).fit(features, effort[::-1]).fit(numbers, effort)
    assert np.array_equal(refitted.predict(numbers[:3]), first)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(numbers[:3]), first)
    assert model.predict(numbers[:0]).shape == (0,)
