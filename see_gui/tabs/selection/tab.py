"""The Feature selection tab."""

from see_gui.tabs.selection.front_view import FrontView
from see_gui.tabs.tab import Context, Tab
from see_gui.widgets.basics import column


class SelectionTab(Tab):
    title = "Feature selection"
    help_page = "feature-selection"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.front = FrontView(context)
        self.setLayout(column(self.front.tools, (self.front, 1)))
