"""From a tracker's export to every open item estimated."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication

from engine.estimation.drivers import WORDING
from engine.trackers.hierarchy import Level
from resources import BACKLOG_EXAMPLE
from see_gui.shell.workspace import TABS
from see_gui.tabs.estimation.tab import EstimationTab
from tests.data import FIXTURES


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, *buttons))
    QApplication.processEvents()
    return user.dialog()


def test_an_export_in_two_parts_is_estimated_after_one_click(user):
    header, *rows = BACKLOG_EXAMPLE.read_text(encoding="utf-8").splitlines()
    parts = [user.write(f"{n}.csv", "\n".join([header, *rows[n::2]])) for n in range(2)]
    drop(user, *parts).ok.click()
    tab = user.tab(EstimationTab)
    project = user.document.project
    assert (len(project.planned), project.cases.unit) == (36, "hours")
    assert all(project.current_estimate(one).range for one in project.planned)

    tab.pages.show_page("Estimate")
    listed = tab.planned_list
    listed.search.setText("help page")
    shown = [n for n in range(36) if not listed.view.isRowHidden(n)]
    assert shown
    assert all("Update the help page" in listed.view.model().index(n).data() for n in shown)

    listed.select(shown[0])
    user.settle()
    before = tab.estimate.effort
    tab.form.fields["Summary"].editor.setText("Migrate the lockers to the new database")
    user.settle()
    assert tab.estimate.effort > 2 * before
    assert WORDING in [driver.name for driver in tab.estimate.drivers]


def test_statuses_and_the_level_can_be_chosen(user):
    dialog = drop(user, BACKLOG_EXAMPLE)
    next(action for action in dialog.shaping.statuses.actions() if action.text() == "In Progress").trigger()
    user.settle()
    assert len(dialog.draft.project.planned) == 32
    dialog.shaping.level.choose(Level.SUBTASKS)
    user.settle()
    assert len(dialog.draft.preview) == len(BACKLOG_EXAMPLE.read_text(encoding="utf-8").splitlines()) - 1
    dialog.reject()


def test_entries_are_summed_by_the_chosen_key_or_joined_to_a_list(user):
    toggl = FIXTURES / "trackers" / "toggl.csv"
    dialog = drop(user, toggl)
    dialog.shaping.sum_by.choose("Project")
    user.settle()
    assert len(dialog.draft.preview) == 3
    dialog.reject()

    dialog = drop(
        user, user.write("list.csv", "Project,Screens\nKiln ledger,4\nSeed tray,9\nFerry list,2\nOther,3\n")
    )
    assert not dialog.ok.isEnabled()
    user.answers.append(toggl)
    dialog.shaping.add_file.click()
    user.settle()
    assert 'not in the timesheet: "Other"' in dialog.notices[-1].message.text()
    dialog.ok.click()
    user.settle()
    assert round(user.document.cases.history.effort.sum(), 1) == 29.5


def test_every_view_shows_the_backlog_example(user):
    user.window.start_screen.backlog_button.click()
    for kind in TABS:
        user.tab(kind)
    tab = user.tab(EstimationTab)
    for place in range(tab.pages.bar.count()):
        tab.pages.bar.setCurrentIndex(place)
        user.settle()
    assert (user.window.banner.text, tab.forecasting.failure) == ("", None)


def test_a_refresh_asks_about_an_open_item_that_has_left_the_export(user):
    lines = BACKLOG_EXAMPLE.read_text(encoding="utf-8").splitlines()
    drop(user, user.write("jira.csv", "\n".join(lines))).ok.click()
    user.settle()
    gone = user.document.project.planned[-1].name
    user.write("jira.csv", "\n".join(line for line in lines if gone not in line.split(",")))
    user.window.files.imports.refresh()
    dialog = user.dialog()
    dialog.notices[0].buttons["Remove it"].click()
    user.settle()
    dialog.ok.click()
    user.settle()
    names = [one.name for one in user.document.project.planned]
    assert (len(names), gone in names) == (35, False)
