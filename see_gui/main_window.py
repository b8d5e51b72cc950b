"""The frame: the start screen or the open project, with messages above and progress below.

Nothing here imports pandas or pyqtgraph, which load on a worker after the first paint.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QUndoGroup
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from see_gui.document import Document
from see_gui.files import FileCommands, load_workspace
from see_gui.jobs import JobRunner
from see_gui.menus import Menus
from see_gui.priority import foreground
from see_gui.start_screen import StartScreen
from see_gui.widgets.banner import Banner
from see_gui.widgets.basics import column, holder
from see_gui.widgets.job_bar import JobBar

if TYPE_CHECKING:
    from see_gui.workspace import Workspace


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document: Document | None = None
        self.workspace: Workspace | None = None
        self.jobs = JobRunner(self)
        self.undo_group = QUndoGroup(self)
        self.banner = Banner()
        self.files = FileCommands(self)
        self.start_screen = StartScreen(self.files)
        self.menus = Menus(self)
        self.job_bar = JobBar(self.jobs)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_screen)
        self._may_close = False
        self.setCentralWidget(holder(column(self.banner, (self._pages, 1), spacing=0)))
        self.statusBar().addWidget(self.job_bar, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.jobs.failed.connect(self.banner.show_problem)
        self.setAcceptDrops(True)
        self.resize(1280, 720)
        if geometry := QSettings().value("geometry"):
            self.restoreGeometry(geometry)
        self._refresh()
        QTimer.singleShot(50, self, self._load_libraries)

    def _load_libraries(self) -> None:
        if self.isVisible():
            self.jobs.start("libraries", "", lambda _: load_workspace(), lambda _: None)

    def show_document(self, document: Document | None) -> None:
        """None returns to the start screen."""
        for view in set(self.jobs.current) - {"save", "libraries"}:
            self.jobs.drop(view)
        if self.workspace and self.document:
            self.undo_group.removeStack(self.document.undo_stack)
            self._pages.removeWidget(self.workspace)
            self.workspace.deleteLater()
        self.document, self.workspace = document, None
        self.banner.hide()
        if document:
            self.undo_group.addStack(document.undo_stack)
            self.undo_group.setActiveStack(document.undo_stack)
            document.changed.connect(self._refresh)
            document.refused.connect(self.banner.show_problem)
            document.announced.connect(self.banner.show_note)
            document.undo_stack.indexChanged.connect(self.banner.hide)
            self.workspace = load_workspace()(document, self.jobs, self.files)
            self._pages.setCurrentIndex(self._pages.addWidget(self.workspace))
        self._refresh()

    def _refresh(self) -> None:
        name = self.document.name.replace("[*]", "[*][*]") + "[*] – " if self.document else "[*]"
        self.setWindowTitle(name + "Precedent")
        self.setWindowModified(bool(self.document and self.document.is_modified))
        self.menus.refresh()

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:  # the event in which the whole window is painted
            return super().event(event)
        with foreground():
            return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        path = next(Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
        # A dialog opened from within the drop would keep the file manager waiting.
        QTimer.singleShot(0, self, lambda: self.files.open_path(path))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.document and self.document.is_modified and not self._may_close:
            event.ignore()
            self.files.when_nothing_is_lost(lambda: QTimer.singleShot(0, self, self.close_without_asking))
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.hide()
        self.jobs.shut_down()
        event.accept()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
