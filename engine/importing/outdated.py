"""Whether a table is an earlier state of the history, whose values would take back what has happened since."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from engine.cases.casebase import CaseBase
from engine.cases.identity import NEW
from engine.cases.schema import Role
from engine.errors import counted
from engine.importing.changes import Changes
from engine.runtime.arrays import Bools
from engine.tables.options import Kind


@dataclass(frozen=True)
class Outdated:
    table_ends: date
    history_ends: date
    rows: int  # that it would have changed

    def __str__(self) -> str:
        return (
            f"This file is older than the project: its dates end on {self.table_ends}, and the project's on "
            f"{self.history_ends}. What it says differently of {counted(self.rows, 'row')} is not applied."
        )


def event_dates(cases: CaseBase, *, has_time_entries: bool) -> list[str]:
    """The columns that say when something happened. Timesheets come in any order, so their dates say nothing."""
    when = cases.with_role(Role.DATE)
    names = cases.fields.all("created", "resolved") if cases.fields.are_of_items else []
    names = names or ([when.name] if when and not has_time_entries else [])
    return [name for name in names if cases.column(name).kind is Kind.DATE]


def find_outdated(
    imported: pd.DataFrame, changes: Changes, dates: Sequence[str], is_typed: Bools
) -> Outdated | None:
    """`imported` is the history as its files had it. A few corrections to old rows are no older state of it."""
    dates = [name for name in dates if name in changes.table]
    if not dates or not len(changes.updated):
        return None
    known, new = (frame[dates].apply(pd.to_datetime).max(axis=1) for frame in (imported, changes.table))
    known = known.mask(is_typed)
    is_later = (known > new.max()).to_numpy()
    is_there = np.isin(np.arange(len(known)), changes.known_of[changes.known_of != NEW])
    is_snapshot = (is_later & ~is_there).any() and 2 * is_there.sum() > len(known)
    # One item may really have been reopened, or one date mistyped.
    goes_back = (is_later & is_there).sum() > 1
    if not (is_snapshot or goes_back):
        return None
    return Outdated(new.max().date(), known.max().date(), len(changes.updated))
