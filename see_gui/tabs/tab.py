"""A tab, and when it refreshes."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from see_gui.core.context import Context
from see_gui.widgets.empty_state import OrEmpty


class Tab(QWidget):
    """Refreshes when the project changes, but only while it can be seen."""

    title = ""
    help_page = ""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.document, self.jobs = context, context.document, context.jobs
        self.document.changed.connect(self._refresh_if_visible)

    def refresh(self) -> None:
        """Shows the project as it is now."""

    def _refresh_if_visible(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def is_blocked(self, page: OrEmpty) -> bool:
        """Whether the case base cannot be used yet; if so, the page says why."""
        if obstacle := self.document.cases.obstacle:
            page.show_empty(
                "The history is not ready yet", obstacle, "Go to the case base", self.context.show_case_base
            )
        return obstacle is not None
