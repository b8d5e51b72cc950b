from datetime import date

import numpy as np
import pytest
from msgspec.structs import replace
from scipy.stats import norm

from engine import InputError
from engine.cases import editing
from engine.cases.schema import Role
from engine.estimation.forecaster import Forecaster
from engine.estimation.portfolio import Totals
from engine.estimation.what_if import WhatIf
from engine.importing.example import example_project
from engine.project.actuals import commit, record_actual
from engine.project.conversions import Conversions
from engine.project.estimate import Range
from engine.project.inputs import read_typed
from engine.project.ledger import track_record
from engine.project.planned import LeftOut, Override, PlannedProject, Uncertain
from engine.project.project import Project
from engine.ranges.spread import CHANCES
from engine.recipe import RECIPES
from engine.runtime.memo import Memo
from tests.data import as_cases, projects

PROJECT = example_project()
FORECASTER, PLANNED = Forecaster.fit(PROJECT), PROJECT.planned[0]
ESTIMATE = FORECASTER.estimate(PROJECT, PLANNED)
SIZE = "Function points"


@pytest.mark.parametrize("name", ["recommended", "analogy", "shap"])
def test_drivers_run_without_a_gap_from_a_typical_project_to_the_estimate(name):
    project = PROJECT.with_recipe(RECIPES[name])
    estimate = Forecaster.fit(project).estimate(project, PLANNED)
    drivers, effort = estimate.drivers, PROJECT.cases.effort
    assert drivers[0].before == pytest.approx(
        effort.mean() if name == "shap" else np.exp(np.log(effort).mean()), rel=0.1
    )
    assert [one.after for one in drivers] == [*(one.before for one in drivers[1:]), estimate.effort]
    assert (drivers[-1].name, estimate.drivers_multiply) == ("The analogues' own results", name != "shap")
    assert (SIZE, 420) in [(one.name, one.value) for one in drivers]


def test_synthetic_analogues_name_their_parents_and_go_with_them():
    project = PROJECT.with_recipe(RECIPES["analogy"].changed(mixup={"kind": "classic"}, k=9))
    forecaster = Forecaster.fit(project)
    parent = next(one for one in forecaster.estimate(project, PLANNED).analogues if one.case is None).parents[
        0
    ]
    case = project.cases.frame["Project"].tolist().index(parent)
    after = forecaster.estimate(project, replace(PLANNED, left_out=(LeftOut(case, parent, "why"),)))
    assert not any(parent in one.name for one in after.analogues)
    assert len(project.cases) == 80


def test_a_left_out_analogue_stays_left_out_when_other_rows_are_deleted():
    first = max(ESTIMATE.analogues, key=lambda one: one.case)
    project = PROJECT.with_planned(0, replace(PLANNED, left_out=(LeftOut(first.case, first.name, "odd"),)))
    project = project.with_cases(editing.delete_rows(project.cases, [0]))
    after = Forecaster.fit(project).estimate(project, project.planned[0])
    assert (first.name in [one.name for one in after.analogues], len(after.analogues)) == (False, 20)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("300 to 450", Uncertain(300, 375, 450)),
        ("300-450", Uncertain(300, 375, 450)),
        ("300 / 350 / 1,450", Uncertain(300, 350, 1450)),
        ("-5", -5),
        ("1e-3", 0.001),
        ("n/a", None),
    ],
)
def test_typed_spans(text, expected):
    assert read_typed(PROJECT.cases, SIZE, text) == expected


def test_an_uncertain_input_widens_the_range_and_keeps_the_estimate():
    unsure = FORECASTER.estimate(PROJECT, PLANNED.with_input(SIZE, Uncertain(200, 420, 900)))
    before, after = (np.log(one.range.at(0.9) / one.range.at(0.1)) for one in (ESTIMATE, unsure))
    assert unsure.effort == ESTIMATE.effort == pytest.approx(unsure.range.at(0.5))
    # Independent spreads add as squares. That triangle's 10th and 90th percentiles are 324 and 717.
    low, high = (
        FORECASTER.estimate(PROJECT, PLANNED.with_input(SIZE, size)).effort for size in (324.0, 717.0)
    )
    assert after == pytest.approx(np.hypot(before, np.log(high / low)), rel=0.15)
    with pytest.raises(InputError, match="from low to high"):
        read_typed(PROJECT.cases, SIZE, "450 to 300")


