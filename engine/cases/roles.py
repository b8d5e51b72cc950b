"""A first guess at what each column is for, from its name and its values."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.editing import set_kind, set_role
from engine.cases.leaks import Leaks, find_leaks
from engine.cases.rows import unfinished_rows
from engine.cases.schema import Column, Role
from engine.features.history import FEWEST_CASES
from engine.tables.options import Kind
from engine.tables.vocabulary import names_identifier

_LEAST_LIKENESS = 1.5
_LEAST_FILLED = 0.25


@dataclass(frozen=True)
class EffortCandidate:
    name: str
    filled: int  # rows with a value above zero
    likeness: float


def effort_candidates(cases: CaseBase) -> list[EffortCandidate]:
    """Every column of numbers, the likeliest first."""
    names = [column.name for column in cases.columns if column.kind is Kind.NUMBER]
    filled = (cases.frame[names].to_numpy(float) > 0).sum(axis=0).tolist()
    found = map(EffortCandidate, names, filled, map(naming.effort_likeness, names))
    return sorted(found, key=lambda one: (-one.likeness * (one.filled > 0), -one.filled))


def effort_rivals(cases: CaseBase) -> list[EffortCandidate]:
    """The one column that is clearly the effort, or those between which the user must choose."""
    likely = [one for one in effort_candidates(cases) if one.likeness >= _LEAST_LIKENESS]
    if not likely:
        return []
    best = likely[0]
    # Hours that are mostly empty lose their lead over a complete column, such as cost.
    return [one for one in likely if one.likeness > best.likeness - 0.25 or one.filled > 2 * best.filled]


def _is_whole(values: pd.Series) -> bool:
    return values.dtype == float and bool((values.dropna() % 1 == 0).all())


def _is_counter(values: pd.Series) -> bool:
    """1, 2, 3 and so on, in any order."""
    return (
        len(values) >= 8
        and _is_whole(values)
        and values.is_unique
        and values.max() - values.min() == len(values) - 1
    )


def _identifies(column: Column, values: pd.Series) -> int:
    """How well a column would serve as the name of a case; 0 if it is no identifier."""
    if column.kind is Kind.DATE or (column.kind is Kind.NUMBER and not _is_whole(values)):
        return 0
    distinct, filled = values.nunique(), values.count()
    if distinct <= 0.5 * filled or not filled:
        return 0
    is_words = column.kind is not Kind.NUMBER
    if naming.is_title(column.name):
        return 6 if is_words else 4
    if naming.is_identifier(column.name) and (distinct > 0.75 * filled or filled > 100):
        return 5 if is_words else 3
    if column.kind is Kind.TEXT:
        return 2 if filled > len(values) / 2 and values.str.len().mean() < 40 else 0
    is_serial = names_identifier(column.name) and values.is_unique and values.is_monotonic_increasing
    return int(
        is_serial
        or (_is_counter(values) and not naming.is_size(column.name) and not naming.is_year(column.name))
    )


def _shares_out_effort(values: pd.Series, effort: np.ndarray) -> bool:
    """Whether an identifier's repeats are separate pieces of work on one item, and not copies of one row."""
    pairs = pd.DataFrame({"key": values, "effort": effort}).dropna()
    return pairs.drop_duplicates()["key"].duplicated().sum() > 0.05 * len(pairs)


def _plain_role(column: Column, values: pd.Series) -> tuple[Role, str]:
    """The role of a column that is neither the effort, an identifier nor a date."""
    filled = values.count()
    if column.kind is Kind.TEXT:
        return Role.IGNORED, "It is free text."
    if reason := naming.hindsight(column.name, column.kind is Kind.NUMBER):
        return Role.AFTERWARDS, reason
    if unfinished_rows(column.name, values):
        return Role.AFTERWARDS, "It says how the work ended."
    if filled < min(FEWEST_CASES, len(values)) or filled < _LEAST_FILLED * len(values):
        return Role.IGNORED, "It is almost empty." if filled else "It is empty."
    if values.nunique() == 1 and filled == len(values) >= FEWEST_CASES:
        return Role.IGNORED, "It has the same value in every row."
    if naming.is_forecast(column.name):
        return Role.FEATURE, "A figure that was set before the project started."
    return Role.FEATURE, "Nothing suggests that it is unknown before a project starts."


