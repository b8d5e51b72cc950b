"""What the menus and the file commands need of the window."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QMainWindow

from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress
from see_gui.core.document import Document
from see_gui.core.jobs import JobRunner
from see_gui.shell.recovery import Copy
from see_gui.widgets.banner import Banner

if TYPE_CHECKING:
    from see_gui.shell.workspace import Workspace


@cache
def load_workspace() -> type[Workspace]:
    """The heavy imports, which wait until the window is up."""
    lazy_import("see_gui.importing.dialog")
    lazy_import("see_gui.importing.outcome_dialog")
    workspace: type[Workspace] = lazy_import("see_gui.shell.workspace").Workspace
    gc.freeze()  # the collector need not walk the libraries' objects again and again
    return workspace


class Host(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document: Document | None = None
        self.workspace: Workspace | None = None
        self.jobs = JobRunner(self)
        self.undo_group = QUndoGroup(self)
        self.banner = Banner()

    def show_document(self, document: Document | None, recovered_from: Copy | None = None) -> None:
        raise NotImplementedError

    def load[Loaded](
        self, title: str, read: Callable[[Progress], Loaded], show: Callable[[Loaded], object]
    ) -> None:
        def work(progress: Progress) -> Loaded:
            load_workspace()
            return read(progress)

        self.jobs.start("open", title, work, show)
