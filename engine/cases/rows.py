"""Rows of a tracker's export that are not finished projects."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.casebase import CaseBase, included
from engine.cases.counters import is_counter
from engine.cases.reasons import Reason
from engine.cases.schema import Role
from engine.cases.statuses import naming_finished, unfinished_items
from engine.runtime.arrays import Bools, Objects
from engine.vocabulary import cell_meanings

AUTOMATIC = (
    "unfinished",
    "incomplete",
    "repeat",
    "in-parent",
)  # the reasons that an import gives, and may take back


def _unfinished_levels(name: str, values: pd.Series) -> list[str]:
    meanings = {level: cell_meanings(level) for level in values.cat.categories}
    if naming.is_completion(name):
        return [level for level, found in meanings.items() if "no" in found]
    unfinished = [level for level, found in meanings.items() if "unfinished" in found]
    finished = [level for level, found in meanings.items() if "finished" in found]
    is_telling = any("everyday" not in meanings[level] for level in (*finished, *unfinished))
    if naming.is_status(name):
        return unfinished if finished or (is_telling and values.isin(unfinished).mean() < 0.5) else []
    # Under any other name, such as "Customer status", the values must leave no doubt.
    is_covered = len(finished) + len(unfinished) >= len(meanings) * (
        0.5 if naming.speaks_of_status(name) else 1
    )
    return unfinished if finished and is_telling and is_covered else []


def unfinished_rows(name: str, values: pd.Series) -> dict[Reason, Bools]:
    """If the column says how far the work got: the rows that were not completed, by reason."""
    if isinstance(values.dtype, pd.CategoricalDtype) and len(values.cat.categories) <= 30:
        return {
            Reason("unfinished", name, level): (values == level).to_numpy()
            for level in _unfinished_levels(name, values)
        }
    if values.dtype == float and naming.is_completion(name) and (whole := values.max()) in (1, 100):
        return {Reason("incomplete", name, f"{whole:g}"): (values < whole).to_numpy()}
    return {}


def repeats(cases: CaseBase, among: Bools) -> Bools:
    """Rows that have the name and the effort of another, which is kept."""
    name, date = cases.with_role(Role.NAME), cases.with_role(Role.DATE)
    found = np.zeros(len(cases), dtype=bool)
    if name is None or cases.target_column is None:
        return found
    keys = pd.DataFrame({"name": cases.frame[name.name], "effort": cases.effort})[among].dropna()
    if naming.is_numbering(name.name) and is_counter(
        cases.frame[name.name]
    ):  # each file may have had a No. 1
        keys["cells"] = pd.util.hash_pandas_object(cases.frame.loc[keys.index], index=False)
    if date and not naming.is_identifier(name.name):  # "Annual audit" is another project every year
        keys["date"] = cases.frame[date.name].loc[keys.index]
    keys = keys[keys.duplicated(keep=False)]
    # The row that stays is chosen by its content, so that sorting the file cannot change it.
    hashes = (pd.util.hash_pandas_object(cases.frame[c.name][keys.index], index=False) for c in cases.columns)
    keys = keys.iloc[np.argsort(np.sum(list(hashes), axis=0), kind="stable")]
    found[keys.index[keys.duplicated()]] = True
    return found


def rows_that_are_not_cases(cases: CaseBase) -> Objects:
    reasons = included(len(cases))
    by_columns = (unfinished_rows(column.name, cases.frame[column.name]) for column in cases.columns)
    for unfinished in by_columns if (of_items := unfinished_items(cases)) is None else [of_items]:
        for reason, rows in unfinished.items():
            reasons[rows] = np.array([reason], dtype=object)
    if name := cases.with_role(Role.NAME):
        reasons[repeats(cases, reasons == "")] = np.array([Reason("repeat", name.name)], dtype=object)
    return reasons


def with_finished(cases: CaseBase, statuses: Collection[str]) -> CaseBase:
    """Exactly these statuses mean finished. Rows that the user excluded stay so."""
    cases = naming_finished(cases, statuses)
    is_automatic = [not why or Reason.of(why).code in AUTOMATIC for why in cases.exclusions]
    return replace(cases, exclusions=np.where(is_automatic, rows_that_are_not_cases(cases), cases.exclusions))
