"""A user who acts at random."""

import random

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QDialog, QLineEdit, QMenu, QTabBar

from engine.analyses.evaluation import evaluation_digest
from engine.cases.schema import Role
from engine.evaluation.experiments.presets import EXPERIMENTS
from engine.evaluation.plans import EvaluationPlan
from engine.evaluation.splits import Protocol
from engine.recipe import RECIPES
from engine.storage.archive import open_project
from engine.tables.options import Kind
from resources import BACKLOG_EXAMPLE, EXAMPLE
from see_gui.charts.chart import Chart
from see_gui.core.theme import APPEARANCES, theme
from see_gui.shell.workspace import TABS
from see_gui.tabs.selection.front_view import FrontView
from see_gui.widgets.table import TableView
from tests.gui.views import estimate_view

CASES, SELECTION, AUGMENTATION, ESTIMATION, EVALUATION = TABS
TEXTS = ["", "0", "7", "350", "-2", "1e9", "abc", "Java", "High", "10 to 90", "2020-01-01", "<b>"]
TEXTS += ["9 months", "2.5M", "2031-06-30"]
PLANNED = "Project,Function points,Language\nGym app,600,Java\nKiosk,200,Python\n"
WEIGHTS = {
    "type_an_input": 12,
    "edit_a_cell": 6,
    "change_rows": 3,
    "change_a_column": 3,
    "undo_or_redo": 12,
    "switch_view": 8,
    "use_a_view": 20,
    "choose_a_recipe": 3,
    "start_a_job": 5,
    "run_an_experiment": 1,
    "plan": 4,
    "report": 1,
    "refresh_with_a_newer_file": 2,
    "cancel": 6,
    "save_and_open": 1.5,
    "change_the_theme": 0.3,
}


