"""Stories and their sub-tasks that come in different files. Every hour still counts once, in the story."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases.bookings import Bookings
from engine.cases.casebase import CaseBase
from engine.cases.editing import exclude_rows, put_values
from engine.cases.reasons import Reason
from engine.cases.rows import rows_that_are_not_cases
from engine.cases.statuses import open_rows
from engine.importing.keys import among, keys_of
from engine.runtime.arrays import Bools
from engine.tables.labels import as_text
from engine.tables.reader import Table
from engine.vocabulary import cell_meanings
from engine.vocabulary.fields import Fields

_WHOLE = 0.95  # of the known items. What a file with so many lacks was deleted, and not just left out
Amounts = dict[str, Counter[str]]  # by column, and by the story's key


def _parents(frame: pd.DataFrame, fields: Fields) -> list[str]:
    """What each sub-task calls its story; "" for any other row."""
    kind, parents = fields.first("type"), keys_of(frame, fields.all("parent"))
    if kind not in frame or not parents:
        return [""] * len(frame)
    return [
        next(filter(None, keys), "") if "subtask" in cell_meanings(as_text(one)) else ""
        for one, *keys in zip(frame[kind].tolist(), *parents, strict=True)
    ]


def _are_counted(cases: CaseBase) -> Bools:
    return np.asarray((cases.exclusions == "") | open_rows(cases))


def _sums(booked: Bookings, but_for: Collection[str] = ()) -> Amounts:
    sums: Amounts = defaultdict(Counter)
    for task, own in booked.shares.items():
        for name, amount in own.items() if task in booked.parents and task not in but_for else ():
            sums[name].update({booked.parents[task]: amount})
    return sums


def _plus(values: pd.Series, keys: Collection[str], amounts: Mapping[str, float]) -> pd.Series:
    more = pd.Series([amounts.get(key) or np.nan for key in keys], values.index)
    return values.add(more, fill_value=0)


def _strays(
    frame: pd.DataFrame, cases: CaseBase, story_of: Mapping[str, str]
) -> Iterator[tuple[int, str, dict[str, float]]]:
    """Each row that is a sub-task of a known story, with that story and its own times."""
    times = [
        name for name in cases.fields.all("spent", "estimate") if name in frame and frame[name].dtype == float
    ]
    for row, parent in enumerate(_parents(frame, cases.fields)):
        if parent in story_of:
            own = {name: float(frame[name].iloc[row]) for name in times}
            yield row, story_of[parent], {name: amount for name, amount in own.items() if amount > 0}


@dataclass(frozen=True, eq=False)
class Reunion:
    """What an import does about sub-tasks, beyond what its own rows could."""

    table: Table  # whose stories also have the time of their sub-tasks from earlier files
    booked: Bookings
    folded: Collection[str]  # the keys that this table counts in another row
    owed: Amounts  # to stories that the table lacks
    counts_strays: bool = False  # whether stories have the time of sub-tasks that are rows of their own

    @classmethod
    def of(cls, table: Table, cases: CaseBase, booked: Bookings, folded: Collection[str]) -> Reunion:
        """`booked` already has what the table folded."""
        fields, effort = cases.fields, cases.target_column
        names = [name for name in fields.all("key") if name in table.frame]
        has_own_sum = any(name in table.frame for name in fields.all("spent_total"))
        is_timed = effort is not None and effort.name in fields.all("spent") and effort.name in table.frame
        if has_own_sum or booked.timesheets or not (names and is_timed and fields.first("parent")):
            return cls(table, booked, folded, {}, bool(fields.first("spent_total")))
        ours, theirs = keys_of(cases.frame, names), keys_of(table.frame, names)
        story_of = {
            alias: key
            for side in (ours, theirs)
            for column in side
            for alias, key in zip(column, side[0], strict=True)
            if alias
        }
        here, is_counted = {*theirs[0], *folded}, _are_counted(cases)
        is_whole = np.mean([key in here for key in ours[0][is_counted]] or [False]) >= _WHOLE
        shares = {
            task: own
            for task, own in booked.shares.items()
            if task in folded or not (is_whole or task in here)
        }
        parents = dict(booked.parents)
        earlier = (
            one
            for one in _strays(cases.frame, cases, story_of)
            if is_counted[one[0]] and ours[0][one[0]] not in here
        )
        for keys, strays in ((ours[0], earlier), (theirs[0], _strays(table.frame, cases, story_of))):
            for row, story, own in strays:
                parents[keys[row]], shares[keys[row]] = story, own
        after = changed(booked, parents=parents, shares=shares)
        elsewhere, was, now = _sums(after, folded), _sums(cases.provenance.bookings), _sums(after)
        whole = {
            name: _plus(table.frame[name], theirs[0], amounts)
            for name, amounts in elsewhere.items()
            if name in table.frame
        }
        owed = {
            name: Counter(
                {story: now[name][story] - was[name][story] for story in {*was[name], *now[name]} - here}
            )
            for name in {*was, *now}
        }
        return cls(replace(table, frame=table.frame.assign(**whole)), after, folded, owed, counts_strays=True)

    def settled(self, cases: CaseBase) -> CaseBase:
        """After the merge: absent stories get their time, and no sub-task counts beside its story."""
        key = cases.fields.all("key")[:1]
        keys = keys_of(cases.frame, key)
        for name, amounts in self.owed.items():
            typed = cases.provenance.edits.get(name, {})
            rows = [row for row, one in enumerate(keys[0]) if amounts[one] and cases.ids[row] not in typed]
            if rows and name in cases.frame:
                cases = put_values(
                    cases, name, rows, _plus(cases.frame[name].iloc[rows], keys[0][rows], amounts)
                )
        is_in_story = among(keys, [self.folded], len(cases))
        if self.counts_strays:
            parents = _parents(cases.frame, cases.fields)
            is_in_story |= among([parents], keys_of(cases.frame, cases.fields.all("key")), len(cases))
        is_freed = (cases.exclusions == Reason("in-parent")) & ~is_in_story
        if (
            is_freed.any()
            and (is_freed := is_freed & among(keys, keys_of(self.table.frame, key), len(cases))).any()
        ):
            cases = replace(
                cases, exclusions=np.where(is_freed, rows_that_are_not_cases(cases), cases.exclusions)
            )
        counted = np.flatnonzero(is_in_story & _are_counted(cases)).tolist()
        return exclude_rows(cases, counted, Reason("in-parent")) if counted else cases
