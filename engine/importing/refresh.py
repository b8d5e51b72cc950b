"""Read a project's files again, as they are now."""

from dataclasses import dataclass
from pathlib import Path

from engine.errors import InputError
from engine.importing.draft import Decisions, Destination, Draft, Origin, make_draft
from engine.project.project import Project
from engine.project.source import Holds, Source
from engine.runtime.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Refresh:
    files: list[tuple[Origin, Destination]]
    drafts: list[Draft] | None  # each upon the one before; None if the user has something to decide
    settled: tuple[Draft, ...] = ()  # in that case, those of the files before the one in question


def refresh(project: Project, project_file: Path | None, progress: Progress = SILENT) -> Refresh:
    files = files_to_refresh(project, project_file)
    drafts: list[Draft] = []
    for origin, destination in files:
        try:
            draft = make_draft(
                origin,
                Decisions(destination=destination),
                drafts[-1].project if drafts else project,
                progress,
            )
        except InputError:  # the dialog says why, and offers the reading options
            return Refresh(files, None, tuple(drafts))
        lacks_effort = destination is Destination.HISTORY and draft.lacks_effort
        if draft.table.questions or lacks_effort or (draft.review and draft.review.cautions):
            return Refresh(files, None, tuple(drafts))
        drafts.append(draft)
    return Refresh(files, drafts)


def _with_parts(path: Path, source: Source, project_file: Path | None) -> Origin:
    """What a lost part brought stays in the project."""
    parts = filter(None, (part.locate(project_file) for part in source.files[1:]))
    return Origin.read(path).joined_by(list(map(Origin.read, parts)))


def _latest_history(project: Project) -> list[Source]:
    """The latest list of the work, and then its timesheets: those that came after it, or else the latest."""
    past = [one for one in project.sources if one.holds is Holds.HISTORY]
    lists = [place for place, one in enumerate(past) if not one.is_timesheet]
    if not lists:
        return past[-1:]
    latest, *later = past[lists[-1] :]
    return [latest, *(later or [one for one in past if one.is_timesheet][-1:])]


def files_to_refresh(project: Project, project_file: Path | None) -> list[tuple[Origin, Destination]]:
    """The latest of each kind, since an older file would bring back older values.

    Planned work that is no longer there is passed over, as its file is often a passing one.
    """
    history, planned = project.latest_source(Holds.HISTORY), project.latest_source(Holds.PLANNED)
    found = [
        (_with_parts(path, one, project_file), Destination(one.holds))
        for one in (*_latest_history(project), planned)
        if one and (path := one.locate(project_file))
    ]
    if lost := (history if history and not history.locate(project_file) else None if found else planned):
        raise InputError(
            f"{lost.name} is no longer where it was imported from. Import the newer file instead."
        )
    if not found:
        raise InputError("The project was not imported from a file, so there is nothing to refresh.")
    return found
