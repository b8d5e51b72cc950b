import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import EffortEstimator, InputError, Recipe, make_estimator
from engine.analogy.pipeline import fit_pipeline
from engine.analogy.retrieval import retrieve
from engine.analogy.similarities.euclidean import EUCLIDEAN
from engine.features.history import History
from engine.metrics import score
from engine.tables.labels import LabelSet
from tests.data import full_of_ties, maxwell_as_in_paper, needs_data, projects, suite_set

LINE = pd.DataFrame({"size": [0.0, 1, 3, 10]})
EFFORT = [100, 200, 600, 1000]


def estimate(features, effort, new, **settings):
    return EffortEstimator(Recipe(**settings)).fit(features, effort).predict(pd.DataFrame(new))[0]


def leave_one_out_mmre(features, effort):
    """With ranges taken once from all cases, as the reference values are."""
    pipeline = fit_pipeline(Recipe(), History.of(features, effort), 0)
    cases = pipeline.cases
    apart = EUCLIDEAN.distances(pipeline.space, cases.values, pipeline.weights)
    np.fill_diagonal(apart, np.inf)
    found = [retrieve(row, EUCLIDEAN, 3) for row in apart]
    return score(cases.effort, np.array([one.share @ cases.effort[one.cases] / 3 for one in found])).mmre


@needs_data
@pytest.mark.parametrize(("name", "expected"), [("desharnais", 0.4734), ("miyazaki94", 0.5873)])
def test_all_features_give_the_reference_error(name, expected):
    assert round(leave_one_out_mmre(*suite_set(name)), 4) == expected


@needs_data
def test_all_features_give_the_reference_errors_on_the_papers_maxwell_split():
    features, effort, train = maxwell_as_in_paper()
    assert round(leave_one_out_mmre(features[train], effort[train]), 4) == 0.8908
    estimates = make_estimator("analogy").fit(features[train], effort[train]).predict(features[~train])
    assert round(score(effort[~train], estimates).mmre, 4) == 0.7768


@pytest.mark.parametrize(
    ("adaptation", "expected"),
    [
        ("closest", 200),
        ("mean", 300),
        ("median", 200),
        ("inverse-distance", (100 / 0.15 + 200 / 0.05 + 600 / 0.15) / (2 / 0.15 + 1 / 0.05)),
        (
            "similarity-weighted",
            (700 * math.exp(-0.15) + 200 * math.exp(-0.05)) / (2 * math.exp(-0.15) + math.exp(-0.05)),
        ),
    ],
)
def test_adaptations(adaptation, expected):
    assert estimate(LINE, EFFORT, {"size": [1.5]}, adaptation=adaptation) == pytest.approx(expected)


def test_median_of_an_even_number_is_the_mean_of_the_middle_two():
    assert estimate(LINE, EFFORT, {"size": [1.0]}, adaptation="median", k=4) == pytest.approx(400)


def test_identical_cases_share_all_the_weight_under_inverse_distance():
    features = pd.DataFrame({"size": [1.0, 1, 2, 9]})
    assert estimate(features, EFFORT, {"size": [1.0]}, adaptation="inverse-distance") == pytest.approx(150)


def test_cases_tied_for_the_last_place_share_it():
    assert estimate(LINE, EFFORT, {"size": [1.5]}, k=2) == pytest.approx((200 + (100 + 600) / 2) / 2)


def test_threshold_takes_all_similar_cases_but_at_least_k():
    assert estimate(LINE, EFFORT, {"size": [0.0]}, k=1, threshold=0.85) == pytest.approx(150)
    assert estimate(LINE, EFFORT, {"size": [0.0]}, k=3, threshold=0.99) == pytest.approx(300)


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        # The differences from the three cases are (0.25, 0), (0.25, 1) and (0.75, 1).
        ("euclidean", np.exp(-np.sqrt([0.0625 / 2, 1.0625 / 2, 1.5625 / 2]))),
        ("manhattan", [0.875, 0.375, 0.125]),
        ("grey", [(2 / 3 + 1) / 2, (2 / 3 + 1 / 3) / 2, (0.4 + 1 / 3) / 2]),
    ],
)
def test_similarities(measure, expected):
    history = History.of(pd.DataFrame({"a": [0.0, 2, 4], "b": ["x", "y", "y"]}), [1, 2, 3])
    found = fit_pipeline(Recipe(similarity=measure), history, 0).analogies(np.array([[1.0, 0]]))[0].found
    assert found.similarity == pytest.approx(expected)


