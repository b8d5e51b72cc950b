"""Start the window."""

import gc
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from engine import __version__
from resources import ICONS
from see_gui.main_window import MainWindow
from see_gui.theme import theme


def _collect_garbage() -> None:
    young, middle, _ = gc.get_count()
    if young > 2_000:
        gc.collect(2 if gc.get_count()[2] > 10 else int(middle > 5))


def prepare(app: QApplication) -> None:
    app.setApplicationName("Precedent")
    app.setOrganizationName("Precedent")
    app.setApplicationVersion(__version__)
    app.setWindowIcon(QIcon(str(ICONS / "precedent.svg")))
    app.setStyle("Fusion")
    theme().apply()
    # A repaint takes the GIL hundreds of times; at the default 5 ms a turn, a busy worker would freeze it.
    sys.setswitchinterval(0.0002)
    # Python collects on whichever thread happens to allocate, and a widget destroyed on a worker crashes Qt.
    gc.disable()
    collector = QTimer(app, interval=500)
    collector.timeout.connect(_collect_garbage)
    collector.start()


def run_window(arguments: list[str]) -> int:
    app = QApplication(sys.argv[:1])
    prepare(app)
    window = MainWindow()
    window.show()
    if arguments:
        window.files.open_path(Path(arguments[0]))
    return app.exec()
