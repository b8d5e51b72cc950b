"""What a newer table changes in rows that are known, whether those are past projects or planned ones."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from engine.cases.identity import GAP, NEW, Identity, Matches, match_rows, shared_codes
from engine.runtime.arrays import Bools, Ints


@dataclass(frozen=True)
class Rulings:
    """Where the user overrules the import. Rows are the table's, unless they are called known."""

    matches: Mapping[int, int] = field(default_factory=dict)  # the known row that each is, or NEW
    takes: Mapping[tuple[int, str], bool] = field(
        default_factory=dict
    )  # whether a cell takes the file's value
    finishes: Mapping[int, str | None] = field(default_factory=dict)  # the planned project that each ends
    takes_all: bool = False  # also where the user has edited the cell
    takes_older: bool = False  # also from a file that is older than the project
    removed: frozenset[int] = frozenset()  # known rows that are to go, since the file no longer has them


@dataclass(frozen=True, eq=False)
class Known:
    now: pd.DataFrame
    imported: pd.DataFrame  # the same rows without the user's edits
    gone: pd.DataFrame  # rows that must not come back
    erasable: Collection[str] = ()  # the only columns in which a gap in the table is a change


@dataclass(frozen=True, eq=False)
class CellChanges:
    """The cells of one column in which the table differs from what is known."""

    rows: Ints
    is_edited: Bools  # by the user
    is_taken: Bools


@dataclass(frozen=True, eq=False)
class Changes:
    known: pd.DataFrame
    table: pd.DataFrame
    known_of: Ints
    gone_of: Ints  # for each row that the user had deleted: which of those it is; else NEW
    is_left_out: Bools
    doubts: Mapping[int, int]
    cells: Mapping[str, CellChanges]
    only_adds: bool = False  # what the table says of known rows is passed over

    @cached_property
    def added(self) -> Ints:
        return np.flatnonzero((self.known_of == NEW) & ~self.is_left_out)

    def taken_in(self, name: str) -> Ints:
        """The table's rows whose cell in this column enters the project."""
        cells = self.cells.get(name)
        return np.concatenate([self.added, cells.rows[cells.is_taken]]) if cells else self.added

    @cached_property
    def updated(self) -> Ints:
        return np.unique(
            np.concatenate([np.empty(0, dtype=int), *(one.rows[one.is_taken] for one in self.cells.values())])
        )

    @cached_property
    def unchanged(self) -> Ints:
        return np.setdiff1d(np.flatnonzero(self.known_of != NEW), self.updated)

    @cached_property
    def missing(self) -> Ints:
        """Known rows that the table lacks."""
        is_there = self.known.isna().all(axis=1).to_numpy(copy=True)
        is_there[self.known_of[self.known_of != NEW]] = True
        return np.flatnonzero(~is_there)


def _match(known: Known, table: pd.DataFrame, identity: Identity) -> Matches:
    """By what the rows' files said, and then by what the user made of them."""
    first = match_rows(known.imported, table, identity)
    is_new, left = first.known_of == NEW, np.setdiff1d(np.arange(len(known.now)), first.known_of)
    if known.now is known.imported or not len(left) or not is_new.any():
        return first
    edited = known.now.iloc[left].reset_index(drop=True)
    second = match_rows(edited, table, _as_found(identity, first), is_new)
    return replace(
        first,
        known_of=np.where(second.known_of == NEW, first.known_of, left[second.known_of]),
        doubts={row: int(left[other]) for row, other in second.doubts.items()} | first.doubts,
    )


def _as_found(identity: Identity, matches: Matches) -> Identity:
    """A few rows cannot show whether a column counts rows, as all of them together do."""
    return replace(identity, counters=matches.counters) if matches.renumbered else identity


def _cell_changes(
    known: Known, table: pd.DataFrame, name: str, known_of: Ints, identity: Identity, rulings: Rulings
) -> CellChanges:
    rows = np.flatnonzero(known_of != NEW)
    sides = (
        known.now[name].iloc[known_of[rows]],
        known.imported[name].iloc[known_of[rows]],
        table[name].iloc[rows],
    )
    now, imported, new = shared_codes(*sides, key=identity.spelling(name))
    differs = ((new != GAP) | ((name in known.erasable) & (imported != GAP))) & (new != now)
    rows, is_edited = rows[differs], (now != imported)[differs]
    is_taken = [
        rulings.takes.get((row, name), rulings.takes_all or not edited)
        for row, edited in zip(rows.tolist(), is_edited.tolist(), strict=True)
    ]
    return CellChanges(rows, is_edited, np.array(is_taken, dtype=bool))


def find_changes(known: Known, table: pd.DataFrame, identity: Identity, rulings: Rulings) -> Changes:
    matches = _match(known, table, identity)
    known_of = matches.known_of
    for row, other in rulings.matches.items():
        known_of = np.where(known_of == other, NEW, known_of)
        known_of[row] = other
    gone_of = match_rows(known.gone, table, _as_found(identity, matches), known_of == NEW).known_of
    is_left_out = (gone_of != NEW) & ~np.isin(np.arange(len(table)), list(rulings.matches))
    doubts = {
        row: other
        for row, other in matches.doubts.items()
        if known_of[row] == NEW and not is_left_out[row] and row not in rulings.matches
    }
    shared = (
        name for name in map(str, table.columns) if name in known.now and name not in matches.renumbered
    )
    cells = {name: _cell_changes(known, table, name, known_of, identity, rulings) for name in shared}
    return Changes(
        known.now,
        table,
        known_of,
        gone_of,
        is_left_out,
        doubts,
        {name: one for name, one in cells.items() if len(one.rows)},
    )
