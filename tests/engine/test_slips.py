"""One bad cell breaks nothing, and rows that are entered twice change nothing."""

import numpy as np
import pytest

from engine import make_estimator
from engine.analogy.stages import Stages
from engine.features.history import History
from engine.recipe import RECIPES
from tests.data import ROOT, projects

FILES = ROOT / "tests/fixtures/statistics"
NEW = projects(25, seed=99)[0]


def figures(features, effort, method="recommended"):
    model = make_estimator(method).fit(features, effort)
    return np.column_stack(
        [model.predict(NEW), model.predict_expected(NEW), model.predict_quantiles(NEW, [0.1, 0.8, 0.9])]
    )


def suspects(features, effort):
    found = Stages(RECIPES["recommended"], History.of(features, effort), 0).screening.suspects
    return [(one.row, one.feature) for one in found]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("column", "factor"),
    [
        (None, 1e3),
        (None, 1e-3),
        (None, 60),
        ("size", 1e3),
        ("size", -1),
        ("size", 0),
        ("team", 1e6),
        ("noise", 1e5),
    ],
)
def test_one_wild_cell_moves_no_figure_by_a_quarter_and_is_found(column, factor, seed):
    features, effort = projects(40, seed)
    clean, row = figures(features, effort), 7 + 11 * seed
    if column:
        features.loc[row, column] *= factor
    else:
        effort[row] *= factor
    assert np.abs(figures(features, effort) / clean - 1).max() < 0.25
    assert suspects(features, effort) == [(row, column)]


def test_a_wild_date_is_no_drift():
    (features, effort), years = projects(60), np.arange(60) // 10 + 2015
    estimates = [
        make_estimator().fit(features, effort * 0.85 ** (years - 2015), dates=dates).predict(NEW)
        for dates in (years, np.append(2115, years[1:]), np.append(years[:-1], 1920))
    ]
    assert np.abs(np.array(estimates[1:]) / estimates[0] - 1).max() < 0.1


def test_a_real_giant_and_real_heavy_tails_are_not_suspect():
    features, effort = projects(60)
    features.loc[3, "size"] *= 500
    effort[3] *= 500
    assert not suspects(features, effort)
    features, effort = projects(600, noise=0.1)
    effort[::25] *= 30
    assert not suspects(features, effort)
    assert make_estimator().fit(features, effort).predict_expected(features).sum() == pytest.approx(
        effort.sum(), rel=0.3
    )


@pytest.mark.parametrize("method", ["recommended", "analogy"])
@pytest.mark.parametrize(
    "copies", [np.tile(np.arange(30), 4), np.append(np.arange(30), np.arange(15).repeat(2))]
)
def test_copies_do_not_narrow_the_range(copies, method):
    features, effort = projects(30)
    once, again = figures(features, effort, method), figures(features.iloc[copies], effort[copies], method)
    assert np.log(again[:, 4] / again[:, 2]).mean() == pytest.approx(
        np.log(once[:, 4] / once[:, 2]).mean(), rel=0.05
    )


def test_small_tasks_that_happen_to_be_equal_all_count():
    hours = np.array([1.0] * 30 + [2, 3, 8] + [2] * 30 + [1, 3, 8])
    model = make_estimator().fit({"points": [1] * 33 + [2] * 33}, hours)
    assert model.predict({"points": [1, 2]}) == pytest.approx([1, 2], rel=0.1)


def test_an_effort_typed_a_thousand_times_too_large(precedent):
    first = precedent("estimate", FILES / "one-typo.csv", FILES / "one-typo-planned.csv")["estimates"][0]
    assert first["expected"] == pytest.approx(620, rel=0.15)
    assert first["expected"] < first["p80"]
    assert 'Check "Payroll portal" (row 3)' in first["cautions"][0]


def test_a_negative_size(precedent):
    found = precedent("estimate", FILES / "negative-size.csv", FILES / "negative-size-planned.csv")[
        "estimates"
    ]
    assert [one["effort"] for one in found[2:]] == pytest.approx([18_000, 50_000, 230_000], rel=0.15)
    assert 'row 4 for a typing error: its "Size" of -50' in found[0]["cautions"][0]
