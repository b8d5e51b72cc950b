"""The .precedent file: a zip archive around one JSON document. docs/project-file.md describes it."""

import hashlib
import io
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Annotated, cast, get_type_hints

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import asdict
from msgspec.structs import replace as changed

from engine import __version__
from engine.errors import InputError
from engine.evaluation.plans import CATALOGUE, CURRENT
from engine.project.ledger import following
from engine.project.project import Project
from engine.project.results import Results
from engine.recipe import checked
from engine.runtime.progress import SILENT, Progress
from engine.runtime.saving import write_atomically
from engine.storage import schema
from engine.storage.migrations import migrate
from engine.storage.schema import FORMAT_VERSION
from engine.storage.stored_cases import restore_cases, store_cases
from engine.tables.limits import check_unpacked, read_bytes
from engine.tables.reader import naming

_MEMBER = "project.json"


class _Version(Struct):
    format_version: Annotated[int, Meta(ge=1)]


_PARTS = {name: kind for name, kind in get_type_hints(Project).items() if name != "cases"}


def encode_project(project: Project, progress: Progress = SILENT) -> bytes:
    parts = {name: getattr(project, name) for name in _PARTS}
    estimates = {}
    try:
        parts["results"] = changed(project.results, estimates={})
        checked(parts["results"])
        # One at a time: a whole backlog's in one call would hold the GIL, and so the window, too long.
        for name, estimate in project.results.estimates.items():
            progress.check()
            one = msgspec.convert(msgspec.to_builtins(checked(estimate), enc_hook=str), schema.Estimate)
            estimates[name] = cast(schema.Estimate, msgspec.Raw(msgspec.json.encode(one)))
    except (
        InputError
    ):  # a result that overflowed can be worked out again; it must not keep the file from opening
        parts["results"], estimates = Results(), {}
    # A field that the schema lacks is refused here, and not dropped.
    stored = msgspec.convert(msgspec.to_builtins(parts, enc_hook=str), schema.Project)
    stored.results.estimates = estimates
    document = schema.Document(
        **asdict(stored),
        format_version=FORMAT_VERSION,
        saved_by=f"Precedent {__version__}",
        cases=store_cases(project.cases, progress),
    )
    text = msgspec.json.encode(document)
    check_unpacked(len(text))  # never write what could not be opened again
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MEMBER), text, zipfile.ZIP_DEFLATED, compresslevel=1)
    return output.getvalue()


def _unpack(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            member = archive.getinfo(_MEMBER)
            check_unpacked(member.file_size)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile("unknown compression")
            with archive.open(member) as stream:
                return stream.read(member.file_size + 1)
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"This is not a Precedent project: it holds no {_MEMBER}.") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError) as error:
        raise InputError(
            f"The project is damaged or cut short, or is not a Precedent project ({error})."
        ) from error


def decode_project(data: bytes) -> Project:
    text = _unpack(data)
    try:
        version = msgspec.json.decode(text, type=_Version).format_version
        if version < FORMAT_VERSION:
            text = msgspec.json.encode(migrate(msgspec.json.decode(text), version))
        if version <= FORMAT_VERSION:
            return _restore(msgspec.json.decode(text, type=schema.Document))
    except (msgspec.DecodeError, ValueError, OverflowError, RecursionError) as error:
        raise InputError(f"The project is damaged: {str(error).rstrip('.')}.") from error
    raise InputError(
        f"The project was saved by a newer Precedent (format {version}; this one reads up to {FORMAT_VERSION}). "
        "Update Precedent to open it."
    )


def _restore(stored: schema.Document) -> Project:
    parts = {}
    for name, kind in _PARTS.items():
        try:
            parts[name] = msgspec.convert(msgspec.to_builtins(getattr(stored, name)), kind)
        except msgspec.ValidationError as error:
            raise InputError(str(error).replace("`$", f"`$.{name}")) from error
    project = Project(restore_cases(stored.cases), **parts)
    _check_references(project)
    return replace(project, ledger=following(project.ledger, project.cases))


def _check_references(project: Project) -> None:
    cases = project.cases
    for recipe in (project.recipe, *project.saved_recipes.values()):
        checked(recipe)
    if len({planned.name for planned in project.planned}) < len(project.planned):
        raise InputError("two planned projects have the same name")
    for name in [
        *(project.recipe.features or ()),
        *(name for planned in project.planned for name in planned.inputs),
    ]:
        cases.column(name)
    if not all(
        0 <= entry < len(project.ledger) for planned in project.planned for entry in planned.commitments
    ):
        raise InputError("a planned project names an entry that the ledger lacks")
    if not all(
        name in project.saved_recipes or name in (CURRENT, *CATALOGUE) for name in project.plan.methods
    ):
        raise InputError("the evaluation names a recipe that does not exist")


def disk_digest(path: Path) -> str | None:
    """Tells whether someone else has saved the file since. None if there is no such file."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def save_project(project: Project, path: Path) -> str:
    """Returns the new file's digest."""
    data = encode_project(project)
    write_atomically(path, data)
    return hashlib.sha256(data).hexdigest()


def read_project(path: Path) -> tuple[Project, str]:
    """With the digest of the very bytes that were read."""
    with naming(path):
        data = read_bytes(path)
        return decode_project(data), hashlib.sha256(data).hexdigest()


def open_project(path: Path) -> Project:
    return read_project(path)[0]
