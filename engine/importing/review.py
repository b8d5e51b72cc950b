"""An import into an existing project, laid out so that it can be checked before it is applied."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from engine.cases.cells import plain_value
from engine.cases.identity import NEW
from engine.cases.schema import Role
from engine.errors import counted, listed, quoted
from engine.importing.changes import Changes, Rulings
from engine.importing.outdated import Outdated
from engine.project.project import Project
from engine.runtime.arrays import Ints
from engine.tables.labels import as_text, as_title, match_key


class Fate(StrEnum):
    """In the order in which they deserve a look."""

    DOUBTFUL = "Added, but may be known"
    FINISHED = "Planned, now finished"
    CHANGED = "Changed"
    KEPT = "Your value kept"
    ADDED = "Added"
    LEFT_OUT = "Deleted or finished earlier"
    REMOVED = "Removed"
    MISSING = "No longer in the file"
    UNCHANGED = "Unchanged"


@dataclass(frozen=True, eq=False)
class Review:
    project: Project  # with the import applied
    changes: Changes
    name: str | None  # the column that names the rows
    rulings: Rulings
    finished: Mapping[int, str]  # the table's rows that end a planned project
    notes: tuple[str, ...]
    awaiting: tuple[str, ...] = ()  # the planned projects that a row could end
    title: str | None = None  # the column that says what a row is, beside its name
    backlog: tuple[int, int] = (0, 0)  # the open items, before and after
    vanished: tuple[int, ...] = ()  # known rows that are still planned although the file has lost them
    outdated: Outdated | None = None  # if the file is older than the project, and so changes no known row

    @property
    def counts(self) -> dict[str, int]:
        changes = self.changes
        return {
            "added": len(changes.added),
            "updated": len(changes.updated),
            "unchanged": len(changes.unchanged),
            "finished": len(self.finished),
            "missing": len(changes.missing),
            "left_out": int(changes.is_left_out.sum()),
        }

    @property
    def summary(self) -> str:
        counts, cells = self.counts, self.changes.cells.values()
        taken, kept = (
            sum(int(one.is_taken.sum()) for one in cells),
            sum(int((~one.is_taken).sum()) for one in cells),
        )
        parts = {
            f"{counts['added']:,} added": counts["added"],
            f"{counts['updated']:,} changed" + f" (in {taken:,} cells)" * (taken > counts["updated"]): counts[
                "updated"
            ],
            f"{counts['unchanged']:,} unchanged": counts["unchanged"],
            f"{counts['finished']:,} planned now finished": counts["finished"],
            f"{counts['missing']:,} not in this file": counts["missing"],
            f"{counts['left_out']:,} deleted or finished earlier": counts["left_out"],
            f"{counted(kept, 'value')} of yours kept": kept,
        }
        was, now = self.backlog
        return ", ".join(
            part for part, count in parts.items() if count
        ) + f"; open items go from {was:,} to {now:,}" * (was != now)

    @property
    def about_vanished(self) -> str:
        names = self.names(self.changes.known, np.array(self.vanished, dtype=int))
        return (
            f"No longer in the file, but still planned and in the total: {listed(list(map(quoted, names)), 3)}. "
            "Remove what was deleted, and keep what the file only left out."
            if names
            else ""
        )

    @property
    def cautions(self) -> list[str]:
        """What only the user can settle."""
        return list(filter(None, (str(self.outdated or ""), self.doubt, self.about_vanished)))

    @property
    def doubt(self) -> str:
        changes = self.changes
        new, known = (np.array(list(side), dtype=int) for side in (changes.doubts, changes.doubts.values()))
        pairs = list(zip(self.names(changes.table, new), self.names(changes.known, known), strict=True))
        namesakes = [quoted(one) for one, other in pairs if match_key(one) == match_key(other)]
        others = [
            f"{quoted(one)} may be {quoted(other)}"
            for one, other in pairs
            if match_key(one) != match_key(other)
        ]
        sentences = {
            "Counted as new, since the past project of that name has another date, key or figures": namesakes,
            "Counted as new, but much like a row that is no longer in the file": others,
        }
        return " ".join(f"{text}: {listed(names, 3)}." for text, names in sentences.items() if names)

    def names(self, frame: pd.DataFrame, rows: Ints) -> list[str]:
        """Rows without a name go by their first few cells."""
        named = (
            [self.name]
            if self.name in frame and frame[self.name].count()
            else [str(name) for name in frame.columns[:4]]
        )
        cells = zip(*(frame[name].iloc[rows].tolist() for name in named), strict=True)
        return [", ".join(as_text(cell) for cell in row if plain_value(cell) is not None) for row in cells]

    def _titles(self, frame: pd.DataFrame, rows: Ints) -> list[str | None]:
        cells = frame[self.title].iloc[rows].tolist() if self.title in frame else [None] * len(rows)
        return [as_title(plain_value(cell)) or None for cell in cells]

    def _whole_rows(self, fate: Fate, rows: Ints) -> pd.DataFrame:
        changes, is_gone = self.changes, fate in (Fate.MISSING, Fate.REMOVED)
        frame = changes.known if is_gone else changes.table
        lines = pd.DataFrame(
            {"What": fate, "Project": self.names(frame, rows), "Title": self._titles(frame, rows)}
        )
        if is_gone:
            return lines.assign(row=NEW, known=rows)
        if fate is Fate.DOUBTFUL:
            known = np.array([changes.doubts[row] for row in rows.tolist()], dtype=int)
            return lines.assign(row=rows, known=known, Was=self.names(changes.known, known))
        if fate is Fate.FINISHED:
            names = zip(lines["Project"], (self.finished[row] for row in rows), strict=True)
            lines["Was"] = [None if now == was else f"Planned as {was}" for now, was in names]
            if (effort := self.project.cases.target_column) and effort.name in frame:
                lines["Column"], lines["In the file"] = effort.name, frame[effort.name].iloc[rows].tolist()
        return lines.assign(row=rows, known=changes.known_of[rows])

    def _cells(self, fate: Fate) -> Iterator[pd.DataFrame]:
        changes = self.changes
        roles = {one.name: one.role for one in self.project.cases.columns}
        # What moves an estimate comes before the tracker's own bookkeeping.
        for name in sorted(
            changes.cells, key=lambda name: roles.get(name) in (Role.AFTERWARDS, Role.IGNORED)
        ):
            cells = changes.cells[name]
            rows = cells.rows[cells.is_taken == (fate is Fate.CHANGED)]
            old, new = changes.known[name].iloc[changes.known_of[rows]], changes.table[name].iloc[rows]
            values = {
                "Was": pd.Series(old.tolist(), dtype=object),
                "In the file": pd.Series(new.tolist(), dtype=object).where(new.notna().to_numpy(), "(empty)"),
            }
            yield self._whole_rows(fate, rows).assign(Column=name, **values)

    def lines(self, fates: Iterable[Fate] = Fate) -> pd.DataFrame:
        """One for each changed cell and each other row. `row` is the table's and `known` the project's, or NEW."""
        changes, removed = self.changes, list(self.rulings.removed)
        rows = {
            Fate.DOUBTFUL: np.array(sorted(changes.doubts), dtype=int),
            Fate.FINISHED: np.array(sorted(self.finished), dtype=int),
            Fate.ADDED: np.setdiff1d(changes.added, [*changes.doubts, *self.finished]).astype(int),
            Fate.LEFT_OUT: np.flatnonzero(changes.is_left_out),
            Fate.REMOVED: np.intersect1d(changes.missing, removed).astype(int),
            Fate.MISSING: np.setdiff1d(changes.missing, removed).astype(int),
            Fate.UNCHANGED: changes.unchanged,
        }
        parts = [
            part
            for fate in fates
            for part in ([self._whole_rows(fate, rows[fate])] if fate in rows else self._cells(fate))
        ]
        columns = ["What", "Project", "Title", "Column", "Was", "In the file", "row", "known"]
        return pd.concat(
            [pd.DataFrame(), *(part.astype(object) for part in parts if len(part))], ignore_index=True
        ).reindex(columns=columns)
