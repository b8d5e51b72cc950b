"""The second import."""

from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace as changed

from engine import InputError
from engine.cases import editing
from engine.cases.identity import NEW
from engine.cases.schema import Role
from engine.estimation.forecaster import Forecaster
from engine.estimation.movement import movements
from engine.importing.changes import Rulings
from engine.importing.refresh import refresh
from engine.importing.review import Fate
from engine.project.actuals import commit, record_actual, void
from engine.project.ledger import ledger_table, track_record
from engine.project.planned import Override, PlannedProject, Uncertain
from engine.project.project import Project
from engine.storage.archive import decode_project, encode_project, open_project, save_project
from engine.tables.options import Kind, ReadOptions
from tests.data import FIXTURES, drafted, project_from, projects

FILES, HISTORY = FIXTURES / "refresh", FIXTURES / "cells" / "history.csv"
FIVE, SIX = ((FILES / name).read_text(encoding="utf-8") for name in ("five.csv", "five-next-quarter.csv"))
GYM = "Project,Screens,Type,Team size\nGym app,28,Mobile,3\n"
TODAY = date(2026, 3, 2)


def reopened(project):
    return decode_project(encode_project(project))


def counts(draft):
    return {what: count for what, count in draft.review.counts.items() if count}


def committed(project, place=0):
    estimate = Forecaster.fit(project).estimate(project, project.planned[place])
    return commit(project.with_estimates([estimate]), place, TODAY)


@pytest.fixture(scope="module")
def gym():
    return committed(project_from(GYM, project_from(FIVE), "planned"))


@pytest.mark.parametrize(
    ("first", "second", "added", "unchanged", "rows"),
    [
        (FILES / "year-1.csv", FILES / "year-2.csv", 15, 0, 30),
        (FILES / "unnamed-78.csv", FILES / "unnamed-80.csv", 2, 78, 80),
        (HISTORY, FILES / "same-names-years-later.csv", 3, 0, 33),
        (FILES / "days.csv", FILES / "clock-hours.xlsx", 3, 0, 33),
    ],
    ids=lambda value: getattr(value, "stem", ""),
)
def test_sequences_from_a_script(precedent, tmp_path, first, second, added, unchanged, rows):
    path = tmp_path / "p.precedent"
    assert precedent("import", path, first)["added"] == rows - added
    found = precedent("import", path, second)
    assert (found["added"], found["updated"], found["unchanged"]) == (added, 0, unchanged)
    saved = path.read_bytes()
    again = precedent("import", path, second)
    assert (again["added"], again["updated"], path.read_bytes() == saved) == (0, 0, True)
    assert precedent("inspect", path)["usable"] == rows
    if first.stem == "days":
        assert open_project(path).cases.effort[-3:].tolist() == [100, 105, 110]


def test_an_actual_that_arrives_ends_its_planned_project(precedent, tmp_path, gym):
    save_project(gym, path := tmp_path / "p.precedent")
    assert precedent("import", path, FILES / "five-next-quarter.csv")["finished"] == 1
    project = open_project(path)
    assert (len(project.cases), project.planned, track_record(project.ledger).finished) == (
        6,
        Project.planned,
        1,
    )
    assert project.ledger[0].actual == 1_700
    assert counts(drafted(GYM, project, "planned")) == {"left_out": 1}


def test_a_row_without_its_actual_leaves_the_project_planned_until_it_comes(gym):
    project = project_from(SIX.replace(",1700", ","), gym)
    assert project.planned == gym.planned
    for ended in (project_from(SIX, project), record_actual(project, 0, 1_700, TODAY)):
        assert (len(ended.cases), ended.planned, ended.ledger[0].actual) == (6, Project.planned, 1_700)


def test_an_older_project_of_the_same_name_ends_nothing():
    project = project_from(GYM.replace("Gym app", "Fleet app"), project_from(FIVE), "planned")
    assert project_from(SIX, project).planned == project.planned


def test_a_commitment_closes_although_its_project_was_deleted_or_has_no_name(gym):
    assert project_from(SIX, gym.without_planned(0)).ledger[0].actual == 1_700
    frame = pd.read_csv(FILES / "unnamed-80.csv")
    project = project_from(
        frame.iloc[78:, 1:-2].to_csv(index=False), project_from(FILES / "unnamed-78.csv"), "planned"
    )
    assert counts(drafted(FILES / "unnamed-80.csv", project))["finished"] == 2


