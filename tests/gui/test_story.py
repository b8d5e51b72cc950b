import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QTableView

from engine import make_estimator, read_table
from engine.cases.schema import Role
from engine.recipe import RECIPES
from resources import EXAMPLE
from see_gui.core.theme import DARK, LIGHT, theme
from see_gui.shell.workspace import TABS
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from tests.data import DATA, needs_data
from tests.gui.views import estimate_view


@pytest.mark.parametrize(
    ("path", "size", "effort"),
    [
        pytest.param(DATA / "desharnais.arff", "PointsNonAjust", "Effort", marks=needs_data),
        (EXAMPLE, "Function points", "Effort (hours)"),
    ],
)
def test_import_estimate_save_quit_and_reopen(launch, qtbot, tmp_path, path, size, effort):
    user = launch()
    user.answers.append(path)
    qtbot.mouseClick(user.window.start_screen.import_button, Qt.MouseButton.LeftButton)
    qtbot.mouseClick(user.dialog().ok, Qt.MouseButton.LeftButton)
    tab = user.tab(EstimationTab)
    qtbot.keyClicks(tab.form.fields[size].editor, "320")
    user.settle()

    frame = read_table(path)
    features = frame[[column.name for column in user.document.cases.features]]
    expected = (
        make_estimator()
        .fit(features, frame[effort])
        .predict({name: [320 if name == size else None] for name in features})
    )
    assert tab.estimate.effort == pytest.approx(expected[0])
    assert float(estimate_view(tab).headline.number.text().split()[0].replace(",", "")) == pytest.approx(
        expected[0], rel=0.05
    )
    assert sorted(estimate_view(tab).analogues.view.source.frame["Actual"]) == sorted(
        frame[effort][one.case] for one in tab.estimate.analogues
    )

    before, shown = user.document.project, estimate_view(tab).headline.number.text()
    user.answers.extend(["Save", tmp_path / "Ours.precedent"])
    user.window.close()
    qtbot.waitUntil(lambda: not user.window.isVisible())

    again = launch()
    again.window.start_screen.recent.itemAt(1).widget().click()
    tab = again.tab(EstimationTab)
    assert (tab.form.fields[size].editor.text(), estimate_view(tab).headline.number.text()) == ("320", shown)
    assert again.document.cases.frame.equals(before.cases.frame)
    assert again.document.project.results == before.results
    assert not again.window.isWindowModified()


