"""How the case base has come to differ from its files, so that neither an import nor a change of kind loses that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from engine.cases.bookings import Bookings
from engine.cases.cells import Value
from engine.cases.schema import Column
from engine.runtime.arrays import Ints
from engine.tables.options import Kind


@dataclass(frozen=True, eq=False)
class Former:
    """A column as it was under another kind."""

    column: Column
    values: pd.Series  # by the rows' ids, without those that have changed since


@dataclass(frozen=True, eq=False)
class Provenance:
    # By column and id: what the file says, in each cell that the user has changed.
    edits: Mapping[str, Mapping[int, Value | None]] = field(default_factory=dict)
    deleted: tuple[Mapping[str, Value], ...] = ()  # rows, as their file had them
    former: Mapping[str, Mapping[Kind, Former]] = field(default_factory=dict)
    next_id: int = 0
    bookings: Bookings = field(default_factory=Bookings)

    def with_edits(self, name: str, edits: Mapping[int, Value | None]) -> Provenance:
        others = {other: known for other, known in self.edits.items() if other != name}
        return replace(self, edits=others | ({name: edits} if edits else {}))

    def with_former(self, name: str, former: Mapping[Kind, Former]) -> Provenance:
        others = {other: known for other, known in self.former.items() if other != name}
        return replace(self, former=others | ({name: former} if former else {}))

    def overwritten(self, name: str, ids: Ints) -> Provenance:
        """These cells have new values, so their former ones must not come back."""
        kept = {
            kind: replace(one, values=one.values[~one.values.index.isin(ids)])
            for kind, one in self.former.get(name, {}).items()
        }
        return self.with_former(name, kept) if kept else self

    def without_columns(self, names: Sequence[str]) -> Provenance:
        return self._with_columns(dict.fromkeys(names))

    def with_column_renamed(self, old: str, new: str) -> Provenance:
        return self._with_columns({old: new})

    def _with_columns(self, renamed: Mapping[str, str | None]) -> Provenance:
        def follow[Part](by_name: Mapping[str, Part]) -> dict[str, Part]:
            return {new: part for name, part in by_name.items() if (new := renamed.get(name, name))}

        return replace(
            self,
            edits=follow(self.edits),
            deleted=tuple(map(follow, self.deleted)),
            former=follow(self.former),
        )
