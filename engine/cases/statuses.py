"""Which of a tracker's items are finished, which are still open, and which were dropped."""

import re
from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.reasons import Reason
from engine.cases.schema import Column
from engine.errors import InputError, listed, quoted
from engine.runtime.arrays import Bools
from engine.tables.labels import as_text, match_key
from engine.tables.options import Kind
from engine.vocabulary import cell_meanings
from engine.vocabulary.fields import fields_of

_MOST_STATUSES = 60


def status_meanings(status: str) -> frozenset[str]:
    """Also of "6. Done" and of "Closed - won't do"."""
    parts = re.split(r" - |[(:/]", re.sub(r"\d", "", status))
    return cell_meanings(status) or frozenset().union(*map(cell_meanings, parts))


def _rows_by_value(values: pd.Series) -> dict[str, Bools]:
    codes, distinct = pd.factorize(values)
    return {as_text(value): codes == code for code, value in enumerate(distinct[:_MOST_STATUSES])}


def status_column(cases: CaseBase) -> Column | None:
    named = (column for column in cases.columns if naming.is_status(column.name))
    own = map(cases.column, cases.fields.all("status", "status_category"))
    candidates = (*(column for column in cases.columns if column.finished), *own, *named)
    return next((column for column in candidates if cases.frame[column.name].count()), None)


def _ending(cases: CaseBase) -> str | None:
    """A column that the tracker fills when an item ends."""
    dates = (name for name in cases.fields.all("resolved") if cases.column(name).kind is Kind.DATE)
    return next(
        (name for name in (*cases.fields.all("resolution"), *dates) if cases.frame[name].count()), None
    )


def _rows_meaning(values: pd.Series, *meanings: str) -> Bools:
    found = [rows for value, rows in _rows_by_value(values).items() if status_meanings(value) & {*meanings}]
    return np.asarray(np.any([np.zeros(len(values), dtype=bool), *found], axis=0))


def _has_ended(cases: CaseBase, name: str) -> Bools:
    values = cases.frame[name]
    return np.asarray(values.notna() & ~values.isin(["Unresolved", "UNRESOLVED"]))


def finished_statuses(cases: CaseBase) -> dict[str, bool]:
    """Every status, and whether it means finished. Teams invent their own, which the other columns then explain."""
    if (column := status_column(cases)) is None:
        return {}
    rows_of = _rows_by_value(cases.frame[column.name])
    if column.finished:
        chosen = set(map(match_key, column.finished))
        return {status: match_key(status) in chosen for status in rows_of}
    meanings = {status: status_meanings(status) for status in rows_of}
    category, ending = cases.fields.first("status_category"), _ending(cases)
    is_done = _rows_meaning(cases.frame[category], "finished") if category else np.zeros(0, dtype=bool)
    knows_the_end = any(found & {"finished", "shipped"} for found in meanings.values())
    is_all_open = np.mean([bool(found & {"unfinished", "dropped"}) for found in meanings.values()]) >= 0.5

    def is_finished(status: str) -> bool:
        found = meanings[status]
        if "dropped" in found:
            return False
        if is_done.any():
            return bool(is_done[rows_of[status]].mean() > 0.5)
        if found & {"finished", "unfinished"}:
            return "unfinished" not in found
        if ending:
            return bool(_has_ended(cases, ending)[rows_of[status]].mean() > 0.5)
        return "shipped" in found or not (knows_the_end or is_all_open)

    return {status: is_finished(status) for status in rows_of}


def unfinished_items(cases: CaseBase) -> dict[Reason, Bools] | None:
    """By reason, of which the last one counts. None unless a tracker or the user says what is finished."""
    column, ending = status_column(cases), _ending(cases)
    if not (column and column.finished) and not (cases.fields.are_of_items and (column or ending)):
        return None
    found: dict[Reason, Bools] = {}
    if column:
        finished = finished_statuses(cases)
        for status, rows in _rows_by_value(cases.frame[column.name]).items():
            if not finished[status]:
                found[Reason("unfinished", column.name, status)] = rows
    elif ending:
        found[Reason("unfinished", ending, "empty")] = ~_has_ended(cases, ending)
    is_open = np.any([np.zeros(len(cases), dtype=bool), *found.values()], axis=0)
    for name in cases.fields.all("resolution")[:1]:
        for value, rows in _rows_by_value(cases.frame[name]).items():
            meanings = status_meanings(value)
            if "dropped" in meanings or ("unfinished" in meanings and match_key(value) != "unresolved"):
                found[Reason("unfinished", name, value)] = rows & (("dropped" in meanings) | ~is_open)
    return found


def _is_still_open(reason: Reason) -> bool:
    if reason.code != "unfinished":
        return reason.code == "incomplete"
    column, value = reason.details
    return "dropped" not in status_meanings(value) and (
        "resolution" not in fields_of(column) or value == "empty"
    )


def open_rows(cases: CaseBase) -> Bools:
    """Work that is still to be done. In an export without statuses, that is whatever has no effort yet."""
    if cases.target_column and cases.fields.are_of_items and not (status_column(cases) or _ending(cases)):
        return np.asarray((cases.exclusions == "") & ~(cases.effort > 0))
    is_open = {why: _is_still_open(Reason.of(why)) for why in set(cases.exclusions.tolist())}
    return np.array([is_open[why] for why in cases.exclusions], dtype=bool)


def naming_finished(cases: CaseBase, statuses: Collection[str]) -> CaseBase:
    """Records the user's choice on the column that has these statuses. The rows are not judged anew here."""
    usual, wanted = status_column(cases), set(map(match_key, statuses))
    for column in filter(None, (usual, *(one for one in cases.columns if one.kind is Kind.CATEGORY))):
        if wanted & set(map(match_key, _rows_by_value(cases.frame[column.name]))):
            columns = (changed(one, finished=tuple(statuses) * (one is column)) for one in cases.columns)
            return replace(cases, columns=tuple(columns))
    present = listed(list(map(quoted, finished_statuses(cases))), 12)
    raise InputError(
        f"No row has the status {listed(list(map(quoted, statuses)))}"
        + (f"; there are {present}." if present else ".")
    )