def test_a_history_can_be_typed_and_pasted(user, qtbot):
    user.window.start_screen.new_button.click()
    assert "at least 3 past projects" in user.tab(EstimationTab).page.detail.text()
    table = user.tab(CaseBaseTab).table
    for place, text in ((0, "First"), (1, "10"), (5, "100")):
        table.setCurrentIndex(table.source.index(0, place))
        qtbot.keyClick(table, text[0])
        qtbot.keyClicks(table.focusWidget(), text[1:])
        qtbot.keyClick(table.focusWidget(), Qt.Key.Key_Return)
        user.settle()
    assert table.currentIndex().row() == 1
    table.setCurrentIndex(table.source.index(1, 0))
    QApplication.clipboard().setText("Second\t20\t2\tWeb\tlow\t200\nThird\t30\t3\tweb\tHigh\t600\n")
    qtbot.keyClick(table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    user.window.workspace.strip.choice.choose(RECIPES["analogy"])
    assert estimate_view(user.tab(EstimationTab)).headline.number.text() == "300 hours"


def test_a_pasted_table_with_names_replaces_the_blank_history_and_can_be_undone(user):
    user.menu("New history")
    QApplication.clipboard().setText("Job\tPoints\tHours\nA\t1\t10\nB\t2\t30\nC\t4\t35\n")
    user.tab(CaseBaseTab).table.paste()
    user.dialog().ok.click()
    assert list(user.document.cases.frame) == ["Job", "Points", "Hours"]
    user.menu("Undo")
    assert user.document.cases.is_blank


def test_every_edit_can_be_undone_and_redone(example, qtbot):
    start = example.document.project
    qtbot.keyClicks(example.tab(EstimationTab).form.fields["Function points"].editor, "00")
    tab = example.tab(CaseBaseTab)
    tab.table.show_rows([1, 2])
    tab.exclude.click()
    tab.table.show_rows([5])
    tab.delete.click()
    tab.columns.select("Type", "Sponsor")
    tab.columns.role.choose(Role.IGNORED)
    tab.columns.select("Language")
    tab.edit_column.click()
    example.dialog().name.setText("Stack")
    example.dialog().ok.click()
    example.window.workspace.strip.advanced.click()
    example.dialog().forms["Retrieval and adaptation"].controls["k"].setValue(4)
    end = example.document.project
    assert (len(end.cases.training.effort), len(end.cases.features), end.recipe.k) == (77, 6, 4)
    assert (end.planned[0].inputs["Stack"], end.planned[0].inputs["Function points"]) == ("C#", 42000)
    for command, expected in (("Undo", start), ("Redo", end)):
        for _ in range(6):
            example.menu(command)
        assert not example.document.project.differs_from(expected)
        assert example.window.isWindowModified() == (expected is end)


def test_bad_input_is_explained_and_changes_nothing(example):
    before, window = example.document.project, example.window
    model = example.tab(CaseBaseTab).table.source
    model.setData(model.index(2, 2), "big")
    assert window.banner.text == 'Row 3, column "Function points": "big" is not a number.'
    for name, text, message in (("e.csv", "", "The file is empty"), ("p.precedent", "junk", "damaged")):
        window.files.open_path(example.write(name, text))
        example.settle()
        assert window.banner.text.startswith(name)
        assert message in window.banner.text
    assert not example.document.project.differs_from(before)


def test_an_estimate_is_never_current_once_its_inputs_changed(example):
    tab = example.tab(EstimationTab)
    first = tab.estimate
    tab.form.fields["Function points"].editor.setText("90000")
    assert tab.estimate is None
    example.settle()
    assert tab.estimate.input_digest != first.input_digest
    assert "higher than in any past project" in estimate_view(tab).headline.cautions.message.text()
    tab.form.fields["Function points"].editor.setText("many")
    example.settle()
    assert "not a number" in tab.form.fields["Function points"].problem.text()
    assert "Function points" not in tab.forecasting.planned.inputs


def test_sorting_and_finding_do_not_move_edits_to_other_rows(example):
    table = example.tab(CaseBaseTab).table
    frame = example.document.cases.frame
    table.sortByColumn(2, Qt.SortOrder.DescendingOrder)
    table.search.setText("cobol")
    row = frame[frame["Language"] == "COBOL"]["Function points"].idxmax()
    table.source.setData(table.source.index(0, 0), "<b>x</b>")
    assert example.document.cases.frame["Project"][row] == "<b>x</b>"
    table.setCurrentIndex(table.source.index(0, 0))
    table.copy()
    assert QApplication.clipboard().text() == "<b>x</b>\n"


def test_numbers_follow_the_locale(example):
    QLocale.setDefault(QLocale("de_DE"))
    tab = example.tab(EstimationTab)
    tab.form.fields["Function points"].editor.setText("1.200")
    example.settle()
    assert tab.forecasting.planned.inputs["Function points"] == 1200
    assert "." in estimate_view(tab).headline.number.text()


def test_charts_follow_the_theme_live(example):
    plot = example.tab(CaseBaseTab).plot
    for appearance, colours in (("Dark", DARK), ("System", LIGHT)):
        theme().choose(appearance)
        assert plot.view.grab().toImage().pixelColor(2, 2).name() == colours.surface


@pytest.mark.parametrize("kind", TABS)
def test_tabs_fit_a_small_screen_and_name_their_controls(example, kind):
    tab = example.tab(kind)
    assert example.window.workspace.badge.isVisible()
    assert example.window.minimumSizeHint().width() <= 1280
    assert example.window.minimumSizeHint().height() <= 680
    for control_type in (QComboBox, QLineEdit, QTableView, QAbstractButton):
        for control in tab.findChildren(control_type):
            is_part = control.parent().inherits("QAbstractSpinBox") or isinstance(
                control.parent(), QComboBox | QLineEdit | QTableView
            )
            assert is_part or not control.isVisible() or control.accessibleName() or control.text()
