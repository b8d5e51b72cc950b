"""Timesheets that come one after the other give the sums that they would give together."""

from hypothesis import given, settings
from hypothesis import strategies as st

from engine.importing.draft import Decisions, Origin, make_draft
from engine.importing.refresh import refresh
from engine.storage.archive import open_project, save_project
from tests.data import drafted, project_from

TASKS = ("Alpha", "Beta", "Gamma")
LIST = "Code,Project,Function points,Hours\nP1,Alpha,100,\nP2,Beta,200,\nP3,Gamma,300,40\n"


def sheet(entries, heading="Date,User,Project,Hours"):
    return "\n".join([heading, *(",".join(map(str, entry)) for entry in entries)])


def booked(person, month, hours, tasks=TASKS):
    return [(f"2024-{month:02}-{day}", person, task, hours) for task in tasks for day in (15, 16)]


def after(*texts, project=None):
    for text in texts:
        project = project_from(text, project)
    return project


def sums(project):
    return [project.cases.effort[row] for row in sorted(range(len(project.cases)), key=project.cases.name_of)]


def test_two_peoples_time_adds_up_and_a_second_import_of_it_does_not(tmp_path):
    ann, ben = sheet(booked("ann", 1, 3)), sheet(booked("ben", 1, 3, TASKS[:2]))
    save_project(after(ann), tmp_path / "p.precedent")
    project = after(ben, project=open_project(tmp_path / "p.precedent"))
    assert sums(project) == sums(after(ann, ben, ann, project=project)) == [12, 12, 6]


def test_the_main_person_is_that_of_all_the_timesheets():
    project = after(sheet(booked("ann", 1, 3)), sheet(booked("ben", 1, 1)))
    assert set(project.cases.frame["User"]) == {"ann"}


def test_a_month_that_comes_late_counts():
    assert sums(after(*(sheet(booked("ann", month, month)) for month in (1, 3, 2)))) == [12, 12, 12]


def test_timesheets_that_name_nobody():
    def own(*hours):
        entries = zip(booked("", 1, 0), hours, strict=True)
        return sheet([(day, task, time) for (day, _, task, _), time in entries], "Date,Project,Hours")

    ann, ben, corrected = own(1, 2, 3, 4, 5, 6), own(1, 1, 1, 1, 1, 1), own(1, 2, 3, 4, 5, 8)
    assert sums(after(ann, ben)) == sums(after(ann, ben, ann, ben)) == [5, 9, 13]
    assert sums(after(ann, ben, corrected)) == [5, 9, 15]


def test_summaries_without_dates():
    def summary(*hours):
        return sheet(zip(TASKS, (f"{one:02}:00:00" for one in hours), strict=True), "Description,Duration")

    assert sums(after(summary(5, 6, 7), summary(9, 2, 1), summary(9, 2, 1))) == [14, 8, 8]
    assert sums(after(summary(5, 6, 7), summary(5, 8, 9))) == [5, 8, 9]  # running totals


def test_a_correction_replaces_only_that_persons_time():
    corrected = booked("ann", 1, 3)[1:]
    corrected[0] = ("2024-01-16", "ann", "Alpha", 5)
    assert sums(after(sheet(booked("ann", 1, 3) + booked("ben", 1, 1)), sheet(corrected))) == [7, 8, 8]


def test_an_entry_that_moved_to_another_task_counts_there_alone():
    february = booked("ann", 2, 1, TASKS[1:])
    wrong, right = (sheet([*february, ("2024-02-15", "ann", task, 7)]) for task in TASKS[:2])
    assert sums(after(sheet(booked("ann", 1, 1)), wrong, right)) == [2, 11, 4]


def test_an_export_that_was_cut_in_the_middle_of_a_day():
    first, second = booked("ann", 1, 1), [("2024-01-16", "ann", "Alpha", 4), *booked("ann", 2, 1)]
    assert sums(after(sheet(first), sheet(second))) == [8, 4, 4]


def test_joined_to_a_list_whose_own_time_stands_while_it_is_more():
    project = after(LIST, sheet(booked("ann", 1, 3)), sheet(booked("ben", 1, 2)))
    assert sums(project) == [10, 10, 40]


def test_later_time_on_a_sub_task_goes_to_its_story():
    items = "Issue key,Summary,Issue Type,Status,Parent,Time Spent\n" + "".join(
        f"AB-{n},Page {n},{'Sub-task,Done,AB-1' if n == 4 else 'Story,Done,'},\n" for n in range(1, 5)
    )
    keys, heading = ("AB-1", "AB-2", "AB-3", "AB-4"), "Date,User,Issue key,Hours"
    together = Origin(items).joined_by([Origin(sheet(booked("ann", 1, 1, keys), heading))])
    project = make_draft(together, Decisions(), None).project
    assert sums(after(sheet(booked("ben", 1, 2, keys), heading), project=project)) == [12, 6, 6]


def test_a_refresh_of_the_same_entries_changes_nothing(tmp_path):
    (path := tmp_path / "hours.csv").write_text(sheet(booked("ann", 1, 3)))
    project = after(sheet(booked("ben", 1, 1)), path)
    assert not refresh(project, None).drafts[-1].project.differs_from(project)
    assert "6 time entries were known already" in " ".join(drafted(path, project).notes)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.lists(
        st.tuples(st.sampled_from(["ann", "ben"]), st.integers(1, 3), st.integers(0, 1)),
        min_size=2,
        max_size=4,
    )
)
def test_overlapping_exports_count_each_entry_once(exports):
    parts = [
        [entry for month in range(first, first + more + 1) for entry in booked(person, month, month)]
        for person, first, more in exports
    ]
    expected = [sum(hours for _, _, name, hours in set().union(*parts) if name == task) for task in TASKS]
    first, *others = (Origin(sheet(part)) for part in parts)
    assert sums(make_draft(first.joined_by(others), Decisions(), None).project) == expected
    assert sums(after(*map(sheet, parts))) == expected


def test_a_list_that_comes_after_its_timesheets_gets_their_time():
    project = after(LIST, sheet(booked("ann", 1, 3, (*TASKS, "Omega"))))
    newer = LIST.replace("100,", "100,1") + "P4,Omega,400,\n"
    assert sums(after(newer, project=project)) == [6, 6, 40, 6]
