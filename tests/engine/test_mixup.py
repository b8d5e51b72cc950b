import numpy as np
import pandas as pd
import pytest

from engine.augmentation.imputation import impute_with_forests
from engine.augmentation.mixup import ParentSampler, mix_up
from engine.features.history import History
from engine.learners.families import Learner
from engine.recipe import Mixup
from tests.data import projects

POINTS = np.array([0.0, 1, 2, 4, 9])
LINE = History.of(pd.DataFrame({"x": POINTS}), [1, 2, 3, 4, 5])
SQUARED = np.subtract.outer(POINTS, POINTS) ** 2 / POINTS.var()
FIRST = np.exp(-np.array([1 + 4, 1 + 1, 1 + 4, 4 + 9, 25 + 49]) / 2 / POINTS.var())
FIRST /= FIRST.sum()
SECOND = np.exp(-SQUARED / (2 * np.median(SQUARED[np.triu_indices(5, 1)]))) * (1 - np.eye(5))
SECOND /= SECOND.sum(axis=1, keepdims=True)


def test_equations_12_and_13():
    assert ParentSampler(LINE).first(2) == pytest.approx(FIRST)
    assert ParentSampler(LINE).second(np.arange(5)) == pytest.approx(SECOND)


def test_parents_are_drawn_as_often_as_the_equations_say():
    synthetic = mix_up(LINE, Mixup(kind="density", neighbours=2, multiple=8_000), 0)
    counts = np.zeros((5, 5))
    np.add.at(counts, tuple(synthetic.parents.T), 1)
    expected = 40_000 * FIRST[:, None] * SECOND
    assert (np.abs(counts - expected) <= 4 * np.sqrt(expected)).all()
    assert synthetic.effective_parents == pytest.approx(1 / (FIRST**2).sum())
    assert (synthetic.mix.mean(), synthetic.mix.var()) == pytest.approx((0.5, 0.25 / 1.8), abs=0.01)


def test_equation_14_and_synthetic_cases_stay_valid():
    cases = History.of(*projects(40))
    synthetic = mix_up(cases, Mixup(kind="density"), 0)
    first, second, mix = (
        cases.values[synthetic.parents[:, 0]],
        cases.values[synthetic.parents[:, 1]],
        synthetic.mix,
    )
    size, rank, category = (cases.names.index(name) for name in ("size", "complexity", "language"))
    blend = mix[:, None] * first + (1 - mix[:, None]) * second
    assert synthetic.values[:, size] == pytest.approx(blend[:, size])
    assert np.array_equal(synthetic.values[:, rank], blend[:, rank].round())
    assert np.array_equal(
        synthetic.values[:, category], np.where(mix >= 0.5, first[:, category], second[:, category])
    )
    labels = Learner.fit("lightgbm", cases, 0).predict(synthetic.values)
    assert synthetic.effort == pytest.approx(labels.clip(cases.effort.min(), cases.effort.max()))
    assert len(synthetic) == 120


def test_classic_mixup_interpolates_the_efforts_of_random_pairs():
    synthetic = mix_up(LINE, Mixup(kind="classic", multiple=1_000), 0)
    first, second = LINE.effort[synthetic.parents.T]
    assert synthetic.effort == pytest.approx(synthetic.mix * first + (1 - synthetic.mix) * second)
    assert np.bincount(synthetic.parents.ravel()) == pytest.approx([2_000] * 5, rel=0.1)
    assert (first != second).all()


def test_a_far_outlier_is_rarely_a_parent():
    features, effort = projects(40)
    features.loc[0, "size"], effort[0] = 1e6, 1e7
    parents = mix_up(History.of(features, effort), Mixup(kind="density", multiple=100), 0).parents
    assert np.mean(parents == 39) < 0.1 / 40


def test_a_thousand_features_do_not_underflow():
    random = np.random.default_rng(0)
    cases = History.of(random.normal(size=(20, 1_000)), 1 + random.random(20))
    sampler = ParentSampler(cases)
    assert sampler.first(5).sum() == pytest.approx(1)
    assert sampler.second(np.arange(20)).sum(axis=1) == pytest.approx(1)
    assert 1 <= mix_up(cases, Mixup(kind="density"), 0).effective_parents < 20


def test_forests_fill_gaps_from_other_features_and_never_from_effort():
    size = np.arange(1.0, 61)
    features = pd.DataFrame(
        {"size": size, "screens": 2 * size, "band": np.where(size > 45, "large", "small")}
    )
    features.loc[5, "screens"] = features.loc[55, "band"] = None
    filled = []
    for effort in (size, size[::-1]):
        cases = impute_with_forests(History.of(features, effort), 0)
        filled.append(cases.values[np.argsort(cases.rows)])
    assert np.array_equal(*filled)
    assert filled[0][5, cases.names.index("screens")] == pytest.approx(12, abs=4)
    assert cases.features[0].decode(filled[0][55, 0]) == "large"