def test_what_if_agrees_with_changing_the_input():
    what_if = WhatIf(FORECASTER, PROJECT.cases, PLANNED)
    tornado, curve = what_if.tornado(), what_if.curve(SIZE)
    assert tornado[0].name == SIZE
    for response in (*tornado[:3], curve):
        for value, effort in response.ends:
            assert FORECASTER.estimate(
                PROJECT, PLANNED.with_input(response.name, value)
            ).effort == pytest.approx(effort)
    others, _ = what_if.cross_check(ESTIMATE.effort, memo := Memo())
    assert what_if.cross_check(5 * max(others.values()), memo)[1] == list(others)


def test_a_history_that_cannot_support_an_estimate_and_a_tiny_one_say_so():
    features, effort = projects(60)
    noise = Project(as_cases(features, np.random.default_rng(0).permutation(effort)))
    estimate = Forecaster.fit(noise).estimate(noise, PlannedProject("x", {"size": 200.0}))
    assert (estimate.is_supported, ESTIMATE.is_supported) == (False, True)
    assert "A measure of size" in estimate.cautions[0]
    tiny = Project(as_cases(features[:5], effort[:5]))
    assert any(
        "cannot promise" in text for text in Forecaster.fit(tiny).estimate(tiny, PlannedProject("x")).cautions
    )


def test_conversions():
    conversions = Conversions(hours_a_day=7.5, days_a_month=18, hourly_rate=100, currency="EUR")
    assert conversions.equivalents(2, "person-months") == [
        (270, "hours"),
        (36, "person-days"),
        (27_000, "EUR"),
    ]
    assert conversions.equivalents(2, "EUR") == []


def test_a_price_index_brings_the_past_to_the_latest_prices():
    cases = editing.set_prices(
        editing.set_unit(PROJECT.cases, "Effort (hours)", "EUR"), {2018: 100, 2020: 110, 2021: 121}
    )
    years, factors = cases.frame["Started"].dt.year, cases.effort / PROJECT.cases.effort
    assert [factors[years == year][0] for year in (2018, 2019, 2020, 2023)] == pytest.approx(
        [1.21, 121 / 105, 1.1, 1]
    )
    assert cases.set_aside_counts == {"No price index for its year": (years < 2018).sum()}


def test_a_total_lies_between_independent_and_fully_shared_overruns():
    one = Range(tuple(100 * np.exp(0.5 * norm.ppf(CHANCES))), 100 * np.exp(0.125))
    apart, usual, shared = (Totals.simulate([one] * 50, correlation, 0).range for correlation in (0, 0.3, 1))
    deviation = np.sqrt(50 * (np.exp(0.25) - 1)) * one.expected
    assert apart.at(0.8) == pytest.approx(50 * one.expected + 0.8416 * deviation, rel=0.01)
    assert shared.at(0.8) == pytest.approx(50 * one.at(0.8), rel=0.01)
    assert 50 * one.at(0.5) < apart.at(0.5) < apart.at(0.8) < usual.at(0.8) < shared.at(0.8)
    assert Totals.simulate([one], 0.3, 0).range.at(0.8) == pytest.approx(one.at(0.8), rel=0.02)


def test_a_commitment_never_changes_and_the_track_record_judges_the_override():
    project = PROJECT.with_planned(0, replace(PLANNED, override=Override(9_000, "new supplier")))
    with pytest.raises(InputError, match="not ready"):
        commit(project, 0, date(2026, 1, 5))
    project = commit(project.with_estimates([ESTIMATE]), 0, date(2026, 1, 5))
    (entry,) = project.ledger
    project = project.with_column_renamed(SIZE, "Size").with_recipe(RECIPES["analogy"])
    project = record_actual(
        project.with_planned(0, replace(project.planned[0], name="CRM")), 0, 9_900, date(2026, 9, 1)
    )
    assert project.ledger == (replace(entry, actual=9_900, case=80),)
    record = track_record(project.ledger)
    assert (record.finished, record.held, record.ratio) == (1, 0, pytest.approx(1.1))
    assert entry.standing == (9_000, ESTIMATE.range)
    assert project.cases.frame.iloc[-1][["Project", "Size", "Effort (hours)"]].tolist() == ["CRM", 420, 9_900]
    started = project.cases.frame[project.cases.with_role(Role.DATE).name].iloc[-1]
    assert started.date() == date(2026, 1, 5)
    assert [one.name for one in project.planned] == ["Field service app"]
