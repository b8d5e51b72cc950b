"""Rows of a tracker's export that are not finished projects."""

import numpy as np
import pandas as pd

from engine.arrays import Bools, Objects
from engine.cases import naming
from engine.cases.casebase import CaseBase, included
from engine.cases.schema import Role
from engine.labels import match_key
from engine.tables.vocabulary import word_set

_FINISHED = word_set("done finished completed complete closed resolved released delivered shipped fixed live")
_UNFINISHED = word_set(
    "cancelled canceled abandoned aborted rejected declined withdrawn duplicate invalid obsolete won'tdo won'tfix "
    "wontfix wontdo open new todo backlog planned proposed draft template estimated authorise authorize "
    "authorised authorized approved pending waiting blocked onhold hold paused deferred suspended inprogress "
    "wip ongoing active started notstarted running doing inreview review intest testing indevelopment reopened "
    "unresolved incomplete unfinished stopped terminated offen abgebrochen inarbeit encours annulé"
)


def unfinished_levels(name: str, values: pd.Series) -> list[str]:
    """If the column is a status: its values that say that the work was not completed."""
    if not isinstance(values.dtype, pd.CategoricalDtype) or len(values.cat.categories) > 30:
        return []
    keys = {level: match_key(level).replace("-", "").replace("’", "'") for level in values.cat.categories}
    unfinished = [level for level, key in keys.items() if key in _UNFINISHED]
    finished = [level for level, key in keys.items() if key in _FINISHED]
    if naming.is_status(name):
        return unfinished if finished or values.isin(unfinished).mean() < 0.5 else []
    return unfinished if finished and len(finished) + len(unfinished) == len(keys) else []


def repeats(cases: CaseBase, among: Bools) -> Bools:
    """Rows that have the name and the effort of another, which is kept."""
    name = cases.with_role(Role.NAME)
    found = np.zeros(len(cases), dtype=bool)
    if name is None:
        return found
    keys = pd.DataFrame({"name": cases.frame[name.name], "effort": cases.effort})[among].dropna()
    keys = keys[keys.duplicated(keep=False)]
    # The row that stays is chosen by its content, so that sorting the file cannot change it.
    content = sum(
        pd.util.hash_pandas_object(cases.frame[c.name][keys.index], index=False).to_numpy()
        for c in cases.columns
    )
    keys = keys.iloc[np.argsort(np.atleast_1d(content), kind="stable")]
    found[keys.index[keys.duplicated()]] = True
    return found


def rows_that_are_not_cases(cases: CaseBase) -> Objects:
    reasons = included(len(cases))
    for column in cases.columns:
        values = cases.frame[column.name]
        for level in unfinished_levels(column.name, values):
            reasons[(values == level).to_numpy()] = f"Not finished: {column.name} is {level}"
    if name := cases.with_role(Role.NAME):
        reasons[repeats(cases, reasons == "")] = f"Repeats another row's {name.name} and effort"
    return reasons
