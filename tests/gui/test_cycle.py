"""Revise and retain, the report, and never losing work."""

import re
import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox

from engine.cases import editing
from engine.project.conversions import Conversions
from engine.runtime.folders import log_file, recovery_folder
from engine.storage.archive import open_project
from see_gui.shell.error_handler import ErrorHandler
from see_gui.shell.workspace import TABS
from see_gui.tabs.estimation.tab import EstimationTab
from tests.gui.views import estimate_view


def answer(user, text):
    dialog = user.dialog()
    dialog.text.setText(text)
    dialog.ok.click()
    user.settle()


def test_days_that_are_typed_are_the_projects_own_working_days(example):
    example.document.edit("units", lambda project: replace(project, conversions=Conversions(hours_a_day=6)))
    example.tab(EstimationTab).record.click()
    answer(example, "100 days")
    assert example.document.cases.effort[-1] == 600


def test_estimate_exclude_commit_report_reopen_record_and_retrieve(example, launch, tmp_path):
    tab = example.tab(EstimationTab)
    model, before = estimate_view(tab).analogues.view.source, tab.estimate
    excluded = model.frame["Analogue"][0]
    model.setData(model.index(0, 0), Qt.CheckState.Unchecked)
    answer(example, "It was outsourced")
    committed = tab.estimate
    assert committed.effort != before.effort
    assert excluded not in [one.name for one in committed.analogues]
    tab.commit.click()
    example.answers.extend([tmp_path / "basis.pdf", tmp_path / "p.precedent"])
    tab.report.click()
    example.settle()
    example.menu("Save")
    report = (tmp_path / "basis.html").read_text(encoding="utf-8")
    assert f"{excluded} was left out as an analogue: It was outsourced" in report
    assert estimate_view(tab).headline.number.text() in report
    assert "synthetic example data" in report
    assert (report.count("<svg"), "<img" in report, "http" in report) == (5, False, False)
    assert 3 <= len(re.findall(rb"/Type /Page\b", (tmp_path / "basis.pdf").read_bytes())) <= 4

    user = launch()
    user.window.files.open_path(tmp_path / "p.precedent")
    tab = user.tab(EstimationTab)
    tab.planned_list.commands["Duplicate"]()
    tab.planned_list.select(0)
    tab.record.click()
    answer(user, "12,345")
    tab.planned_list.select(1)
    user.settle()
    assert ("CRM rewrite", 12_345) in [(one.name, one.effort) for one in tab.estimate.analogues]
    assert user.document.project.ledger[0].estimate == committed
    assert tab.pages.show_page("Track record").figures.values["Finished"].text() == "1"


def test_override_budget_line_comparison_and_scenarios(example, qtbot):
    tab = example.tab(EstimationTab)
    curve, own = estimate_view(tab).curve, tab.estimate
    curve.budget_line.setValue(float(curve.x_axis.place(own.effort)))
    curve.budget_line.sigDragged.emit(curve.budget_line)
    assert curve.read_out.toPlainText().startswith("50% within")
    estimate_view(tab).analogues.compare.click()
    assert example.dialog().view.source.frame["This project"][0] == "420"
    example.dialog().accept()
    tab.revisions["Override the estimate…"]()
    dialog = example.dialog()
    dialog.effort.setText("9000")
    dialog.ok.click()
    assert "Give a reason" in dialog.problem.text()
    dialog.reason.setText("New supplier")
    dialog.ok.click()
    assert (estimate_view(tab).headline.number.text(), tab.estimate.effort) == ("9,000 hours", own.effort)
    tab.revisions["Units, cost and prices…"]()
    example.dialog().form.controls["hourly_rate"].setValue(100)
    example.dialog().currency.setText("EUR")
    example.dialog().ok.click()
    assert "1,120 person-days or 56 person-months or 900,000 EUR" in estimate_view(tab).headline.basis.text()
    view = tab.pages.show_page("What if")
    view.add_scenario.click()
    example.settle()
    tab.form.fields["Function points"].editor.setText("200 to 300")
    example.settle()
    assert view.scenarios.view.source.frame.iloc[3].tolist() == [
        "Function points",
        "420",
        "200 to 300, likely 250",
    ]
    assert "As a cross-check" in view.cross_check.message.text()


