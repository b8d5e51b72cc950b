"""One more timesheet beside the earlier ones. It adds its time, but for what it only states again."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.cases.bookings import Timesheet
from engine.errors import counted
from engine.runtime.arrays import Bools, Ints
from engine.tables.dates import SECONDS_A_DAY
from engine.tables.labels import match_key

_TYPES = {"tasks": object, "people": object, "dates": float, "hours": float, "details": np.int64}


def work_of(tasks: Iterable[str], row_of: Mapping[str, int]) -> Ints:
    """Each task's row. One that has none yet gets a negative number of its own."""
    codes, distinct = pd.factorize(np.array(list(tasks), dtype=object))
    rows = [row_of.get(task, -1 - zlib.crc32(task.encode(errors="replace"))) for task in distinct]
    return np.array(rows, dtype=np.int64)[codes]


@dataclass(frozen=True, eq=False)
class Log:
    """A timesheet to work with. Its entries also have `work`: the same for all the names of one piece of work."""

    file: str
    detailed_by: tuple[str, ...]
    entries: pd.DataFrame

    @classmethod
    def of(cls, sheet: Timesheet, row_of: Mapping[str, int]) -> Log:
        entries = pd.DataFrame({name: np.array(getattr(sheet, name), kind) for name, kind in _TYPES.items()})
        return cls(sheet.file, sheet.detailed_by, entries.assign(work=work_of(sheet.tasks, row_of)))

    def stored(self) -> Timesheet:
        cells = self.entries[list(_TYPES)].astype(object)
        cells = cells.where(cells.notna(), None)
        return Timesheet(self.file, self.detailed_by, *(tuple(cells[name].tolist()) for name in _TYPES))

    @property
    def has_people(self) -> bool:
        return bool((self.entries["people"] != "").any())

    @property
    def has_dates(self) -> bool:
        return bool(self.entries["dates"].count())


def _comparable(entries: pd.DataFrame) -> pd.DataFrame:
    people = {one: match_key(one) for one in entries["people"].unique()}
    return entries.assign(people=entries["people"].map(people), hours=entries["hours"].round(4))


def _paired(entries: pd.DataFrame, others: pd.DataFrame, by: list[str]) -> Bools:
    """Which entries agree with one of the others. Each of those serves once."""
    ours, theirs = (pd.util.hash_pandas_object(side[by], index=False) for side in (entries, others))
    return np.asarray(ours.groupby(ours).cumcount() < ours.map(theirs.value_counts()).fillna(0))


def _has_only_grown(before: pd.DataFrame, now: pd.DataFrame) -> bool:
    """As the running totals of a summary without dates do."""
    sums = before.groupby("work")["hours"].sum()
    return len(sums) > 2 and bool((now.groupby("work")["hours"].sum().reindex(sums.index) >= sums).all())


def _restated(old: Log, new: Log) -> Bools:
    """The old entries that give way: those that the new timesheet repeats or, as a newer export, corrects."""
    before, now = _comparable(old.entries), _comparable(new.entries)
    has_people, has_dates = old.has_people and new.has_people, old.has_dates and new.has_dates
    is_same_file = bool(new.file) and new.file == old.file
    is_covered = np.ones(len(before), dtype=bool)
    if has_people:
        is_covered &= before["people"].isin(now["people"]).to_numpy()
    if has_dates:
        is_covered &= ~(
            (before["dates"] < now["dates"].min()) | (before["dates"] > now["dates"].max())
        ).to_numpy()
    is_shared = is_covered & before["work"].isin(now["work"]).to_numpy()
    if not is_shared.any():
        return is_shared
    occasion = (
        ["people"] * has_people + ["dates"] * has_dates + ["details"] * (old.detailed_by == new.detailed_by)
    )
    is_repeated = is_shared & _paired(before, now, ["work", *occasion, "hours"])
    # Other hours on the same occasion are a correction only from the same hand, and not on the one day at
    # which a long export was cut in two.
    is_cut = (
        has_dates and np.ptp(before["dates"][is_shared].fillna(0)) < SECONDS_A_DAY and not is_covered.all()
    )
    is_same_hand = is_same_file or (has_people and has_dates and not is_cut)
    is_known = is_shared & _paired(before, now, ["work", *occasion]) if is_same_hand else is_repeated
    is_newer_export = 2 * is_known.sum() > is_shared.sum() or (
        not has_dates and _has_only_grown(before[is_covered], now)
    )
    if not is_newer_export:  # two people may well book the same time on the same day
        return is_repeated & has_people & has_dates
    unknown = now[~_paired(now, before, ["work", *occasion, "hours"])]
    is_moved = is_covered & ~is_shared & has_dates
    is_moved[is_moved] = _paired(before[is_moved], unknown, [*occasion, "hours"])
    return np.asarray(is_shared | is_moved)


def book(earlier: Sequence[Log], new: Sequence[Log], notes: list[str]) -> list[Log]:
    """Files take turns, so that it makes no difference whether they come together or one after the other."""
    logs, restated = list(earlier), 0
    for log in new:
        gone = [_restated(old, log) for old in logs]
        restated += sum(int(one.sum()) for one in gone)
        kept = zip(logs, gone, strict=True)
        logs = [replace(old, entries=old.entries[~one]) for old, one in kept if not one.all()]
        logs += [log] * bool(len(log.entries))
    if restated:
        notes.append(
            f"{counted(restated, 'time entry was', 'time entries were')} known already, and counted once, "
            "as the latest file has it."
        )
    elif earlier:
        notes.append("This time was added to that of the earlier timesheets.")
    return logs