def _identifier_roles(cases: CaseBase, others: list[Column]) -> dict[str, tuple[Role, str]]:
    scores = {column.name: _identifies(column, cases.frame[column.name]) for column in others}
    roles: dict[str, tuple[Role, str]] = {}
    for name in sorted(filter(scores.__getitem__, scores), key=lambda name: (-scores[name], name.casefold())):
        taken = [role for role, _ in roles.values()]
        if naming.is_identifier(name) and _shares_out_effort(cases.frame[name], cases.effort):
            if Role.GROUP not in taken:
                roles[name] = Role.GROUP, "Rows that share this identifier belong together."
        elif Role.NAME not in taken:
            roles[name] = Role.NAME, "It identifies each row."
        else:
            roles[name] = Role.IGNORED, "It is an identifier."
    return roles


def _date_roles(cases: CaseBase, others: list[Column]) -> dict[str, tuple[Role, str]]:
    def is_date(column: Column) -> bool:
        if column.kind is Kind.DATE or not naming.is_year(column.name):
            return column.kind is Kind.DATE
        values = cases.frame[column.name]
        return _is_whole(values) and bool(50 < values.median() < 2100)

    def preference(column: Column) -> tuple[bool, bool, bool, bool, str]:
        name = column.name
        is_sparse = cases.frame[name].count() < 0.9 * len(cases)
        return (
            is_sparse,
            naming.is_forecast(name),
            naming.is_ending(name),
            column.kind is not Kind.DATE,
            name.casefold(),
        )

    roles: dict[str, tuple[Role, str]] = {}
    for column in sorted(filter(is_date, others), key=preference):
        if not roles:
            roles[column.name] = Role.DATE, "It puts the projects in order of time."
        elif naming.is_ending(column.name):
            roles[column.name] = Role.AFTERWARDS, "It says when the work ended."
        else:
            roles[column.name] = Role.IGNORED, "Another column already puts the projects in order of time."
    return roles


def _assign(cases: CaseBase, roles: dict[str, tuple[Role, str]]) -> CaseBase:
    columns = (
        changed(column, role=roles[column.name][0], reason=roles[column.name][1])
        if column.name in roles
        else column
        for column in cases.columns
    )
    return replace(cases, columns=tuple(columns))


def leaks_among_features(cases: CaseBase) -> Leaks:
    def numbers(role: Role) -> pd.DataFrame:
        names = [
            column.name for column in cases.columns if column.role is role and column.kind is Kind.NUMBER
        ]
        return cases.frame[names][cases.usable]

    return find_leaks(numbers(Role.FEATURE), numbers(Role.AFTERWARDS), cases.effort[cases.usable])


def guess_roles(cases: CaseBase, effort: str | None, fixed_kinds: frozenset[str] = frozenset()) -> CaseBase:
    """Gives every column a role and a reason. Numeric keys become categories, unless their kind is fixed."""
    if effort:
        cases = set_role(cases, [effort], Role.EFFORT, "It holds what is estimated.")
    others = [column for column in cases.columns if column.name != effort]
    roles = _date_roles(cases, others)
    roles |= _identifier_roles(cases, [column for column in others if column.name not in roles])
    roles |= {c.name: _plain_role(c, cases.frame[c.name]) for c in others if c.name not in roles}
    cases = _assign(cases, roles)
    keys = [
        column.name
        for column in cases.features
        if naming.is_key(column.name)
        and not naming.is_size(column.name)
        and _is_whole(cases.frame[column.name])
    ]
    cases = set_kind(cases, [name for name in keys if name not in fixed_kinds], Kind.CATEGORY)
    return _assign(
        cases, {name: (Role.AFTERWARDS, why) for name, why in leaks_among_features(cases).reasons.items()}
    )