class Walker:
    def __init__(self, user, seed):
        self.user, self.window, self.random = user, user.window, random.Random(seed)
        self.path = user.folder / "walk.precedent"
        self.starts = [
            lambda table=table: self.start_from(table) for table in (EXAMPLE, BACKLOG_EXAMPLE, EXAMPLE)
        ]

    def choose(self, _parent, _question, _detail, answers):
        return answers[-1]

    def file_to_open(self, *_):
        return self.user.write("planned.csv", PLANNED)

    def files_to_open(self, *_):
        return [self.user.write("other.csv", "".join(EXAMPLE.read_text("utf-8").splitlines(True)[:16]))]

    def file_to_save(self, _parent, _title, _name, kinds):
        return self.user.folder / f"saved{self.pick(kinds.values())}"

    def start_from(self, table):
        """Its first half. The rest arrives bit by bit, in newer files."""
        self.lines = table.read_text("utf-8").splitlines(True)
        self.known = len(self.lines) // 2
        self.user.import_file(self.user.write("history.csv", "".join(self.lines[: self.known])))

    def step(self):
        if self.dialogs():
            self.answer_a_dialog()
        elif not len(self.user.document.cases):  # every row was deleted, which leaves little to do
            self.tab(CASES).add_row.click()
            self.refresh_with_a_newer_file()
        else:
            getattr(self, self.random.choices(list(WEIGHTS), WEIGHTS.values())[0])()

    def dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

    def close_dialogs(self):
        self.wait_for("open")
        while dialogs := self.dialogs():
            dialogs[-1].reject()

    def answer_a_dialog(self):
        dialog = self.dialogs()[-1]
        if self.random.random() < 0.6:
            self.use_a_control(dialog)
        else:
            (dialog.ok.click if hasattr(dialog, "ok") and self.random.random() < 0.7 else dialog.reject)()

    def wait_for(self, view):
        while view in self.window.jobs.current:
            QTest.qWait(5)

    def use_a_control(self, within):
        """Any that can be seen, so that a new view is walked without being named here."""
        kinds = (QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QTabBar, TableView, Chart)
        controls = [
            one for kind in kinds for one in within.findChildren(kind) if one.isVisible() and one.isEnabled()
        ]
        match self.pick(controls or [None]):
            case QAbstractButton() as control if menu := control.findChild(QMenu):
                self.pick(menu.actions()).trigger()
            case QAbstractButton() as control:
                control.click()
            case QComboBox() | QTabBar() as control if control.count():
                control.setCurrentIndex(self.random.randrange(control.count()))
            case QAbstractSpinBox() as control:
                control.stepBy(self.pick([-3, -1, 1]))
            case QLineEdit() as control if not isinstance(control.parent(), QAbstractSpinBox):
                control.selectAll()
                QTest.keyClicks(control, self.pick(TEXTS))
            case TableView() as control:
                self.use_a_table(control)
            case Chart() as control:
                place = control.view.rect().bottomRight() * self.random.random()
                QTest.mouseMove(control.view.viewport(), place)
                QTest.mouseClick(control.view.viewport(), Qt.MouseButton.LeftButton, pos=place)
                QTest.keyClick(control, self.pick([Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Plus]))

    def use_a_table(self, table):
        model = table.source
        if model.rowCount():
            cell = model.index(*map(self.random.randrange, (model.rowCount(), model.columnCount())))
            if table.isSortingEnabled() and self.random.random() < 0.3:
                table.sortByColumn(cell.column(), self.pick(Qt.SortOrder))
            else:
                table.setCurrentIndex(cell)
                table.clicked.emit(cell)
                table.copy()

    def use_a_view(self):
        tab = self.switch_view()
        for _ in range(3):
            QTest.qWait(self.pick([0, 30, 150]))
            if tab.isVisible() and not self.dialogs():
                self.use_a_control(
                    getattr(tab, "pages", tab) if self.random.random() < 0.7 else self.window.workspace
                )

    def run_an_experiment(self):
        tab = self.tab(EVALUATION)
        tab.preset.choose(self.pick(EXPERIMENTS))
        for family, box in tab.experiments.form.families.items():
            box.setChecked(family == "lightgbm")
        tab.experiments.run.click()

    def report(self):
        tab = self.tab(ESTIMATION)
        tab.pages.show_page(self.pick(["Estimate", "Portfolio"]))
        tab.report.click()

    def refresh_with_a_newer_file(self):
        self.known += self.random.randrange(4)
        self.user.write("history.csv", "".join(self.lines[: self.known]))
        self.window.workspace.refresh_button.click()
        self.wait_for("open")
        if self.window.banner.details.isVisible():
            self.window.banner.details.click()

    def tab(self, kind):
        return self.window.workspace.show_tab(kind)

    def pick(self, items):
        return self.random.choice(list(items))

    def type_an_input(self):
        if fields := self.tab(ESTIMATION).form.fields:
            field = self.pick(fields.values())
            if field.isEnabled() and field.isVisible():
                field.editor.setText(self.pick(TEXTS))

    def edit_a_cell(self):
        table = self.tab(CASES).table
        table.search.clear()
        model = table.source
        assert model.rowCount() == len(self.user.document.cases)
        model.setData(
            model.index(self.random.randrange(model.rowCount()), self.random.randrange(model.columnCount())),
            self.pick(TEXTS),
        )

    def change_rows(self):
        tab = self.tab(CASES)
        tab.table.show_rows([self.random.randrange(len(self.user.document.cases))])
        self.pick([tab.exclude, tab.add_row, *[tab.delete] * (len(self.user.document.cases) > 20)]).click()

    def change_a_column(self):
        panel = self.tab(CASES).columns
        panel.select(self.pick(self.user.document.cases.frame))
        if self.random.random() < 0.3:
            panel.kind.choose(self.pick(Kind))
        else:
            panel.role.choose(self.pick([*Role, *[Role.FEATURE] * 10]))

    def undo_or_redo(self):
        self.pick([self.window.menus.undo, self.window.menus.undo, self.window.menus.redo]).trigger()

    def switch_view(self):
        tab = self.tab(self.pick([*TABS, SELECTION, ESTIMATION, ESTIMATION, ESTIMATION]))
        if pages := getattr(tab, "pages", None):
            pages.bar.setCurrentIndex(self.random.randrange(pages.bar.count()))
        return tab

    def choose_a_recipe(self):
        self.window.workspace.strip.choice.choose(
            RECIPES[self.pick([*RECIPES, *["recommended", "analogy"] * 5])]
        )

    def start_a_job(self):
        self.pick(
            [
                lambda: self.tab(SELECTION).pages.show_page("Pareto front").start_search(),
                lambda: self.tab(SELECTION).pages.show_page("The MASE paper's front").start_search(),
                lambda: self.tab(SELECTION).pages.show_page("SHAP weights").start(),
                lambda: self.tab(AUGMENTATION).page.button.click(),
                lambda: self.tab(EVALUATION)._choose_plan(
                    EvaluationPlan(protocol=Protocol(repeats=1), methods=("current", "median"))
                ),
            ]
        )()

    def plan(self):
        tab = self.tab(ESTIMATION)
        self.pick(
            [
                tab.commit.click,
                *(
                    tab.planned_list.commands[name]
                    for name in ("Duplicate", "Add a scenario", "Delete", "Delete")
                ),
            ]
        )()

    def cancel(self):
        if views := [view for view in self.window.jobs.current if view not in ("save", "open")]:
            self.window.jobs.cancel(self.pick(views))

    def type_without_enter(self):
        """Gives the row, the column and the number; nothing if there is no effort column."""
        table, cases = self.tab(CASES).table, self.user.document.cases
        table.search.clear()
        if cases.target_column is None:
            return None
        index = table.source.index(
            self.random.randrange(table.source.rowCount()), cases.columns.index(cases.target_column)
        )
        table.setCurrentIndex(index)
        table.edit(index)
        QTest.keyClicks(table.indexWidget(index), str(number := self.random.randrange(100, 9_999)))
        return table.source.order[index.row()], cases.target_column.name, number

    def save_and_open(self):
        typed = self.type_without_enter()
        for view in list(self.window.jobs.current):  # which would leave a new result to save
            self.window.jobs.cancel(view)
        self.window.files.save_to(self.path)
        self.wait_for("save")
        assert not self.user.document.is_modified
        if typed:
            assert open_project(self.path).cases.frame.loc[typed[:2]] == typed[2]
        before = self.user.document.project
        self.window.files.open_path(self.path)
        self.wait_for("open")
        after = self.user.document.project
        assert (after.cases.fingerprint, after.recipe) == (before.cases.fingerprint, before.recipe)
        assert (after.planned, after.ledger, after.envelope) == (
            before.planned,
            before.ledger,
            before.envelope,
        )

    def change_the_theme(self):
        theme().choose(self.pick(APPEARANCES))

    def check_nothing_stale_is_current(self):
        project, tab = self.user.document.project, self.tab(self.window.workspace.current_tab)
        if (
            isinstance(tab, ESTIMATION)
            and tab.pages.title == "Estimate"
            and estimate_view(tab).isVisible()
            and not estimate_view(tab).is_empty
            and not estimate_view(tab).is_stale
        ):
            assert (
                estimate_view(tab).drivers._estimate.drivers
                == project.current_estimate(tab.forecasting.planned).drivers
            )
        if isinstance(tab, EVALUATION) and tab.verdict.isVisible():
            assert tab.found.input_digest == evaluation_digest(project)
        view = tab.pages.currentWidget() if isinstance(tab, SELECTION) else None
        if isinstance(view, FrontView) and view.chart.isVisible():
            assert view.stale.isVisible() == (view.found.input_digest != view.digest(project))
