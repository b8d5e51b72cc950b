"""A result that the user asks for, watches grow, and keeps in the project, even if it was stopped early."""

from collections.abc import Callable
from typing import cast

from engine.runtime.progress import Progress
from see_gui.core.context import Context


class StoredResult[Result]:
    def __init__(self, context: Context, name: str, changed: Callable[[], object]) -> None:
        """`name` is a field of the project's results."""
        self._document, self._jobs, self._name, self._changed = context.document, context.jobs, name, changed
        self._live: Result | None = None

    @property
    def result(self) -> Result | None:
        return self._live or cast(Result | None, getattr(self._document.project.results, self._name))

    @property
    def is_running(self) -> bool:
        return self._name in self._jobs.current

    def start(self, title: str, work: Callable[[Progress], Result]) -> None:
        self._live = None
        self._jobs.start(
            self._name,
            title,
            work,
            self._keep,
            partial=self._grow,
            failed=self._fail,
            cancelled=lambda: self._keep(self._live),
        )
        self._changed()

    def _grow(self, result: Result) -> None:
        self._live = result
        self._changed()

    def _keep(self, result: Result | None) -> None:
        self._live = None
        self._document.record(
            lambda project: project.with_results(**{self._name: result}) if result else project
        )

    def _fail(self, message: str) -> None:
        self._keep(None)
        self._document.refused.emit(message)
