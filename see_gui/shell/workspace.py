"""An open project: the tabs, under the recipe strip."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from engine.project.source import Holds
from engine.runtime.memo import Memo
from see_gui.core import formats
from see_gui.core.context import Context, Imports
from see_gui.core.document import Document
from see_gui.core.jobs import JobRunner
from see_gui.core.theme import MARGIN, TIGHT
from see_gui.recipe.strip import RecipeStrip
from see_gui.tabs.augmentation.tab import AugmentationTab
from see_gui.tabs.case_base.tab import CaseBaseTab
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.tabs.evaluation.tab import EvaluationTab
from see_gui.tabs.selection.tab import SelectionTab
from see_gui.tabs.tab import Tab
from see_gui.widgets.basics import STRETCH, button, column, label, row
from see_gui.widgets.pages import Pages

TABS: tuple[type[Tab], ...] = (CaseBaseTab, SelectionTab, AugmentationTab, EstimationTab, EvaluationTab)


class Workspace(QWidget):
    def __init__(self, document: Document, jobs: JobRunner, imports: Imports) -> None:
        super().__init__()
        self._document = document
        context = Context(document, jobs, imports, Memo(12), partial(self.show_tab, CaseBaseTab))
        self._pages = Pages("Tabs", {kind.title: partial(kind, context) for kind in TABS})
        self.tab_bar = self._pages.bar
        for number, kind in enumerate(TABS, start=1):
            QShortcut(QKeySequence(f"Ctrl+{number}"), self).activated.connect(partial(self.show_tab, kind))
        self.badge = label(
            "Synthetic example data", "badge", tip="These projects are invented. Do not budget by them."
        )
        self.refresh_button = button("Refresh", imports.refresh, look="link")
        self.strip = RecipeStrip(document)
        layout = column(
            row(
                self.tab_bar,
                STRETCH,
                self.refresh_button,
                column(STRETCH, self.badge, STRETCH, spacing=0),
            ),
            self.strip,
            (self._pages, 1),
            spacing=TIGHT + 2,
        )
        layout.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.setLayout(layout)
        document.changed.connect(self._refresh)
        self._refresh()
        self.show_tab(CaseBaseTab if document.cases.obstacle else EstimationTab)

    def _refresh(self) -> None:
        self.badge.setVisible(self._document.cases.is_synthetic)
        latest = filter(None, map(self._document.project.latest_source, Holds))
        names = " and ".join(source.name for source in latest)
        self.refresh_button.setVisible(bool(names))
        self.refresh_button.setToolTip(formats.tip(f"Read {names} again, and take in what has changed (F5)"))

    @property
    def current_tab(self) -> type[Tab]:
        return TABS[self.tab_bar.currentIndex()]

    def show_tab[SomeTab: Tab](self, kind: type[SomeTab]) -> SomeTab:
        tab = self._pages.show_page(kind.title)
        assert isinstance(tab, kind)
        return tab

    def show_planned(self, name: str) -> None:
        names = [one.name for one in self._document.project.planned]
        self.show_tab(EstimationTab).planned_list.select(names.index(name))

    def step_tab(self, step: int) -> None:
        self.show_tab(TABS[(self.tab_bar.currentIndex() + step) % len(TABS)])
