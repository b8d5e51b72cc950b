"""Random use of the window. PRECEDENT_WALK sets the number of actions."""

import gc
import os
import random
from collections import Counter

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.analyses.evaluation import evaluation_digest
from engine.cases.schema import Role
from engine.evaluation.plans import EvaluationPlan
from engine.evaluation.splits import Protocol
from engine.recipe import RECIPES
from engine.storage.archive import open_project
from engine.tables.options import Kind
from see_gui.core.theme import APPEARANCES, theme
from see_gui.shell.workspace import TABS

STEPS = int(os.environ.get("PRECEDENT_WALK", "300"))
CASES, SELECTION, AUGMENTATION, ESTIMATION, EVALUATION = TABS
TEXTS = ["", "0", "7", "350", "-2", "1e9", "abc", "Java", "High", "10 to 90", "2020-01-01", "<b>"]


class Walker:
    def __init__(self, user):
        self.user, self.window, self.random = user, user.window, random.Random(0)
        self.path = user.folder / "walk.precedent"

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
        model = self.tab(CASES).table.source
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
        if pages := getattr(self.tab(self.pick(TABS)), "pages", None):
            pages.bar.setCurrentIndex(self.random.randrange(pages.bar.count()))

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
        for _ in range(2):  # a job that was running during the first save leaves a new result to save
            self.window.files.save_to(self.path)
            self.user.settle()
        assert not self.user.document.is_modified
        if typed:
            assert open_project(self.path).cases.frame.loc[typed[:2]] == typed[2]
        self.pick([lambda: self.window.files.open_path(self.path), self.window.files.open_example])()
        self.user.settle()

    def change_the_theme(self):
        theme().choose(self.pick(APPEARANCES))

    def check_nothing_stale_is_current(self):
        project, tab = self.user.document.project, self.tab(self.window.workspace.current_tab)
        if (
            isinstance(tab, ESTIMATION)
            and tab.main.isVisible()
            and not tab.main.is_empty
            and not tab.main.is_stale
        ):
            assert (
                tab.main.drivers._estimate.drivers
                == project.current_estimate(tab.forecasting.planned).drivers
            )
        if isinstance(tab, EVALUATION) and tab.verdict.isVisible():
            assert tab.found.input_digest == evaluation_digest(project)


def test_a_random_walk(example, caplog):
    walker, failures, sizes, widgets = Walker(example), [], [], []
    example.window.jobs.failed.connect(failures.append)
    weights = {
        "type_an_input": 20,
        "edit_a_cell": 10,
        "change_rows": 5,
        "change_a_column": 4,
        "undo_or_redo": 15,
        "switch_view": 15,
    }
    weights |= {
        "choose_a_recipe": 4,
        "start_a_job": 6,
        "plan": 5,
        "cancel": 8,
        "save_and_open": 1.5,
        "change_the_theme": 0.3,
    }
    walker.save_and_open()  # the start screen lists the file from now on
    for step in range(1, STEPS + 1):
        getattr(walker, walker.random.choices(list(weights), weights.values())[0])()
        QTest.qWait(walker.random.choice([0, 0, 5, 30]))
        walker.check_nothing_stale_is_current()
        if not step % (STEPS // 3):
            example.window.show_document(None)
            example.window.files.open_example()
            for _ in range(2):  # what Python collects, Qt deletes only in its next round of events
                example.settle()
                gc.collect()
            widgets.append(Counter(type(widget).__name__ for widget in QApplication.allWidgets()))
            sizes.append((widgets[-1].total(), len(gc.get_objects())))
    theme().choose("System")
    print("Widgets and objects after each third:", sizes)
    assert not [
        text for text in [*failures, *(record.getMessage() for record in caplog.records)] if "failed" in text
    ]
    assert sizes[2][0] <= sizes[0][0], widgets[2] - widgets[0]
    assert sizes[2][1] < sizes[1][1] + 20_000
