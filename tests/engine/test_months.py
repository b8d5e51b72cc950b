"""A team's export, month after month: the project must hold what the latest export says."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from msgspec.structs import replace as changed

from engine.estimation.backlog import Backlog, Throughput
from engine.estimation.plan import estimate_all, fit_for
from engine.estimation.portfolio import Totals
from engine.importing.changes import Rulings
from engine.importing.draft import Decisions, Destination, Origin, make_draft
from engine.project.actuals import commit_all
from engine.project.estimate import Range
from engine.ranges.spread import CHANCES
from engine.storage.archive import open_project, save_project
from tests.data import drafted, project_from

ESTIMATE, SPENT = "Original Estimate", "Time Spent"
OPEN = {"Status": "Open", "Resolution": None, "Resolved": None}


def export(count=12, open_from=8):
    rows = {
        f"AB-{n + 1}": {
            "Summary": f"Change page {n}",
            "Issue Type": ("Bug", "Story")[n % 2],
            ESTIMATE: 3600 * (n + 2 + n % 3),
        }
        | (OPEN if n >= open_from else done(n + 1 + 5 * n % 7))
        for n in range(count)
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("Issue key")


def done(hours, resolution="Fixed"):
    return {"Status": "Closed", "Resolution": resolution, "Resolved": "2024-03-20", SPENT: 3600 * hours}


def with_item(items, key, cells):
    items = items.copy()
    items.loc[key, list(cells)] = list(cells.values())
    return items


def counted(project):
    return {one.name: one.inputs for one in project.planned if one.is_counted}


def committed(project):
    estimates = estimate_all(project, project.planned, fit_for(project, project.planned)[0])
    return commit_all(
        project.with_estimates(estimates), dict.fromkeys(range(len(estimates))), date(2024, 3, 1)
    )


def test_a_dropped_item_that_is_reopened_is_planned():
    first = with_item(export(), "AB-2", done(1, "Won't Fix"))
    draft = drafted(with_item(first, "AB-2", OPEN).to_csv(), project_from(first.to_csv()))
    assert "AB-2" in counted(draft.project)
    assert draft.notes[0] == 'Open again, and back in the plan: "AB-2".'
    assert draft.summary.endswith("open items go from 4 to 5")


def test_a_withdrawn_estimate_goes_but_a_typed_one_stays():
    project = project_from(export().to_csv())
    project = project.with_planned(0, project.planned[0].with_input(ESTIMATE, 99.0))
    newer = with_item(with_item(export(), "AB-9", {ESTIMATE: None}), "AB-10", {ESTIMATE: None})
    inputs = counted(project_from(newer.to_csv(), project))
    assert (inputs["AB-9"][ESTIMATE], ESTIMATE in inputs["AB-10"]) == (99, False)


def test_a_committed_item_that_is_dropped_leaves_the_total_until_it_is_reopened():
    project = committed(project_from(export().to_csv()))
    project = project_from(with_item(export(), "AB-9", done(0, "Duplicate")).to_csv(), project)
    assert (len(project.planned), set(counted(project))) == (4, {"AB-10", "AB-11", "AB-12"})
    assert "AB-9" in counted(project_from(export().to_csv(), project))


def test_a_reopened_item_has_its_notes_again_and_its_commitment_waits_for_the_final_actual(tmp_path):
    project = committed(project_from(export().to_csv()))
    project = project.with_planned(0, changed(project.planned[0], notes="Needs the new API"))
    finished = with_item(export(), "AB-9", done(5))
    project = project_from(
        with_item(finished, "AB-9", OPEN).to_csv(), project_from(finished.to_csv(), project)
    )
    assert (project.planned[-1].notes, project.ledger[0].actual) == ("Needs the new API", None)
    save_project(
        project_from(with_item(finished, "AB-9", done(8)).to_csv(), project), tmp_path / "p.precedent"
    )
    project = open_project(tmp_path / "p.precedent")
    assert (project.ledger[0].actual, len(project.finished)) == (8, 1)


def test_an_open_item_that_left_the_export_is_asked_about():
    project, newer = project_from(export().to_csv()), export().drop("AB-10").to_csv()
    review = drafted(newer, project).review
    assert '"AB-10"' in review.cautions[0]
    draft = drafted(newer, project, rulings=Rulings(removed=frozenset(review.vanished)))
    assert (set(counted(draft.project)), draft.review.cautions) == ({"AB-9", "AB-11", "AB-12"}, [])
    assert not drafted(export()[:8].to_csv(), project).review.cautions  # only finished items were exported


@pytest.mark.parametrize("seed", range(4))
def test_any_run_of_months_ends_where_the_last_export_does(seed):
    random, items = np.random.default_rng(seed), export(24, 16)
    project = project_from(items.to_csv())
    for month in range(4):
        events = [
            OPEN,
            done(month + 2),
            done(month + 5),
            done(1, "Duplicate"),
            {ESTIMATE: None},
            {ESTIMATE: 7200},
        ]
        for key in random.choice(items.index, 8):
            items = with_item(items, key, events[random.integers(len(events))])
        items = pd.concat([items, export(len(items) + 2, 0)[len(items) :]])
        project = project_from(items.to_csv(), project)
        waiting = items[items["Status"] == "Open"]
        assert {name: inputs.get(ESTIMATE, 0) for name, inputs in counted(project).items()} == dict(
            waiting[ESTIMATE].fillna(0) / 3600
        )
        assert project.cases.history.effort.sum() == items[SPENT][items["Resolution"] == "Fixed"].sum() / 3600


def test_uneven_weeks_are_not_also_taken_for_a_changing_rate():
    def change(spread, seed):
        efforts = np.random.default_rng(seed).gamma(spread**-2, spread**2, 52)
        return Throughput.of(pd.Series(pd.date_range("2024-01-01", periods=52, freq="7D")), efforts).change

    even, uneven = (np.median([change(spread, seed) for seed in range(30)]) for spread in (0.01, 0.8))
    # All that uneven weeks may add is the doubt about the average of the recent twenty.
    assert uneven == pytest.approx(np.hypot(even, 0.8 / np.sqrt(20)), rel=0.2)


def test_a_project_that_runs_long_when_it_overruns_is_late_only_once():
    weeks = Range(tuple(40 + 60 * np.array(CHANCES)), 70)
    total = Totals.simulate([weeks], 0, 0).range
    apart, together = (Backlog.of(total, 1.0, date(2026, 1, 1), 0, {0: weeks}, one) for one in (0, 1))
    assert together.weeks_at(0.5) == pytest.approx(70, rel=0.01)
    assert apart.weeks_at(0.5) == pytest.approx(40 + 60 * np.sqrt(0.5), rel=0.02)


def family():
    return with_item(export().assign(Parent=None), "AB-3", {"Parent": "AB-2", "Issue Type": "Sub-task"})


def test_items_that_become_sub_tasks_count_once():
    first = export().assign(Parent=None)
    newer = with_item(family(), "AB-9", {"Parent": "AB-10", "Issue Type": "Sub-task"})
    draft = drafted(newer.to_csv(), project_from(first.to_csv()))
    assert draft.project.cases.history.effort.sum() == first[SPENT].sum() / 3600
    assert (set(counted(draft.project)), draft.review.cautions) == ({"AB-10", "AB-11", "AB-12"}, [])
    again = project_from(first.to_csv(), draft.project)
    assert (again.cases.usable.sum(), len(counted(again))) == (8, 4)


@pytest.mark.parametrize("first", ["AB-2", "AB-3"])
def test_a_story_and_its_sub_task_may_come_in_different_files(first):
    def story_time(project):
        assert (project.cases.usable.sum(), len(counted(project))) == (7, 4)
        return project.cases.frame.set_index("Issue key")[SPENT]["AB-2"]

    items = with_item(with_item(family(), "AB-2", done(2)), "AB-3", done(3))
    later = {"AB-2": "AB-3", "AB-3": "AB-2"}[first]
    project = project_from(items.loc[[later, "AB-1"]].to_csv(), project_from(items.drop(later).to_csv()))
    assert story_time(project) == 5
    for key, hours, total in (("AB-3", 10, 12), ("AB-3", 10, 12), ("AB-2", 4, 14)):
        items = with_item(items, key, done(hours))
        assert story_time(project := project_from(items.loc[[key, "AB-1"]].to_csv(), project)) == total
    assert story_time(project_from(items.to_csv(), project)) == 14
    assert story_time(project_from(items.drop("AB-3").to_csv(), project)) == 4  # it was deleted


def test_an_export_that_comes_with_a_timesheet_reopens_items_too():
    first = with_item(export(), "AB-2", done(1, "Won't Fix"))
    hours = Origin("Date,User,Issue key,Hours\n2024-03-18,ann,AB-1,1\n2024-03-19,ann,AB-3,2\n")
    both = Origin(with_item(first, "AB-2", OPEN).to_csv()).joined_by([hours])
    draft = make_draft(both, Decisions(destination=Destination.HISTORY), project_from(first.to_csv()))
    assert "AB-2" in counted(draft.project)


def test_items_that_move_to_another_project_keep_their_notes_and_commitments():
    items = export().assign(**{"Issue id": 10_000 + np.arange(12) ** 2}).drop(["AB-2", "AB-4", "AB-5"])
    project = committed(project_from(items.to_csv()))
    project = project.with_planned(1, changed(project.planned[1], notes="Mine")).without_planned(3)
    project = project_from(with_item(items, "AB-9", done(5)).to_csv().replace("AB-", "OPS-"), project)
    assert [(one.name, one.notes) for one in project.planned] == [("OPS-10", "Mine"), ("OPS-11", "")]
    assert project.ledger[0].actual == 5
