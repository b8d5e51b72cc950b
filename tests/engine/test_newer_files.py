"""Next month's file is not always last month's with more rows."""

import re
from datetime import date, timedelta

import pytest
import xlsxwriter

from engine.cases import editing, naming
from engine.importing.changes import Rulings
from engine.importing.draft import Decisions, Origin, make_draft
from engine.importing.refresh import refresh
from engine.project.actuals import record_actual
from engine.storage.archive import decode_project, encode_project
from tests.data import drafted, project_from

NAMES = "Atlas Birch Cedar Delta Ember Fjord Grove Heron Iris Juniper Kestrel Larch".split()
PLANS = "Project,Screens,Interfaces\nPortal,30,4\nKiosk,12,1\nWallet,25,7\nScanner,18,2\n"


def day(number):
    return date(2026, 1, 1) + timedelta(days=number)


def history(count, screens="Screens", first_effort=100):
    rows = (
        f"{name},{10 + 7 * n % 23},{n % 5},{90 + n * n * 37 % 200 if n else first_effort},{day(30 * n)}"
        for n, name in enumerate(NAMES[:count])
    )
    return "\n".join([f"Project,{screens},Interfaces,Effort (hours),Go-live", *rows])


def export(today, hours=True):
    """Item n is created on day n, and closed five days later."""
    lines = [
        "ID,Work Item Type,Title,State,Story Points,Created Date,Closed Date" + ",Completed Work" * hours
    ]
    for n in range(today):
        state, closed = ("Closed", day(n + 5)) if n + 5 < today else ("New", "")
        spent = f",{4 + n % 7 if closed else ''}" * hours
        lines.append(f"{700 + n},Bug,Fix page {n},{state},{1 + n % 3},{day(n)},{closed}{spent}")
    return "\n".join(lines)


def timesheet(person, items):
    return "\n".join(
        [
            "Date,User,Work item,Hours",
            *(f"{day(n + k)},{person},{700 + n},{1 + n % 4}" for n in items for k in (1, 2)),
        ]
    )


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def names(project):
    return [one.name for one in project.planned]


def test_an_older_export_reopens_nothing_unless_asked(tmp_path):
    older, newer = written(tmp_path / "old.csv", export(20)), written(tmp_path / "new.csv", export(30))
    project = project_from(newer, project_from(older))
    draft = drafted(older, project)
    assert "end on 2026-01-20, and the project's on 2026-01-30" in draft.review.cautions[0]
    assert not draft.project.differs_from(project)
    forced = project_from(older, project, rulings=Rulings(takes_older=True))
    assert (project.cases.usable.sum(), forced.cases.usable.sum()) == (25, 20)


def test_an_older_workbook_takes_back_neither_a_correction_nor_an_edit():
    project = project_from(history(11, first_effort=150), project_from(history(10)))
    project = project.with_cases(editing.set_cells(project.cases, [1], {"Effort (hours)": [999]}))
    after = project_from(history(11, first_effort=150), project_from(history(10), project))
    assert project_from(history(10), project).cases.effort[0] == 150
    assert after.cases.effort[:2].tolist() == [150, 999]


def test_a_few_corrections_are_no_older_file():
    assert project_from(history(3, first_effort=150), project_from(history(12))).cases.effort[0] == 150


def test_an_actual_recorded_today_does_not_make_the_file_older():
    project = record_actual(project_from(PLANS, project_from(history(10)), "planned"), 0, 300, day(900))
    assert project_from(history(10, first_effort=150), project).cases.effort[0] == 150


def test_a_recorded_actual_counts_once_when_the_file_brings_it_with_other_figures():
    project = record_actual(project_from(PLANS, project_from(history(10)), "planned"), 0, 300, day(900))
    cases = project_from(f"{history(10)}\nPortal,41,6,300,{day(400)}", project).cases
    assert (len(cases), cases.frame["Screens"].iloc[-1]) == (11, 41)


@pytest.mark.parametrize(
    ("first", "second", "role"),
    [
        ("Start", "Accepted on", "duration"),
        ("Start", "Close date", "duration"),
        ("Start", "Done", "duration"),
        ("Beginn", "Abnahmedatum", "duration"),
        ("Start", "Gate 5", "ignored"),
        ("Ordered", "Gate 5", "ignored"),
    ],
)
def test_the_later_of_two_dates_is_never_taken_for_the_start(first, second, role):
    rows = (
        f"{name},{10 + 7 * n % 23},{90 + n * n * 37 % 200},{day(30 * n + 40 + n * n % 17)},{day(30 * n)}"
        for n, name in enumerate(NAMES)
    )
    cases = project_from("\n".join([f"Project,Screens,Effort (hours),{second},{first}", *rows])).cases
    assert (cases.column(first).role.value, cases.column(second).role.value) == ("date", role)


def test_a_go_live_is_an_end_and_an_iteration_path_is_no_feature():
    assert list(map(naming.is_ending, ["Go-live", "Planned go-live"])) == [True, False]
    lines = export(30).splitlines()
    rows = (f"{line},Shop/Sprint {n // 7}" for n, line in enumerate(lines[1:]))
    cases = project_from("\n".join([f"{lines[0]},Iteration Path", *rows])).cases
    assert [one.name for one in cases.features] == ["Title", "Story Points"]