def test_a_recorded_actual_is_not_doubled_by_its_row(gym):
    project = record_actual(gym, 0, 1_650, TODAY)
    draft = drafted(SIX.replace("Gym app,28", "Gym app,31"), reopened(project))
    assert draft.project.cases.frame.iloc[-1][["Screens", "Duration (weeks)", "Hours"]].tolist() == [
        31,
        16,
        1_650,
    ]
    assert (len(draft.project.cases), draft.review.lines([Fate.KEPT])["In the file"].tolist()) == (6, [1_700])


def test_the_ledger_follows_the_case_but_its_figures_never_change(gym):
    project = project_from(SIX.replace("1700", "17000"), gym).with_column_renamed("Hours", "Spent")
    by_file, by_hand = (
        project_from(SIX, project),
        project.with_cases(editing.set_cells(project.cases, [5], {"Spent": ["1700"]})),
    )
    for corrected in (by_file, by_hand):
        assert (corrected.ledger[0].actual, corrected.ledger[0].estimate) == (1_700, gym.ledger[0].estimate)
    later = editing.set_cells(editing.delete_rows(by_file.cases, [5]), [5], {"Spent": ["9"]})
    assert by_file.with_cases(later).ledger[0].actual == 1_700


def test_committing_twice_is_one_entry_and_a_voided_one_does_not_count(gym):
    assert committed(gym).ledger == gym.ledger
    with pytest.raises(InputError, match="Give a reason"):
        void(gym, 0, " ")
    project = project_from(SIX, committed(void(gym, 0, "Wrong scope")))
    assert ([one.voided for one in project.ledger], track_record(project.ledger).finished) == (
        ["Wrong scope", ""],
        1,
    )


def test_recording_an_actual_keeps_the_notes_the_reason_and_the_scenarios():
    planned = PlannedProject(
        "Gym app", {"Screens": 28.0}, override=Override(1_000, "Reuse"), notes="No hosting"
    )
    project = replace(
        project_from(FIVE),
        planned=(planned, PlannedProject("Small", {"Screens": 9.0}, scenario_of="Gym app")),
    )
    for before in (project, committed(project)):
        after = reopened(record_actual(before, 0, 1_300, TODAY))
        (row,) = ledger_table(after.ledger, after.finished, after.cases).to_dict("records")
        assert (row["Notes"], row["Why overridden"], row["Scenarios"]) == (
            "No hosting",
            "Reuse",
            "Small: Screens = 9",
        )
    assert row["Ran"] == "30% over"


def test_one_changed_cell_is_one_change_with_or_without_names():
    for drop in ([], ["Project"]):
        frame = pd.read_csv(HISTORY).drop(columns=drop)
        project = project_from(frame.to_csv(index=False))
        frame.loc[7, "Effort (hours)"] = 123.0
        draft = drafted(frame.sample(frac=1, random_state=0).to_csv(index=False), project)
        (line,) = draft.review.lines([Fate.CHANGED]).to_dict("records")
        assert (counts(draft), line["Was"], line["In the file"]) == (
            {"updated": 1, "unchanged": 29},
            project.cases.effort[7],
            123,
        )


@pytest.mark.parametrize("heading", ["No", "ID", "#", "Project"])
def test_a_counter_identifies_nothing_but_stable_numbers_do(heading):
    first, second = (pd.read_csv(FILES / f"year-{n}.csv").rename(columns={"No": heading}) for n in (1, 2))
    project = project_from(first.to_csv(index=False))
    assert counts(drafted(second.to_csv(index=False), project)) == {"added": 15, "missing": 15}
    renumbered = first.iloc[::-1].assign(**{heading: range(1, 16)})
    assert counts(drafted(renumbered.to_csv(index=False), project)) == {"unchanged": 15}
    first.loc[3, ["Function points", "Experience", "Effort (hours)"]] = [1, 2, 3]
    assert counts(drafted(first.to_csv(index=False), project)) == {"updated": 1, "unchanged": 14}


