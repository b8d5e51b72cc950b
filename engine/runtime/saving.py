"""Write a file so that it is always either the old version or the new one."""

import glob
import os
import secrets
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError


def cause_of(error: OSError) -> str:
    """Windows says no more than "denied" when another program has the file open."""
    path = error.filename2 or error.filename or ""
    if sys.platform == "win32" and isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113
        return "it is open in another program, or you lack permission. Close it there and try again"
    return str(error.strerror).rstrip(".")


def _put_in_place(draft: Path, target: Path) -> None:
    """On Windows, a virus scanner or a search index holds a new file for a moment."""
    for pause in (0.05, 0.15, 0.3, 0.5):
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _remove_old_drafts(target: Path) -> None:
    """A save that was killed leaves its draft behind."""
    with suppress(OSError):
        for draft in target.parent.glob(f".{glob.escape(target.name[:60])}.????????.tmp"):
            if time.time() - draft.stat().st_mtime > 3600:
                draft.unlink()


def write_atomically(path: Path, data: bytes) -> None:
    target = path.resolve()  # write through a link instead of replacing it
    draft = target.with_name(f".{target.name[:60]}.{secrets.token_hex(4)}.tmp")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Could not save {path.name}: the file is read-only. Save under another name.")
        try:
            with draft.open("xb") as stream:
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            _put_in_place(draft, target)
            _remove_old_drafts(target)
        finally:
            if draft.exists():
                draft.unlink()
    except OSError as error:
        kept = " The previous version is untouched." if target.is_file() else ""
        raise InputError(
            f"Could not save {path.name} in {target.parent}: {cause_of(error)}.{kept}"
        ) from error
