"""Ranges hold where they will be used: for new groups and for today. And noise is not called usable."""

import numpy as np
import pytest

from engine import InputError, make_estimator
from engine.analogy.methods import calibrate_method, fit_method
from engine.cases.editing import set_role
from engine.cases.schema import Role
from engine.estimation.drivers import DRIFT
from engine.estimation.forecaster import Forecaster
from engine.features.folds import folds_in_time
from engine.features.history import History
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.recipe import RECIPES
from tests.benchmarks.ranges import coverage, ebspm_by_year, outcomes
from tests.data import ROOT, as_cases, needs_data, projects


def roles(precedent, path):
    return {one["name"]: one["role"] for one in precedent("inspect", path)["columns"]}


def test_a_repeated_project_id_is_a_group_and_ranges_hold_for_a_new_one(precedent):
    path = ROOT / "tests/fixtures/statistics/grouped.csv"
    assert roles(precedent, path)["Project ID"] == "group"
    (result,) = precedent("evaluate", path, "--recipes", "recommended", "--ranges")["results"]
    assert 0.72 < result["coverage"] < 0.9


@pytest.mark.parametrize(
    ("name", "levels", "role"),
    [
        ("Client no", 6, "group"),
        ("Customer", 12, "group"),
        ("Kunde", 12, "group"),
        ("Customer", 3, "feature"),
        ("Project type", 12, "feature"),
    ],
)
def test_what_counts_as_a_group(precedent, tmp_path, name, levels, role):
    features, effort = projects(60)
    labels = [f"K{one}" for one in np.random.default_rng(1).integers(levels, size=60)]
    features.assign(**{name: labels}, Effort=effort).to_csv(tmp_path / "h.csv", index=False)
    assert roles(precedent, tmp_path / "h.csv")[name] == role


@pytest.mark.parametrize("is_told", [True, False])
def test_ranges_hold_for_a_new_client_even_if_the_client_is_a_feature(is_told):
    found, clients = [], np.append(np.arange(96) // 8, np.arange(100, 200))
    for seed in range(8):
        features, effort = projects(196, seed, noise=0.15)
        effort = effort * np.random.default_rng(seed + 50).lognormal(0, 0.6, 200)[clients]
        features["client"] = [f"C{one}" for one in clients]
        model = make_estimator().fit(features[:96], effort[:96], clients[:96] if is_told else None)
        found.append(outcomes(model, features[96:], effort[96:]))
    assert 0.72 < coverage(np.vstack(found)) < 0.88


def is_supported(features, effort):
    history, recipe = History.of(features, effort), RECIPES["recommended"]
    return calibrate_method(recipe, 0, history, fit_method(recipe, 0, history)).beats_median


def test_noise_is_seldom_called_usable_and_a_real_history_is():
    noise = [
        is_supported(projects(count, seed)[0], np.random.default_rng(seed + 500).lognormal(6, 1, count))
        for seed, count in enumerate([6, 10, 20, 30] * 10)
    ]
    assert np.mean(noise) <= 0.05
    assert all(is_supported(*projects(20, seed)) for seed in range(5))


def over_the_years(seed, level):
    """150 projects of eight years, and 60 of the ninth."""
    features, effort = projects(210, seed)
    years = np.append(np.arange(150) % 8, np.full(60, 8))
    return features, effort * level(years), 2015.0 + years


@pytest.mark.parametrize(
    "level", [lambda years: 0.9**years, lambda years: np.where(years >= 5, 1.6, 1)], ids=["steady", "step"]
)
def test_drift_is_corrected_and_ranges_hold_for_today(level):
    found = []
    for seed in range(6):
        features, effort, years = over_the_years(seed, level)
        model = make_estimator().fit(features[:150], effort[:150], dates=years[:150])
        found.append(outcomes(model, features[150:], effort[150:]))
    found = np.vstack(found)
    assert np.median(found[:, 4] / found[:, 0]) == pytest.approx(1, abs=0.1)
    assert coverage(found) > 0.76


def test_dates_cost_a_steady_history_nothing():
    misses = np.zeros(2)
    for seed in range(25):
        features, effort, years = over_the_years(seed, np.ones_like)
        models = [
            make_estimator().fit(features[:150], effort[:150], dates=one) for one in (years[:150], None)
        ]
        misses += [np.abs(model.predict(features[150:]) - effort[150:]).sum() for model in models]
    assert misses[0] < 1.01 * misses[1]


def test_the_correction_is_a_driver_of_its_own_and_the_drivers_add_up():
    features, effort, years = over_the_years(0, lambda years: np.where(years >= 4, 0.5, 1))
    project = Project(set_role(as_cases(features, effort, Year=years), ["Year"], Role.DATE))
    estimate = Forecaster.fit(project).estimate(project, PlannedProject("New", {"size": 300.0}))
    (drift,) = [one for one in estimate.drivers if one.name == DRIFT]
    assert drift.after / drift.before == pytest.approx(0.5 ** np.mean(years < 2019), rel=0.15)
    assert [one.after for one in estimate.drivers] == [
        *(one.before for one in estimate.drivers[1:]),
        estimate.effort,
    ]
    assert estimate.drivers[-1].before == pytest.approx(estimate.effort, rel=0.1)
    assert "less effort" in estimate.findings[0]


def test_folds_in_time_learn_only_from_earlier_cases_of_other_groups():
    history = History.of(*projects(200), np.arange(200) // 4, dates=np.arange(200) // 7)
    folds = folds_in_time(history, 5)
    assert len(folds) == 4
    for train, test in folds:
        assert history.times[train].max() < history.times[test].min()
        assert not set(history.groups[train]) & set(history.groups[test])


def test_dates_may_be_dates_and_must_not_be_words():
    features, effort, years = over_the_years(0, lambda years: 0.8**years)
    models = [
        make_estimator().fit(features, effort, dates=one)
        for one in (years, [f"{y:.0f}-01-01" for y in years])
    ]
    assert models[0].predict(features[:3]) == pytest.approx(models[1].predict(features[:3]))
    with pytest.raises(InputError, match="The dates must be"):
        make_estimator().fit(features, effort, dates=["soon"] * 210)


@needs_data
def test_ebspm_year_by_year():
    found = np.vstack(list(ebspm_by_year()))
    assert 1 / 1.1 < np.median(found[:, 4] / found[:, 0]) < 1.1
    assert coverage(found) >= 0.76