def test_a_name_years_apart_is_a_question_and_any_match_can_be_overruled():
    project, later = project_from(HISTORY), FILES / "same-names-years-later.csv"
    review = drafted(later, project).review
    assert (review.changes.doubts, '"Billing core"' in review.doubt) == ({0: 0, 1: 1, 2: 2}, True)
    assert counts(drafted(later, project, rulings=Rulings(matches={0: 0}))) == {
        "added": 2,
        "updated": 1,
        "missing": 29,
    }
    assert counts(drafted(HISTORY, project, rulings=Rulings(matches={4: NEW}))) == {
        "added": 1,
        "unchanged": 29,
        "missing": 1,
    }
    assert len(project_from(later, project, rulings=Rulings(removed=frozenset({8, 9}))).cases) == 31
    corrected = HISTORY.read_text(encoding="utf-8").replace("2019-03-02", "2021-03-02")
    assert counts(drafted(corrected, project)) == {"updated": 1, "unchanged": 29}


def test_blanks_erase_nothing_and_the_users_work_survives():
    project = project_from(FIVE)
    cases = editing.set_cells(
        project.cases, [0], {"Hours": ["333"], "Project": ["Bakery"], "Team size": [""]}
    )
    cases = editing.delete_columns(editing.exclude_rows(cases, [1], "Outsourced"), ["Duration (weeks)"])
    project = reopened(
        project.with_cases(editing.delete_rows(cases, [2])).with_column_renamed("Screens", "Pages")
    )
    newer = SIX.replace("Club portal,12,Web", "Club portal,,Web").replace(",640", ",650")
    after = project_from(newer, project).cases
    assert after.frame[["Project", "Pages", "Hours"]].to_numpy().tolist() == [
        ["Bakery", 8, 333],
        ["Clinic booking", 15, 650],
        ["Club portal", 12, 450],
        ["Warehouse app", 35, 1_900],
        ["Gym app", 28, 1_700],
    ]
    assert (after.exclusions[1], np.isnan(after.frame["Team size"][0])) == ("Outsourced", True)
    assert project_from(newer, project, rulings=Rulings(takes={(0, "Hours"): True})).cases.effort[0] == 320
    assert len(project_from(newer, project, rulings=Rulings(matches={2: NEW})).cases) == 6
    kept = project_from(newer, project, rulings=Rulings(takes={(1, "Hours"): False}))
    assert project_from(newer, kept).cases.effort[1] == 640


def test_planned_projects_are_not_doubled_and_keep_the_users_work():
    text = "Project,Screens,Type\nGym app,28,Mobile\nShop,10 to 14,Web\nKiosk,5,Web\n"
    for table in (text, "".join(line.partition(",")[2] + "\n" for line in text.splitlines())):
        project = project_from(table, project_from(FIVE), "planned")
        assert not project_from(table, project, "planned").differs_from(project)
    project = project_from(text, project_from(FIVE), "planned")
    project = project.with_planned(
        0, changed(project.planned[0].with_input("Screens", 40.0), name="Gym", notes="Ours")
    )
    after = project_from(text.replace("14,Web", "16,"), reopened(project.without_planned(2)), "planned")
    assert after.planned[0] == project.planned[0]
    assert [one.inputs for one in after.planned[1:]] == [{"Screens": Uncertain(10, 13, 16), "Type": "Web"}]


def test_refresh_asks_nothing_that_was_answered_and_keeps_a_deleted_column_out(tmp_path):
    path, text = (
        tmp_path / "h.csv",
        "Project;Start;Size;Owner;Hours\nA;01/02/2024;950;x;10\nB;03/04/2024;1.200;y;3 days\nC;05/06/2024;lots;x;40\n",
    )
    path.write_text(text)
    project = project_from(
        path,
        options=ReadOptions(decimal=",", day_first=False, lenient=frozenset(["Size"]), convert_time=True),
    )
    project = reopened(project.with_cases(editing.delete_columns(project.cases, ["Owner"])))
    path.write_text(text + "D;07/08/2024;2.500;y;2 days\n")
    (draft,) = refresh(project, None).drafts
    assert draft.project.cases.frame.iloc[3].tolist() == ["D", pd.Timestamp("2024-07-08"), 2_500, 16]
    (moved := tmp_path / "elsewhere").mkdir()
    path.rename(moved / "h.csv")
    assert refresh(project, moved / "p.precedent").drafts[0].review.counts["added"] == 1
    with pytest.raises(InputError, match=r"h\.csv is no longer where"):
        refresh(project, None)


def test_a_column_that_was_empty_takes_what_comes_later():
    project = project_from("Project,Size,Team,Hours\nA,1,,5\nB,2,,9\nC,3,,20\n")
    after = project_from(
        "Project,Size,Team,Hours\nA,1,Web,5\nB,2,Web,9\nC,3,Core,20\nD,4,Core,22\n", project
    ).cases
    assert (after.column("Team").kind, after.column("Team").role) == (Kind.CATEGORY, Role.FEATURE)


