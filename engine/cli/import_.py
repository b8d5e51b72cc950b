"""precedent import"""

from argparse import Namespace
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

from engine.cli.loading import decisions_of, draft_of, overruled, require_effort, with_directions
from engine.cli.output import about_cases, as_json, table
from engine.errors import InputError
from engine.estimation.movement import describe, movements
from engine.importing.changes import Rulings
from engine.importing.draft import Destination, Draft, Origin
from engine.importing.refresh import files_to_refresh
from engine.importing.review import Fate
from engine.project.project import Project
from engine.runtime.file_types import PROJECT_SUFFIX, is_project_file
from engine.storage.archive import disk_digest, read_project, save_project
from engine.tables.labels import as_text
from engine.tables.reader import naming

_MOST_PRINTED = 20
_COUNTS = ("added", "updated", "unchanged", "finished", "missing", "left_out")


def _files(arguments: Namespace, project: Project | None) -> list[tuple[Origin, Destination]]:
    if project is None and (arguments.planned or not arguments.files):
        raise InputError(f"There is no project {arguments.project.name} yet. Import a history into it first.")
    if project and not arguments.files:
        return files_to_refresh(project, arguments.project)
    destination = Destination.PLANNED if arguments.planned else Destination.HISTORY
    origins = Origin.read_all(
        [*arguments.files, *arguments.parts], decisions_of(arguments, destination).options
    )
    return [(origin, destination) for origin in origins]


def _cells(draft: Draft) -> list[dict[str, str]]:
    lines = draft.review.lines([Fate.CHANGED, Fate.KEPT]).fillna("") if draft.review else None
    keys = {"What": "what", "Project": "project", "Column": "column", "Was": "old", "In the file": "new"}
    return (
        []
        if lines is None
        else [{key: as_text(line[name]) for name, key in keys.items()} for line in lines.to_dict("records")]
    )


def run(arguments: Namespace) -> str:
    path: Path = arguments.project
    if not is_project_file(path):
        raise InputError(
            f"The project comes first, and its name ends in {PROJECT_SUFFIX}; {path.name} does not."
        )
    saved, digest = read_project(path) if path.exists() else (None, None)
    with naming(path):
        before = project = saved and overruled(saved, arguments)
    counts, notes, cells, lines = (
        Counter(dict.fromkeys(_COUNTS, 0)),
        list[str](),
        list[dict[str, str]](),
        list[str](),
    )
    for file, destination in _files(arguments, project):
        decisions = replace(
            decisions_of(arguments, destination),
            rulings=Rulings(takes_all=arguments.take_file, takes_older=arguments.take_file),
        )
        draft = draft_of(file, decisions, project)
        project = draft.project
        with naming(Path(file.name)):
            require_effort(project)
        counts.update(draft.review.counts if draft.review else {"added": len(project.cases)})
        remarks = [*draft.notes, *(draft.review.cautions if draft.review else ())]
        if draft.review and draft.review.outdated:
            remarks.append("To apply it all the same, pass --take-file.")
        notes, cells, lines = (
            [*notes, *remarks],
            [*cells, *_cells(draft)],
            [*lines, f"{file.name}: {draft.summary}.", *remarks],
        )
    assert project is not None
    project = with_directions(project, arguments)
    project = replace(project, seed=project.seed if arguments.seed is None else arguments.seed)
    if not arguments.dry_run and (saved is None or project.differs_from(saved)):
        if disk_digest(path) != digest:
            raise InputError(
                f"{path.name} was changed by another program meanwhile, so nothing was imported."
            )
        save_project(project, path)
    moved = movements(before, project) if before else []
    if arguments.json:
        about = {"rows": len(project.cases), "set_aside": project.cases.set_aside_counts, "notes": notes}
        return as_json({**counts, **about, "changes": cells, "estimates": list(map(asdict, moved))})
    shown = [list(one.values()) for one in cells[:_MOST_PRINTED]]
    listing = table(["What", "Project", "Column", "Was", "In the file"], shown) if shown else ""
    more = f"and {len(cells) - _MOST_PRINTED:,} more, which --json lists" * (len(cells) > _MOST_PRINTED)
    ending = "Nothing was saved." * arguments.dry_run
    return "\n".join(
        filter(None, [*lines, listing, more, about_cases(project.cases), describe(moved, 10), ending])
    )
