"""The third-party software in Precedent, and its licences: for the About box, and for the build's check of them."""

import re
import tomllib
from dataclasses import dataclass, field
from importlib import metadata

from resources import LICENCES


@dataclass(frozen=True)
class Notice:
    """An entry of notices.toml, which says what the fields mean."""

    files: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)
    notice: str = ""
    texts: list[str] = field(default_factory=list)


def notices() -> dict[str, Notice]:
    entries = tomllib.loads((LICENCES / "notices.toml").read_text(encoding="utf-8"))
    return {title: Notice(**entry) for title, entry in entries.items()}


def package_name(library: metadata.Distribution) -> str:
    return library.name.lower().replace("_", "-")


def libraries() -> dict[str, metadata.Distribution]:
    """Everything that Precedent requires, directly or not, and that is installed."""
    found: dict[str, metadata.Distribution] = {}
    waiting = ["precedent"]
    while waiting:
        try:
            one = metadata.distribution(waiting.pop())
        except metadata.PackageNotFoundError:
            continue
        if found.setdefault(package_name(one), one) is one:
            waiting += [re.split(r"[^\w.-]", text)[0] for text in one.requires or () if "extra" not in text]
    del found["precedent"]
    return found


def texts_in(library: metadata.Distribution) -> list[str]:
    paths = [
        path
        for path in library.files or ()
        if "-info" in path.parts[0] and re.search("LICEN[CS]E|COPYING|NOTICE", str(path), re.IGNORECASE)
    ]
    return list(filter(None, (library.read_text("/".join(path.parts[1:])) for path in paths)))


def licences() -> dict[str, str]:
    """Each title with its whole text, in alphabetical order."""
    parts, listed = {}, set()
    for title, entry in notices().items():
        texts = [(LICENCES / f"{name}.txt").read_text(encoding="utf-8") for name in entry.texts]
        parts[title] = [title, entry.notice, *texts]
        listed.update(entry.packages)
    for name, library in libraries().items():
        if name not in listed:
            about = library.metadata.json
            terms = str(about.get("license_expression") or about.get("license") or "")
            parts[library.name] = [f"{library.name} {library.version}", terms, *texts_in(library)]
    return {title: "\n\n".join(filter(None, parts[title])) for title in sorted(parts, key=str.casefold)}