def test_how_the_estimates_moved(gym):
    after = project_from(FIVE.replace("1900", "2900"), gym)
    (moved,) = movements(gym, after)
    assert moved.before == moved.committed == gym.ledger[0].estimate.effort
    assert moved.after == pytest.approx(Forecaster.fit(after).estimate(after, after.planned[0]).effort)
    assert moved.after > moved.before


def test_no_export_overwrites_a_file_that_the_project_came_from(precedent, tmp_path):
    (history := tmp_path / "h.csv").write_text(FIVE)
    (planned := tmp_path / "new.csv").write_text(GYM)
    precedent("import", path := tmp_path / "p.precedent", history)
    precedent("import", path, planned, "--planned")
    for command in ("estimate", "evaluate"):
        assert "was imported from h.csv" in precedent(command, path, "--export", history)
    assert "was imported from new.csv" in precedent("estimate", path, "--export", planned)
    assert (history.read_text(), planned.read_text()) == (FIVE, GYM)


@pytest.mark.parametrize("kind", list(Kind))
@pytest.mark.parametrize("name", ["Size", "Grade"])
def test_changing_a_kind_and_back_loses_nothing(name, kind):
    project = project_from(
        "Project,Size,Grade,Hours\nA,0.1234567890123456789,3,5\nB,2,1,9\nC,3,2,20\n",
        options=ReadOptions(kinds={"Grade": Kind.ORDERED}),
    )
    project = project.with_cases(
        editing.set_levels(project.cases, "Grade", ["3", "1", "2", "9"], {"3": "Easy"})
    )
    project = replace(project, planned=(PlannedProject("Next", {"Size": Uncertain(1, 2, 5), "Grade": "1"}),))
    project = project.with_recipe(project.recipe.with_subset((name,)))
    try:
        there = reopened(project.with_cases(editing.set_kind(project.cases, [name], kind)))
    except InputError:
        assert kind is Kind.DATE
        return
    back = there.with_cases(editing.set_kind(there.cases, [name], project.cases.column(name).kind))
    pd.testing.assert_frame_equal(back.cases.frame, project.cases.frame, check_exact=True)
    assert (back.cases.columns, back.planned[0].inputs, back.recipe) == (
        project.cases.columns,
        project.planned[0].inputs,
        project.recipe,
    )


def a_history(seed, identity, count=40):
    features, effort = projects(count, seed, gaps=0.1)
    frame = features.assign(
        Start=pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(count) * 17, "D"), Effort=effort
    )
    names = {
        "name": [f"Job {chr(65 + n % 26)}{chr(97 + n // 26)}" for n in range(count)],
        "key": 500 + 3 * np.arange(count),
    }
    return (
        frame.assign(**{"Project" if identity == "name" else "ID": names[identity]})
        if identity in names
        else frame
    )


def as_file(frame, identity):
    return (frame.assign(No=range(1, len(frame) + 1)) if identity == "counter" else frame).to_csv(index=False)


def contents(cases):
    return sorted(
        map(str, cases.frame.drop(columns="No", errors="ignore").astype(object).to_numpy().tolist())
    )


IDENTITIES = st.sampled_from(["name", "key", "counter", "none"])


@given(seed=st.integers(0, 10**6), identity=IDENTITIES)
def test_importing_is_idempotent(seed, identity):
    frame = a_history(seed, identity)
    project = project_from(as_file(pd.concat([frame[:30], frame[:2]]), identity))
    newer = as_file(frame.assign(team=frame["team"].mask(frame.index % 9 == 0, 9)), identity)
    once = project_from(newer, project)
    assert not project_from(newer, once).differs_from(once)


@settings(max_examples=50)
@given(seed=st.integers(0, 10**6), identity=IDENTITIES, parts=st.integers(2, 4))
def test_overlapping_shuffled_parts_import_to_the_same_cases_as_the_whole(seed, identity, parts):
    frame, random, project = a_history(seed, identity), np.random.default_rng(seed), None
    owner = random.permutation(len(frame)) % parts
    for part in range(parts):
        rows = frame[(owner == part) | (random.random(len(frame)) < random.random())]
        project = project_from(as_file(rows.sample(frac=1, random_state=seed), identity), project)
    assert contents(project.cases) == contents(project_from(as_file(frame, identity)).cases)
