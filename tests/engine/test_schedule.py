"""Durations, team sizes, the chances of a budget and a deadline, and design to cost."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace as changed
from scipy.stats import multivariate_normal, norm

from engine.cases import editing
from engine.cases.schema import Role
from engine.cases.targets import DURATION
from engine.errors import InputError
from engine.estimation.joint import Cloud
from engine.estimation.outlook import timings
from engine.estimation.plan import fit_for
from engine.project.actuals import commit, record_actual
from engine.project.conversions import Conversions
from engine.project.ledger import track_record
from engine.project.planned import Override, PlannedProject, Terms, Uncertain
from engine.project.terms import read_budget, with_deadline
from engine.project.timescale import Timescale
from engine.storage.archive import decode_project, encode_project, open_project
from tests.data import FIXTURES, project_from, timed_projects

HISTORY = timed_projects(150)
PROJECT = project_from(HISTORY.to_csv(index=False))
MONTHS = HISTORY["Duration (months)"]
PLAIN = HISTORY.drop(columns="Duration (months)")


def with_dates(first="Start date", last="End date"):
    start = pd.Timestamp("2018-01-15") + pd.to_timedelta(np.arange(150) * 13, unit="D")
    return PLAIN.assign(**{first: start, last: start + pd.to_timedelta((MONTHS * 30).round(), unit="D")})


@pytest.fixture
def estimate(precedent, tmp_path):
    def estimate(history, planned, *options):
        history.to_csv(tmp_path / "history.csv", index=False)
        (tmp_path / "new.csv").write_text(planned, encoding="utf-8")
        return precedent("estimate", tmp_path / "history.csv", tmp_path / "new.csv", *options)

    return estimate


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        ("Duration (months)", "months"),
        ("Actual_duration_weeks", "weeks"),
        ("Length", ""),
        ("Elapsed days", "days"),
        ("Development time (months)", "months"),
        ("Duration (working days)", "working days"),
        ("Projektdauer (Monate)", "months"),
        ("工期（月）", "months"),
    ],
)
def test_a_duration_is_found_and_is_never_a_feature(heading, unit):
    others = {"Planned duration": (MONTHS * 0.8).round(), "Test duration": (MONTHS / 4).round()}
    cases = project_from(PLAIN.assign(**others, **{heading: MONTHS}).to_csv(index=False)).cases
    assert (cases.with_role(Role.DURATION).name, cases.for_target(DURATION).unit) == (heading, unit)
    assert {one.name for one in cases.features} == {"Function points", "Kind", "Planned duration"}


def test_start_and_end_dates_give_days_but_a_ticket_s_wait_is_no_duration():
    cases = project_from(with_dates().to_csv(index=False)).cases.for_target(DURATION)
    assert (cases.target_column.name, cases.unit) == ("End date", "days")
    assert cases.effort.tolist() == (MONTHS * 30).round().tolist()
    for pair in (("Created", "Resolved"), ("Start date", "Planned end")):
        assert project_from(with_dates(*pair).to_csv(index=False)).cases.with_role(Role.DURATION) is None


def test_durations_neither_move_nor_hold_up_the_effort(estimate):
    spoiled = HISTORY.assign(**{"Duration (months)": ["ongoing", 0, *MONTHS[2:]]})
    timed, plain = (estimate(one, "Function points\n300\n", "--deadline", "9") for one in (spoiled, PLAIN))
    (first,), (second,) = timed["estimates"], plain["estimates"]
    assert (first["effort"], first["p90"]) == (second["effort"], second["p90"])
    assert first["duration"]["p10"] < first["duration"]["p50"] < first["duration"]["p90"]
    assert [second[key] for key in ("duration", "team", "chance_deadline", "chance_both")] == [None] * 4
    assert "no durations" in plain["notes"][-1]


def test_duration_team_and_finish_match_the_law_behind_the_history(estimate):
    (found,) = estimate(HISTORY, "Function points,Kind\n300,Web\n", "--start", "2027-01-01")["estimates"]
    months = found["duration"]["p50"]
    assert (months, found["duration"]["unit"]) == (pytest.approx(0.6 * 3000 ** (1 / 3), rel=0.08), "months")
    assert found["team"] == pytest.approx(found["effort"] / (160 * months))
    assert found["team_range"]["p10"] < found["team"] < found["team_range"]["p90"]
    assert (date.fromisoformat(found["finish"]["p50"]) - date(2027, 1, 1)).days == round(months * 30.4375)
    known = HISTORY.set_index("Project").loc[found["analogues"][0]["name"]]
    assert [found["analogues"][0][key] for key in ("size", "duration")] == known[
        ["Function points", "Duration (months)"]
    ].tolist()


@pytest.mark.parametrize("correlation", [-0.6, 0, 0.8])
def test_the_cloud_gives_the_joint_chance_of_its_errors(correlation):
    law = multivariate_normal(cov=[[1, correlation], [correlation, 1]])
    cloud = Cloud.of(law.rvs(500, random_state=0).T)
    for pair in ((0.5, 0.5), (0.8, 0.8), (0.3, 0.9), *cloud.frontier(0.7).T[::8]):
        assert cloud.chance_of_both(*pair) == pytest.approx(law.cdf(norm.ppf(pair)), abs=0.02)
    assert [cloud.chance_of_both(*pair) for pair in cloud.frontier(0.7).T] == pytest.approx(
        np.full(len(cloud.frontier(0.7).T), 0.7), abs=0.002
    )
    assert (cloud.chance_of_both(1, 0.37), cloud.chance_of_both(0, 0.9)) == (pytest.approx(0.37), 0)


def test_the_chances_hold_on_unseen_projects_where_a_product_would_not(estimate):
    new, random = timed_projects(600, seed=1), np.random.default_rng(2)
    usual = 10 * new["Function points"] * np.where(new["Kind"] == "Web", 1, 1.5)
    limits = {
        "Budget": usual * random.lognormal(0.1, 0.2, 600),
        "Deadline": 0.6 * usual ** (1 / 3) * random.lognormal(0.05, 0.1, 600),
    }
    planned = new[["Project", "Function points", "Kind"]].assign(**limits).round(2)
    found = pd.DataFrame(estimate(timed_projects(400), planned.to_csv(index=False))["estimates"])
    kept = (new["Effort (hours)"] <= planned["Budget"]) & (new["Duration (months)"] <= planned["Deadline"])
    assert found["chance_both"].mean() == pytest.approx(kept.mean(), abs=0.04)
    assert (found["chance_budget"] * found["chance_deadline"]).mean() < kept.mean() - 0.05
    low, high = (found["duration"].str.get(key) for key in ("p10", "p90"))
    assert 0.76 <= new["Duration (months)"].between(low, high).mean() <= 0.85


def test_an_unknown_or_uncertain_size_makes_both_errors_go_together():
    project = project_from(timed_projects(150, correlation=0).to_csv(index=False))
    planned = [
        PlannedProject("x", {"Kind": "Web"} | size)
        for size in ({"Function points": 300.0}, {"Function points": Uncertain(50, 300, 2000)}, {})
    ]
    known, *others = (
        cloud.correlation for _, cloud in timings(project, planned, fit_for(project, planned)[1])
    )
    assert abs(known) < 0.2 < 0.4 < min(others)


def test_a_budget_buys_the_size_whose_p80_it_is(estimate):
    (found,) = estimate(HISTORY, "Function points,Kind\n500,Web\n", "--budget", "3k")["estimates"]
    assert found["budget_shortfall"] == pytest.approx(found["p80"] - 3000)
    planned = f"Function points,Kind\n{found['buys']['size']},Web\n"
    (smaller,) = estimate(HISTORY, planned, "--budget", "3000")["estimates"]
    assert (smaller["p80"], smaller["chance_budget"]) == (
        pytest.approx(3000, rel=0.02),
        pytest.approx(0.8, abs=0.02),
    )
    assert estimate(HISTORY, planned, "--budget", "1")["estimates"][0]["buys"]["bound"] == -1


@pytest.mark.parametrize(
    ("headings", "cells", "budget", "deadline"),
    [
        ("Budget,Deadline", "4000,9", 4000, 9),
        ("Vendor bid (person-days),Deadline (weeks)", "500,52", 4000, 52 * 7 / 30.4375),
        ("Budget_hours,Start date,Due date", "4000,2027-01-01,2027-07-01", 4000, 181 / 30.4375),
        ("Budget,Deadline", '"4,000 h",1 year', 4000, 12),
        ("Budget owner,Budget (EUR)", "Finance,90000", None, None),
    ],
)
def test_limits_come_from_the_planned_file_in_any_unit(estimate, headings, cells, budget, deadline):
    found = estimate(HISTORY, f"Project,Function points,{headings}\nA,300,{cells}\n")
    assert [found["estimates"][0][key] for key in ("budget", "deadline")] == pytest.approx([budget, deadline])
    assert (
        bool(found["unused_columns"])
        == any("cost of an hour" in note for note in found["notes"])
        == (not budget)
    )


def test_typed_limits():
    priced = replace(PROJECT, conversions=Conversions(hourly_rate=100, currency="EUR"))
    assert [read_budget(priced, text) for text in ("2.5k", "100 days", "€250k")] == [2500, 800, 2500]
    assert [with_deadline(PROJECT, Terms(), text).deadline for text in ("9", "9m", "1.5 years")] == [9, 9, 18]
    due = with_deadline(PROJECT, Terms(deadline=3), "30 June 2027")
    assert due == Terms(due=date(2027, 6, 30))
    assert Timescale.of(PROJECT.cases, PROJECT.conversions).deadline(due, date(2028, 1, 1)) == 0
    for text in ("-5", "0", "soon", "$5,000"):
        with pytest.raises(InputError):
            read_budget(priced, text)


def test_a_history_in_money_has_a_team_only_with_a_rate():
    cases = editing.set_unit(PROJECT.cases, "Effort (hours)", "k€")
    assert Timescale.of(cases, Conversions()).people is None
    assert Timescale.of(cases, Conversions(hourly_rate=100, currency="EUR")).people == pytest.approx(10 / 160)
    assert Timescale.of(cases, Conversions(hourly_rate=100, currency="USD")).people is None


def test_a_refresh_takes_changed_limits_and_keeps_edited_ones():
    table = "Project,Function points,Budget,Deadline\nA,300,{},9\n"
    project = project_from(table.format(4000), PROJECT, "planned")
    project = project.with_planned(0, changed(project.planned[0], terms=Terms(4000, 12)))
    assert project_from(table.format(5000), project, "planned").planned[0].terms == Terms(5000, 12)
    other = project.with_cases(editing.set_role(project.cases, ["Function points"], Role.EFFORT))
    assert (other.planned[0].terms, "4000 hours" in other.planned[0].notes) == (Terms(deadline=12), True)


@pytest.mark.parametrize(("history", "duration"), [(HISTORY, 9.0), (with_dates(), 270.0)])
def test_the_ledger_and_the_track_record_cover_both_targets(history, duration):
    planned = PlannedProject(
        "New", {"Function points": 300.0, "Kind": "Web"}, override=Override(900, "a bid")
    )
    project = project_from(history.to_csv(index=False)).with_planned(0, planned)
    forecaster, scheduler = fit_for(project, [planned])
    estimate, ((timed, _),) = forecaster.estimate(project, planned), timings(project, [planned], scheduler)
    project = commit(project.with_estimates([estimate]), 0, date(2026, 1, 5), timed)
    assert commit(project, 0, date(2026, 1, 6), timed) is project
    assert [one.standing for one in project.ledger] == [(900, estimate.range), (timed.effort, timed.range)]
    project = decode_project(encode_project(record_actual(project, 0, 3000, date(2026, 10, 1), duration)))
    assert [one.actual for one in project.ledger] == [3000, duration]
    efforts, durations = track_record(project.ledger), track_record(project.ledger, DURATION)
    assert (efforts.finished, efforts.held, efforts.ratio) == (1, 1, pytest.approx(3000 / 900))
    assert (durations.finished, durations.ratio) == (1, pytest.approx(duration / timed.effort))


def test_the_first_release_s_commitments_keep_the_range_that_their_override_moved():
    project = open_project(FIXTURES / "format-1.precedent")
    overridden = [one for one in project.ledger if one.planned.override]
    assert overridden
    for entry in overridden:
        assert entry.standing[1].at(0.5) == pytest.approx(entry.planned.override.effort)
    assert decode_project(encode_project(project)).ledger == project.ledger


def test_evaluation_measures_durations(precedent, tmp_path):
    HISTORY.to_csv(path := tmp_path / "history.csv", index=False)
    found = precedent(
        "evaluate", path, "--target", "duration", "--recipes", "recommended,median", "--repeats", "1"
    )
    errors = {one["recipe"]: one["mae"] for one in found["results"]}
    assert errors["median"] == pytest.approx((MONTHS - MONTHS.median()).abs().mean(), rel=0.03)
    assert errors["recommended"] < 0.8 * errors["median"]
    assert precedent("inspect", path)["duration"] == "Duration (months)"
    PLAIN.to_csv(path, index=False)
    assert "role of duration" in precedent("evaluate", path, "--target", "duration")
