from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import KFold

from engine import InputError
from engine.cases.editing import set_role
from engine.cases.filters import RowFilter
from engine.cases.schema import Role
from engine.evaluation.splits import Protocol, make_splits
from engine.importing.example import example_project
from engine.metrics import guessing_error, score

CASES = example_project().cases


def test_metrics_of_a_small_case():
    found = score(np.array([100.0, 200, 400]), np.array([125.0, 100, 440]))
    assert (found.mae, found.mse) == pytest.approx((55, (625 + 10_000 + 1_600) / 3))
    assert (found.mmre, found.mdmre, found.pred25) == pytest.approx((0.85 / 3, 0.25, 2 / 3))
    assert (found.sa, found.total_ratio) == pytest.approx((1 - 55 / (2 * 600 / 9), 665 / 700))


@given(st.lists(st.floats(1, 1e6), min_size=2, max_size=30))
def test_the_error_of_guessing_equals_the_sum_over_pairs(efforts):
    expected = 2 * sum(abs(a - b) for a, b in combinations(efforts, 2)) / len(efforts) ** 2
    assert guessing_error(np.array(efforts)) == pytest.approx(expected, abs=1e-6)


def test_folds_are_those_of_scikit_learn():
    expected = [
        test.tolist()
        for seed in (4, 5)
        for _, test in KFold(7, shuffle=True, random_state=seed).split(range(80))
    ]
    assert [split.test.tolist() for split in make_splits(CASES, Protocol(folds=7, repeats=2), 4)] == expected


@pytest.mark.parametrize("scheme", ["k-fold", "leave-one-out", "hold-out", "condition", "time"])
def test_no_group_is_on_both_sides(scheme):
    cases = set_role(CASES, ["Function points"], Role.GROUP)
    groups = cases.frame["Function points"].to_numpy()
    assert len(set(groups)) < 80
    for split in make_splits(
        cases, Protocol(scheme=scheme, train_on=RowFilter("Type", "is", ("New build",))), 0
    ):
        assert not set(groups[split.train]) & set(groups[split.test])


def test_time_order_trains_on_the_past_only():
    started = CASES.frame["Started"]
    splits = make_splits(CASES, Protocol(scheme="time", test_share=0.5), 0)
    assert [len(split.train) for split in splits] == [40, 48, 56, 64, 72]
    assert all(started[split.train].max() < started[split.test].min() for split in splits)


def test_a_condition_that_leaves_nothing_to_test_is_refused():
    with pytest.raises(InputError, match="none to test"):
        make_splits(
            CASES, Protocol(scheme="condition", train_on=RowFilter("Integrations", "at least", ("0",))), 0
        )