def test_a_renamed_column_is_known_by_its_values_and_the_plans_follow():
    project = project_from(PLANS, project_from(history(10)), "planned")
    draft = drafted(history(12, "UI pages"), project)
    assert draft.project.cases.frame.equals(project_from(history(12)).cases.frame)
    assert '"UI pages" was taken to be "Screens"' in draft.notes[0]
    plans = PLANS.replace("Screens", "UI pages").replace("30", "45")
    reopened = decode_project(encode_project(draft.project))
    assert project_from(plans, reopened, "planned").planned[0].inputs["Screens"] == 45


def test_a_column_with_other_values_is_another_column():
    other = "\n".join(line.replace(",", ",9", 1) for line in history(12, "Tables").splitlines())
    assert project_from(other, project_from(history(10))).cases.frame["Screens"].count() == 10


def test_a_plan_that_left_its_file_is_asked_about_and_a_renamed_one_counts_once():
    project = project_from(PLANS, project_from(history(10)), "planned")
    newer = PLANS.replace("Scanner,18,2\n", "").replace("Kiosk", "Kiosk (phase 1)")
    draft = drafted(newer, project, "planned")
    assert names(draft.project) == ["Portal", "Kiosk (phase 1)", "Wallet", "Scanner"]
    assert '"Scanner"' in draft.review.cautions[0]
    draft = drafted(newer, project, "planned", rulings=Rulings(removed=frozenset(draft.review.vanished)))
    assert (len(draft.project.planned), draft.review.cautions) == (3, [])


def test_plans_come_from_the_sheet_without_actuals(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "office.xlsx", {"strings_to_numbers": True}) as book:
        for name, text in (("Done", history(12)), ("Notes", "Ask first"), ("Next", PLANS)):
            sheet = book.add_worksheet(name)
            for row, line in enumerate(text.splitlines()):
                sheet.write_row(row, 0, line.split(","))
    assert names(project_from(path, project_from(path), "planned")) == [
        "Portal",
        "Kiosk",
        "Wallet",
        "Scanner",
    ]


def test_refresh_reads_the_export_although_a_timesheet_came_after_it(tmp_path):
    items = written(tmp_path / "items.csv", export(20))
    project = project_from(written(tmp_path / "time.csv", timesheet("A", range(18))), project_from(items))
    written(items, export(30))
    after = refresh(decode_project(encode_project(project)), None).drafts[-1].project
    assert names(after) == ["725", "726", "727", "728", "729"]
    assert after.cases.effort[:25].sum() == pytest.approx(
        sum(max(4 + n % 7, 2 + n % 4 * 2 if n < 18 else 0) for n in range(25))
    )


def test_a_plan_follows_its_key_and_the_whole_plan_may_lose_most_projects(tmp_path):
    def keyed(text, first):
        head, *rows = text.splitlines()
        return "\n".join([f"Project ID,{head}", *(f"P-{first + 3 * n},{row}" for n, row in enumerate(rows))])

    plans = written(tmp_path / "plans.csv", keyed(PLANS, 200))
    project = project_from(plans, project_from(keyed(history(10), 100)), "planned")
    written(plans, "Project ID,Project,Screens,Interfaces\nP-200,Portal,30,4\nP-203,Checkout,15,1\n")
    draft = drafted(plans, project, "planned")
    assert names(draft.project) == ["Portal", "Checkout", "Wallet", "Scanner"]
    assert draft.review.vanished == (2, 3)


def test_a_second_timesheet_adds_no_item_and_a_list_without_hours_still_belongs(tmp_path):
    def numbered(text):  # from 1, as a counter would be
        return re.sub(r"\b7(\d\d)\b", lambda found: f"SHOP-{int(found[1]) + 1}", text)

    items = written(tmp_path / "items.csv", "Issue " + numbered(export(40, hours=False)))
    first = written(tmp_path / "a.csv", numbered(timesheet("A", range(35))))
    project = make_draft(Origin.read_all([items, first])[0], Decisions(), None).project
    around = (
        f"{day(n + k)},B,SHOP-{n + 1},{(n / 4 + 1) / 2}"
        for n in range(35)
        for k in ((0, 4) if n % 4 else (1, 4))
    )
    second = "\n".join(["Date,User,Work item,Hours", *around])
    project = project_from(second, project)
    assert len(project.cases) == 40
    assert project.cases.effort[:35].tolist() == [2 + n % 4 * 2 + n / 4 + 1 for n in range(35)]
    assert not drafted("Issue " + numbered(export(45, hours=False)), project).lacks_effort
    third = "\n".join(
        ["Date,User,Work item,Hours,Location", *(f"{day(50)},C,SHOP-{n},1,Home" for n in (1, 2, 3))]
    )
    assert project_from(third, project).cases.effort[:35].sum() == project.cases.effort[:35].sum() + 3
