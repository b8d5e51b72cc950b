"""What headings, cells and units commonly say, in each language that has a table in this folder."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_LONGEST_PHRASE, _LONGEST_WORD = 4, 40  # in words, and in letters
_JOINTS = ("s", "es", "n", "en")  # Arbeit-s-aufwand
_SHORTEST_HEAD = 5  # of a compound whose beginning is unknown: "Bau-dauer", but not "Prozed-uren"
_WORD = re.compile(r"[\u2e80-\u9fff]+|[^\W\d_\u2e80-\u9fff]+|\d+|[#%$€£¥₹₽°]")


class Term(NamedTuple):
    """A word or a phrase, with everything that it can mean; nothing if it is unknown."""

    text: str
    meanings: frozenset[str]


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    """The words of a heading, however it joins them: "HoursActual", "act_effort", "Effort (h)"."""
    name = re.sub(r"(?<=[a-z])\(s\)", "s", name)  # "Hour(s)"
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", unaccented(name))
    return tuple(_WORD.findall(spaced.casefold()))


class _Lexicon:
    """Phrases are kept without their spaces, so "time spent" is also "timespent"."""

    def __init__(self) -> None:
        self.meanings: dict[str, set[str]] = defaultdict(set)
        self.stems: dict[str, set[str]] = defaultdict(set)
        self.parts: set[str] = set()  # of compounds
        self.phrases: set[str] = set()

    def learn(self, meaning: str, entries: str, *, compounds: bool) -> None:
        for entry in map(str.strip, entries.split(",")):
            parts = _WORD.findall(unaccented(entry).casefold())
            key = "".join(parts)
            self.phrases.update([key] * (len(parts) > 1))
            (self.stems if entry.endswith("*") else self.meanings)[key].add(meaning)
            if compounds:
                self.parts.add(key)

    def knows(self, parts: list[str]) -> bool:
        """ "Personen-Tage" is "Personentage", but "Estimate (d)" is not "estimated"."""
        key = "".join(parts)
        return key in self.phrases or (key in self.meanings and min(map(len, parts)) > 1)

    def look_up(self, word: str) -> frozenset[str]:
        stems = (self.stems.get(word[:end], ()) for end in range(3, min(len(word), _LONGEST_WORD) + 1))
        return frozenset(self.meanings.get(word, ())).union(*stems)

    def _known_parts(self, word: str) -> list[str] | None:
        if word in self.parts:
            return [word]
        for cut in range(len(word) - 3, 2, -1):
            for joint in ("", *_JOINTS) if word[:cut] in self.parts else ():
                if word[cut:].startswith(joint) and (rest := self._known_parts(word[cut + len(joint) :])):
                    return [word[:cut], *rest]
        return None

    def _ideographs(self, word: str) -> list[str]:
        """The longest known word at each place. A character counts by itself only if all the rest is known."""
        parts, start = [], 0
        while start < len(word):
            end = next(
                (end for end in range(len(word), start, -1) if word[start:end] in self.parts), start + 1
            )
            parts.append(word[start:end])
            start = end
        if self.parts.issuperset(parts):
            return parts
        return [part if len(part) > 1 else f"{part}?" for part in parts]

    def split(self, word: str) -> list[str]:
        """A compound as its parts. Its last part says what it is, so an unknown ending keeps it whole."""
        if word in self.meanings or len(word) > _LONGEST_WORD:
            return [word]
        if word >= "\u2e80":
            return self._ideographs(word)
        tails = (
            (cut, self._known_parts(word[cut:])) for cut in (0, *range(3, len(word) - _SHORTEST_HEAD + 1))
        )
        return next(([word[:cut]] * bool(cut) + parts for cut, parts in tails if parts), [word])


_HEADINGS, _CELLS = _Lexicon(), _Lexicon()
MONTHS: dict[str, int] = {}


def _load(path: Path) -> None:
    table = tomllib.loads(path.read_text(encoding="utf-8"))
    for section, prefix in (("headings", ""), ("units", "unit:"), ("scales", "scale:")):
        for meaning, entries in table.get(section, {}).items():
            _HEADINGS.learn(prefix + meaning, entries, compounds=table.get("compounds", False))
    for meaning, entries in table["cells"].items():
        _CELLS.learn(meaning, entries, compounds=False)
    for number, names in enumerate(table.get("dates", {}).get("months", "").split(","), start=1):
        MONTHS.update(dict.fromkeys(unaccented(names).split(), number))


for _path in sorted(Path(__file__).parent.glob("*.toml")):
    _load(_path)


def _phrases(parts: list[str]) -> Iterator[Term]:
    start = 0
    while start < len(parts):
        ends = range(min(start + _LONGEST_PHRASE, len(parts)), start + 1, -1)
        end = next((end for end in ends if _HEADINGS.knows(parts[start:end])), start + 1)
        text = "".join(parts[start:end])
        yield Term(text, _HEADINGS.look_up(text))
        start = end


@lru_cache(maxsize=8192)
def terms(name: str) -> tuple[Term, ...]:
    return tuple(_phrases([part for word in words(name) for part in _HEADINGS.split(word)]))


def mentions(name: str, *meanings: str) -> bool:
    return any(not term.meanings.isdisjoint(meanings) for term in terms(name))


def says_only(name: str, *meanings: str) -> bool:
    """Whether every word has one of these meanings, or is as slight as "of"."""
    return all(not term.meanings.isdisjoint((*meanings, "filler")) for term in terms(name))


def ends_with(name: str, *meanings: str) -> bool:
    return bool(terms(name)) and not terms(name)[-1].meanings.isdisjoint(meanings)


def names_identifier(name: str) -> bool:
    """English ends with the word, as in "Task number"; "Código del proyecto" starts with it."""
    if not terms(name) or ends_with(name, "identifier"):
        return bool(terms(name))
    first = terms(name)[0]
    return first.text == "id" or ("identifier" in first.meanings and says_only(name, "identifier", "thing"))


def cell_meanings(text: str) -> frozenset[str]:
    """Of a whole cell, such as a status or the label of a total."""
    parts = words(text) if len(text) <= _LONGEST_WORD else ()
    for cut in range(1, min(len(parts), 3)):  # "Not done", "noch nicht fertig"
        before, after = (_CELLS.look_up("".join(side)) for side in (parts[:cut], parts[cut:]))
        if "not" in before and "finished" in after:
            return frozenset(["unfinished"])
    return _CELLS.look_up("".join(parts))
