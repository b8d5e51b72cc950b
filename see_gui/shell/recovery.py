"""Unsaved changes are copied to the user's data folder, and offered back after a crash."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer

from engine.errors import InputError
from engine.runtime.folders import recovery_folder
from engine.runtime.progress import Progress
from engine.runtime.saving import write_atomically
from see_gui.core.document import Document
from see_gui.core.jobs import JobRunner
from see_gui.core.priority import unhurried

if TYPE_CHECKING:
    from engine.project.project import Project

AUTOSAVE_MS = 1_500


class Origin(msgspec.Struct):
    name: str
    path: str | None
    disk_digest: str | None


@dataclass(frozen=True)
class Copy:
    """A recovery copy. Whoever holds its lock owns it, and a lock dies with its process."""

    path: Path
    lock: QLockFile

    @classmethod
    def claim(cls, path: Path) -> Copy | None:
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # stale only when its process is gone, however old it is
        return cls(path, lock) if lock.tryLock(0) else None

    @property
    def origin(self) -> Origin:
        try:
            return msgspec.json.decode(self.path.with_suffix(".json").read_bytes(), type=Origin)
        except OSError, msgspec.DecodeError:
            return Origin("a project", None, None)

    @property
    def written(self) -> datetime:
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def discard(self) -> None:
        for suffix in (".precedent", ".json"):
            self.path.with_suffix(suffix).unlink(missing_ok=True)
        self.lock.unlock()


def left_behind() -> Copy | None:
    """The latest copy that no running window owns."""
    paths = sorted(recovery_folder().glob("*.precedent"), reverse=True)
    return next(filter(None, map(Copy.claim, paths)), None)


class Autosave(QObject):
    def __init__(self, document: Document, jobs: JobRunner, copy: Copy | None = None) -> None:
        """`copy` is the one that the document was recovered from, which stays until there is a newer."""
        super().__init__(document)
        self._document, self._jobs, self._copy = document, jobs, copy
        self._copied: Project | None = None
        self._has_warned = False
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self.write)
        document.changed.connect(self._note_change)
        self._note_change()

    def _note_change(self) -> None:
        if not self._document.is_modified:
            self.stop()
        elif not self._timer.isActive():
            self._timer.start()

    def write(self) -> None:
        from engine.storage.archive import encode_project

        document, project = self._document, self._document.project
        if self._copied is not None and not project.differs_from(self._copied):
            return
        if "autosave" in self._jobs.current:
            self._timer.start()
            return
        try:
            recovery_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            self._warn(f"{error.strerror}.")
            return
        self._copy = copy = self._copy or Copy.claim(
            recovery_folder() / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}.precedent"
        )
        origin = Origin(document.name, str(document.path) if document.path else None, document.disk_digest)

        def work(progress: Progress) -> None:
            if copy is None:
                raise InputError(f"{recovery_folder()} cannot be written to.")
            data = encode_project(project, unhurried(progress))
            write_atomically(copy.path.with_suffix(".json"), msgspec.json.encode(origin))
            write_atomically(copy.path, data)

        self._copied = project
        self._jobs.start("autosave", "", work, lambda _: None, failed=self._warn)

    def _warn(self, message: str) -> None:
        self._copied = None
        if not self._has_warned:
            self._has_warned = True
            self._document.refused.emit(
                f"Unsaved changes would not survive a crash, so save often. {message}"
            )

    def stop(self) -> None:
        """The changes were saved, or given up."""
        self._timer.stop()
        if self._copy:
            if job := self._jobs.drop("autosave"):
                job.wait()
            self._copy.discard()
        self._copy = self._copied = None
