"""More scope never costs less, and a small step stays small: for any history."""

import numpy as np
import pandas as pd
import pytest

from engine import InputError, make_estimator
from engine.analogy.smooth_weights import tilted
from engine.cases.editing import set_direction, set_kind
from engine.features.direction import Direction
from engine.importing.example import example_project
from engine.recipe import RECIPES
from engine.storage.archive import decode_project, encode_project
from engine.tables.options import Kind
from engine.trend.profile import with_slopes_between
from tests.data import ROOT, imported, needs_data, projects

SHAPES = {
    "power": lambda size: size**1.1,
    "cliff": lambda size: np.where(size > np.median(size), 100.0, 1.0),
    "dip": lambda size: size * np.exp(1.2 * np.sin(3 * np.log(size))),
    "cubic": lambda size: size**3.0,
    "plateau": lambda size: np.minimum(size, np.median(size)),
}


def awkward_history(count, shape, seed):
    """Two sizes that go together, a feature that falls as they grow, and gaps."""
    random, (features, effort) = np.random.default_rng(seed), projects(count, seed, noise=0.5)
    size = features["size"].to_numpy()
    features["screens"] = np.round(size / 20 * random.lognormal(0, 0.5, count))
    features["reuse"] = -np.log(size) + random.normal(0, 0.5, count)
    return features.mask(random.random(features.shape) < 0.05 * (count > 10)), effort / size * SHAPES[shape](
        size
    )


def log_steps(model, project, name, low, high):
    """Of the estimate and P80, for each step of 1%."""
    values = low * 1.01 ** np.arange(np.log(high / low) / np.log(1.01))
    new = project.iloc[[0] * len(values)].assign(**{name: values})
    return np.diff(np.log([model.predict(new), model.predict_quantiles(new, [0.8])[:, 0]]))


def assert_rises_smoothly(steps):
    assert steps.min() > -1e-6
    assert steps.max() < np.log(1.03)
    assert steps.sum(axis=1).min() > 0.1


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("count", [5, 14, 90])
def test_the_estimate_and_the_budget_rise_smoothly_with_size(count, shape):
    features, effort = awkward_history(count, shape, seed=count + len(shape))
    model = make_estimator().fit(features, effort)
    for row, unknown in enumerate([[], ["screens", "reuse"], ["language", "complexity", "team"]]):
        project = features.iloc[[row]].assign(**dict.fromkeys(unknown, np.nan))
        assert_rises_smoothly(log_steps(model, project, "size", 5, 20_000))


@pytest.mark.parametrize(
    "changes", [{"k": 1}, {"threshold": 0.8}, {"similarity": "grey", "scaling": "range"}]
)
def test_also_with_other_ways_to_retrieve(changes):
    features, effort = awkward_history(50, "dip", 1)
    model = make_estimator(RECIPES["recommended"].changed(**changes)).fit(features, effort)
    assert_rises_smoothly(log_steps(model, features, "size", 5, 20_000))


def test_also_where_small_tasks_go_wrong_far_more_than_large_ones():
    random = np.random.default_rng(0)
    tasks = pd.DataFrame({"estimate": random.lognormal(1, 1, 1_500)})
    effort = tasks["estimate"] ** 0.5 * random.lognormal(0, np.where(tasks["estimate"] < 3, 1.5, 0.1))
    assert_rises_smoothly(log_steps(make_estimator().fit(tasks, effort), tasks, "estimate", 0.05, 200))


@pytest.mark.parametrize("seed", range(4))
def test_a_larger_t_shirt_size_never_costs_less(seed):
    random, (features, effort) = np.random.default_rng(seed), projects(40, seed)
    ranks, levels = random.integers(0, 5, 40), ["XS", "S", "M", "L", "XL"]
    features["shirt"] = pd.Categorical.from_codes(ranks, levels, ordered=True)
    model = make_estimator().fit(features, effort * np.array([1, 4, 2.5, 9, 8])[ranks])
    for row in range(5):
        new = features.iloc[[row] * 5].assign(shirt=levels)
        figures = np.array([model.predict(new), model.predict_quantiles(new, [0.8])[:, 0]])
        assert (np.diff(figures) > 0).all()


