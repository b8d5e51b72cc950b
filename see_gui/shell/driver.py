"""Drives the window without a user, for the self-test, the tests and the benchmarks."""

import os
import time
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, QSettings
from PySide6.QtWidgets import QApplication

from see_gui.shell.main_window import MainWindow

_PATIENCE = 300  # seconds for one check; the first search also compiles its kernel


class Driver:
    """The window, and a way to wait for its jobs."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.window = folder, MainWindow()
        self.window.show()

    def settle(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        QApplication.processEvents()
        while not self.window.jobs.is_idle:
            expect(time.monotonic() < deadline, "a job did not finish")
            time.sleep(0.005)
            QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def keep_settings_in(folder: str) -> None:
    """So that the user's own settings, recent files and recovery copies stay as they are."""
    os.environ["PRECEDENT_HOME"] = folder
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)


def expect(condition: object, otherwise: str) -> None:
    if not condition:
        raise RuntimeError(otherwise)
