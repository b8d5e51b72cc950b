"""The one job runner: long engine calls on QThreads, with progress, partial results and cancel."""

import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from engine.errors import InputError
from engine.runtime.parallel import STACK_BYTES
from engine.runtime.progress import Cancelled, Progress
from see_gui.core.priority import foreground, give_way

_POLL_MS = 60
_WORTH_SHOWING = 0.25  # seconds; anything quicker would only flicker


@dataclass(frozen=True)
class _Listeners:
    done: Callable[[Any], object]
    partial: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    cancelled: Callable[[], object] | None


class Job(QThread):
    """The worker only leaves its latest news here, and the runner collects it; so news never queues up."""

    def __init__(self, title: str, work: Callable[[Progress], object], listeners: _Listeners) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.title, self.listeners = title, listeners
        self._began = time.monotonic()
        self.news: tuple[float | None, str] = (None, title)
        self.partials: deque[object] = deque(maxlen=1)
        self.result: object = None
        self.failure: str | None = None
        self.is_dropped = False
        self._work = work

    @property
    def is_worth_showing(self) -> bool:
        return bool(self.title) and time.monotonic() - self._began > _WORTH_SHOWING

    def _report(self, fraction: float, message: str) -> None:
        self.news = fraction, message

    def _is_cancelled(self) -> bool:
        give_way()
        return self.is_dropped

    def run(self) -> None:
        give_way()
        try:
            self.result = self._work(Progress(self._report, self.partials.append, self._is_cancelled))
        except Cancelled:
            pass
        except InputError as error:
            self.failure = str(error)
        except MemoryError:
            self.failure = f"{self.title} ran out of memory. Try fewer rows or columns."
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.title)
            self.failure = f"{self.title} failed unexpectedly ({error}). Your project is unchanged."


class JobRunner(QObject):
    changed = Signal()  # a job started, ended or reported
    remarked = Signal(str)  # a word for the status line, from a job that has nothing else to show
    failed = Signal(str)  # for jobs that do not show their own failures

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.current: dict[str, Job] = {}
        self._threads: list[Job] = []
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    def start[Result](
        self,
        view: str,
        title: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        *,
        partial: Callable[[Any], object] | None = None,
        failed: Callable[[str], object] | None = None,
        cancelled: Callable[[], object] | None = None,
    ) -> None:
        """Supersedes the view's running job, whose result is then never shown."""
        self.drop(view)
        job = self.current[view] = Job(title, work, _Listeners(done, partial, failed, cancelled))
        self._threads.append(job)
        job.finished.connect(self._poll)
        job.start()
        if not self._timer.isActive():
            self._timer.start()
        self.changed.emit()

    def drop(self, view: str) -> Job | None:
        """The window is free at once; the thread unwinds at its next check."""
        if job := self.current.pop(view, None):
            job.is_dropped = True
            self.changed.emit()
        return job

    def cancel(self, view: str) -> None:
        """As the user does it: the view keeps what the job has found so far."""
        if job := self.drop(view):
            self._hand_over_partial(job)
            if job.listeners.cancelled:
                job.listeners.cancelled()

    @property
    def is_idle(self) -> bool:
        return not self._threads

    def shut_down(self) -> None:
        for view in list(self.current):
            self.drop(view)
        for job in self._threads:
            job.wait()
        self._collect()

    @staticmethod
    def _hand_over_partial(job: Job) -> None:
        if job.partials and job.listeners.partial:
            job.listeners.partial(job.partials.pop())

    def _poll(self) -> None:
        with foreground():
            for job in list(self.current.values()):
                if not job.is_dropped:
                    self._hand_over_partial(job)
            self._collect()

    def _collect(self) -> None:
        while job := next((job for job in self._threads if job.isFinished()), None):
            job.wait()
            self._threads.remove(job)
            if not job.is_dropped:
                self.current = {view: other for view, other in self.current.items() if other is not job}
                if job.failure is None:
                    job.listeners.done(job.result)
                else:
                    (job.listeners.failed or self.failed.emit)(job.failure)
        if not self._threads:
            self._timer.stop()
        self.changed.emit()
