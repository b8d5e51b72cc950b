"""Titles and descriptions as features."""

import pickle

import numpy as np
import pandas as pd
import pytest

from engine import make_estimator
from engine.errors import InputError
from engine.estimation.drivers import WORDING
from engine.estimation.forecaster import Forecaster
from engine.features.words import words_of
from engine.importing.example import backlog_example
from engine.project.planned import PlannedProject
from engine.runtime.memo import Memo
from engine.storage.archive import open_project, save_project

SCRIPTS = {
    "Latin": ("Fix typo in {}", "Migrate database of {}"),
    "Cyrillic": ("Исправить опечатку {}", "Перенести базу данных {}"),
    "Japanese": ("{}の誤字を修正する", "{}のデータベースを移行する"),
    "Hindi": ("{} में वर्तनी सुधारें", "{} का डेटाबेस बदलें"),
}


def tasks(count, seed, script="Latin", effect=8.0):
    """The second kind of task takes `effect` times as long."""
    random = np.random.default_rng(seed)
    kinds, size = random.integers(2, size=count), random.lognormal(2, 0.7, count)
    titles = [SCRIPTS[script][kind].format(random.integers(10, 10**6)) for kind in kinds]
    return pd.DataFrame({"title": titles, "size": size}), size * effect**kinds * random.lognormal(
        0, 0.3, count
    )


def log_error(model, new, actual):
    return np.abs(np.log(model.predict(new) / actual)).mean()


@pytest.mark.parametrize("script", SCRIPTS)
def test_wording_that_matters_is_learned_in_any_script(script):
    model = make_estimator(text=["title"]).fit(*tasks(120, 0, script))
    assert log_error(model, *tasks(200, 1, script)) < 0.32  # the noise alone gives 0.24, and no text over 1


def test_wording_that_does_not_matter_costs_next_to_nothing():
    ratios, words = [], [f"word{n}" for n in range(150)]
    for seed in range(6):
        (past, effort), (new, actual), random = (
            tasks(80, seed, effect=1),
            tasks(200, 99, effect=1),
            np.random.default_rng(seed),
        )
        for frame in (past, new):
            frame["title"] = [" ".join(random.choice(words, 5)) for _ in range(len(frame))]
        errors = [
            log_error(make_estimator().fit(past[names], effort), new, actual)
            for names in (["size", "title"], ["size"])
        ]
        ratios.append(errors[0] / errors[1])
    assert np.mean(ratios) < 1.02


def test_ranges_hold_for_new_texts():
    new, actual = tasks(400, 1)
    low, high = make_estimator(text=["title"]).fit(*tasks(200, 0)).predict_quantiles(new, [0.1, 0.9]).T
    assert 0.73 < np.mean((low < actual) & (actual < high)) < 0.88
    assert np.median(high / low) < 2.8


def test_more_scope_never_costs_less_with_text():
    model, sizes = make_estimator().fit(*tasks(150, 0)), 1.01 ** np.arange(450)
    for title in ("Migrate database of 7", "Something else", None):
        steps = np.diff(np.log(model.predict(pd.DataFrame({"title": title, "size": sizes}))))
        assert steps.min() > -1e-6
        assert steps.max() < 0.03


def test_the_order_of_rows_and_a_pickle_change_nothing():
    (past, effort), (new, _) = tasks(60, 0), tasks(10, 1)
    model = make_estimator().fit(past, effort)
    assert make_estimator().fit(past[::-1], effort[::-1]).predict(new) == pytest.approx(model.predict(new))
    assert pickle.loads(pickle.dumps(model)).predict(new) == pytest.approx(model.predict(new))


@pytest.mark.parametrize("method", ["recommended", "analogy", "forest"])
def test_a_pickle_holds_no_text_that_was_only_estimated(method):
    model = make_estimator(method).fit(*tasks(60, 0))
    new = pd.DataFrame({"title": ["Migrate database for the Zanzibar takeover"], "size": 8.0})
    before, saved = model.predict(new), pickle.dumps(model)
    assert b"zanzibar" not in saved.lower()
    assert pickle.loads(saved).predict(new) == pytest.approx(before)


@pytest.mark.parametrize(
    "method", ["recommended", "analogy", "mase", "shap-mixup", "forest", "atlm", "lp4ee"]
)
def test_every_method_takes_empty_odd_and_new_texts(method):
    past, effort = tasks(30, 0)
    past.loc[:3, "title"] = [None, "", "?!", "x" * 50_000]
    new = pd.DataFrame({"title": [None, "", "未知", 5, "Fix typo"], "size": 8.0, "none": "Fix"})
    assert (
        make_estimator(method, text=["title", "none"]).fit(past.assign(none=None), effort).predict(new) > 0
    ).all()


def test_what_was_fitted_for_an_equal_history_knows_new_texts():
    memo, first, second = Memo(12), backlog_example(), backlog_example()
    Forecaster.fit(first, memo=memo)
    assert Forecaster.fit(second, memo=memo).estimate(second, second.planned[0]).effort > 0


def test_a_text_column_must_exist():
    with pytest.raises(InputError, match='no text column "titel"'):
        make_estimator(text=["titel"]).fit(*tasks(10, 0))


def test_markup_is_no_word():
    assert words_of("<div>Add&nbsp;a {code:java}map{code}</div> https://example.org/x") == ["add", "map"]


def test_story_points_are_estimated_on_their_scale():
    random, (past, _) = np.random.default_rng(0), tasks(200, 0)
    is_large = past["title"].str.startswith("Migrate")
    points = np.where(
        is_large, *(random.choice(scale, 200, p=[0.2, 0.6, 0.2]) for scale in ([5, 8, 20], [1, 2, 3]))
    )
    model = make_estimator().fit(past[["title"]], points)
    assert model.predict({"title": ["Fix typo in 1", "Migrate database of 2"]}) == pytest.approx([2, 8])


def test_analogues_read_like_the_task_and_the_wording_is_one_driver(tmp_path):
    project = backlog_example()
    inputs = {
        "Summary": "Migrate the locker list to the new database",
        "Description": "Asked for by a member.",
        "Issue Type": "Task",
    }
    planned = PlannedProject("New", inputs)
    forecaster = Forecaster.fit(project)
    estimate = forecaster.estimate(project, planned)
    nearest = max(estimate.analogues, key=lambda one: one.similarity)
    assert nearest.title.startswith("Migrate the")
    assert "migrate" in nearest.shared_words
    assert "the" not in nearest.shared_words
    (wording,) = [driver for driver in estimate.drivers if driver.name in (WORDING, "Summary", "Description")]
    assert wording.after > 1.3 * wording.before  # migrations take 22 hours, and other tasks 1.5 and 5
    assert forecaster.efforts(project, [planned]) == pytest.approx([estimate.effort])
    project = project.with_planned(0, planned).with_estimates([estimate])
    save_project(project, tmp_path / "p.precedent")
    assert open_project(tmp_path / "p.precedent").current_estimate(planned) == estimate
