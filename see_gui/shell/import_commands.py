"""Import a table, or refresh the project from its files; then say what that changed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace as changed
from PySide6.QtCore import QObject

from engine.errors import InputError
from engine.runtime.file_types import TABLES
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress
from see_gui.core.document import Document
from see_gui.core.pending_input import finish_typing
from see_gui.shell.host import Host
from see_gui.widgets import prompts

if TYPE_CHECKING:
    import pandas as pd

    from engine.estimation.movement import Movement
    from engine.importing.draft import Destination, Draft, Origin
    from engine.importing.refresh import Refresh
    from engine.project.project import Project


class ImportCommands(QObject):
    def __init__(self, window: Host, show_new: Callable[[Document], object]) -> None:
        super().__init__(window)
        self._window, self._show_new = window, show_new

    def choose_planned(self) -> None:
        if path := prompts.file_to_open(self._window, "Import planned projects", TABLES):
            self.import_planned(path)

    def import_cases(self, origin: Path | str) -> None:
        """From a file, or from pasted text."""
        self._read(origin, "history")

    def import_together(self, paths: list[Path]) -> None:
        """The parts of an export, or a list and its timesheet, are one table. Other files take turns."""

        def read(_: Progress) -> list[tuple[Origin, Destination]]:
            draft = lazy_import("engine.importing.draft")
            return [(origin, draft.Destination.HISTORY) for origin in draft.Origin.read_all(paths)]

        if finish_typing(self._window):
            self._window.load("Reading the tables", read, self._ask)

    def import_planned(self, origin: Path | str) -> None:
        self._read(origin, "planned")

    def _read(self, origin: Path | str, destination: str) -> None:
        def read(_: Progress) -> tuple[Origin, Destination]:
            draft = lazy_import("engine.importing.draft")
            return draft.Origin.read(origin), draft.Destination(destination)

        if finish_typing(self._window):
            self._window.load("Reading the table", read, lambda found: self._ask([found]))

    def _ask(self, files: list[tuple[Origin, Destination]]) -> None:
        """The dialog, for one file after the other."""
        window, (origin, destination) = self._window, files[0]
        finish_typing(window)
        project = window.document.project if window.document else None
        dialog = lazy_import("see_gui.importing.dialog").ImportDialog(
            window, window.jobs, project, origin, destination
        )

        def apply(draft: Draft) -> None:
            self._apply([(dialog.origin, dialog.decisions.destination)], [draft], "import")
            if files[1:]:
                self._ask(files[1:])

        dialog.imported.connect(apply)
        dialog.open()

    def _review(self, files: list[tuple[Origin, Destination]], drafts: list[Draft]) -> None:
        """The dialog, for each file that has no draft yet. Then all are applied as one step."""
        window, place = self._window, len(drafts)
        if place == len(files):
            self._apply(files, drafts, "refresh")
            return
        assert window.document is not None
        dialog = lazy_import("see_gui.importing.dialog").ImportDialog(
            window, window.jobs, drafts[-1].project if drafts else window.document.project, *files[place]
        )

        def go_on(draft: Draft) -> None:
            file = dialog.origin, dialog.decisions.destination
            if draft.review is None:  # a new project, to which the other files do not belong
                self._apply([file], [draft], "import")
            else:
                self._review([*files[:place], file, *files[place + 1 :]], [*drafts, draft])

        dialog.imported.connect(go_on)
        dialog.open()

    def refresh(self) -> None:
        """Applies the files as they are now. The dialog opens only if they leave something to decide."""
        document = self._window.document
        if document is None or not finish_typing(self._window):
            return
        project = document.project

        def done(found: Refresh) -> None:
            if document.project.differs_from(replace(project, results=document.project.results)):
                self.refresh()  # it was edited meanwhile
            elif found.drafts is None:
                self._review(found.files, list(found.settled))
            else:
                self._apply(found.files, found.drafts, "refresh")

        def read(progress: Progress) -> Refresh:
            found: Refresh = lazy_import("engine.importing.refresh").refresh(project, document.path, progress)
            if found.drafts:
                found.drafts[-1].project.cases.prepare()
            return found

        self._window.load("Refreshing", read, done)

    def _apply(self, files: list[tuple[Origin, Destination]], drafts: list[Draft], label: str) -> None:
        window, last = self._window, drafts[-1]
        document = window.document
        if document is None or (last.review is None and not document.cases.is_blank):
            self._show_new(Document(last.project, is_saved=False))
            return
        before = document.project
        if last.review is None:  # into a history that was still empty, which keeps its settings
            with_backlog = lazy_import("engine.importing.backlog").with_backlog
            conversions = changed(before.conversions, hours_a_day=last.options.calendar.hours_a_day)
            document.edit(
                label,
                lambda now: replace(
                    with_backlog(now.with_cases(last.project.cases))[0],
                    sources=last.project.sources,
                    conversions=conversions,
                ),
            )
            return
        document.edit(label, lambda now: replace(last.project, results=now.results))
        known = {one.name for one in before.planned}
        added = [one.name for one in document.project.planned if one.name not in known and one.imported]
        if window.workspace and added and label == "import":
            window.workspace.show_planned(added[0])
        self._tell(files, drafts, before, is_undoable=document.project.differs_from(before))

    def _tell(
        self,
        files: list[tuple[Origin, Destination]],
        drafts: list[Draft],
        before: Project,
        *,
        is_undoable: bool,
    ) -> None:
        window, movement = self._window, lazy_import("engine.estimation.movement")
        assert window.document is not None
        document = window.document
        summary = " ".join(
            f"{origin.name}: {draft.summary}." for (origin, _), draft in zip(files, drafts, strict=True)
        )
        step = document.undo_stack.index()

        def review() -> None:
            if is_undoable and document.undo_stack.index() == step:
                document.undo_stack.undo()
            self._review(files, [])

        def say(outcome: tuple[pd.DataFrame, list[Movement]]) -> None:
            lines, moved = outcome
            notes = [note for draft in drafts for note in draft.notes]

            def details() -> None:
                dialogs = lazy_import("see_gui.importing.outcome_dialog")
                dialogs.OutcomeDialog(window, window.jobs, lines, moved, notes, review).open()

            if document.undo_stack.index() == step:
                window.banner.show_note(f"{summary} {movement.describe(moved)}".strip(), details)

        window.banner.show_note(summary)
        window.jobs.start("movements", "Comparing the estimates", partial(_outcome, before, drafts), say)


def _outcome(before: Project, drafts: list[Draft], progress: Progress) -> tuple[pd.DataFrame, list[Movement]]:
    """Every line of the imports, and how the planned estimates moved."""
    parts = [draft.review.lines() for draft in drafts if draft.review]
    lines = lazy_import("pandas").concat(parts, ignore_index=True)
    try:
        return lines, lazy_import("engine.estimation.movement").movements(
            before, drafts[-1].project, progress
        )
    except InputError:  # the Estimation tab says why there is no estimate
        return lines, []
