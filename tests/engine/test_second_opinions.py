"""The team's own estimates, and the cross-check."""

import numpy as np
import pytest

from engine import make_estimator
from engine.estimation.cross_check import sound_checkers
from engine.estimation.forecaster import Forecaster
from engine.evaluation.own_estimates import CALIBRATED, OWN
from engine.project.project import Project
from engine.runtime.progress import SILENT
from tests.benchmarks.ranges import seera_errors
from tests.data import as_cases, needs_data, projects


def with_estimates(count, seed, filled=1.0):
    """The team knows something that no column holds, and runs 50% over."""
    random, (features, effort) = np.random.default_rng(seed + 70), projects(count, seed, noise=0.6)
    estimates = np.round(effort / 1.5 * random.lognormal(0, 0.15, count))
    return features.assign(Estimate=np.where(random.random(count) < filled, estimates, np.nan)), effort


@pytest.mark.parametrize("filled", [1.0, 0.5, 0.2])
def test_it_does_no_worse_than_the_calibrated_estimate_and_loses_little_without_one(filled):
    misses = np.zeros(4)
    for seed in range(8):
        (features, effort), (new, actual) = with_estimates(80, seed, filled), with_estimates(100, seed + 20)
        model = make_estimator().fit(features, effort)
        blind = make_estimator().fit(features.drop(columns="Estimate"), effort)
        calibrated = new["Estimate"] * np.nanmedian(effort / features["Estimate"])
        found = model.predict(new), calibrated, model.predict(new.assign(Estimate=np.nan)), blind.predict(new)
        misses += np.abs(np.array(found) - actual).sum(axis=1)
    assert misses[0] < 1.03 * misses[1]
    assert misses[2] < 1.07 * misses[3]


def test_it_improves_on_a_team_that_overlooks_something():
    features, effort = projects(300, noise=0.15)
    features["Estimate"] = 9 * features["size"]
    model = make_estimator().fit(features[:200], effort[:200])
    own = features["Estimate"][200:] * np.median((effort / features["Estimate"])[:200])
    assert (
        np.abs(model.predict(features[200:]) - effort[200:]).mean() < 0.6 * np.abs(own - effort[200:]).mean()
    )


@pytest.mark.parametrize(("filled", "references"), [(1.0, {OWN, CALIBRATED}), (0.2, {CALIBRATED})])
def test_the_estimate_and_the_evaluation_say_how_far_the_team_runs_over(
    precedent, tmp_path, filled, references
):
    features, effort = with_estimates(60, 0, filled)
    features.assign(Effort=effort).to_csv(tmp_path / "h.csv", index=False)
    features[:1].to_csv(tmp_path / "new.csv", index=False)
    said = f"Your teams run {np.nanmedian(effort / features['Estimate']) - 1:.0%} over"
    assert precedent("estimate", tmp_path / "h.csv", tmp_path / "new.csv")["estimates"][0]["findings"][
        0
    ].startswith(said)
    found = precedent("evaluate", tmp_path / "h.csv", "--recipes", "recommended")
    assert {one["recipe"] for one in found["results"]} == {"recommended", *references}
    verdict = found["histories"][0]["verdict"]
    assert (said in verdict, "On those alone" in verdict) == (True, filled < 1)


@needs_data
def test_seera():
    ours, calibrated = seera_errors()
    assert ours < 1.01 * calibrated


def checkers(features, effort):
    forecaster = Forecaster.fit(Project(as_cases(features, effort)))
    return list(sound_checkers(forecaster.calibration, forecaster.pipeline, 0, SILENT))


def test_a_cross_check_uses_only_methods_that_do_well_here():
    random, (features, effort) = np.random.default_rng(5), projects(120)
    effort[3] *= 1e6
    assert "atlm" in checkers(features, effort)
    # No linear method can follow an effect that is largest at both ends.
    found = checkers(features, 100 * np.exp(3 * np.abs(features["noise"])) * random.lognormal(0, 0.1, 120))
    assert found == ["forest"]
