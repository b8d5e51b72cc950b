"""What stays in view, and in place."""

import os
import subprocess
import sys

import pytest
from PySide6.QtWidgets import QLabel

from see_gui.core.document import Document
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from tests.data import ROOT, project_from
from tests.gui.views import estimate_view


def test_name_and_effort_stay_in_view_while_the_rest_scrolls(example):
    table = example.tab(CaseBaseTab).table

    def pinned():
        copies = (copy for copy in table.pinned.copies if copy.isVisible())
        return {table.source.names[copy.columnAt(copy.width() // 2)]: copy.rowAt(3) for copy in copies}

    assert pinned() == {"Effort (hours)": 0}
    table.horizontalScrollBar().setValue(60)
    table.verticalScrollBar().setValue(20)
    assert pinned() == {"Project": 20, "Effort (hours)": 20}
    for column in (*range(1, 11), *range(10, 0, -1)):
        table.setCurrentIndex(table.source.index(22, column))
        cell, (left, right) = table.visualRect(table.currentIndex()), table.pinned.margins
        assert left <= cell.left() < cell.right() <= table.viewport().width() - right


def test_a_message_moves_no_button_and_a_dialog_opens_on_its_first_field(example):
    tab = example.tab(EstimationTab)
    place = tab.commit.mapTo(example.window, tab.commit.rect().center())
    tab.commit.click()
    example.settle()
    assert "in the ledger" in example.window.banner.text
    assert tab.commit.mapTo(example.window, tab.commit.rect().center()) == place
    tab.revisions["Override the estimate…"]()
    assert example.dialog().focusWidget() is example.dialog().effort


def test_the_first_screen_invites_an_input_in_plain_words(user):
    rows = "".join(f"{10 * n},{n % 2},{95 * n + 300 * (n % 2)}\n" for n in range(1, 10))
    user.import_file(user.write("h.csv", f"Functional_size,Legacy_system,Cost (EUR)\n{rows}"))
    tab = user.tab(EstimationTab)
    field = tab.form.fields["Legacy_system"]
    assert (estimate_view(tab).reasons.is_empty, field.findChild(QLabel).text()) == (True, "Legacy system")
    field.control.setCurrentText("Yes")
    user.settle()
    assert (estimate_view(tab).reasons.is_empty, user.document.project.planned[0].inputs) == (
        False,
        {"Legacy_system": 1},
    )
    user.window.menus.undo.trigger()
    user.window.menus.redo.trigger()
    assert field.editor.text() == "Yes"
    tab.revisions["Units, cost and prices…"]()
    # Without years there is nothing for a price index to go by.
    assert (user.dialog().currency.isVisible(), user.dialog().prices.isVisible()) == (False, False)


@pytest.mark.parametrize(("heading", "has_effect"), [("Duration (months)", True), ("Screens", False)])
def test_a_history_in_money_is_offered_an_hourly_rate_only_for_its_team(user, heading, has_effect):
    rows = "".join(f"{10 * n},{3 + n % 4},{950 * n + 300 * (n % 2)}\n" for n in range(1, 10))
    user.import_file(user.write("h.csv", f"Size,{heading},Cost (EUR)\n{rows}"))
    user.tab(EstimationTab).revisions["Units, cost and prices…"]()
    assert ("hourly_rate" in user.dialog().form.controls) == has_effect


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_screen_the_app_points_to_the_command_line():
    bare = {
        name: value
        for name, value in os.environ.items()
        if "DISPLAY" not in name and name != "QT_QPA_PLATFORM"
    }
    done = subprocess.run(
        [sys.executable, "main.py"], cwd=ROOT, env=bare, capture_output=True, encoding="utf-8"
    )
    assert (done.returncode, "precedent --help" in done.stderr) == (2, True)


def test_a_column_name_too_long_for_its_cell_gets_a_second_line(user):
    names = [f"Language {'i' * length}" for length in range(1, 120, 4)]
    rows = (",".join(map(str, [100 + 9 * row, *(row % 5 + n for n in range(30))])) for row in range(12))
    user.window.show_document(Document(project_from("\n".join([",".join(["Effort", *names]), *rows]))))
    view = user.tab(CaseBaseTab).columns.view
    for width in (1900, 1280):
        user.window.resize(width, 720)
        user.settle()
    model, usual = view.source, view.verticalHeader().defaultSectionSize()
    too_long = [
        row
        for row in range(model.rowCount())
        if view.fontMetrics().horizontalAdvance(model.text(model.index(row, 0))) > view.columnWidth(0)
    ]
    assert view.rowHeight(0) == usual
    assert {view.rowHeight(row) > usual for row in too_long} == {True}
