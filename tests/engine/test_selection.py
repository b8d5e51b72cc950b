import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError, make_estimator, select_features
from engine.evaluation.nested_cv import nested_curve
from engine.features.history import History
from engine.metrics import score
from engine.recipe import Search
from engine.runtime.progress import Cancelled, Progress
from engine.selection.analogy_scorer import AnalogyScorer
from engine.selection.front import Selection, Subset
from engine.selection.search import run_search
from tests.data import full_of_ties, maxwell_as_in_paper, needs_data, projects, suite_set
from tests.reference import brute_force_front, leave_one_out, squared_terms

ERRORS = {
    "mmre": lambda misses, effort: np.mean(misses / effort),
    "mdmre": lambda misses, effort: np.median(misses / effort),
    "mae": lambda misses, effort: np.mean(misses),
}
QUICK = {"population": 20, "generations": 10, "may_enumerate": False}


def rounded(found):
    return [(set(point.features), round(point.error, 4)) for point in found.front]


@needs_data
@pytest.mark.parametrize("may_enumerate", [True, False])
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("desharnais", [({"PointsNonAjust"}, 0.7279), ({"PointsNonAjust", "Language"}, 0.3596)]),
        ("miyazaki94", [({"KLOC"}, 0.5067), ({"KLOC", "EFILE"}, 0.3924)]),
    ],
)
def test_reference_fronts(name, expected, may_enumerate):
    found = select_features(*suite_set(name), may_enumerate=may_enumerate)
    assert (rounded(found), found.exact) == (expected, may_enumerate)


@needs_data
def test_reference_front_on_the_papers_maxwell_split():
    features, effort, train = maxwell_as_in_paper()
    found = select_features(features[train], effort[train])
    assert rounded(found)[:3] == [
        ({"Size"}, 0.7309),
        ({"Size", "Duration"}, 0.5404),
        ({"Size", "Duration", "T05"}, 0.4771),
    ]
    for point, expected in zip(found.front, (0.6091, 0.3391, 0.2951), strict=False):
        model = make_estimator("analogy").fit(features.loc[train, list(point.features)], effort[train])
        assert round(score(effort[~train], model.predict(features[~train])).mmre, 4) == expected


@given(seed=st.integers(0, 10_000), count=st.integers(3, 40), k=st.integers(1, 5))
def test_the_kernel_agrees_with_brute_force_among_ties(seed, count, k):
    features, effort = full_of_ties(count, 6, seed)
    history, chosen = History.of(features, effort), np.random.default_rng(seed).random(6) < 0.5
    chosen[seed % 6] = True
    expected = leave_one_out(squared_terms(features), effort, features.columns[chosen], k)
    assert AnalogyScorer(history, Search(k=k), 0).estimates(chosen[None])[0] == pytest.approx(
        expected[history.rows]
    )


@settings(max_examples=9)
@given(seed=st.integers(0, 10_000), count=st.integers(8, 13))
@pytest.mark.parametrize("objective", ERRORS)
def test_the_exact_front_agrees_with_brute_force_among_ties(seed, count, objective):
    features, effort = full_of_ties(count, 9, seed)
    found = select_features(features, effort, "exact", objective=objective)
    expected = brute_force_front(features, effort, ERRORS[objective])
    assert np.array([(len(one.features), one.error) for one in found.front]) == pytest.approx(
        np.array(expected)
    )


@pytest.mark.parametrize("method", ["mase", "exact", "sofs"])
def test_a_seed_gives_the_same_front_on_any_number_of_cores_and_in_any_order(monkeypatch, method):
    features, effort = full_of_ties(400, 12, 1)
    fronts = []
    for threads, step in (("1", 1), ("3", -1)):
        monkeypatch.setenv("PRECEDENT_THREADS", threads)
        found = select_features(features.iloc[::step, ::step], effort[::step], method, seed=4, **QUICK)
        fronts.append([(set(one.features), one.error) for one in found.front])
    assert fronts[0] == fronts[1]


