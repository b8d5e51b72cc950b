"""Rows of a tracker's export that are not finished projects."""

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.casebase import CaseBase, included
from engine.cases.schema import Role
from engine.runtime.arrays import Bools, Objects
from engine.tables.vocabulary import word_set, words

_FINISHED = word_set(
    "done finished completed complete closed resolved released delivered shipped fixed live abgeschlossen fertig "
    "erledigt termine terminee livre clos fini terminado finalizado completado cerrado concluido"
)
_UNFINISHED = word_set(
    "cancelled canceled abandoned aborted rejected declined withdrawn removed duplicate invalid obsolete wontfix "
    "wontdo open new todo backlog planned proposed draft template estimated authorise authorize authorised "
    "authorized approved pending waiting blocked onhold hold paused deferred suspended inprogress inflight wip "
    "ongoing active started notstarted running doing inreview review qa inqa intest testing indevelopment "
    "reopened unresolved incomplete unfinished stopped terminated offen laufend geplant abgebrochen storniert "
    "inarbeit encours annule annulee abandonne enattente encurso cancelado pendiente"
)
# Tenders, sources and much else can be open or closed, so these alone do not make a column a status.
_EVERYDAY = word_set("open closed new active fixed live")
_NO = word_set("no n false nein non")


def _unfinished_levels(name: str, values: pd.Series) -> list[str]:
    keys = {level: "".join(words(level)) for level in values.cat.categories}
    if naming.is_completion(name):
        return [level for level, key in keys.items() if key in _NO]
    unfinished = [level for level, key in keys.items() if key in _UNFINISHED]
    finished = [level for level, key in keys.items() if key in _FINISHED]
    if naming.is_status(name):
        return unfinished if finished or values.isin(unfinished).mean() < 0.5 else []
    is_status = (
        finished and len(finished) + len(unfinished) == len(keys) and not _EVERYDAY.issuperset(keys.values())
    )
    return unfinished if is_status else []


def unfinished_rows(name: str, values: pd.Series) -> dict[str, Bools]:
    """If the column says how far the work got: the rows that were not completed, by reason."""
    if isinstance(values.dtype, pd.CategoricalDtype) and len(values.cat.categories) <= 30:
        return {
            f"{name} is {level}": (values == level).to_numpy() for level in _unfinished_levels(name, values)
        }
    if values.dtype == float and naming.is_completion(name) and (whole := values.max()) in (1, 100):
        return {f"{name} is below {whole:g}": (values < whole).to_numpy()}
    return {}


def repeats(cases: CaseBase, among: Bools) -> Bools:
    """Rows that have the name and the effort of another, which is kept."""
    name, date = cases.with_role(Role.NAME), cases.with_role(Role.DATE)
    found = np.zeros(len(cases), dtype=bool)
    if name is None:
        return found
    keys = pd.DataFrame({"name": cases.frame[name.name], "effort": cases.effort})[among].dropna()
    if date and not naming.is_identifier(name.name):  # "Annual audit" is another project every year
        keys["date"] = cases.frame[date.name]
    keys = keys[keys.duplicated(keep=False)]
    # The row that stays is chosen by its content, so that sorting the file cannot change it.
    hashes = (pd.util.hash_pandas_object(cases.frame[c.name][keys.index], index=False) for c in cases.columns)
    keys = keys.iloc[np.argsort(np.sum(list(hashes), axis=0), kind="stable")]
    found[keys.index[keys.duplicated()]] = True
    return found


def rows_that_are_not_cases(cases: CaseBase) -> Objects:
    reasons = included(len(cases))
    for column in cases.columns:
        for reason, rows in unfinished_rows(column.name, cases.frame[column.name]).items():
            reasons[rows] = f"Not finished: {reason}"
    if name := cases.with_role(Role.NAME):
        reasons[repeats(cases, reasons == "")] = f"Repeats another row's {name.name} and effort"
    return reasons