def test_users_text_stays_text_everywhere(user, tmp_path):
    rows = "".join(f"<b>x</b> {n},{10 * n},<i>{n % 2}</i>,{95 * n + n % 3}\n" for n in range(1, 10))
    user.import_file(user.write("h.csv", f"Project,<u>Size</u>,=1+1,Hours\n{rows}"))
    tab = user.tab(EstimationTab)
    tab.planned_list.view.model().setData(tab.planned_list.view.currentIndex(), "<b>x</b>")
    tab.form.fields["<u>Size</u>"].editor.setText("500")
    user.answers.append(tmp_path / "r.html")
    user.settle()
    tab.report.click()
    user.settle()
    report = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert not any(markup in report for markup in ("<b>x", "<u>", "<i>"))
    assert "<h1>&lt;b&gt;x&lt;/b&gt;</h1>" in report
    for kind in TABS:
        user.tab(kind)
    labels = [one for one in user.window.findChildren(QLabel) if "<u>" in one.text() + one.toolTip()]
    assert labels
    assert all(one.textFormat() == Qt.TextFormat.PlainText and "<u>" not in one.toolTip() for one in labels)


def delete_a_row(user):
    user.document.edit_cases("delete", lambda cases: editing.delete_rows(cases, [0]))


def test_unsaved_changes_survive_a_crash_but_are_not_taken_from_a_running_window(example, launch, qtbot):
    delete_a_row(example)
    qtbot.waitUntil(lambda: bool(list(recovery_folder().glob("*.precedent"))), timeout=20_000)
    beside = launch()
    qtbot.wait(100)
    assert beside.window.recovery.isHidden()
    example.window.autosave._copy.lock.unlock()  # as when its process dies
    user = launch()
    qtbot.waitUntil(user.window.recovery.isVisible)
    user.window.recovery.buttons["Recover"].click()
    user.settle()
    assert (len(user.document.cases), user.window.isWindowModified(), user.window.recovery.isVisible()) == (
        79,
        True,
        False,
    )
    user.answers.append(user.folder / "p.precedent")
    user.menu("Save")
    assert not list(recovery_folder().iterdir())


@pytest.mark.parametrize(("choice", "rows"), [("", 79), ("Overwrite", 78)])
def test_two_windows_never_overwrite_each_other_silently(example, launch, tmp_path, choice, rows):
    path = tmp_path / "p.precedent"
    example.answers.append(path)
    example.menu("Save")
    other = launch()
    other.window.files.open_path(path)
    other.settle()
    delete_a_row(example)
    example.menu("Save")
    delete_a_row(other)
    delete_a_row(other)
    other.answers.append(choice)
    other.menu("Save")
    assert (len(open_project(path).cases), other.window.isWindowModified()) == (rows, not choice)


def test_a_save_that_fails_keeps_the_window_open(example, tmp_path):
    delete_a_row(example)
    example.answers.extend(["Save", tmp_path / "gone" / "p.precedent"])
    example.window.close()
    example.settle()
    assert example.window.isVisible()
    assert "Could not save" in example.window.banner.text


def test_an_unexpected_error_is_told_and_logged_and_the_project_stays(example, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    ErrorHandler(example.window)
    sys.excepthook(KeyError, KeyError("<b>boom"), None)
    box = example.dialog()
    assert isinstance(box, QMessageBox)
    assert "Your project is still open" in box.text()
    assert "<b>boom" in log_file().read_text(encoding="utf-8")
    box.accept()


def test_f1_opens_the_current_tabs_page_and_about_lists_licences(example):
    for kind in TABS:
        example.tab(kind)
        example.menu("Help on this tab")
        assert example.dialog().text.toPlainText().startswith(kind.title)
        example.dialog().accept()
    example.menu("About")
    names = example.dialog().names
    assert {"moocore", "numpy", "OpenSSL"} <= {names.item(place).text() for place in range(names.count())}
