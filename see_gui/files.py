"""New, open, import and save. Reading and writing happen in jobs; a failure leaves the open project alone."""

from __future__ import annotations

import gc
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal

from engine.file_types import PROJECT_SUFFIX, TABLE_SUFFIXES, is_project_file
from engine.progress import Progress
from see_gui.document import Document
from see_gui.widgets import prompts

if TYPE_CHECKING:
    from engine.project.project import Project
    from see_gui.importing.source import Source
    from see_gui.main_window import MainWindow
    from see_gui.workspace import Workspace

_MOST_RECENT = 8
_PROJECTS = {f"Precedent projects (*{PROJECT_SUFFIX})": PROJECT_SUFFIX}
_TABLES = f"Tables ({' '.join('*' + suffix for suffix in TABLE_SUFFIXES)});;All files (*)"


@cache
def load_workspace() -> type[Workspace]:
    """The heavy imports. Every job here starts with it, so that two threads never import them side by side."""
    from see_gui.workspace import Workspace

    gc.freeze()  # the collector need not walk the libraries' objects again and again
    return Workspace


def recent_projects() -> list[Path]:
    stored = QSettings().value("recent", [], list)
    return [Path(name) for name in stored if Path(name).is_file()] if isinstance(stored, list) else []


class FileCommands(QObject):
    recent_changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def when_nothing_is_lost(self, go_on: Callable[[], object]) -> None:
        document = self._window.document
        answer = "Discard"
        if document and document.is_modified:
            question = f"Save the changes to {document.name}?"
            answer = prompts.choose(self._window, question, "Otherwise they are lost.", ["Save", "Discard"])
        if answer == "Save":
            self.save(go_on)
        elif answer == "Discard":
            go_on()

    def show_project(self, project: Project, path: Path | None = None, *, is_saved: bool = True) -> None:
        def show() -> None:
            self._window.show_document(Document(project, path, is_saved=is_saved))
            if path:
                self._remember(path)

        self.when_nothing_is_lost(show)

    def _load(self, title: str, read: Callable[[], Project], path: Path | None = None) -> None:
        def work(_: Progress) -> Project:
            load_workspace()
            return read()

        self._window.jobs.start("open", title, work, lambda project: self.show_project(project, path))

    def new_history(self) -> None:
        def read() -> Project:
            from engine.cases.editing import blank_history
            from engine.project.project import Project

            return Project(blank_history())

        self._load("Starting a history", read)

    def open_example(self) -> None:
        def read() -> Project:
            from engine.project.example import example_project

            return example_project()

        self._load("Opening the example", read)

    def open_path(self, path: Path) -> None:
        def read() -> Project:
            from engine.project.file import open_project

            return open_project(path)

        document = self._window.document
        if not is_project_file(path):
            self.import_cases(path)
        elif document and document.is_modified and document.path == path.absolute():
            # Saving first would make what had been read out of date, so here the question comes first.
            self.when_nothing_is_lost(lambda: self._reopen(path))
        else:
            self._load(f"Opening {path.name}", read, path.absolute())

    def _reopen(self, path: Path) -> None:
        self._window.show_document(None)
        self.open_path(path)

    def choose_project(self) -> None:
        if path := prompts.file_to_open(self._window, "Open a project", ";;".join([*_PROJECTS, _TABLES])):
            self.open_path(path)

    def choose_table(self) -> None:
        if path := prompts.file_to_open(self._window, "Import past projects", _TABLES):
            self.open_path(path)

    def choose_planned(self) -> None:
        if path := prompts.file_to_open(self._window, "Import planned projects", _TABLES):
            self.import_planned(path)

    def import_cases(self, origin: Path | str) -> None:
        """From a file, or from pasted text."""
        self._import(origin, as_planned=False)

    def import_planned(self, origin: Path | str) -> None:
        self._import(origin, as_planned=True)

    def _import(self, origin: Path | str, *, as_planned: bool) -> None:
        def read(_: Progress) -> Source:
            load_workspace()
            from see_gui.importing.source import Source

            return Source.read(origin)

        def show(source: Source) -> None:
            from see_gui.importing.dialog import ImportDialog

            ImportDialog(self._window, source, as_planned=as_planned).open()

        self._window.jobs.start("open", "Reading the table", read, show)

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

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        from engine.project.file import save_project

        document, jobs = self._window.document, self._window.jobs
        assert document is not None
        project = document.project
        earlier = jobs.current.get("save")

        def write(_: Progress) -> None:
            if earlier:  # it could otherwise finish last, and put the older version back
                earlier.wait()
            save_project(project, path)

        def done(_: None) -> None:
            document.mark_saved(project, path)
            self._remember(path)
            self._window.job_bar.say(f"Saved {path.name}")
            if then:
                self.when_nothing_is_lost(then)

        jobs.start("save", f"Saving {path.name}", write, done)

    def close_project(self) -> None:
        self.when_nothing_is_lost(lambda: self._window.show_document(None))

    def _remember(self, path: Path) -> None:
        paths = [path, *(other for other in recent_projects() if other != path)]
        QSettings().setValue("recent", [str(one) for one in paths[:_MOST_RECENT]])
        self.recent_changed.emit()
