"""The frame: the start screen or the open project, with messages and progress below it, where they move no button.

Nothing here imports pandas or pyqtgraph, which load on a worker after the first paint.
"""

from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QStackedWidget

from engine.runtime.progress import Progress
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.core.pending_input import finish_typing
from see_gui.core.priority import foreground
from see_gui.core.theme import theme
from see_gui.shell.file_commands import FileCommands
from see_gui.shell.host import Host, load_workspace
from see_gui.shell.menus import Menus
from see_gui.shell.recovery import Autosave, Copy, left_behind
from see_gui.shell.start_screen import StartScreen
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import column, holder
from see_gui.widgets.job_bar import JobBar
from see_gui.widgets.prompts import FormDialog

_WRITING = ("save", "export")  # jobs that outlive their project


def _warm_up(progress: Progress) -> None:
    load_workspace()
    from engine.estimation.warm_up import warm_up

    warm_up(progress)


class MainWindow(Host):
    def __init__(self) -> None:
        super().__init__()
        self.recovery = Notice(actions={"Recover": self._recover, "Discard": self._discard_recovery})
        self.recovery.hide()
        self.autosave: Autosave | None = None
        self._offered: Copy | None = None
        self.files = FileCommands(self)
        self.start_screen = StartScreen(self.files)
        self.menus = Menus(self, self.files)
        self.job_bar = JobBar(self.jobs)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_screen)
        self._may_close = False
        self.setCentralWidget(holder(column(self.recovery, (self._pages, 1), self.banner, spacing=0)))
        self.statusBar().addWidget(self.job_bar, 1)
        self.statusBar().setSizeGripEnabled(False)
        self.jobs.failed.connect(self.banner.show_problem)
        self.setAcceptDrops(True)
        self._restyle()
        theme().changed.connect(self._restyle)
        self.resize(1280, 720)
        if geometry := QSettings().value("geometry"):
            self.restoreGeometry(geometry)
        self._refresh()
        QTimer.singleShot(50, self, self._load_libraries)

    def _restyle(self) -> None:
        self.setStyleSheet(theme().style_sheet())

    def _load_libraries(self) -> None:
        if self.isVisible():
            self._offer_recovery()
            self.jobs.start("libraries", "", _warm_up, lambda _: None)

    def _offer_recovery(self) -> None:
        self._offered = copy = self._offered or left_behind()
        when = f"{formats.cell(copy.written)} at {copy.written:%H:%M}" if copy else ""
        self.recovery.say(
            f"Precedent closed unexpectedly with unsaved changes to {copy.origin.name} ({when})."
            if copy
            else ""
        )

    def _recover(self) -> None:
        if self._offered:
            self.files.recover(self._offered)

    def _discard_recovery(self) -> None:
        if self._offered:
            self._offered.discard()
        self._offered = None
        self._offer_recovery()

    def show_document(self, document: Document | None, recovered_from: Copy | None = None) -> None:
        """None returns to the start screen."""
        if self.autosave:
            self.autosave.stop()
        self.autosave = Autosave(document, self.jobs, recovered_from) if document else None
        if recovered_from:
            self._offered = None
            self._offer_recovery()
        for view in [view for view in self.jobs.current if not view.startswith((*_WRITING, "libraries"))]:
            self.jobs.drop(view)
        if self.workspace and self.document:
            self.undo_group.removeStack(self.document.undo_stack)
            self._pages.removeWidget(self.workspace)
            self.workspace.deleteLater()
            self.document.deleteLater()
        self.document, self.workspace = document, None
        self.banner.hide()
        if document:
            self.undo_group.addStack(document.undo_stack)
            self.undo_group.setActiveStack(document.undo_stack)
            document.changed.connect(self._refresh)
            document.refused.connect(self.banner.show_problem)
            document.announced.connect(self.banner.show_note)
            document.undo_stack.indexChanged.connect(self.banner.hide)
            with foreground():  # the jobs that its first tab starts wait until it is drawn
                self.workspace = load_workspace()(document, self.jobs, self.files.imports)
                self._pages.setCurrentIndex(self._pages.addWidget(self.workspace))
                self.repaint()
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
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # A dialog opened from within the drop would keep the file manager waiting.
        QTimer.singleShot(0, self, lambda: self.files.open_paths(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        is_typing = any(dialog.isVisible() for dialog in self.findChildren(FormDialog))
        if not self._may_close and (is_typing or not finish_typing(self)):
            event.ignore()
            return
        if self.document and self.document.is_modified and not self._may_close:
            event.ignore()
            self.files.when_nothing_is_lost(lambda: QTimer.singleShot(0, self, self.close_without_asking))
            return
        QSettings().setValue("geometry", self.saveGeometry())
        self.hide()
        if self.autosave:
            self.autosave.stop()
        if self._offered:
            self._offered.lock.unlock()  # to be offered again next time
        self.jobs.shut_down()
        event.accept()

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
