from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from engine.cases.schema import Role
from engine.tables.options import Kind
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from tests.data import isbsg_like

CLEAN = "Project,Size,Code,Duration,Hours\nA,10,1,2,100\nB,20,2,3,250\nC,30,1,3,280\nD,50,3,6,700\n"


def opened(user, text, name="history.csv"):
    user.window.files.open_path(user.write(name, text))
    return user.dialog()


def test_a_question_blocks_the_import_until_it_is_answered(user):
    dialog = opened(user, "Project;Size;Hours\nA;950;10\nB;1.200;20\nC;2.500;40\n")
    assert (dialog.ok.isEnabled(), dialog.notices[0].message.text()) == (
        False,
        'Row 3, column "Size": "1.200" could mean 1.200 or 1200.',
    )
    dialog.notices[0].buttons["It means 1200"].click()
    user.dialog().ok.click()
    assert user.document.cases.frame["Size"].tolist() == [950, 1200, 2500]


def test_the_user_chooses_between_rival_effort_columns_and_names_the_unit(user):
    dialog = opened(user, "Size,Effort A,Effort B\n1,5,\n2,9,8\n3,20,30\n4,22,21\n")
    assert not dialog.ok.isEnabled()
    assert dialog.effort.itemText(1) == "Effort B  (3 of 4 rows)"
    dialog.effort.choose("Effort B")
    user.dialog().unit.setEditText("days")
    dialog.ok.click()
    assert (user.document.cases.with_role(Role.EFFORT).name, user.document.cases.unit) == (
        "Effort B",
        "person-days",
    )


def test_every_guess_can_be_overruled(user):
    dialog = opened(user, "x,y,z,w,v\n" + CLEAN)
    dialog.reading.header_row.setValue(2)
    user.dialog().columns.select("Duration")
    assert "how long the work took" in dialog.columns.reason.text()
    dialog.columns.role.choose(Role.IGNORED)
    user.dialog().columns.overrule.click()
    user.dialog().columns.select("Code")
    dialog.columns.kind.choose(Kind.CATEGORY)
    user.dialog().ok.click()
    cases = user.document.cases
    assert (cases.column("Duration").role, cases.column("Code").kind, cases.unit, len(cases)) == (
        Role.FEATURE,
        Kind.CATEGORY,
        "hours",
        4,
    )


def test_an_unreadable_table_says_why_and_offers_the_options(user):
    dialog = opened(user, CLEAN.replace("B,", "B, phase 2,"))
    assert "Row 3 has 6 cells" in dialog.problem.text()
    assert (dialog.ok.isEnabled(), dialog.reading.isVisible()) == (False, True)


def test_a_second_file_is_added_to_the_history_and_an_unrelated_one_is_not(user):
    user.import_file(user.write("first.csv", CLEAN))
    dialog = opened(user, "hours,PROJECT,size\n999,B,20\n400,E,35\n")
    assert dialog.summary.text() == "1 added, 1 changed, 3 not in this file"
    dialog.ok.click()
    assert user.document.cases.effort.tolist() == [100, 999, 280, 700, 400]
    assert opened(user, "Points,Cost\n1,5\n2,9\n3,20\n").decisions.destination == "new"


def test_planned_projects_are_pasted_whatever_their_case_and_order(user):
    user.import_file(user.write("first.csv", CLEAN))
    QApplication.clipboard().setText("SIZE\tproject\n15\tNext\n40\tLater\n")
    tab = user.tab(EstimationTab)
    tab.planned_list.commands["Paste from a spreadsheet…"]()
    user.dialog().ok.click()
    assert [(one.name, one.inputs) for one in user.document.project.planned] == [
        ("Next", {"Size": 15}),
        ("Later", {"Size": 40}),
    ]
    portfolio = tab.pages.show_page("Portfolio")
    user.settle()
    narrow = portfolio.plan.result.portfolio.total.at(0.9)
    portfolio.shared.setValue(100)
    user.settle()
    assert (portfolio.kind.text(), portfolio.plan.result.portfolio.total.at(0.9) > narrow) == (
        "Total of 2 projects (50/50)",
        True,
    )


def test_filters_and_the_isbsg_preset_count_what_is_left(user):
    frame = isbsg_like(600, 10).drop(columns="Field 0")
    dialog = opened(user, frame.to_csv(index=False))
    dialog.effort.choose("Summary Work Effort")
    user.dialog().ok.click()
    user.tab(CaseBaseTab).filters.click()
    dialog = user.dialog()
    dialog.presets["ISBSG enhancements"].click()
    counts = dialog.counts
    dialog.condition.column.choose("Functional Size")
    dialog.condition.test.choose("at least")
    dialog.condition.values.setEditText("1")
    dialog.ok.click()
    assert counts[:2] == [600, frame["Data Quality Rating"].isin(["A", "B"]).sum()]
    assert (len(user.document.cases.filters), user.document.cases.usable.sum()) == (7, counts[-1])


def test_sorting_the_columns_leaves_no_role_to_choose_for_none_of_them(user):
    panel = opened(user, CLEAN).columns
    panel.select("Size")
    assert panel.role.isEnabled()
    panel.view.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert panel.role.isEnabled() == bool(panel.selected)


def test_a_table_that_cannot_be_read_offers_no_role_and_takes_none(user):
    dialog = opened(user, 'Size,Effort\n"1,2\n')
    assert (dialog.draft, dialog.columns.role.isEnabled()) == (None, False)
    dialog.columns.role.choose(Role.EFFORT)
    assert dialog.decisions.effort is None
