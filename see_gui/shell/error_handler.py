"""An unexpected error is logged on this computer and told plainly, and the project stays open."""

import logging
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.runtime.folders import log_file
from see_gui.widgets import prompts


class ErrorHandler(QObject):
    _happened = Signal(str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        with suppress(OSError):  # without a log the dialog still says what happened
            log_file().parent.mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(
                log_file(), maxBytes=2**20, backupCount=1, encoding="utf-8", delay=True
            )
            handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            logging.getLogger("see_gui").handlers = [handler]
        # Queued, since the error may come from the middle of a repaint.
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        sys.excepthook = self._note

    def _note(self, kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        logging.getLogger(__name__).error("Unexpected error", exc_info=(kind, error, traceback))
        self._happened.emit(f"{kind.__name__}: {error}"[:300])

    def _tell(self, what: str) -> None:
        if not any(box.isVisible() for box in self._window.findChildren(QMessageBox)):
            detail = (
                f"Your project is still open; save it to be safe.\n\n{what}\nThe details are in {log_file()}."
            )
            prompts.tell(self._window, "Something went wrong in Precedent.", detail)
