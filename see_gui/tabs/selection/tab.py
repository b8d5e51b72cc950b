"""The Feature selection tab."""

from collections.abc import Callable
from functools import partial

from see_gui.core.context import Context
from see_gui.core.theme import MARGIN, TIGHT
from see_gui.tabs.selection.front_view import FrontView
from see_gui.tabs.selection.paper_view import PaperView
from see_gui.tabs.selection.recipe_view import RecipeView
from see_gui.tabs.selection.shap_view import ShapView
from see_gui.tabs.tab import Tab
from see_gui.widgets.basics import column, row
from see_gui.widgets.pages import Pages


class SelectionTab(Tab):
    title = "Feature selection"
    help_page = "feature-selection"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        views: dict[str, Callable[[], Tab]] = {
            "Pareto front": partial(RecipeView, context),
            "The MASE paper's front": partial(PaperView, context),
            "SHAP weights": partial(ShapView, context),
        }
        self.pages = Pages("Views", views)
        self._top = row(self.pages.bar, spacing=MARGIN)
        self.setLayout(column(self._top, (self.pages, 1), spacing=TIGHT + 2))
        self.pages.shown.connect(self._show_tools)
        self.pages.show_page("Pareto front")

    def _show_tools(self) -> None:
        for view in self.pages.built.values():
            assert isinstance(view, FrontView | ShapView)
            if self._top.indexOf(view.tools) < 0:
                self._top.addWidget(view.tools, 1)
            view.tools.setVisible(view is self.pages.currentWidget())
