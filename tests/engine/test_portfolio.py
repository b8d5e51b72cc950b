"""Totals, priorities, backlogs, judgements and the productivity trend."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace as changed
from scipy.stats import norm

from engine.analyses.productivity import groupings, productivity
from engine.cases import editing
from engine.cases.targets import EFFORT
from engine.estimation.backlog import Backlog, Throughput
from engine.estimation.forecaster import Forecaster
from engine.estimation.portfolio import Totals, reach
from engine.estimation.shared_overrun import shared_overrun
from engine.project.actuals import commit_all
from engine.project.estimate import Range
from engine.project.judgement import judged
from engine.project.planned import Judgement, Override, PlannedProject, ThreePoint
from engine.project.project import Project
from engine.ranges.spread import CHANCES
from engine.storage.archive import save_project
from tests.data import imported, needs_data, project_from, timed_projects

HISTORY = timed_projects(120)
PLANNED = """Project,Function points,Kind,Priority,Optimistic,Most likely,Pessimistic
Last,200,Web,Low,,,
First,300,Batch,Highest,,,
Judged,,,High,500,800,2000
"""


def normal(mean, deviation):
    return Range(tuple(mean + deviation * norm.ppf(CHANCES)), mean)


@pytest.fixture
def files(tmp_path):
    HISTORY.to_csv(tmp_path / "history.csv", index=False)
    (tmp_path / "new.csv").write_text(PLANNED, encoding="utf-8")
    return tmp_path / "history.csv", tmp_path / "new.csv"


def test_shares_of_risk_and_running_totals_are_those_of_normal_sums():
    totals = Totals.simulate([normal(100, 10), normal(500, 20), normal(200, 20)], 0, 0)
    assert totals.risk_shares == pytest.approx([1 / 9, 4 / 9, 4 / 9], abs=0.015)
    assert totals.running_at(0.8) == pytest.approx(
        [100, 600, 800] + norm.ppf(0.8) * np.sqrt([100, 500, 900]), abs=1
    )
    assert [reach(totals.chances_within(np.array([budget]))) for budget in (100, 615, 622, 900)] == [
        0,
        1,
        2,
        3,
    ]


def test_a_total_is_never_below_its_largest_project():
    def skewed(middle):  # whose calibrated mean is below its curve's own, as it often is
        return Range(tuple(middle * np.exp(norm.ppf(CHANCES))), 1.1 * middle)

    totals = Totals.simulate([skewed(10), skewed(1_000), skewed(50)], 0, 0)
    first, second, third = totals.running_at(0.8)
    assert (second - skewed(1_000).at(0.8), third - second) == pytest.approx((11, 55), rel=0.6)
    assert (first, totals.expected) == pytest.approx((skewed(10).at(0.8), 1.1 * 1_060))


# The 30 years that this seed draws at 0.6 have a correlation of 0.69.
@pytest.mark.parametrize(("shared", "low", "high"), [(0, 0, 0.1), (0.6, 0.57, 0.81)])
def test_the_shared_overrun_comes_from_the_history(shared, low, high):
    random, years = np.random.default_rng(3), np.repeat(np.arange(1995, 2025), 8)
    luck = np.sqrt(shared) * random.normal(size=30)[years - 1995] + np.sqrt(1 - shared) * random.normal(
        size=240
    )
    size = random.lognormal(5, 0.8, 240).round()
    table = pd.DataFrame({"Year": years, "Size": size, "Effort": (10 * size * np.exp(0.4 * luck)).round()})
    project, undated = (project_from(one.to_csv(index=False)) for one in (table, table.drop(columns="Year")))
    found = shared_overrun(project, Forecaster.fit(project))
    assert (found.source, low <= found.correlation <= high) == ("history", True)
    assert shared_overrun(undated, Forecaster.fit(undated)).correlation == 0.3
    assert shared_overrun(replace(project, shared_overrun=0.9), None).correlation == 0.9


def test_a_budget_reaches_down_the_list_in_order_of_priority(precedent, files, tmp_path):
    last, first, own = precedent("estimate", *files)["estimates"]
    assert first["running_p80"] == pytest.approx(first["p80"])
    assert first["running_p80"] < own["running_p80"] < last["running_p80"]
    assert (own["is_judgement"], own["p10"], own["effort"], own["p90"]) == (
        True,
        pytest.approx(500),
        800,
        pytest.approx(2000),
    )
    budget, path = round(own["running_p80"] + 10), tmp_path / "out.xlsx"
    total = precedent("estimate", *files, "--total-budget", budget, "--export", path)["total"]
    assert (total["reach"], total["p80"]) == (2, pytest.approx(last["running_p80"]))
    assert total["chance_budget"] < 0.8
    assert total["expected"] == pytest.approx(sum(one["expected"] for one in (last, first, own)))
    sheets = pd.read_excel(path, sheet_name=None, engine="calamine")
    assert sheets["Total"].set_index("Figure").loc["Total, P80"].tolist() == [
        pytest.approx(total["p80"]),
        "hours",
    ]
    assert sheets["Inputs"]["Function points"][:2].tolist() == [200, 300]


def test_ticks_count_and_overrides_do_not(precedent, tmp_path):
    project, path = (
        project_from(PLANNED, project_from(HISTORY.to_csv(index=False)), "planned"),
        tmp_path / "p.precedent",
    )

    def estimate(**changes):
        save_project(project.with_planned(1, changed(project.planned[1], **changes)), path)
        return precedent("estimate", path)

    plain, wished, fewer = estimate(), estimate(override=Override(1500, "a bid")), estimate(is_ticked=False)
    assert wished["total"]["p80"] == plain["total"]["p80"]
    assert wished["estimates"][1]["chance_override"] < 0.05
    assert fewer["total"]["expected"] == pytest.approx(
        plain["total"]["expected"] - plain["estimates"][1]["expected"]
    )


def test_judgements_need_no_history(precedent, tmp_path):
    judgement = Judgement(ThreePoint(50, 100, 200), ThreePoint(1, 2, 4))
    assert judged("x", judgement.effort, EFFORT).range.expected == pytest.approx(
        100 * np.exp((np.log(2) / norm.ppf(0.9)) ** 2 / 2), rel=0.005
    )
    project = Project(
        editing.blank_history(), planned=tuple(PlannedProject(name, judgement=judgement) for name in "AB")
    )
    project = commit_all(project, {0: None, 1: None}, date(2027, 1, 4))
    assert [(one.recipe_name, one.standing[0]) for one in project.ledger] == [("Judgement", 100)] * 2
    save_project(project, path := tmp_path / "p.precedent")
    found = precedent("estimate", path, "--budget", "200", "--deadline", "2")
    assert [found["estimates"][0][key] for key in ("chance_budget", "chance_deadline")] == pytest.approx(
        [0.9, 0.5]
    )
    assert 200 < found["total"]["effort"] < found["total"]["expected"]
    save_project(project.with_planned(2, PlannedProject("C")), path)
    assert "at least 3" in precedent("estimate", path)


def test_a_judgement_that_does_not_rise_is_refused(precedent, files):
    files[1].write_text(PLANNED.replace("500,800", "900,800"), encoding="utf-8")
    assert "Row 4" in precedent("estimate", *files)


def test_a_typed_capacity_divides_the_total_unless_one_project_takes_longer(precedent, files):
    found = precedent("estimate", *files, "--capacity", "40", "--start", "2027-01-04", "--due", "2030-06-30")
    assert found["backlog"]["weeks"]["p80"] == pytest.approx(found["total"]["p80"] / 40, rel=0.01)
    chances = [one["chance_by_due"] for one in found["estimates"]]
    assert chances[0] < chances[2] < chances[1]
    quick = precedent("estimate", *files, "--capacity", "100k")
    longest = max(one["duration"]["p50"] for one in quick["estimates"] if one["duration"])
    assert quick["backlog"]["weeks"]["p50"] == pytest.approx(longest * 30.4375 / 7, rel=0.01)


def test_the_weekly_rate_is_the_recent_one_and_dates_agree_with_what_fits():
    days = pd.Series([*pd.date_range("2025-01-01", periods=364), pd.Timestamp("2052-03-01"), pd.NaT])
    throughput = Throughput.of(days, np.repeat([1.0, 10.0], [200, 166]))
    assert (throughput.rate, throughput.until) == (70, date(2025, 12, 30))
    totals = Totals.simulate([normal(70, 5)] * 10, 0, 0)
    backlog = Backlog.of(totals.range, throughput, date(2026, 1, 1), 0, {})
    assert backlog.weeks_at(0.5) == pytest.approx(10, rel=0.05)
    assert backlog.chances_by(totals, backlog.finish(0.8))[-1] == pytest.approx(0.8, abs=0.025)
    assert not backlog.chances_by(totals, date(2025, 1, 1)).any()
    assert Throughput.of(days[:10], np.ones(10)) is None


def test_productivity_by_year_and_category(precedent, tmp_path):
    years, kinds, size = (
        np.repeat([2020, 2021, 2022], 12),
        np.tile(["A", "B"], 18),
        np.arange(36) % 7 * 20 + 50,
    )
    rate = (30 - 10 * (years - 2020)) * np.where(kinds == "A", 1, 1.2)
    table = pd.DataFrame(
        {
            "Year": years,
            "Kind": kinds,
            "Team size": 3 + np.arange(36) % 4,
            "Function points": size,
            "Effort": size * rate,
        }
    )
    table.to_csv(path := tmp_path / "h.csv", index=False)
    found = precedent("trend", path, "--by", "Kind")
    assert (found["size"], found["is_clear"]) == ("Function points", True)
    assert [one["median"] for one in found["years"]] == pytest.approx([33, 22, 11])
    assert {one["category"]: one["median"] for one in found["categories"]} == pytest.approx(
        {"A": 20, "B": 24}
    )


@needs_data
def test_the_cost_of_a_function_point_fell_in_ebspm():
    found = productivity(imported("ebspm.xlsx", "Actual_cost_EUR"))
    assert (found.turn.median, found.ends[1].median) == pytest.approx((3800, 1000), rel=0.02)


def test_a_number_with_few_values_can_serve_as_a_category():
    row = np.arange(80)
    table = pd.DataFrame(
        {
            "Size": 10 + row,
            "Six": np.where(row % 11, row % 6, np.nan),
            "Seven": row % 7,
            "Wider": np.where(row < 60, row % 2, row % 13),
            "Platform": np.where(row % 3, "Web", "Core"),
            "Hours": 100 + row * 37 % 61,
        }
    )
    cases = project_from(table.to_csv(index=False)).cases
    assert [one.name for one in cases.features] == ["Size", "Six", "Seven", "Wider", "Platform"]
    assert [one.name for one in groupings(cases)] == ["Six", "Platform"]
