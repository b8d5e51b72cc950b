"""Find the header of a sheet, below any title and above any row of units, and name the columns."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from engine.runtime.arrays import Objects
from engine.tables.gaps import is_gap
from engine.tables.labels import as_text, match_key
from engine.tables.survey import is_measurement
from engine.units import parse_unit
from engine.vocabulary import words

_CANDIDATE_ROWS = 40
# Under a group name these say too little by themselves: "Effort" over "Planned" and "Actual".
_QUALIFIERS = frozenset(
    "actual actuals plan planned estimate estimated est total min max count level ist soll gesamt".split()
)


@dataclass(frozen=True)
class Header:
    first: int  # where the header starts among the rows given
    end: int  # where the data starts
    names: list[str]
    units: list[str]


class _Top:
    """The first rows of a sheet, each cell classed as a word, a measurement or nothing."""

    def __init__(self, cells: Objects) -> None:
        self.texts = [[as_text(cell) for cell in row] for row in cells[: _CANDIDATE_ROWS + 10]]
        self.measured = np.array([list(map(is_measurement, row)) for row in cells[: len(self.texts)]])
        self.worded = np.array([[not is_gap(text) for text in row] for row in self.texts]) & ~self.measured
        lower = slice(len(self.texts) // 2, None)
        self.numeric = self.measured[lower].sum(axis=0) >= np.maximum(self.worded[lower].sum(axis=0), 1)

    def likeliest_header(self, expected: Collection[str]) -> int | None:
        """The row with the most words over columns of numbers; then the fewest numbers, the fullest, the earliest."""
        keys = set(map(match_key, expected))
        scores = [
            (
                sum(match_key(text) in keys for text in row) if keys else 0,
                int((self.worded[place] & self.numeric).sum()),
                -int(self.measured[place].sum()) if self.worded[place].sum() > 1 else -len(row),
                len({text for text, worded in zip(row, self.worded[place], strict=True) if worded}),
                -place,
            )
            for place, row in enumerate(self.texts[:_CANDIDATE_ROWS])
        ]
        known, over_numbers, _, _, place = max(scores)
        if known or (not self.numeric.any() and self.worded.any()):
            return -place
        # A stray word in a row of data does not make that row a header.
        is_data = (
            self.measured[-place].sum() > over_numbers
            and self.measured[:-place].sum(axis=1).max(initial=0) > 1
        )
        return None if not over_numbers or is_data else -place

    def is_units(self, place: int) -> bool:
        filled = [text for text in self.texts[place] if not is_gap(text)]
        units = [text for text in filled if parse_unit(text) or re.fullmatch(r"\(.*\)|\[.*\]", text)]
        return 2 * len(units) >= len(filled) and not self.measured[place].any()

    def continues_header(self, place: int) -> bool:
        if place >= len(self.texts) - 1 or self.measured[place].any():
            return False
        over_numbers = (self.worded[place] & self.numeric).sum()
        beside_words = (self.worded[place] & ~self.numeric).any()
        is_placeholder = all(text in ("", "-", "–") for text in self.texts[place])
        return is_placeholder or bool(
            over_numbers and (self.is_units(place) or not beside_words or over_numbers == self.numeric.sum())
        )


def find_header(cells: Objects, chosen: int | None, expected: Collection[str] = ()) -> Header:
    """`chosen` fixes the header's row, or is -1 for none. `expected` names help to find it."""
    width = cells.shape[1]
    offset = max(chosen or 0, 0)
    top = _Top(cells[offset:])
    best = top.likeliest_header(expected) if chosen is None else None if chosen < 0 else 0
    if best is None:
        return Header(0, 0, _distinct([""] * width), [""] * width)
    first, end = best, best + 1
    while end - best < 3 and top.continues_header(end):
        end += 1
    if best and chosen is None and top.worded[best - 1].sum() > 1 and not top.measured[best - 1].any():
        first -= 1
    unit_rows = [row for row in range(first + 1, end) if top.is_units(row)]
    units = [_unit(top.texts[unit_rows[0]][column]) if unit_rows else "" for column in range(width)]
    names = _combine([top.texts[row] for row in range(first, end) if row not in unit_rows])
    return Header(first + offset, end + offset, _distinct(names), units)


def _unit(text: str) -> str:
    return "" if is_gap(text) else text.strip("()[]")


def _combine(rows: list[list[str]]) -> list[str]:
    """Each column's lowest name, with the group above it where that name alone would not do."""
    names = rows[-1]
    for upper in rows[-2::-1]:
        uses, group, combined = Counter(map(match_key, names)), "", []
        for above, name in zip(upper, names, strict=True):
            group = above or group  # a merged cell holds its text in its first column
            is_vague = uses[match_key(name)] > 1 or _QUALIFIERS.issuperset(words(name))
            combined.append(f"{group} {name}".strip() if name and is_vague else name or above)
        names = combined
    return names


def _distinct(names: list[str]) -> list[str]:
    taken: set[str] = set()
    result = []
    for place, name in enumerate(names, start=1):
        candidate = base = name or f"Column {place}"
        copy = 1
        while candidate.casefold() in taken:
            copy += 1
            candidate = f"{base} ({copy})"
        taken.add(candidate.casefold())
        result.append(candidate)
    return result