@needs_data
def test_function_points_on_ebspm():
    training = imported("ebspm.xlsx", "Actual_cost_EUR").training
    model = make_estimator().fit(training.features, training.effort)
    assert_rises_smoothly(log_steps(model, training.features[100:], "Functional_size_FP", 2, 10_000))
    new = training.features.iloc[[100, 100]].assign(Functional_size_FP=[120, 6_000])
    routine, giant = np.diff(np.log(model.predict_quantiles(new, [0.1, 0.9]))).ravel()
    assert giant > 1.25 * routine


def test_a_direction_can_be_set_and_cleared():
    features, effort = projects(150, noise=0.1)
    effort = effort * np.array([0, 1, 1.2, 3, 3.5, 3, 1.8, 1.8])[features["team"].astype(int)]
    new = features.iloc[[0] * 7].assign(team=np.arange(1.0, 8))

    def steps(direction):
        return np.diff(
            np.log(make_estimator(directions={"team": direction}).fit(features, effort).predict(new))
        )

    assert steps("free").min() < -0.1 < 0.1 < steps("free").max()
    assert steps("rising").min() > 0
    assert steps("falling").max() < 1e-9


@pytest.mark.parametrize(
    ("directions", "message"),
    [
        ({"sise": "rising"}, "no feature"),
        ({"size": "up"}, "choose from"),
        ({"language": "rising"}, "no order"),
    ],
)
def test_a_wrong_direction_is_refused(directions, message):
    with pytest.raises(InputError, match=message):
        make_estimator(directions=directions).fit(*projects(10))


def test_a_direction_is_saved_makes_estimates_stale_and_rests_while_there_is_no_order():
    before = example_project()
    project = before.with_cases(set_direction(before.cases, ["Integrations"], Direction.FALLING))
    assert project.estimate_digest(project.planned[0]) != before.estimate_digest(before.planned[0])
    assert decode_project(encode_project(project)).cases.history.directions == {"Integrations": "falling"}
    assert not set_kind(project.cases, ["Integrations"], Kind.CATEGORY).history.directions


def test_the_command_line_sets_a_direction(precedent, tmp_path):
    history, new = ROOT / "tests/fixtures/statistics/negative-size.csv", tmp_path / "new.csv"
    new.write_text("Size,Lang,Exp,Integrations\n300,B,1,5\n300,B,8,5\n")

    def change(*arguments):
        junior, senior = precedent("estimate", *arguments)["estimates"]
        return senior["effort"] / junior["effort"]

    assert change(history, new) < 0.8
    assert change(history, new, "--direction", "Exp=rising") >= 1 - 1e-9
    precedent("import", tmp_path / "p.precedent", history, "--direction", "Exp=rising")
    assert change(tmp_path / "p.precedent", new) >= 1 - 1e-9
    assert "cannot have a direction" in precedent("inspect", history, "--direction", "Lang=rising")


def test_bounding_slopes_leaves_alone_a_profile_that_keeps_to_them():
    random, knots = np.random.default_rng(0), np.linspace(0, 5.5, 12)
    slopes = np.diff(with_slopes_between(random.normal(size=(50, 12)).cumsum(axis=1), knots, 0.2, 1.5)) / 0.5
    assert (slopes.min(), slopes.max()) == pytest.approx((0.2, 1.5))
    tame = random.uniform(0.1, 0.75, (50, 12)).cumsum(axis=1)
    assert with_slopes_between(tame, knots, 0.2, 1.5) == pytest.approx(tame)


def test_tilted_weights_give_the_mean_that_is_asked_for_if_any_can():
    weights, residuals = np.array([0.5, 0.5]), np.array([0.0, 1.0])
    assert tilted(weights, residuals, 0.7) == pytest.approx([0.3, 0.7])
    assert not len(tilted(weights, residuals, 1.2))