def test_z_scores_divide_by_the_standard_deviation():
    found = (
        fit_pipeline(Recipe(scaling="zscore"), History.of(LINE, EFFORT), 0)
        .analogies(np.array([[0.0]]))[0]
        .found
    )
    assert found.distance == pytest.approx(np.array([0, 1, 3]) / np.std([0, 1, 3, 10]))


def test_sets_of_labels_are_compared_by_their_overlap():
    tools = pd.Categorical.from_codes(
        [0, 1, 2], pd.Index(map(LabelSet, ["a; b", "b; c; d", "e"]), dtype=object)
    )
    model = EffortEstimator(Recipe(similarity="manhattan", adaptation="similarity-weighted"))
    model.fit(pd.DataFrame({"tools": tools}), [100, 400, 900])
    assert model.predict(pd.DataFrame({"tools": ["B;a"]})) == pytest.approx((100 + 400 / 4) / 1.25)


def test_an_unknown_input_drops_out_of_the_distance():
    features, effort = projects()
    blind = estimate(features, effort, features[:1].assign(size=np.nan))
    assert blind == pytest.approx(estimate(features.drop(columns="size"), effort, features[:1]))


def test_a_gap_in_the_history_takes_the_median():
    features = pd.DataFrame({"size": [1, np.nan, 5, 100]})
    assert estimate(features, EFFORT, {"size": [5.0]}, k=2) == pytest.approx(400)


@given(
    seed=st.integers(0, 10_000),
    measure=st.sampled_from(["euclidean", "manhattan", "grey"]),
    adaptation=st.sampled_from(["closest", "mean", "median", "inverse-distance", "similarity-weighted"]),
    threshold=st.sampled_from([None, 0.7]),
)
def test_order_and_units_do_not_matter_even_among_ties(seed, measure, adaptation, threshold):
    features, effort = full_of_ties(25, 5, seed)
    new, features, effort = features[:5], features[5:], effort[5:]
    model = EffortEstimator(Recipe(similarity=measure, adaptation=adaptation, threshold=threshold))
    expected = model.fit(features, effort).predict(new)
    order = np.random.default_rng(seed).permutation(20)
    assert model.fit(features.iloc[order, ::-1], effort[order]).predict(new) == pytest.approx(expected)
    rescale = {"f01": lambda table: table["f01"] * 37.3 + 11}
    assert model.fit(features.assign(**rescale), effort).predict(new.assign(**rescale)) == pytest.approx(
        expected
    )
    assert model.fit(features, effort * 7.5).predict(new) == pytest.approx(expected * 7.5)


@pytest.mark.parametrize(
    ("features", "effort", "message"),
    [
        (LINE[:2], [1, 2], "at least 3 past projects"),
        (LINE, [1, 0, 2, 3], "Row 2: the effort is 0"),
        (LINE, [1, 2, np.nan, 3], "Row 3: the effort is nan"),
        (LINE, [1, 2, 3], "4 rows of features"),
        (LINE[[]], EFFORT, "no feature"),
        (LINE.replace(3, np.inf), EFFORT, 'Row 3, column "size"'),
    ],
)
def test_a_bad_history_is_refused_by_cause_and_place(features, effort, message):
    with pytest.raises(InputError, match=message):
        make_estimator("analogy").fit(features, effort)


def test_bad_new_projects_and_recipes_are_refused():
    model = make_estimator("analogy").fit(LINE, EFFORT)
    with pytest.raises(InputError, match='column "size", "big" is not a number'):
        model.predict(pd.DataFrame({"size": ["big"]}))
    with pytest.raises(InputError, match='lack the column "size"'):
        model.predict(pd.DataFrame({"other": [1]}))
    with pytest.raises(InputError, match=r"\$\.k"):
        EffortEstimator(Recipe(k=0)).fit(LINE, EFFORT)
    with pytest.raises(InputError, match='no recipe "magic"'):
        make_estimator("magic")
