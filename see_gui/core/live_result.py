"""A result that follows the project: it is worked out again whenever what it depends on changes."""

from collections.abc import Callable

from engine.runtime.progress import Progress
from see_gui.core.jobs import JobRunner


class LiveResult[Result]:
    """`result` and `failure` always belong to the latest inputs, and are None until they are known."""

    def __init__(self, jobs: JobRunner, view: str, title: str, changed: Callable[[], object]) -> None:
        self._jobs, self._view, self._title, self._changed = jobs, view, title, changed
        self._inputs: object = None
        self.result: Result | None = None
        self.failure: str | None = None
        self.is_finished = False

    def follow(self, inputs: object, work: Callable[[Progress], Result]) -> None:
        if inputs != self._inputs:
            self.forget()
            self._inputs = inputs
            self._jobs.start(
                self._view,
                self._title,
                work,
                self._finish,
                partial=self._grow,
                failed=self._fail,
                cancelled=lambda: self._fail("You cancelled it."),
            )

    def holds_for(self, inputs: object) -> bool:
        return inputs == self._inputs

    def forget(self) -> None:
        self._jobs.drop(self._view)
        self._inputs, self.result, self.failure, self.is_finished = None, None, None, False

    def retry(self) -> None:
        self.forget()
        self._changed()

    def _grow(self, result: Result) -> None:
        self.result = result
        self._changed()

    def _finish(self, result: Result) -> None:
        self.is_finished = True
        self._grow(result)

    def _fail(self, message: str) -> None:
        self.failure = message
        self._changed()
