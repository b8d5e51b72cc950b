"""The open project: its edits, their undo, and one signal that it changed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from engine.errors import InputError
from see_gui.core.priority import foreground

if TYPE_CHECKING:
    from engine.cases.casebase import CaseBase
    from engine.project.project import Project
    from engine.recipe import Recipe

_UNDO_STEPS = 200


class _Edit(QUndoCommand):
    def __init__(self, document: Document, label: str, after: Project, series: str | None) -> None:
        super().__init__(label)
        self.document, self.before, self.after, self.series = document, document.project, after, series

    # Results are not undone: each knows what it was made from, and is current again when that returns.
    def redo(self) -> None:
        self.document.record(lambda now: replace(self.after, results=now.results))

    def undo(self) -> None:
        self.document.record(lambda now: replace(self.before, results=now.results))


class Document(QObject):
    changed = Signal()
    refused = Signal(str)
    announced = Signal(str)

    def __init__(
        self,
        project: Project,
        path: Path | None = None,
        disk_digest: str | None = None,
        *,
        is_saved: bool = True,
    ) -> None:
        super().__init__()
        self.project, self.path, self.disk_digest = project, path, disk_digest
        self._saved = project if is_saved else None
        self.undo_stack = QUndoStack(self)
        self.undo_stack.setUndoLimit(_UNDO_STEPS)

    @property
    def cases(self) -> CaseBase:
        return self.project.cases

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.cases.source or "New history"

    @property
    def is_modified(self) -> bool:
        return self._saved is None or self.project.differs_from(self._saved)

    def mark_saved(self, project: Project, path: Path, disk_digest: str) -> None:
        self._saved, self.path, self.disk_digest = project, path, disk_digest
        self.changed.emit()

    def edit(self, label: str, change: Callable[[Project], Project], series: str | None = None) -> bool:
        """Edits in one series, such as keystrokes in a field, are undone together."""
        try:
            after = change(self.project)
        except InputError as error:
            self.refused.emit(str(error))
            return False
        if after.differs_from(self.project):
            self._push(_Edit(self, label, after, series))
        return True

    def _push(self, edit: _Edit) -> None:
        """Not through Qt's `mergeWith`: PySide never frees a merged command, nor the projects that it holds."""
        stack = self.undo_stack
        last = None if stack.canRedo() else stack.command(stack.index() - 1)
        if isinstance(last, _Edit) and edit.series is not None and edit.series == last.series:
            last.after = edit.after
            last.redo()
            stack.indexChanged.emit(stack.index())
        else:
            stack.push(edit)

    def edit_cases(self, label: str, change: Callable[[CaseBase], CaseBase]) -> bool:
        return self.edit(label, lambda project: project.with_cases(change(project.cases)))

    def set_recipe(self, label: str, recipe: Recipe, series: str | None = None) -> bool:
        return self.edit(label, lambda project: project.with_recipe(recipe), series)

    def record(self, change: Callable[[Project], Project]) -> None:
        """A change that is no undo step, such as a result that arrives."""
        with foreground():
            self.project = change(self.project)
            self.changed.emit()
