"""The short cuts that very wide and very long tables get."""

import numpy as np
import pandas as pd
import pytest
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from engine import make_estimator, select_features
from engine.features.history import History
from engine.importing.draft import Decisions, Origin, make_draft
from engine.learners.families import Learner
from engine.ranges import calibration
from engine.runtime.progress import Cancelled, Progress
from engine.selection.evolution import crowding_distances
from engine.trend import trees
from tests.data import projects, timed_projects


def wide(rows, columns, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).uniform(1, 3, (rows, columns))).add_prefix("x")


@pytest.mark.parametrize("seed", range(5))
def test_crowding_is_pymoos_in_every_front(seed):
    points = np.random.default_rng(seed).random((60, 2))
    fronts, ranks = NonDominatedSorting().do(points, return_rank=True)
    found = crowding_distances(points, ranks)
    for front in (one for one in fronts if len(one) > 2):
        assert found[front] / 2 == pytest.approx(calc_crowding_distance(points[front]))


@pytest.mark.parametrize("settings", [{}, {"method": "sofs"}, {"pinned": ("x7",)}])
def test_a_wide_search_finds_a_feature_that_shows_only_beside_another(settings):
    features = wide(200, 300)
    effort = features["x7"] ** 4 * features["x250"] ** 0.7
    found = select_features(features, effort, generations=10, **settings)
    assert (found.front[-1].features, found.exact) == (("x7", "x250"), False)


def test_a_wide_search_leaves_barred_features_out():
    features = wide(60, 120)
    found = select_features(features, features["x7"] ** 4, generations=3, barred=("x7",))
    assert all("x7" not in one.features for one in found.front)


def test_coarser_bins_still_follow_the_effort():
    features, new = wide(300, 400), wide(200, 400, seed=1)
    history = History.of(features, 100 * features["x7"])
    estimates = Learner.fit("lightgbm", history, 0).predict(new[list(history.names)].to_numpy())
    assert np.median(np.abs(estimates / (100 * new["x7"]) - 1)) < 0.03


def test_ranges_hold_when_trees_and_folds_learn_from_a_share(monkeypatch):
    monkeypatch.setattr(trees, "_MOST_IN_BAG", 600)
    monkeypatch.setattr(calibration, "_MOST_TRAINED", 1_500)
    (features, effort), (new, actual) = projects(5_000), projects(1_000, seed=1)
    model = make_estimator().fit(features, effort)
    low, middle, high = model.predict_quantiles(new, [0.1, 0.5, 0.9]).T
    assert np.std(np.log(middle / actual)) < 0.33  # the noise itself is 0.3
    assert 0.76 < np.mean((low <= actual) & (actual <= high)) < 0.84


def test_an_import_reports_rising_progress_and_can_be_cancelled_between_its_steps():
    text, reports = timed_projects(3_000).to_csv(index=False), []
    make_draft(Origin(text), Decisions(), None, Progress(lambda *report: reports.append(report)))
    fractions, messages = zip(*reports, strict=True)
    assert list(fractions) == sorted(fractions)
    assert fractions[0] < 0.1 < 0.9 < fractions[-1] <= 1
    for last in list(dict.fromkeys(messages))[:-1]:
        seen = []
        progress = Progress(
            lambda _, message, seen=seen: seen.append(message),
            is_cancelled=lambda last=last, seen=seen: last in seen,
        )
        with pytest.raises(Cancelled):
            make_draft(Origin(text), Decisions(), None, progress)
        assert seen[-1] == last
