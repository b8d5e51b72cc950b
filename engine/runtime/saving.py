"""Write a file so that it is always either the old version or the new one."""

import glob
import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from engine.errors import InputError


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
            draft.replace(target)
            _remove_old_drafts(target)
        finally:
            if draft.exists():
                draft.unlink()
    except OSError as error:
        kept = " The previous version is untouched." if target.is_file() else ""
        raise InputError(f"Could not save {path.name} in {target.parent}: {error.strerror}.{kept}") from error
