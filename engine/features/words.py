"""The terms of a text, in any script."""

import re
import unicodedata
from itertools import pairwise

_LONGEST = 1_500  # characters; what follows is mostly logs and code
_STEM = 6  # letters, so that "migrate" and "migration" are one term, in any language that has endings
_MOST_PAIRED = 30  # words of a text as short as a title
# Chinese, Japanese and Thai have no spaces. The marks of Indic scripts are not word characters to `re`.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff]){{2,}}")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_MARKUP = re.compile(r"</?[a-z][^<>]{0,200}>|https?://\S+|&[a-z]{2,6};|\{\w+(?::[^{}]{0,60})?\}")


def words_of(text: str) -> list[str]:
    """Without spaces, every two characters count as a word."""
    text = _MARKUP.sub(" ", unicodedata.normalize("NFKC", text[: 2 * _LONGEST]).casefold())[:_LONGEST]
    found: list[str] = _WORD.findall(text)
    if text.isascii():
        return found
    return [
        part
        for word in found
        for part in (map("".join, pairwise(word)) if _IS_UNSPACED(word) and word[1:] else [word])
    ]


def stem(word: str) -> str:
    return word[:_STEM]


def terms_of(text: str) -> list[str]:
    """In a short text, each pair of words counts too, and so does being the first, which is often the verb."""
    stems = [word[:_STEM] for word in words_of(text)]
    return stems if len(stems) > _MOST_PAIRED else [*stems, *map(" ".join, pairwise(["", *stems]))]
