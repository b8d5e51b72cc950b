"""Columns that a newer file has under another heading, recognised by their values."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases.casebase import CaseBase
from engine.cases.identity import GAP, NEW, Identity, match_rows, shared_codes
from engine.cases.schema import Role
from engine.tables.reader import Table

_FEWEST_ROWS, _AGREEING, _MOST_COLUMNS = 3, 0.8, 30


def _hold_the_same(known: pd.Series, new: pd.Series) -> bool:
    """Two columns that are nearly always "No" agree by chance, so the commonest value proves nothing."""
    ours, theirs = shared_codes(known, new)
    ours, theirs = (side[(ours != GAP) & (theirs != GAP)] for side in (ours, theirs))
    if not len(ours):
        return False
    agrees, is_telling = ours == theirs, ours != np.bincount(ours).argmax()
    return bool(
        agrees[is_telling].sum() >= _FEWEST_ROWS
        and min(agrees.mean(), agrees[is_telling].mean()) >= _AGREEING
    )


def new_headings(cases: CaseBase, table: Table, seen: Collection[str]) -> dict[str, str]:
    """By the names of the columns. Headings `seen` before are not new."""
    lost = [one for one in cases.columns if one.name not in table.kinds and one.role is not Role.IGNORED]
    come = [name for name in table.kinds if name not in cases.frame and table.headings[name] not in seen]
    if not (lost and come) or max(len(lost), len(come)) > _MOST_COLUMNS:
        return {}
    known_of = match_rows(cases.frame, table.frame, Identity.of(cases)).known_of
    known, new = cases.frame.iloc[known_of[known_of != NEW]], table.frame[known_of != NEW]
    headings: dict[str, str] = {}
    for column in lost:
        alike = [
            table.headings[name]
            for name in come
            # The same numbers in another unit are another quantity.
            if not (column.unit and table.units[name] and column.unit != table.units[name])
            and _hold_the_same(known[column.name], new[name])
        ]
        if len(alike) == 1 and alike[0] not in headings.values():
            headings[column.name] = alike[0]
    return headings


def with_headings(cases: CaseBase, headings: Mapping[str, str]) -> CaseBase:
    """The columns keep their names, so that plans and commitments still find them."""
    columns = tuple(changed(one, heading=headings.get(one.name, one.heading)) for one in cases.columns)
    return replace(cases, columns=columns)
