"""The status line: what is running, how far it is, and Cancel."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QProgressBar, QWidget

from see_gui.core.jobs import JobRunner
from see_gui.core.theme import MARGIN
from see_gui.widgets.basics import STRETCH, button, label, row


class JobBar(QWidget):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__()
        self._jobs, self._view, self._remark = jobs, "", ""
        self.message = label(look="muted")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(180)
        self._bar.setAccessibleName("Progress")
        self.cancel = button(
            "Cancel", lambda: jobs.cancel(self._view), "Stop, and keep what was found so far (Esc)", "link"
        )
        self.cancel.setShortcut(QKeySequence("Esc"))
        self._forget = QTimer(self, singleShot=True, interval=4000)
        self._forget.timeout.connect(lambda: self.say(""))
        layout = row(self.message, self._bar, self.cancel, STRETCH, spacing=MARGIN)
        layout.setContentsMargins(MARGIN, 0, MARGIN, 0)
        self.setLayout(layout)
        self.setFixedHeight(self.fontMetrics().height() + 8)
        jobs.remarked.connect(self.say)
        # Queued, since a progress bar repaints the window at once, which would lengthen the pause for a result.
        jobs.changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self._refresh()

    def say(self, remark: str) -> None:
        self._remark = remark
        if remark:
            self._forget.start()
        self._refresh()

    def _refresh(self) -> None:
        self._view = next(
            (view for view, job in reversed(self._jobs.current.items()) if job.is_worth_showing),
            "",
        )
        fraction, message = self._jobs.current[self._view].news if self._view else (0.0, self._remark)
        self.message.setText(message)
        self._bar.setMaximum(0 if fraction is None else 1000)
        self._bar.setValue(round(1000 * (fraction or 0)))
        self._bar.setVisible(bool(self._view))
        self.cancel.setVisible(self._view not in ("", "save"))
