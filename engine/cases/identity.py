"""Whether two rows are the same project. Cases, planned projects and the ledger all go by this.

A real key or name identifies a row. A row counter does not. Without either, its contents do.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.cells import as_numbers
from engine.cases.counters import is_counter
from engine.cases.schema import Role
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.memo import cached_property
from engine.tables.labels import as_text, match_key

NEW, GAP = -1, -1
_ANOTHER_YEAR = 330  # days
# Rows that agree in most cells are one project if so few such pairs would agree by chance. A file that repeats
# nearly all of what is known makes it far likelier that a row has changed than that one left and another came.
_CHANCE, _CHANCE_IN_FULL_EXPORT, _FULL = 0.002, 0.05, 0.75
_MOST_ALIKE, _MOST_PATTERNS = 30, 60


@dataclass(frozen=True)
class Identity:
    """The columns that say more than the others about which project a row is."""

    name: str | None = None
    date: str | None = None
    effort: str | None = None
    are_guesses: bool = False  # a plan's other cells may all change, so its name is enough

    @classmethod
    def of(cls, cases: CaseBase) -> Identity:
        columns = cases.with_role(Role.NAME), cases.with_role(Role.DATE), cases.target_column
        name, date, effort = (column.name if column else None for column in columns)
        return cls(name, date, effort)


@dataclass(frozen=True, eq=False)
class Matches:
    known_of: Ints  # for each new row: the known row that it is, or NEW
    doubts: dict[int, int]  # a new row, and the known one whose name it has although it seems another project
    counters: tuple[str, ...]  # columns in which a difference is no change


def _in_digits(numbers: Floats) -> Floats:
    """Without the last few bits, which a converted unit or another file format changes."""
    mantissas, exponents = np.frexp(numbers)
    return np.asarray(np.ldexp(np.round(mantissas * 0.7310585, 11), exponents))


def shared_codes(*columns: pd.Series, key: Callable[[object], str] = as_text) -> list[Ints]:
    """A number for each distinct value, the same in all the columns; GAP where there is none."""
    dtypes = [column.dtype for column in columns]
    if all(dtype == dtypes[0] for dtype in dtypes) and dtypes[0] not in (object, "str"):
        numbers = np.concatenate([as_numbers(column) for column in columns])
        codes = pd.factorize(_in_digits(numbers) if dtypes[0].kind == "f" else numbers)[0]
    else:
        codes, distinct = pd.factorize(np.concatenate([column.to_numpy(dtype=object) for column in columns]))
        keys = np.array(
            [key(float(f"{one:.11g}") if isinstance(one, float) and one % 1 else one) for one in distinct],
            dtype=object,
        )
        codes = np.append(pd.factorize(keys)[0], GAP)[codes]
    return np.split(codes, np.cumsum([len(column) for column in columns])[:-1])


def _hashes(codes: Ints) -> Ints:
    """For each cell. Their sum over any columns is equal where those columns are."""
    salted = codes.astype(np.int64) + (np.arange(codes.shape[1]) << 32)
    return np.asarray(pd.util.hash_array(salted.ravel(), categorize=False).reshape(codes.shape))


def _pairs(known: Ints, new: Ints) -> tuple[Ints, Ints]:
    """Positions with equal keys. Where very many share one, each pairs only with those in a like position."""
    sides = [pd.DataFrame({"key": keys, "place": np.arange(len(keys))}) for keys in (known, new)]
    for side in sides:
        side["batch"] = side.groupby("key").cumcount() // _MOST_ALIKE
    both = sides[0].merge(sides[1], on=["key", "batch"])
    return both["place_x"].to_numpy(), both["place_y"].to_numpy()


def _collision_rate(keys: Ints) -> float:
    """The chance that two different rows share a key. It is never taken to be nil."""
    counts = np.bincount(pd.factorize(keys)[0])
    return float((counts @ (counts - 1) + 2) / (len(keys) * (len(keys) - 1) + 2))


class _Matching:
    """Each step pairs some of the rows that the steps before it left."""

    def __init__(self, known: pd.DataFrame, new: pd.DataFrame, identity: Identity, among: Bools) -> None:
        self.frames, self.identity, self.among = (known, new), identity, among
        self.columns = [str(name) for name in new.columns if name in known]
        coded = [
            shared_codes(known[name], new[name], key=match_key if name == identity.name else as_text)
            for name in self.columns
        ]
        self.known, self.new = (np.column_stack(side) for side in zip(*coded, strict=True))
        self.known_of, self.doubts = np.full(len(new), NEW), dict[int, int]()
        self.is_name = np.array([name == identity.name for name in self.columns])
        self.is_counter = np.array([self._counts_rows(name) for name in self.columns])

    def _counts_rows(self, name: str) -> bool:
        known, new = (frame[name] for frame in self.frames)
        if name != self.identity.name:
            return naming.is_identifier(name) and new.dtype == float and new.is_unique and is_counter(new)
        if naming.is_key(name):  # "ID" counts only if it is a number that this file starts again
            return is_counter(new) and as_text(new.dropna().iloc[0]).isdigit()
        return is_counter(new) or (naming.is_numbering(name) and is_counter(known))

    @cached_property
    def _cell_hashes(self) -> tuple[Ints, Ints]:
        return _hashes(self.known), _hashes(self.new)

    def left(self) -> tuple[Ints, Ints]:
        is_left = (self.known != GAP).any(axis=1)
        is_left[self.known_of[self.known_of != NEW]] = False
        return np.flatnonzero(is_left), np.flatnonzero((self.known_of == NEW) & self.among)

    @property
    def is_full_export(self) -> bool:
        return bool((self.known_of != NEW).sum() >= max(_FULL * len(self.known), 2))

    def _take(self, known: Ints, new: Ints, merit: Floats) -> None:
        """The best pairs first, and each row once."""
        taken, order = set(), np.argsort(-merit, kind="stable")
        for one, other in zip(known[order].tolist(), new[order].tolist(), strict=True):
            if one not in taken and self.known_of[other] == NEW:
                self.known_of[other] = one
                taken.add(one)

    def by_equal_cells(self, columns: Bools) -> None:
        """Rows that occur twice pair one to one."""
        left = self.left()
        if not columns.any() or not all(map(len, left)):
            return
        keys = [
            hashes[rows][:, columns].sum(axis=1) for hashes, rows in zip(self._cell_hashes, left, strict=True)
        ]
        known, new = (
            one + pd.Series(one).groupby(one, sort=False).cumcount().to_numpy(np.uint64) for one in keys
        )
        places = pd.Index(known).get_indexer(pd.Index(new))
        is_found = (places >= 0) & (self.new[left[1]][:, columns] != GAP).any(axis=1)
        self.known_of[left[1][is_found]] = left[0][places[is_found]]

    def trust_stable_numbering(self) -> None:
        """Numbers that still belong to the same rows as before are a key after all."""
        if not (self.is_name & self.is_counter).any():
            return
        place = int(self.is_name.argmax())
        known, new = _pairs(self.known[:, place], self.new[:, place])
        matched = np.flatnonzero(self.known_of != NEW)
        is_stable = (self.known[self.known_of[matched], place] == self.new[matched, place]).all()
        are_alike = ~self._compare(known, new)[1].any(axis=1)
        if is_stable and are_alike.sum() >= max(0.3 * len(new), 2):
            self.is_counter[place] = False

    def _compare(self, known: Ints, new: Ints) -> tuple[Bools, Bools]:
        """Pairs x columns: where they agree, and where they differ. A gap does neither."""
        ours, theirs = self.known[known], self.new[new]
        is_filled = (ours != GAP) & (theirs != GAP)
        return is_filled & (ours == theirs), is_filled & (ours != theirs) & ~self.is_counter

    def _days_apart(self, known: Ints, new: Ints) -> Floats:
        date = self.identity.date
        if date not in self.columns or self.frames[0][date].dtype != self.frames[1][date].dtype:
            return np.full(len(new), np.nan)
        apart = np.abs(as_numbers(self.frames[0][date])[known] - as_numbers(self.frames[1][date])[new])
        return np.asarray(apart if self.frames[0][date].dtype.kind == "M" else 365 * apart)

    def by_name(self) -> None:
        if not (self.is_name & ~self.is_counter).any():
            return
        place = int(self.is_name.argmax())
        known, new = (
            rows[codes[rows, place] != GAP]
            for rows, codes in zip(self.left(), (self.known, self.new), strict=True)
        )
        ours, theirs = _pairs(self.known[known, place], self.new[new, place])
        known, new = known[ours], new[theirs]
        agrees, differs = self._compare(known, new)
        agreeing, differing, apart = agrees.sum(axis=1) - 1, differs.sum(axis=1), self._days_apart(known, new)
        is_unlike = (differing >= 3) & (differing > 2 * agreeing)
        if naming.is_key(self.columns[place]):
            is_another = np.where(
                np.isnan(apart),
                is_unlike & is_counter(self.frames[1][self.columns[place]]),
                (apart >= _ANOTHER_YEAR) & (differing > agreeing),
            )
        else:
            # An audit recurs every year. But a date was corrected if the rest stands and the old row is gone.
            has_other_effort = differs[:, [name == self.identity.effort for name in self.columns]].any(axis=1)
            is_corrected = self.is_full_export & ~has_other_effort & (differing <= agreeing)
            is_another = np.where(np.isnan(apart), is_unlike, (apart >= _ANOTHER_YEAR) & ~is_corrected)
        is_another &= not self.identity.are_guesses
        self._take(known[~is_another], new[~is_another], (agreeing - differing)[~is_another])
        self.doubts |= zip(new[is_another].tolist(), known[is_another].tolist(), strict=True)

    def _candidates(self, known: Ints, new: Ints) -> tuple[Ints, Ints]:
        """Pairs that differ in one cell only, or that share a rare value."""
        ours, theirs = (hashes[rows] for hashes, rows in zip(self._cell_hashes, (known, new), strict=True))
        sums, found = [side[:, ~self.is_counter].sum(axis=1) for side in (ours, theirs)], []
        for column in np.flatnonzero(~self.is_counter)[:200]:
            found.append(_pairs(sums[0] - ours[:, column], sums[1] - theirs[:, column]))
            codes = self.known[known, column]
            rare = np.flatnonzero((codes != GAP) & (np.bincount(codes + 1)[codes + 1] <= 3))
            first, second = _pairs(codes[rare], self.new[new, column])
            found.append((rare[first], second))
        pairs = np.unique(np.concatenate([first * len(new) + second for first, second in found]))
        return known[pairs // len(new)], new[pairs % len(new)]

    def _chance_of_agreeing(self, columns: Bools) -> float:
        """That two different projects agree in all these columns. Columns that go together count for less."""
        hashes = max(self._cell_hashes, key=len)
        together = _collision_rate(hashes[:, columns & ~self.is_counter].sum(axis=1))
        if together <= 2 / (
            len(hashes) * (len(hashes) - 1) + 2
        ):  # no two rows do, so the columns are judged apart
            together = float(np.prod(self._rates[columns & ~self.is_counter]))
        return together / (len(hashes) if (columns & self.is_counter).any() else 1)

    @cached_property
    def _rates(self) -> Floats:
        return np.array([_collision_rate(column) for column in max(self.known, self.new, key=len).T])

    def by_likeness(self) -> None:
        left = self.left()
        if not all(map(len, left)) or self.is_counter.all():
            return
        known, new = self._candidates(*left)
        agrees, differs = self._compare(known, new)
        agreeing, differing = agrees.sum(axis=1), differs.sum(axis=1)
        is_close = (
            (agreeing > 0) & (differing <= np.maximum(agreeing // 2, 1)) & ~np.isin(new, list(self.doubts))
        )
        # Two names are two projects, unless a full export shows one renamed.
        may_be_renamed = self.is_full_export and not naming.is_key(self.identity.name or "")
        is_close &= ~differs[:, self.is_name].any(axis=1) | (may_be_renamed & (differing == 1))
        patterns, which, counts = np.unique(agrees[is_close], axis=0, return_inverse=True, return_counts=True)
        is_telling = np.zeros(len(patterns), dtype=bool)
        for place in np.argsort(-counts, kind="stable")[:_MOST_PATTERNS]:
            by_chance = self._chance_of_agreeing(patterns[place]) * len(left[0]) * len(left[1])
            is_telling[place] = by_chance < counts[place] * (
                _CHANCE_IN_FULL_EXPORT if self.is_full_export else _CHANCE
            )
        kept = np.flatnonzero(is_close)[is_telling[which]]
        self._take(known[kept], new[kept], (agreeing - differing)[kept])


def match_rows(
    known: pd.DataFrame, new: pd.DataFrame, identity: Identity, among: Bools | None = None
) -> Matches:
    """By the columns that both have. Only the new rows `among` those marked are matched."""
    if not len(known) or not any(name in known for name in new.columns):
        return Matches(np.full(len(new), NEW), {}, ())
    matching = _Matching(known, new, identity, np.ones(len(new), dtype=bool) if among is None else among)
    matching.by_equal_cells(np.ones(len(matching.columns), dtype=bool))
    counters = tuple(np.array(matching.columns)[matching.is_counter].tolist())
    if counters:
        matching.by_equal_cells(~matching.is_counter)
        matching.trust_stable_numbering()
    matching.by_name()
    matching.by_likeness()
    doubts = {row: known for row, known in matching.doubts.items() if matching.known_of[row] == NEW}
    return Matches(matching.known_of, doubts, counters)
