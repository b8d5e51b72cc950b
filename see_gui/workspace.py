"""An open project: the tabs, under the recipe strip."""

from functools import partial
from typing import TypeVar

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from see_gui.document import Document
from see_gui.files import FileCommands
from see_gui.jobs import JobRunner
from see_gui.recipe.strip import RecipeStrip
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.selection.tab import SelectionTab
from see_gui.tabs.tab import Context, Tab
from see_gui.theme import MARGIN
from see_gui.widgets.basics import STRETCH, column, label, row

TABS: tuple[type[Tab], ...] = (CaseBaseTab, SelectionTab, EstimationTab)
SomeTab = TypeVar("SomeTab", bound=Tab)


class Workspace(QWidget):
    def __init__(self, document: Document, jobs: JobRunner, files: FileCommands) -> None:
        super().__init__()
        self._context = Context(document, jobs, files, partial(self.show_tab, CaseBaseTab))
        self._built: dict[type[Tab], Tab] = {}
        self.tab_bar, self._pages = QTabBar(), QStackedWidget()
        self.tab_bar.setAccessibleName("Tabs")
        self.tab_bar.setExpanding(False)
        for number, kind in enumerate(TABS, start=1):
            self.tab_bar.addTab(kind.title)
            QShortcut(QKeySequence(f"Ctrl+{number}"), self).activated.connect(partial(self.show_tab, kind))
        self.badge = label(
            "Synthetic example data", "badge", tip="These projects are invented. Do not budget by them."
        )
        self.strip = RecipeStrip(document)
        layout = column(row(self.tab_bar, STRETCH, self.badge), self.strip, (self._pages, 1))
        layout.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.setLayout(layout)
        self.tab_bar.currentChanged.connect(lambda place: self.show_tab(TABS[place]))
        document.changed.connect(self._refresh)
        self._refresh()
        self.show_tab(CaseBaseTab if document.cases.obstacle else EstimationTab)

    def _refresh(self) -> None:
        self.badge.setVisible(self._context.document.cases.is_synthetic)

    @property
    def current_tab(self) -> type[Tab]:
        return TABS[self.tab_bar.currentIndex()]

    def show_tab(self, kind: type[SomeTab]) -> SomeTab:
        """A tab is built when it is first shown."""
        if kind not in self._built:
            self._built[kind] = kind(self._context)
            self._pages.addWidget(self._built[kind])
        tab = self._built[kind]
        assert isinstance(tab, kind)
        self.tab_bar.setCurrentIndex(TABS.index(kind))
        self._pages.setCurrentWidget(tab)
        return tab

    def step_tab(self, step: int) -> None:
        self.show_tab(TABS[(self.tab_bar.currentIndex() + step) % len(TABS)])
