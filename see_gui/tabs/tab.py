"""What every tab is given, and when it refreshes."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from engine.runtime.memo import Memo
from see_gui.core.document import Document
from see_gui.core.jobs import JobRunner
from see_gui.shell.file_commands import FileCommands
from see_gui.widgets.empty_state import OrEmpty


@dataclass(frozen=True)
class Context:
    document: Document
    jobs: JobRunner
    files: FileCommands
    memo: Memo  # slow stages of recipes, shared by all tabs
    show_case_base: Callable[[], object]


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
