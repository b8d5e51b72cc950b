"""Trackers' exports and timesheets: a row for each piece of work, with every hour counted once."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.cases.schema import Role
from engine.importing.example import backlog_example
from engine.importing.refresh import refresh
from engine.storage.archive import open_project
from engine.trackers.hierarchy import Level
from engine.trackers.reading import Shaping
from tests.data import DATA, FIXTURES, drafted, needs_data, project_from

TRACKERS = FIXTURES / "trackers"
JIRA = "Issue key,Summary,Issue Type,Status,Time Spent\n"
DONE = "".join(f"AB-{n},Change page {n + 10},Task,Done,{3600 * n}\n" for n in range(1, 7))
HOURS = [1800 / 3600, 2800 / 3600]
ENTRIES = "Date,User,Project,Hours\n"
PROJECTS = "Code,Project,Function points\nP1,Alpha,100\nP2,Beta,200\nP3,Gamma,300\nP4,Delta,400\n"


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def with_role(found, role):
    return {column["name"] for column in found["columns"] if column["role"] == role}


def efforts(project):
    cases = project.cases
    return {cases.name_of(row): cases.effort[row] for row in range(len(cases)) if cases.usable[row]}


@pytest.mark.parametrize(
    ("file", "effort", "unit", "usable", "total", "waiting", "name"),
    [
        ("jira-seconds-logwork", "Time Spent", "hours", 30, 89.5, 0, "Issue key"),
        ("jira-subtasks", "Time Spent", "hours", 8, 58.25, 0, "Issue key"),
        ("jira-points-only", "Custom field (Story Points)", "points", 20, 65, 0, "Issue key"),
        ("worklog-total-row", "Time spent seconds", "hours", 8, 31.5, 0, "Issue"),
        ("tempo-entries", "Hours", "hours", 8, 50.5, 0, "Issue Key"),
        ("toggl", "Duration", "hours", 8, 29.5, 0, "Description"),
        ("redmine-fr", "Temps passé", "hours", 19, 56, 5, "#"),
        ("sparse-estimate", "actual_work", "", 30, 103, 0, "id"),
        ("text-and-points", "storypoint", "points", 20, 43, 0, "issuekey"),
        ("linear-dates", "Estimate", "points", 16, 35, 0, "ID"),
        ("azure", "Completed Work", "hours", 20, 181.9, 0, "ID"),
    ],
)
def test_each_export_is_ready_to_use(precedent, file, effort, unit, usable, total, waiting, name):
    found = precedent("inspect", TRACKERS / f"{file}.csv")
    assert (found["effort"], found["unit"], found["usable"], found["open"]) == (effort, unit, usable, waiting)
    assert found["total"] == pytest.approx(total, abs=0.01)
    assert with_role(found, "name") == {name}


@pytest.mark.parametrize(
    ("file", "features"),
    [
        (
            "jira-seconds-logwork",
            "Summary,Description,Issue Type,Priority,Assignee,Labels,Original Estimate,Custom field (Story Points)",
        ),
        ("redmine-fr", "Tracker,Sujet,Assigné à,Temps estimé"),
        ("sparse-estimate", "workitem_type,estimate,assigned_to"),
        ("text-and-points", "title,description"),
        ("linear-dates", "Title,Priority"),
        ("azure", "Title,Effort,Original Estimate"),
        ("toggl", "Project,Wording"),
    ],
)
def test_the_features_are_what_is_known_beforehand(precedent, file, features):
    assert with_role(precedent("inspect", TRACKERS / f"{file}.csv"), "feature") == set(features.split(","))


def test_repeated_columns_are_one_list_and_javascript_dates_are_dates():
    assert project_from(TRACKERS / "jira-seconds-logwork.csv").cases.frame["Labels"][0] == "db; ui"
    assert project_from(TRACKERS / "linear-dates.csv").cases.frame["Created"][0] == pd.Timestamp(
        "2024-04-01 10:00"
    )


def test_planned_items_arrive_in_hours(precedent):
    found = precedent("estimate", TRACKERS / "jira-seconds-logwork.csv", TRACKERS / "jira-planned.csv")
    assert [one["name"] for one in found["estimates"]] == [f"KILN-{n}" for n in range(201, 216)]
    assert 0.5 < found["estimates"][0]["effort"] < 2  # its own estimate is 3,600 seconds


def test_nothing_finished_is_said(precedent):
    assert "Nothing is finished" in precedent("estimate", TRACKERS / "all-unfinished.csv")
    assert "Nothing is finished" in precedent("inspect", TRACKERS / "all-unfinished.csv")["findings"][0]


@pytest.mark.parametrize(
    ("header", "row", "hours"),
    [
        ("Title,Issue ID,State,Assignee,Time Estimate,Time Spent", "Fix {n},{n},Closed,ann,0,{n}800", HOURS),
        ("Task ID,Task Name,Task Content,Status,Time Logged", "x{n},Fix {n},Why {n},complete,{n}800000", HOURS),
        ("Issue Id,Summary,State,Spent time", "A-{n},Fix {n},Fixed,{n}h 30m", [1.5, 2.5]),
        ("Issue Id,Summary,State,Spent time", "A-{n},Fix {n},Fixed,{n}d 2h", [10, 18]),
        ("Zusammenfassung,Vorgangsschlüssel,Status,Benötigte Zeit", "Fix {n},A-{n},Fertig,{n}800", HOURS),
        ("Issue Id,Summary,State,Estimation,Spent time", "A-{n},Fix {n},Fixed,,{n}{n}4", [1.9, 224 / 60]),
        ("ID,Title,Status,Type,Time spent", "{n},Project {n},Done,Web,{n}250", [1250, 2250]),
        ("#,Tracker,Status,Subject,Spent time,% Done", "{n},Bug,Closed,Fix {n},{n}.50,0", [1.5, 2.5]),
        ("Project,Size,Effort (seconds)", "P{n},{n}0,{n}800", HOURS),
    ],
)  # fmt: skip
def test_each_tools_time_becomes_hours(header, row, hours):
    cases = project_from("\n".join([header, *(row.format(n=n) for n in range(1, 7))])).cases
    assert (cases.unit, cases.usable.sum(), cases.effort[:2].tolist()) == ("hours", 6, pytest.approx(hours))


def test_time_in_a_status_is_not_the_effort():
    rows = [f"EN-{n},Page {n},Done,Low,{n % 3 + 1},{n * 997}" for n in range(1, 9)]
    assert (
        project_from(
            "\n".join(["ID,Title,Status,Priority,Estimate,Time in status (minutes)", *rows])
        ).cases.unit
        == "points"
    )


def test_a_named_unit_overrules_the_guess(precedent, write):
    found = precedent("inspect", write("a.csv", JIRA + DONE), "--unit", "Time Spent=minutes")
    assert (found["unit"], found["total"]) == ("hours", 21 * 60)


TREE = """ID,Work Item Type,Title 1,Title 2,Title 3,State,Completed Work
1,Feature,Shop,,,Active,
2,User Story,,Basket,,Closed,1
3,Task,,,Build it,Closed,4
4,Task,,,Test it,Closed,2
5,User Story,,Checkout,,Closed,
6,Task,,,Pay,Closed,8
7,Bug,Typo,,,Closed,0.5
8,User Story,Search,,,New,
9,Task,,Index,,New,
"""


def test_levels():
    def at(level):
        cases = project_from(TREE, shaping=Shaping(level)).cases
        return {cases.name_of(row): effort for row, effort in enumerate(cases.effort) if effort > 0}

    assert at(None) == {"2": 7, "5": 8, "7": 0.5}
    assert at(Level.SUBTASKS) == {"2": 1, "3": 4, "4": 2, "6": 8, "7": 0.5}
    assert at(Level.EPICS) == {"1": 15, "7": 0.5}
    assert [one.name for one in project_from(TREE).planned] == ["8"]  # neither its task, nor the feature


@given(
    st.lists(
        st.tuples(st.integers(0, 14), st.sampled_from(["Epic", "Story", "Sub-task"]), st.integers(1, 9)),
        min_size=4,
        max_size=12,
    ),
    st.sampled_from(Level),
)
def test_every_hour_counts_once_whatever_the_parents(rows, level):
    text = "Issue key,Parent,Issue Type,Status,Time Spent\n" + "".join(
        f"AB-{n},AB-{parent},{kind},Done,{hours * 3600}\n" for n, (parent, kind, hours) in enumerate(rows)
    )
    assert project_from(text, shaping=Shaping(level)).cases.effort.sum() == sum(hours for *_, hours in rows)


def test_parts_are_one_history_together_or_in_turn(precedent, write, tmp_path):
    header, *rows = (TRACKERS / "jira-subtasks.csv").read_text(encoding="utf-8").splitlines()
    first = write("1.csv", "\n".join([header, *rows[:13]]))
    second = write("2.csv", "\n".join([header + ",Labels", *(row + ",ui" for row in rows[13:])]))
    again = write("3.csv", "\n".join([header, *rows[10:]]))
    for file in (first, second):
        precedent("import", tmp_path / "turns.precedent", file)
    precedent("import", tmp_path / "both.precedent", first, second)
    for files in (
        [first, second],
        [second, first, again],
        [tmp_path / "turns.precedent"],
        [tmp_path / "both.precedent"],
    ):
        found = precedent("inspect", *files)
        assert (found["usable"], found["total"]) == (8, 58.25)
    assert precedent("import", tmp_path / "both.precedent")["unchanged"] == 8


def test_statuses_that_teams_invent(precedent, write):
    rows = "AB-7,A,Task,Ready for QA,3600\nAB-8,B,Task,Live!!,3600\nAB-9,C,Task,Won't do,\n"
    rows += "AB-10,D,Task,Handed over,900\n"
    path = write("a.csv", JIRA + DONE + rows)
    assert [precedent("inspect", path)[key] for key in ("usable", "open")] == [7, 2]
    chosen = precedent("inspect", path, "--finished", "done", "--finished", "Handed over")
    assert [chosen[key] for key in ("usable", "open")] == [7, 2]
    assert chosen["total"] == 21.25
    assert 'No row has the status "Over"' in precedent("inspect", path, "--finished", "Over")


def test_a_resolution_date_explains_unknown_statuses():
    rows = [f"AB-{n},Työ {n},{'Valmis,2024-03-20' if n < 5 else 'Kesken,'},3600" for n in range(1, 8)]
    project = project_from("\n".join(["Issue key,Summary,Status,Resolved,Time Spent", *rows]))
    assert (project.cases.usable.sum(), len(project.planned)) == (4, 3)


def test_the_plan_follows_the_export(precedent, write, tmp_path):
    waiting = "AB-7,Add search,Task,To Do,\nAB-8,Add login,Task,In Progress,900\nAB-9,Add help,Task,To Do,\n"
    path, saved = write("a.csv", JIRA + DONE + waiting), tmp_path / "p.precedent"
    assert [one["name"] for one in precedent("estimate", path)["estimates"]] == ["AB-7", "AB-8", "AB-9"]
    precedent("import", saved, path, "--finished", "Done")
    write(
        "a.csv",
        JIRA
        + DONE
        + "AB-7,Add fast search,Task,To Do,\nAB-8,Add login,Task,Done,7200\n"
        + "AB-9,Add help,Task,Cancelled,\nAB-10,Add maps,Bug,To Do,\n",
    )
    counts = precedent("import", saved)
    project = open_project(saved)
    assert (counts["added"], counts["finished"], efforts(project)["AB-8"]) == (1, 1, 2)
    assert {one.name: project.title_of(one) for one in project.planned} == {
        "AB-7": "Add fast search",
        "AB-10": "Add maps",
    }
    edited = project.with_planned(0, project.planned[0].with_input("Summary", "Mine")).without_planned(1)
    after = refresh(edited, saved).drafts[-1].project
    assert [after.title_of(one) for one in after.planned] == ["Mine"]


def test_open_items_under_other_keys_never_overwrite_finished_ones():
    project = project_from(TRACKERS / "jira-planned.csv", project_from(TRACKERS / "jira-seconds-logwork.csv"))
    assert (sum(efforts(project).values()), len(project.planned)) == (89.5, 15)


@pytest.mark.parametrize("key", ["#", "Issue ID"])
def test_items_that_are_numbered_from_one_keep_their_rows(key):
    def export(count, done):
        rows = (
            f"{n},Bug,{'Closed' if n <= done else 'New'},Page {n + 50},{n % 4 + 0.5 if n <= done else ''}"
            for n in range(count, 0, -1)
        )
        return "\n".join([f"{key},Tracker,Status,Subject,Spent time", *rows])

    project = project_from(export(14, 10), project_from(export(12, 8)))
    assert (len(project.cases), len(project.finished)) == (14, 2)
    assert {one.name for one in project.planned} == {"11", "12", "13", "14"}


def test_a_cell_that_spells_out_the_effort_is_hindsight_in_any_table():
    rows = [
        f"P{n},{n * 7 % 5 + 10},booked {n % 7 + 2.5} h,Sprint {n % 3 + 1},{n % 7 + 2.5}" for n in range(30)
    ]
    cases = project_from("\n".join(["Project,Size,Remark,Wave,Effort", *rows])).cases
    assert [cases.column(name).role for name in ("Remark", "Wave")] == [Role.AFTERWARDS, Role.FEATURE]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (  # Harvest
            "Date,Client,Project,Task,Notes,Hours,Billable?\n2024-03-01,A,Web,Design,x,1,Yes\n2024-03-02,A,Web,Design,y,2,Yes\n"
            "2024-03-02,A,App,Design,z,4,Yes\n2024-03-03,A,App,Test,,1,No\n2024-03-03,A,App,Build,,5,No\n",
            {"Web: Design": 3, "App: Design": 4, "App: Test": 1, "App: Build": 5},
        ),
        (  # Clockify, in a week whose dates could be read either way
            "Project,Description,Task,User,Start Date,Start Time,Duration (h),Duration (decimal)\n"
            + "".join(f"Web,Page {n % 3},,ann,03/0{n}/2024,09:00:00 AM,01:30:00,1.50\n" for n in range(1, 7)),
            {"Page 0": 3, "Page 1": 3, "Page 2": 3},
        ),
        (  # Toggl's summary
            "Project,Description,Duration\nWeb,Log in,01:30:00\nWeb,Search,02:00:00\nApp,Map view,00:45:00\n",
            {"Log in": 1.5, "Search": 2, "Map view": 0.75},
        ),
        (  # Redmine
            "Project,Date,User,Activity,Issue,Comment,Hours\n"
            + "".join(f"Web,2024-03-1{n},ann,Design,Bug #{n % 3}: Cart,,2.00\n" for n in range(6))
            + "Web,2024-03-19,ann,Design,,Meeting,1.00\n",
            {f"Bug #{n}: Cart": 4 for n in range(3)},
        ),
    ],
)  # fmt: skip
def test_time_entries_are_summed(text, expected):
    assert efforts(project_from(text)) == expected


def test_the_user_chooses_the_key(precedent):
    toggl = TRACKERS / "toggl.csv"
    by_project = precedent("inspect", toggl, "--sum-by", "project")
    assert (by_project["usable"], by_project["total"]) == (
        pd.read_csv(toggl)["Project"].nunique(),
        pytest.approx(29.5, abs=0.01),
    )
    assert precedent("inspect", toggl, "--sum-by", "none", "--effort", "Duration")["rows"] == 24
    assert 'no column "Ticket" to sum by' in precedent("inspect", toggl, "--sum-by", "Ticket")


def test_a_list_of_tasks_is_not_taken_for_entries():
    rows = [f"2024-03-{n + 10},ann,Web {n % 3},{n + 1},{n + 2}" for n in range(9)]
    assert len(project_from("\n".join(["Date,User,Project,Story points,Hours", *rows])).cases) == 9


def month(number, hours, names=("Alpha", "Beta", "Gamma")):
    return "".join(f"2024-0{number}-{day},ann,{name},{hours}\n" for name in names for day in (15, 16))


def test_next_months_entries_add_to_the_sums_and_a_full_export_replaces_them():
    project = project_from(ENTRIES + month(1, 1))
    for _ in range(2):
        project = project_from(ENTRIES + month(2, 2, ["Alpha", "Delta"]), project)
        assert efforts(project) == {"Alpha": 6, "Beta": 2, "Gamma": 2, "Delta": 4}
    assert efforts(project_from(ENTRIES + month(1, 3) + month(2, 3), project))["Alpha"] == 12


def test_a_timesheet_joins_a_list_and_says_what_did_not_match(precedent, write, tmp_path):
    projects, saved = write("list.csv", PROJECTS), tmp_path / "p.precedent"
    hours = write("hours.csv", ENTRIES + month(1, 4, ["alpha", "Beta ", "P3", "Holiday"]))
    for files in ([projects, hours], [hours, "--with", projects]):
        found = precedent("inspect", *files)
        assert (found["rows"], found["usable"], found["total"]) == (4, 3, 24)
        assert 'not in the list (8 hours): "Holiday"' in " ".join(found["notes"])
        assert 'not in the timesheet: "P4"' in " ".join(found["notes"])
    precedent("import", saved, projects, hours)
    later = precedent("import", saved, write("more.csv", ENTRIES + month(2, 1, ["Alpha", "Delta", "Sick"])))
    assert (later["added"], later["updated"]) == (0, 2)
    assert sorted(efforts(open_project(saved)).values()) == [2, 8, 8, 10]


def test_entries_join_issues_by_the_key_in_their_description(precedent, write):
    entries = "".join(f"AB-{n} review,2024-03-1{n},09:00,0{n}:00:00\n" for n in (1, 2, 3, 3))
    issues = write("issues.csv", JIRA + "".join(f"AB-{n},Page {n},Task,Done,\n" for n in range(1, 5)))
    found = precedent(
        "inspect", issues, write("t.csv", "Description,Start date,Start time,Duration\n" + entries)
    )
    assert (found["effort"], found["usable"], found["total"]) == ("Time Spent", 3, 9)


def test_the_backlog_example():
    project = backlog_example()
    assert (project.cases.usable.sum(), len(project.planned), project.cases.is_synthetic) == (140, 36, True)


@needs_data
def test_a_real_export_in_two_parts(precedent):
    parts = sorted((DATA / "tasks").glob("jira-spring-*.csv"))
    found, raw = precedent("inspect", *parts, "--all-rows"), pd.concat(map(pd.read_csv, parts))
    assert found["rows"] == (~raw["Parent id"].isin(raw["Issue id"])).sum()
    assert found["total"] == pytest.approx(2770 + 4158, rel=0.005)
    features = with_role(found, "feature")
    assert {"Summary", "Description", "Original Estimate", "Component/s", "Project name"} <= features
    hindsight = (
        "Log",
        "Status",
        "Rank",
        "omment",
        "pdate",
        "Remaining",
        "Ratio",
        "Project lead",
        "Project key",
        "url",
    )
    assert not [name for name in features if any(word in name for word in hindsight)]
    assert drafted(parts[0]).project.cases.unit == "hours"


@needs_data
@pytest.mark.parametrize(("name", "rows"), [("duracloud", 666), ("moodle", 1166), ("talendesb", 868)])
def test_real_story_points(precedent, name, rows):
    found = precedent("inspect", DATA / "tasks" / f"points-{name}.csv")
    assert (found["usable"], found["unit"], with_role(found, "feature")) == (
        rows,
        "points",
        {"title", "description"},
    )