def test_greedy_baselines_stop_where_no_single_step_helps():
    features, effort = projects(40)
    terms = squared_terms(features)

    def error(subset):
        return np.mean(np.abs(leave_one_out(terms, effort, subset) - effort) / effort)

    for method in ("fsfs", "bsfs", "nofs", "sofs"):
        (found,) = select_features(features, effort, method).front
        assert found.error == pytest.approx(error(found.features))
        steps = {"fsfs": set(features) - set(found.features), "bsfs": found.features}.get(method, ())
        assert all(error(set(found.features) ^ {name}) >= found.error for name in steps)
        assert "size" in found.features


@pytest.mark.parametrize("method", ["mase", "exact", "sofs", "fsfs", "bsfs", "nofs"])
def test_pins_and_bars_hold(method):
    found = select_features(*full_of_ties(20, 12, 0), method, pinned=["f03"], barred=["f00", "f05"], **QUICK)
    assert all("f03" in one.features and not {"f00", "f05"} & set(one.features) for one in found.front)


@pytest.mark.parametrize("may_enumerate", [True, False])
@pytest.mark.parametrize(("count", "width"), [(30, 1), (30, 2), (5, 4), (30, 200)])
def test_extreme_shapes_give_a_front(count, width, may_enumerate):
    found = select_features(*full_of_ties(count, width, 0), generations=10, may_enumerate=may_enumerate)
    assert found.exact == (may_enumerate and width < 200)
    assert np.isfinite(found.front[0].error)


@pytest.mark.parametrize(
    ("width", "options", "message"),
    [
        (2, {"barred": ["f00", "f01"]}, "Every feature is barred"),
        (2, {"barred": ["f00"], "pinned": ["f00"]}, "both pinned and barred"),
        (2, {"pinned": ["nope"]}, 'no feature "nope"'),
        (2, {"method": "magic"}, "not valid"),
        (2, {"popluation": 3}, "popluation"),
        (200, {"method": "exact"}, "the limit is 30"),
    ],
)
def test_impossible_searches_are_explained(width, options, message):
    with pytest.raises(InputError, match=message):
        select_features(*full_of_ties(10, width, 0), **options)


def test_a_large_history_is_scored_on_a_stated_sample():
    found = select_features(*projects(8_000), "fsfs")
    assert (found.cases, found.is_sampled) == (3_000, True)
    assert "a sample of 3,000" in found.describe()


def test_an_exact_search_forecasts_its_time_and_can_be_cancelled():
    messages, partials = [], []
    progress = Progress(
        lambda _, message: messages.append(message), partials.append, lambda: len(partials) > 1
    )
    with pytest.raises(Cancelled):
        run_search(History.of(*full_of_ties(60, 26, 0)), Search(method="exact"), 0, progress)
    assert messages[-1].startswith("Checking all 67,108,864 subsets: about")
    assert partials[-1].front
    assert not partials[-1].exact


def test_the_nested_curve_exposes_a_search_that_fits_noise():
    random = np.random.default_rng(0)
    history = History.of(pd.DataFrame(random.random((40, 14))), random.lognormal(5, 0.8, 40))
    found, nested = run_search(history, Search(), 0), nested_curve(history, Search(), 0)
    assert nested.error_of(found.front[-1]) > 1.3 * found.front[-1].error


def test_the_suggestion_keeps_what_matters():
    history = History.of(*projects(150, noise=0.1))
    nested = nested_curve(history, Search(), 0)
    assert (
        {"size", "language"}
        <= set(nested.suggestion(run_search(history, Search(), 0)).features)
        <= {"size", "language", "complexity"}
    )
    assert nested.chosen["size"] == 1 > 0.3 > nested.chosen["noise"]


def test_the_knee_is_where_the_front_bends():
    front = tuple(
        Subset(tuple("abcdefgh"[:size]), error) for size, error in ((1, 0.9), (2, 0.7), (3, 0.4), (8, 0.35))
    )
    about = {"exact": True, "objective": "mmre", "scored": 4, "cases": 9, "is_sampled": False}
    assert Selection(front=front, cloud_sizes=(), cloud_errors=(), **about).knee == front[2]
