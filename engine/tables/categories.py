"""Columns of words: one spelling a category, rating scales, and cells with several values."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from engine.tables.labels import match_key, split_labels
from engine.tables.numbers import parse_number

# Lowest first. Words joined by "/" share a rank.
_SCALES = [
    [rank.split("/") for rank in scale.split(",")]
    for scale in (
        "low,medium/med/mid/normal/average/moderate,high",
        "very low/lowest,low,medium/med/mid/normal/average/moderate,high,very high/highest",
        "none/no,low,medium/med/moderate,high,very high",
        "low,medium/med/normal,high,critical/urgent",
        "very low,low,nominal/medium/normal/average,high,very high,extra high/extremely high",
        "extra low,very low,low,nominal/medium/normal/average,high,very high,extra high",
        "l,m,h",
        "vl,l,n/m,h,vh,xh/eh",
        "xl/el,vl,l,n,h,vh,xh/eh",
        "s,m,l",
        "xs,s,m,l,xl",
        "xxs,xs,s,m,l,xl,xxl/2xl,xxxl/3xl",
        "small,medium,large/big",
        "very small/extra small/x-small/tiny,small,medium,large/big,very large/extra large/x-large/huge",
        "simple/easy,average/medium/moderate,complex/hard/difficult",
        "very simple/very easy/trivial,simple/easy,average/medium/moderate,complex/hard/difficult,"
        "very complex/very hard/very difficult",
        "junior,mid/intermediate/mid-level,senior,lead/expert/principal",
        "novice/beginner,intermediate,advanced/experienced,expert",
        "trivial,minor,major,critical,blocker",
        "very poor,poor,fair/average,good,very good,excellent",
        "niedrig/gering,mittel,hoch",
        "faible/bas,moyen,élevé/haut",
        "bajo/baja,medio/media,alto/alta",
        "低,中,高",
    )
]


def _rating_key(text: str) -> str:
    return match_key(text).replace("-", "")


def natural_order(texts: Iterable[str]) -> list[str]:
    """Alphabetical, but with 2 before 10."""

    def key(text: str) -> tuple[list[float | str], str]:
        parts = re.split(r"((?:^-)?\d+(?:\.\d+)?)", text.casefold())
        return [float(part) if place % 2 else part for place, part in enumerate(parts)], text

    return sorted(texts, key=key)


def usual_spellings(counts: Mapping[str, int]) -> dict[str, str]:
    """Maps every spelling to the commonest one among those that differ only in case or spacing."""
    keys = {text: match_key(text) for text in counts}
    usual: dict[str, str] = {}
    for text in sorted(
        counts, key=lambda text: (-counts[text], not text.isascii(), len(text), text.isupper(), text)
    ):
        usual.setdefault(keys[text], text)
    return {text: usual[key] for text, key in keys.items()}


def rating_scale(levels: Sequence[str]) -> tuple[list[str], dict[str, str]] | None:
    """If the levels are ratings: the whole scale in order, and the rank that each level stands for."""
    keys = {level: _rating_key(level) for level in levels} if 2 <= len(levels) <= 12 else {}
    for scale in _SCALES:
        rank_of = {_rating_key(word): rank for rank, synonyms in enumerate(scale) for word in synonyms}
        if keys and all(key in rank_of for key in keys.values()):
            style = next(
                (case for case in (str.lower, str.upper) if case(levels[0]) == levels[0]), str.capitalize
            )
            ordered = [style(synonyms[0]) for synonyms in scale]
            for level in sorted(levels, reverse=True):
                ordered[rank_of[keys[level]]] = level
            return ordered, {level: ordered[rank_of[key]] for level, key in keys.items()}
    return None


def holds_lists(texts: Sequence[str]) -> bool:
    """Whether commas and semicolons separate labels that recur, unlike those in "Smith, Ann" or in prose."""
    cells = {frozenset(map(match_key, split_labels(text))) for text in texts[:500]}
    lists = [cell for cell in cells if len(cell) > 1]
    uses = Counter(label for cell in cells for label in cell)
    listed = [label for cell in lists for label in cell]
    if not listed or sum(parse_number(label) is not None for label in listed) > len(listed) / 2:
        return False
    # Clauses of prose recur too, where it was copied from row to row. A label is a few words.
    if sum(len(label) > 40 or label.count(" ") > 4 for label in uses) > len(uses) / 5:
        return False
    stands_alone = any(frozenset([label]) in cells for label in listed)
    has_semicolons = any(";" in text for text in texts[:500])
    return (stands_alone or has_semicolons) and sum(uses[label] > 1 for label in listed) >= len(listed) / 2
