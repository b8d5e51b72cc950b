"""Finds the files of a build that the About box would have no notice for."""

import sys
import sysconfig
from collections.abc import Iterable
from fnmatch import fnmatchcase
from importlib import metadata
from pathlib import Path

from see_gui.shell.licences import libraries, notices, package_name, texts_in

ROOT = Path(__file__).resolve().parent.parent
_PYTHONS_OWN = (Path(sysconfig.get_path("stdlib")).resolve(), Path(sys.base_prefix, "DLLs").resolve())


def without_notice(entries: Iterable[tuple[str, str, str]]) -> list[str]:
    """`entries` are as PyInstaller lists them: the name in the app, the file that it comes from, and its kind."""
    owners: dict[Path, str] = {}
    for library in metadata.distributions():
        home = Path(str(library.locate_file(""))).resolve()
        owners |= dict.fromkeys((home / file for file in library.files or ()), package_name(library))
    listed = notices().values()
    patterns = [pattern for entry in listed for pattern in entry.files]
    packages = {"precedent", *(name for entry in listed for name in entry.packages)}
    packages |= {name for name, library in libraries().items() if texts_in(library)}

    def has_notice(path: Path, kind: str) -> bool:
        owner, name = owners.get(path.resolve()), path.name.lower()
        if kind == "BINARY":
            # A wheel's licence speaks for its own library, but not for the others that it carries along.
            is_own = owner in packages and (owner.split("-")[0] in name or "plugins" in path.parts)
            return is_own or any(fnmatchcase(name, pattern) for pattern in patterns)
        if owner or "site-packages" in path.parts:
            return owner in packages
        return any(path.resolve().is_relative_to(folder) for folder in (ROOT, *_PYTHONS_OWN))

    return sorted(
        f"{name} (from {source})"
        for name, source, kind in entries
        if kind != "SYMLINK"
        and source != "-"
        and not has_notice(Path(source), kind)  # "-" is a bare namespace
    )
