"""Whether two rows are the same project. Cases, planned projects and the ledger all go by this.

A real key or name identifies a row. A row counter does not. Without either, its contents do.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.cells import as_numbers
from engine.cases.counters import is_counter, start_alike
from engine.cases.reasons import Reason
from engine.cases.schema import Role
from engine.runtime.arrays import Bools, Floats, Ints
from engine.tables.labels import as_text, match_key
from engine.vocabulary import says_only
from engine.vocabulary.fields import fields_of

NEW, GAP = -1, -1
_ANOTHER_YEAR = 330  # days
# Rows that agree in most cells are one project if so few such pairs would agree by chance. A file that repeats
# nearly all of what is known makes it far likelier that a row has changed than that one left and another came,
# and so do a file of mostly known rows, and several rows that have changed in the same columns.
_CHANCE, _CHANCE_WITH_SUPPORT, _FULL = 0.002, 0.05, 0.75
_CHANCE_IN_PLACE = 0.2  # for a row that stands just where a known one has gone
_MOST_ALIKE, _MOST_PATTERNS = 30, 60


@dataclass(frozen=True)
class Identity:
    """The columns that say more than the others about which project a row is."""

    name: str | None = None
    date: str | None = None
    effort: str | None = None
    are_guesses: bool = False  # a plan's other cells may all change, so its name is enough
    identifiers: tuple[str, ...] = ()  # besides the name
    counters: tuple[str, ...] | None = None  # the columns that only count rows, if that is settled already

    @classmethod
    def of(cls, cases: CaseBase) -> Identity:
        columns = cases.with_role(Role.NAME), cases.with_role(Role.DATE), cases.target_column
        name, date, effort = (column.name if column else None for column in columns)
        others = (
            one.name for one in cases.columns if Reason.of(one.reason).code in ("identifier", "counter")
        )
        return cls(name, date, effort, identifiers=tuple(others))

    @property
    def keys(self) -> list[str]:
        """ "Project ID" beside the name, but not "Customer ID"."""
        return [name for name in self.identifiers if says_only(name, "identifier", "key", "thing")]

    def spelling(self, column: str) -> Callable[[object], str]:
        """What is compared of a cell in this column."""
        return _name_key if column == self.name or column in self.identifiers else as_text


def _name_key(name: object) -> str:
    """A spreadsheet drops the zeros of 007 as soon as it opens the file."""
    key = match_key(name)
    return key.removesuffix(".0").lstrip("0") if key.removesuffix(".0").isdigit() else key


@dataclass(frozen=True, eq=False)
class Matches:
    known_of: Ints  # for each new row: the known row that it is, or NEW
    doubts: dict[int, int]  # a new row, and the known one that it may be after all
    counters: tuple[str, ...]  # columns that identify nothing in this table
    renumbered: tuple[str, ...] = ()  # columns in which a difference is no change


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
        coded = [shared_codes(known[name], new[name], key=identity.spelling(name)) for name in self.columns]
        self.known, self.new = (np.column_stack(side) for side in zip(*coded, strict=True))
        self.known_of, self.doubts = np.full(len(new), NEW), dict[int, int]()
        self.is_name = self._marking([identity.name])
        self.is_effort = self._marking([identity.effort])
        self.is_key = np.array(list(map(self._may_be_key, range(len(self.columns)))))
        counters = identity.counters
        if counters is None:
            counters = tuple(name for name in self.columns if self._counts_rows(name))
        self.is_counter = self._marking(counters)
        self.is_on_trust = self._marking(
            []
        )  # counters that serve as keys, as far as they have kept their rows

    def _marking(self, names: Iterable[str | None]) -> Bools:
        marked = set(names)
        return np.array([name in marked for name in self.columns])

    def names_of(self, marked: Bools) -> tuple[str, ...]:
        return tuple(name for name, is_marked in zip(self.columns, marked, strict=True) if is_marked)

    def _may_be_key(self, place: int) -> bool:
        name, codes = self.columns[place], self.new[:, place]
        if name not in self.identity.keys:
            return False
        return 2 * len(np.unique(codes[codes != GAP])) > len(codes[codes != GAP])

    def _counts_rows(self, name: str) -> bool:
        """By its looks alone. `weigh_numbering` has the last word."""
        known, new = (frame[name] for frame in self.frames)
        is_name = name == self.identity.name
        if not is_name and name not in self.identity.identifiers and not naming.is_identifier(name):
            return False
        if is_counter(new) or (known.dtype == float and start_alike(known, new)):
            return True
        return is_name and naming.is_numbering(name) and not naming.is_key(name) and is_counter(known)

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

    def _take(self, known: Ints, new: Ints, merit: Floats | Ints) -> None:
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

    def _namesakes(self, place: int, known: Ints, new: Ints) -> tuple[Ints, Ints]:
        """The pairs of these rows that agree in one column."""
        known, new = known[self.known[known, place] != GAP], new[self.new[new, place] != GAP]
        ours, theirs = _pairs(self.known[known, place], self.new[new, place])
        return known[ours], new[theirs]

    def _keeps_its_rows(self, place: int) -> bool:
        """Whether the numbers in this column still belong to the same rows as before."""
        known, new = self._namesakes(place, np.arange(len(self.known)), np.flatnonzero(self.among))
        agrees, differs = self._compare(known, new)
        chance = np.exp((agrees & ~self.is_counter) @ np.log(self._rates))
        is_alike = ~differs.any(axis=1) | (chance < _CHANCE_WITH_SUPPORT)
        if not self.is_name[place] and self.is_name.any():  # the same number for the same name
            is_alike = np.asarray(agrees[:, self.is_name].any(axis=1))
        enough = max(0.3 * len(np.unique(new)), 2)
        if self._is_presumed_key(place):
            if self.identity.are_guesses and not is_counter(self.frames[0][self.columns[place]]):
                return True
            # Work in hand changes in many columns at once, but then others hold from row to row.
            changed = agrees[differs.any(axis=1)][:, ~self.is_counter]
            counts = changed.sum(axis=0)
            holding = np.log(self._rates[~self.is_counter]) * counts * (counts >= 0.9 * len(changed))
            moved = np.setdiff1d(new, new[is_alike | (differs.sum(axis=1) < 3)])
            return bool(len(moved) < enough or holding.sum() < np.log(_CHANCE))
        matched = np.flatnonzero(self.known_of != NEW)
        ours, theirs = self.known[self.known_of[matched], place], self.new[matched, place]
        is_stable = (ours == theirs)[(ours != GAP) & (theirs != GAP)].all()
        return bool(is_stable and len(np.unique(new[is_alike])) >= enough)

    def _is_presumed_key(self, place: int) -> bool:
        """P-1, P-2 or 1001, 1002 under "ID" are keys, unless they have been seen to start again."""
        name, codes = self.columns[place], self.known[:, place][self.known[:, place] != GAP]
        numbers = self.frames[1][name].dropna()
        is_plain_count = as_text(numbers.iloc[0]).rstrip(".)").isdigit() and is_counter(numbers)
        return naming.is_key(name) and not is_plain_count and len(np.unique(codes)) >= 0.9 * len(codes)

    def weigh_numbering(self) -> None:
        """Pairs rows apart from their numbers, unless those turn out to be a key after all."""
        before = self.known_of.copy()
        self.by_equal_cells(~self.is_counter)
        if self.identity.counters is not None:
            return
        places = np.flatnonzero(self.is_counter & (self.is_name | self.is_key)).tolist()
        if keys := [place for place in places if self._keeps_its_rows(place)]:
            self.is_counter[keys], self.known_of = False, before
            self.is_on_trust[[place for place in keys if not self._is_presumed_key(place)]] = True
            self.by_equal_cells(~self.is_counter)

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

    def _are_other_projects(self, place: int, known: Ints, new: Ints) -> Bools:
        """Of pairs that have the same key or name."""
        agrees, differs = self._compare(known, new)
        agreeing, differing, apart = agrees.sum(axis=1) - 1, differs.sum(axis=1), self._days_apart(known, new)
        is_unlike, is_later = (differing >= 3) & (differing > 2 * agreeing), apart >= _ANOTHER_YEAR
        name = self.columns[place]
        if naming.is_key(name) or self.is_key[place]:
            is_other_name = self.is_name & ~self.is_name[place]
            has_same_name, is_renamed = (side[:, is_other_name].any(axis=1) for side in (agrees, differs))
            if self.is_on_trust[place] and is_other_name.any():
                return np.asarray(is_renamed & (differing > agreeing))
            may_start_again = is_counter(self.frames[1][name]) or not naming.is_key(name)
            is_another = np.where(
                np.isnan(apart), is_unlike & may_start_again, is_later & (differing > agreeing)
            )
            # An issue that moves to another project keeps its number and its title. Another tracker's has neither.
            is_retitled = differs[:, ["title" in fields_of(one) for one in self.columns]].any(axis=1)
            is_another |= is_renamed & is_retitled & naming.is_key(self.identity.name or "")
            return np.asarray(is_another & ~has_same_name)
        has_other_effort = differs[:, self.is_effort].any(axis=1)
        is_number = is_counter(self.frames[1][name])  # which a new row takes over from one that was removed
        if self.is_full_export and not is_number and np.isin(self.left()[0], known).all():
            is_unlike[:] = False  # the table has every known row, so it has these too
        elif 2 * is_unlike.sum() >= len(new) + (self.known_of != NEW).sum():
            is_unlike |= has_other_effort & (differing >= 2)  # most names in it are other projects'
        # An audit recurs every year. But a date was corrected if the rest stands and the old row is gone.
        is_corrected = self.is_full_export & ~has_other_effort & (differing <= agreeing)
        return np.asarray(np.where(np.isnan(apart), is_unlike, is_later & ~is_corrected))

    def by_identifier(self, place: int) -> None:
        known, new = self._namesakes(place, *self.left())
        if self.is_name[place]:
            # Two keys are two projects, unless nothing else differs, or the table shows that keys were reissued.
            differs = self._compare(known, new)[1]
            has_other_key = differs[:, self.is_key & ~self.is_on_trust].any(axis=1)
            is_reissued = has_other_key & ~differs[:, ~self.is_key].any(axis=1)
            if is_reissued.sum() < max(has_other_key.sum() / 2, 2):
                known, new = known[is_reissued | ~has_other_key], new[is_reissued | ~has_other_key]
        is_another = self._are_other_projects(place, known, new) & (not self.identity.are_guesses)
        agrees, differs = self._compare(known, new)
        merit = agrees.sum(axis=1) - differs.sum(axis=1)
        self._take(known[~is_another], new[~is_another], merit[~is_another])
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
        if together <= _collision_rate(
            np.arange(len(hashes))
        ):  # no two rows do, so each column is judged apart
            together = float(np.prod(self._rates[columns & ~self.is_counter]))
        return together / (len(hashes) if (columns & self.is_counter).any() else 1)

    @cached_property
    def _rates(self) -> Floats:
        return np.array([_collision_rate(column) for column in max(self.known, self.new, key=len).T])

    def by_likeness(self) -> None:
        left = self.left()
        self.is_counter |= self.is_on_trust  # a row that was inserted has moved those below it
        if not all(map(len, left)) or self.is_counter.all():
            return
        known, new = self._candidates(*left)
        agrees, differs = self._compare(known, new)
        agreeing, differing = agrees.sum(axis=1), differs.sum(axis=1)
        is_doubted = np.isin(new, list(self.doubts)) & agrees[:, self.is_name | self.is_key].any(axis=1)
        is_close = (agreeing > 0) & (differing <= np.maximum(agreeing // 2, 1)) & ~is_doubted
        # Two names are two projects, unless a full export shows one renamed.
        may_be_renamed = self.is_full_export and not naming.is_key(self.identity.name or "")
        is_close &= ~differs[:, self.is_name].any(axis=1) | (may_be_renamed & (differing == 1))
        is_close &= ~differs[:, self.is_key].any(axis=1)
        patterns, which, counts = np.unique(agrees[is_close], axis=0, return_inverse=True, return_counts=True)
        is_mostly_known = (self.known_of != NEW).sum() >= max(len(self.new) / 2, 2)
        is_telling = np.zeros(len(patterns), dtype=bool)
        for place in np.argsort(-counts, kind="stable")[:_MOST_PATTERNS]:
            by_chance = self._chance_of_agreeing(patterns[place]) * len(left[0]) * len(left[1])
            has_support = self.is_full_export or is_mostly_known or counts[place] >= max(3, len(left[1]) / 2)
            is_telling[place] = by_chance < counts[place] * (_CHANCE_WITH_SUPPORT if has_support else _CHANCE)
        kept = np.flatnonzero(is_close)[is_telling[which]]
        self._take(known[kept], new[kept], (agreeing - differing)[kept])

    def _in_place(self, known: Ints, new: Ints) -> tuple[Ints, Ints]:
        """Pairs of these rows that stand equally far below the same row, or below the heading."""
        places = np.arange(len(self.new))
        above = np.maximum.accumulate(np.where(self.known_of != NEW, places, -1))[new]
        expected = np.where(above < 0, -1, self.known_of[above]) + new - above
        is_vacant = np.isin(expected, known)
        return expected[is_vacant], new[is_vacant]

    def by_vacancy(self) -> None:
        """Where most known rows are still there, one that has gone may have become one that has come.

        In a short table no likeness rules out chance, so its place may decide. Otherwise it stays in doubt.
        """
        left, matched = self.left(), int((self.known_of != NEW).sum())
        if not all(map(len, left)) or matched < max(len(left[0]), 2) or self.is_counter.all():
            return
        placed = self._in_place(*left)
        known, new = map(np.concatenate, zip(placed, self._candidates(*left), strict=True))
        is_placed, (agrees, differs) = np.arange(len(new)) < len(placed[0]), self._compare(known, new)
        is_key = self.is_key | (self.is_name & naming.is_key(self.identity.name or ""))
        is_name = (self.is_name & ~is_key) | np.array(["title" in fields_of(one) for one in self.columns])
        agrees &= ~self.is_counter
        agreeing, differing = agrees.sum(axis=1), differs[:, ~is_key].sum(axis=1)
        chance, has_other_key = np.exp(agrees @ np.log(self._rates)), differs[:, is_key].any(axis=1)
        is_telling = chance < _CHANCE_IN_PLACE
        is_alike = (agreeing >= differing) & (chance * len(left[0]) * len(left[1]) < 1)
        is_suspect = is_alike | (is_placed & (is_telling | ~has_other_key))
        is_suspect |= agrees[:, is_name & self.is_name].any(axis=1) & (is_placed | self.is_full_export)
        is_suspect &= ~differs[:, is_name].any(axis=1) & ~np.isin(new, list(self.doubts))
        is_sure = is_suspect & is_placed & is_telling & ~has_other_key & (differing <= agreeing)
        self._take(known[is_sure], new[is_sure], -chance[is_sure])
        taken = {*self.known_of.tolist(), *self.doubts.values()}
        for pair in np.flatnonzero(is_suspect)[np.lexsort((chance[is_suspect], ~is_placed[is_suspect]))]:
            if known[pair] not in taken and new[pair] not in self.doubts and self.known_of[new[pair]] == NEW:
                self.doubts[int(new[pair])] = int(known[pair])
                taken.add(known[pair])


def match_rows(
    known: pd.DataFrame, new: pd.DataFrame, identity: Identity, among: Bools | None = None
) -> Matches:
    """By the columns that both have. Only the new rows `among` those marked are matched."""
    if not len(known) or not any(name in known for name in new.columns):
        return Matches(np.full(len(new), NEW), {}, ())
    matching = _Matching(known, new, identity, np.ones(len(new), dtype=bool) if among is None else among)
    matching.by_equal_cells(np.ones(len(matching.columns), dtype=bool))
    renumbered = matching.names_of(matching.is_counter)
    if renumbered:
        matching.weigh_numbering()
    for identifiers in (matching.is_key, matching.is_name):
        for place in np.flatnonzero(identifiers & ~matching.is_counter).tolist():
            matching.by_identifier(place)
    counters = matching.names_of(matching.is_counter)
    matching.by_likeness()
    matching.by_vacancy()
    doubts = {row: known for row, known in matching.doubts.items() if matching.known_of[row] == NEW}
    return Matches(matching.known_of, doubts, counters, renumbered)
