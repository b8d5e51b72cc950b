"""The fields of issue trackers and time trackers, recognised by their headings."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path

from engine.vocabulary import words

WORDING = "Wording"  # the heading of a copy of the name, where that is all the text there is
_TABLE = tomllib.loads(Path(__file__).with_name("trackers.toml").read_text(encoding="utf-8"))
_BRACKETED = re.compile(r"(.+?) ?[(（\[](.+)[)）\]]")
_INDIRECT = 1_000  # ranks "Custom field (Status)" after every plain heading for that field
_OF_ITEMS = (
    "key title description type status resolution parent created priority assignee labels sprint spent points"
)


def _ranks() -> dict[str, dict[str, int]]:
    ranks: dict[str, dict[str, int]] = defaultdict(dict)
    for field, entries in _TABLE["fields"].items():
        for rank, entry in enumerate(entries.split(",")):
            ranks["".join(words(entry.lower()))].setdefault(field, rank)
    return dict(ranks)


def _pattern(entry: str) -> str:
    phrase = re.escape(" ".join(words(entry)))
    return phrase if entry.strip() >= "\u2e80" else rf"\b{phrase}" + r"\b" * (not entry.endswith("*"))


_RANKS = _ranks()
_SIGNS = {
    sign: re.compile("|".join(map(_pattern, entries.split(",")))) for sign, entries in _TABLE["signs"].items()
}


@lru_cache(maxsize=8192)
def fields_of(heading: str) -> Mapping[str, int]:
    """Every field that the heading can be, with its rank among that field's headings."""
    found, parts = _RANKS.get("".join(words(heading))), _BRACKETED.fullmatch(heading)
    if found or not parts:
        return found or {}
    outer = fields_of(parts[1])
    inner = fields_of(parts[2]) if "custom" in outer else outer
    return {field: rank + _INDIRECT for field, rank in inner.items()}


def has_sign(heading: str, sign: str) -> bool:
    return _SIGNS[sign].search(" ".join(words(heading))) is not None


class Fields:
    """The fields among some columns. A mapping gives the heading that each column had in its file."""

    def __init__(self, columns: Iterable[str] | Mapping[str, str]) -> None:
        headings = columns if isinstance(columns, Mapping) else {name: name for name in columns}
        self._found: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for name, heading in headings.items():
            for field, rank in fields_of(heading).items():
                self._found[field].append((rank, name))

    def all(self, *fields: str) -> list[str]:
        found = (name for field in fields for _, name in sorted(self._found.get(field, ())))
        return list(dict.fromkeys(found))

    def first(self, *fields: str) -> str | None:
        return next(iter(self.all(*fields)), None)

    @property
    def are_of_items(self) -> bool:
        """Whether this is a tracker's export. A list of projects may well have an ID, a name and a status."""
        present = set(_OF_ITEMS.split()).intersection(self._found)
        if "trade" in self._found:
            return len(present) >= 3
        return len(present) >= 4 and present >= {"title", "status"} and bool(present & {"key", "spent"})
