"""New, open and save. Reading and writing happen in jobs; a failure leaves the open project alone."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QSettings, QTimer, Signal

from engine.errors import InputError
from engine.runtime.file_types import PROJECT_SUFFIX, TABLES, is_project_file
from see_gui.core.document import Document
from see_gui.core.pending_input import finish_typing
from see_gui.shell.host import Host
from see_gui.shell.import_commands import ImportCommands
from see_gui.shell.recovery import Copy
from see_gui.widgets import prompts

if TYPE_CHECKING:
    from engine.project.project import Project

_MOST_RECENT = 8
_PROJECTS = {f"Precedent projects (*{PROJECT_SUFFIX})": PROJECT_SUFFIX}


def recent_projects() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    return [Path(name) for name in stored if Path(name).is_file()] if isinstance(stored, list) else []


def _read_project(path: Path) -> tuple[Project, str]:
    from engine.storage.archive import read_project

    project, digest = read_project(path)
    project.cases.prepare()
    return project, digest


def _write_unless_changed(project: Project, path: Path, expected: str | None) -> str | None:
    """The new digest, or None if the file is no longer the one expected. The lock makes the two steps one."""
    from engine.storage.archive import disk_digest, save_project

    lock = QLockFile(str(path.with_name(f".{path.name[:60]}.lock")))
    if not lock.tryLock(5_000) and lock.error() == QLockFile.LockError.LockFailedError:
        raise InputError(f"Another window is saving {path.name}. Try again in a moment.")
    try:
        return None if expected and disk_digest(path) not in (expected, None) else save_project(project, path)
    finally:
        lock.unlock()


class FileCommands(QObject):
    recent_changed = Signal()

    def __init__(self, window: Host) -> None:
        super().__init__(window)
        self._window = window
        self.imports = ImportCommands(window, self.show_document)

    def when_nothing_is_lost(self, go_on: Callable[[], object]) -> None:
        if not finish_typing(self._window):
            return
        document = self._window.document
        answer = "Discard"
        if document and document.is_modified:
            question = f"Save the changes to {document.name}?" if document.path else "Save this as a project?"
            answer = prompts.choose(
                self._window, question, "Otherwise your changes are lost.", ["Save", "Discard"]
            )
        if answer == "Save":
            self.save(go_on)
        elif answer == "Discard":
            go_on()

    def show_document(self, document: Document, copy: Copy | None = None) -> None:
        def show() -> None:
            self._window.show_document(document, copy)
            if document.path:
                self._remember(document.path)

        self.when_nothing_is_lost(show)

    def _load[Loaded](self, title: str, read: Callable[[], Loaded], show: Callable[[Loaded], object]) -> None:
        self._window.load(title, lambda _: read(), show)

    def _show_new(self, project: Project) -> None:
        self.show_document(Document(project))

    def recover(self, copy: Copy) -> None:
        origin = copy.origin

        def show(found: tuple[Project, str]) -> None:
            path = Path(origin.path) if origin.path else None
            self.show_document(Document(found[0], path, origin.disk_digest, is_saved=False), copy)

        self._load(f"Recovering {origin.name}", partial(_read_project, copy.path), show)

    def new_history(self) -> None:
        def read() -> Project:
            from engine.cases.editing import blank_history
            from engine.project.project import Project

            return Project(blank_history())

        self._load("Starting a history", read, self._show_new)

    def open_example(self) -> None:
        def read() -> Project:
            from engine.importing.example import example_project

            return example_project()

        self._load("Opening the example", read, self._show_new)

    def open_backlog_example(self) -> None:
        def read() -> Project:
            from engine.importing.example import backlog_example

            return backlog_example()

        self._load("Opening the example", read, self._show_new)

    def open_paths(self, paths: list[Path]) -> None:
        if paths[1:] and not any(map(is_project_file, paths)):
            self.imports.import_together(paths)
        elif paths:
            self.open_path(paths[0])

    def open_path(self, path: Path) -> None:
        document = self._window.document
        if not finish_typing(self._window):
            return
        if not is_project_file(path):
            self.imports.import_cases(path)
        elif document and document.is_modified and document.path == path.absolute():
            # Saving first would make what had been read out of date, so here the question comes first.
            self.when_nothing_is_lost(lambda: self._reopen(path))
        else:
            self._load(
                f"Opening {path.name}",
                partial(_read_project, path),
                lambda found: self.show_document(Document(found[0], path.absolute(), found[1])),
            )

    def _reopen(self, path: Path) -> None:
        self._window.show_document(None)
        self.open_path(path)

    def choose_project(self) -> None:
        if path := prompts.file_to_open(self._window, "Open a project", ";;".join([*_PROJECTS, TABLES])):
            self.open_path(path)

    def choose_table(self) -> None:
        if path := prompts.file_to_open(self._window, "Import past projects", TABLES):
            self.open_path(path)

    def save(self, then: Callable[[], object] | None = None) -> None:
        document = self._window.document
        if document and document.path:
            self.save_to(document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        document = self._window.document
        if document and (
            path := prompts.file_to_save(
                self._window, "Save the project", Path(document.name).stem, _PROJECTS
            )
        ):
            self.save_to(path, then)

    def save_to(
        self, path: Path, then: Callable[[], object] | None = None, *, overwrite: bool = False
    ) -> None:
        document, jobs = self._window.document, self._window.jobs
        assert document is not None
        if not finish_typing(self._window):
            return
        if "save" in jobs.current:  # one at a time, or the older version could land last
            QTimer.singleShot(50, self, partial(self._save_again, document, path, then))
            return
        project = document.project
        is_own_file = document.path is not None and document.path.resolve() == path.resolve()
        expected = document.disk_digest if is_own_file and not overwrite else None

        def done(digest: str | None) -> None:
            if digest is None:
                self._resolve_conflict(path, then)
                return
            document.mark_saved(project, path, digest)
            self._remember(path)
            jobs.remarked.emit(f"Saved {path.name}")
            if then:
                self.when_nothing_is_lost(then)

        jobs.start(
            "save", f"Saving {path.name}", lambda _: _write_unless_changed(project, path, expected), done
        )

    def _save_again(self, document: Document, path: Path, then: Callable[[], object] | None) -> None:
        if document is self._window.document:
            self.save_to(path, then)

    def _resolve_conflict(self, path: Path, then: Callable[[], object] | None) -> None:
        question = f"{path.name} was changed by another window or program since you opened it."
        answer = prompts.choose(
            self._window, question, "Overwriting it loses those changes.", ["Save as…", "Overwrite"]
        )
        if answer == "Overwrite":
            self.save_to(path, then, overwrite=True)
        elif answer:
            self.save_as(then)

    def close_project(self) -> None:
        self.when_nothing_is_lost(lambda: self._window.show_document(None))

    def _remember(self, path: Path) -> None:
        paths = [path, *(other for other in recent_projects() if other != path)]
        QSettings().setValue("recent", [str(one) for one in paths[:_MOST_RECENT]])
        self.recent_changed.emit()
