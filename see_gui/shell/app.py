"""Start the window."""

import gc
import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from engine import __version__
from engine.runtime.parallel import switch_threads_sooner
from resources import ICONS
from see_gui.core.theme import theme
from see_gui.shell.error_handler import ErrorHandler
from see_gui.shell.main_window import MainWindow


class Application(QApplication):
    file_opened = Signal(Path)

    def event(self, event: QEvent) -> bool:
        """macOS hands over a double-clicked file as an event, not as an argument."""
        if isinstance(event, QFileOpenEvent) and event.file() and event.file() not in sys.argv:
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def _collect_garbage() -> None:
    """Both young generations each time, so that a library's new objects never pile up into one long pause."""
    young, _, since_full = gc.get_count()
    if young > 2_000:
        gc.collect(2 if since_full > 100 else 1)


def prepare(app: QApplication) -> None:
    app.setApplicationName("Precedent")
    app.setOrganizationName("Precedent")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("precedent")
    app.setWindowIcon(QIcon(str(ICONS / "precedent.svg")))
    app.setStyle("Fusion")
    theme().apply()
    switch_threads_sooner()
    # Python collects on whichever thread happens to allocate, and a widget destroyed on a worker crashes Qt.
    gc.disable()
    collector = QTimer(app, interval=500)
    collector.timeout.connect(_collect_garbage)
    collector.start()


def has_screen() -> bool:
    """Only Linux can be without one. Qt would abort."""
    return sys.platform != "linux" or any(
        map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    )


def run_window(arguments: list[str]) -> int:
    if not has_screen():
        print(
            "precedent: There is no screen to open the window on. `precedent --help` lists what works without one.",
            file=sys.stderr,
        )
        return 2
    app = Application(sys.argv[:1])
    prepare(app)
    window = MainWindow()
    ErrorHandler(window)
    app.file_opened.connect(window.files.open_path)
    window.show()
    if arguments:
        window.files.open_path(Path(arguments[0]))
    return app.exec()
