"""Coming back with a newer file, and losing nothing that was typed."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.importing.review import Fate
from engine.storage.archive import open_project
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from tests.data import FIXTURES

HISTORY = (FIXTURES / "cells" / "history.csv").read_text(encoding="utf-8")
PLANNED = "Project,Function points,Language\nGym app,600,Java\nKiosk,200,Python\n"
GYM = "Gym app,2023-01-10,600,Java,Medium,4,{}\n"


def select(changes, fate):
    changes.view.selectRow(changes.view.source.frame["What"].tolist().index(fate))


def test_four_quarters(user, launch, tmp_path):
    # First: plan and commit.
    user.import_file(user.write("history.csv", HISTORY))
    user.window.files.imports.import_planned(user.write("planned.csv", PLANNED))
    user.dialog().ok.click()
    tab = user.tab(EstimationTab)
    for place in (0, 0, 1):
        tab.planned_list.select(place)
        tab.commit.click()  # before its estimate is there
        user.settle()
        user.settle()
    gym, kiosk = user.document.project.ledger
    user.answers.append(tmp_path / "p.precedent")
    user.menu("Save")

    # Second: the actual arrives, with a typo.
    user = launch()
    user.window.files.open_path(tmp_path / "p.precedent")
    user.settle()
    user.write("history.csv", HISTORY + GYM.format(65_000))
    user.window.workspace.refresh_button.click()
    user.settle()
    project = user.document.project
    assert ([one.name for one in project.planned], project.ledger[0].actual) == (["Kiosk"], 65_000)
    assert user.window.banner.text.startswith("history.csv: 1 added, 30 unchanged, 1 planned now finished.")
    user.window.banner.details.click()
    moved = user.dialog().estimates.source.frame.iloc[0]
    user.dialog().accept()
    assert (moved["Project"], moved["Committed"]) == ("Kiosk", kiosk.estimate.effort)
    assert moved["Now"] == pytest.approx(user.tab(EstimationTab).estimate.effort)

    # Third: the typo is corrected here, and not in the file.
    model = user.tab(CaseBaseTab).table.source
    model.setData(model.index(30, 6), str(round(1.3 * gym.estimate.effort)))
    record = user.tab(EstimationTab).pages.show_page("Track record")
    assert record.figures.values["Typically ran"].text() == "30% over"

    # Fourth: the correction survives, and one undo takes the refresh back.
    before = user.document.project
    user.write("history.csv", HISTORY + GYM.format(65_000) + "Kiosk,2023-04-01,200,Python,Low,3,1500\n")
    user.menu("Refresh")
    assert [one.actual for one in user.document.project.ledger] == [before.ledger[0].actual, 1_500]
    assert (len(user.document.cases), record.figures.values["Finished"].text()) == (32, "2")
    record.table.view.selectRow(1)
    record.void.click()
    user.dialog().text.setText("The scope doubled")
    user.dialog().ok.click()
    assert record.figures.values["Finished"].text() == "1"
    for _ in range(2):
        user.window.menus.undo.trigger()
    assert not user.document.project.differs_from(before)


def test_the_dialog_shows_each_change_and_any_can_be_overruled(user):
    user.import_file(user.write("history.csv", HISTORY))
    newer = HISTORY.replace("7713.3", "7000").replace(
        "Billing mobile,2019-04-18,1152", "Mobile billing,2019-04-18,1200"
    )
    user.write(
        "history.csv",
        newer.replace(
            "Billing core,2019-01-14,751,Java,Medium,5.1,6320.4", "Billing core,2026-01-14,9,Java,Low,1,99"
        ),
    )
    user.menu("Refresh")
    dialog = user.dialog()
    changes = dialog.changes
    assert dialog.summary.text() == "2 added, 1 changed, 27 unchanged, 2 not in this file"
    assert changes.view.source.frame.iloc[1].tolist() == [
        Fate.CHANGED,
        "Billing rewrite",
        "Effort (hours)",
        7713.3,
        7000,
    ]
    select(changes, Fate.CHANGED)
    changes.buttons["Keep my value"].click()
    user.settle()
    select(changes, Fate.ADDED)
    changes.buttons["It is the same as…"].click()
    user.dialog().names.setCurrentText("Billing mobile")
    user.dialog().ok.click()
    user.dialog().ok.click()
    frame = user.document.cases.frame
    assert (len(frame), frame["Effort (hours)"][1], frame["Project"][2]) == (31, 7713.3, "Mobile billing")
    answered = user.document.project
    user.menu("Refresh")
    assert user.window.banner.text.startswith("history.csv: 30 unchanged")
    assert not user.document.project.differs_from(answered)


def test_the_project_at_hand_stays_at_hand_when_another_finishes(user):
    user.import_file(user.write("history.csv", HISTORY))
    user.window.files.imports.import_planned(PLANNED + "Shop,900,COBOL\n")
    user.dialog().ok.click()
    tab = user.tab(EstimationTab)
    tab.planned_list.select(1)
    user.write("history.csv", HISTORY + GYM.format(6_000))
    user.menu("Refresh")
    assert tab.forecasting.planned.name == "Kiosk"


def type_into_a_cell(user, text):
    table = user.tab(CaseBaseTab).table
    user.window.activateWindow()
    assert QTest.qWaitForWindowActive(user.window)
    table.setCurrentIndex(table.source.index(0, 6))
    table.edit(table.currentIndex())
    QTest.keyClicks(table.indexWidget(table.currentIndex()), text)
    return table


def test_what_is_being_typed_is_saved(user, tmp_path):
    user.import_file(user.write("history.csv", HISTORY))
    user.answers.append(tmp_path / "p.precedent")
    user.menu("Save")
    table = type_into_a_cell(user, "4321")
    QTest.keyClick(table.indexWidget(table.currentIndex()), Qt.Key.Key_S, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    assert open_project(tmp_path / "p.precedent").cases.effort[0] == 4_321
    type_into_a_cell(user, "lots")
    user.menu("Quit")
    assert (user.window.isVisible(), "is not a number" in user.window.banner.text) == (True, True)
    type_into_a_cell(user, "99")
    user.answers.append("Save")
    user.menu("Quit")
    assert open_project(tmp_path / "p.precedent").cases.effort[0] == 99


def test_what_is_being_typed_is_exported_but_never_over_the_imported_file(user, tmp_path):
    user.import_file(path := user.write("history.csv", HISTORY))
    type_into_a_cell(user, "4321")
    user.answers.extend([tmp_path / "out.csv", path])
    for _ in range(2):
        user.window.workspace.show_tab(CaseBaseTab).table_card.export_button.click()
        user.settle()
    assert ",4321\n" in (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert (path.read_text(encoding="utf-8"), "was imported from" in user.window.banner.text) == (
        HISTORY,
        True,
    )


def test_every_route_in_the_window_goes_by_the_working_day(user):
    user.window.files.open_path(
        user.write("h.csv", "Project,Estimate (h),Actual (h)\nA,1d 1h,9\nB,20,31\nC,45,40\n")
    )
    user.dialog().reading.hours_a_day.setValue(6)
    user.dialog().notices[0].buttons["Convert, at 6 hours a day, 5 days a week and 20 a month"].click()
    user.dialog().ok.click()
    table = user.tab(CaseBaseTab).table
    table.setCurrentIndex(table.source.index(1, 1))
    QApplication.clipboard().setText("10 days")
    table.paste()
    user.tab(EstimationTab).form.fields["Estimate (h)"].editor.setText("10 days")
    assert user.document.cases.frame["Estimate (h)"].tolist() == [7, 60, 45]
    assert user.document.project.planned[0].inputs == {"Estimate (h)": 60}


def test_a_refresh_that_asks_about_the_plans_is_still_one_step(user):
    user.import_file(user.write("history.csv", HISTORY))
    user.window.files.imports.import_planned(user.write("planned.csv", PLANNED + "Wallet,350,Java\n"))
    user.dialog().ok.click()
    user.settle()
    before = user.document.project
    user.write("history.csv", HISTORY + GYM.format(6_500))
    user.write("planned.csv", "Project,Function points,Language\nKiosk,200,Python\n")
    user.menu("Refresh")
    assert user.dialog().draft.review.about_vanished.count('"Wallet"') == 1
    user.dialog().changes.remove_vanished()
    user.dialog().ok.click()
    user.settle()
    assert ([one.name for one in user.document.project.planned], len(user.document.cases)) == (["Kiosk"], 31)
    user.document.undo_stack.undo()
    assert (len(user.document.project.planned), len(user.document.cases)) == (3, len(before.cases))
