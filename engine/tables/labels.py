"""How category values are spelled and compared, everywhere in the engine."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import datetime, time

_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\u00ad\u200b\u2060\ufeff\ud800-\udfff]")


def as_text(value: object) -> str:
    """One tidy spelling of any cell: 3.0 is "3", and stray spaces and control characters are gone."""
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    text = str(value)
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def as_written(value: object) -> str:
    """Text as its author wrote it, with its spacing and its lines. Only what cannot be seen is gone."""
    if not isinstance(value, str):
        return as_text(value)
    if value.isascii() and value.isprintable():
        return str(value).strip()
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", re.sub(r"\r\n?", "\n", value))).strip()


def as_title(cell: object) -> str:
    """The start of a text, on one line; "" for anything else."""
    text = as_text(cell[:400]) if isinstance(cell, str) else ""
    return text if len(text) <= 120 else text[:119] + "…"


def match_key(value: object) -> str:
    """Equal for spellings that differ only in letter case, spacing, character width or a final full stop."""
    text = unicodedata.normalize("NFKC", as_text(value)).casefold()
    return text.replace("_", "").replace(" ", "").removesuffix(".") or text


class LabelSet(str):
    """A cell with several categories. It reads as "PHP; SQL", and its type tells estimators to split it."""

    __slots__ = ()

    @classmethod
    def of(cls, labels: Iterable[str]) -> LabelSet:
        return cls("; ".join(sorted(set(labels), key=match_key)))


def split_labels(text: str) -> list[str]:
    marks = "[;|]" if isinstance(text, LabelSet) or re.search("[;|]", text) else ","
    return [label for part in re.split(marks, text) if (label := part.strip(" _"))]
