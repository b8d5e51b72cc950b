"""A first guess at what each column is for, from its name and its values."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.counters import restarts
from engine.cases.durations import likely_duration
from engine.cases.editing import set_kind, set_role
from engine.cases.leaks import Leaks, find_leaks
from engine.cases.reasons import Reason
from engine.cases.rows import unfinished_rows
from engine.cases.schema import Column, Role
from engine.features.history import FEWEST_CASES
from engine.runtime.progress import SILENT, Progress
from engine.tables.options import Kind
from engine.vocabulary import mentions, names_identifier
from engine.vocabulary.fields import has_sign

_LEAST_LIKENESS = 1.5
_LEAST_FILLED, _FEWEST_OWN_ESTIMATES = 0.25, 5
_FEWEST_GROUPS, _FEWEST_NAMED_GROUPS, _LARGEST_GROUPS = 5, 8, 50  # the last in rows, on average


@dataclass(frozen=True)
class EffortCandidate:
    name: str
    filled: int  # rows with a value above zero
    likeness: float


def effort_candidates(cases: CaseBase) -> list[EffortCandidate]:
    """Every column of numbers, the likeliest first."""
    names = [column.name for column in cases.columns if column.kind is Kind.NUMBER]
    filled = (cases.frame[names].to_numpy(float) > 0).sum(axis=0).tolist()
    found = map(EffortCandidate, names, filled, map(naming.effort_likeness, names), strict=True)
    return sorted(found, key=lambda one: (-one.likeness * (one.filled > 0), -one.filled))


def _is_sum_of_others(cases: CaseBase, name: str) -> bool:
    """A bare "Total" is the effort if it adds up people or phases, which sizes are not."""
    numbers = cases.frame.select_dtypes(float)[cases.frame[name] > 0]
    leaks = find_leaks(numbers.drop(columns=name), numbers[[]], numbers[name].to_numpy())
    return any(reason.code in ("part", "near-part") for reason in leaks.reasons.values())


def effort_rivals(cases: CaseBase, without: Collection[str] = ()) -> list[EffortCandidate]:
    """The one column that is clearly the effort, or those between which the user must choose."""
    likely = [one for one in effort_candidates(cases) if one.likeness >= _LEAST_LIKENESS and one.filled]
    likely = [one for one in likely if one.name not in without]
    if not likely:
        return [
            one
            for one in effort_candidates(cases)
            if naming.is_total(one.name) and _is_sum_of_others(cases, one.name)
        ]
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


def plain_role(column: Column, values: pd.Series, *, is_fair: bool = False) -> tuple[Role, str]:
    """The role of a column that is neither the effort, an identifier nor a date. `is_fair` overrules its name."""
    filled = values.count()
    if column.kind is Kind.TEXT:
        # Notes and comments are often written afterwards, so only what is named as a description is used.
        if not (is_fair or has_sign(column.name, "wording")) or has_sign(column.name, "activity"):
            return Role.IGNORED, Reason("free-text")
        if filled < _LEAST_FILLED * len(values):
            return Role.IGNORED, Reason("almost-empty" if filled else "empty")
        return Role.FEATURE, Reason("wording")
    if not is_fair and (reason := naming.hindsight(column.name, column.kind is Kind.NUMBER)):
        return Role.AFTERWARDS, reason
    if unfinished_rows(column.name, values):
        return Role.AFTERWARDS, Reason("status")
    # A few of the team's own estimates say more than any other column, of the projects that have one.
    least = _FEWEST_OWN_ESTIMATES if naming.is_own_estimate(column.name) else np.inf
    if filled < min(FEWEST_CASES, len(values)) or filled < min(_LEAST_FILLED * len(values), least):
        return Role.IGNORED, Reason("almost-empty" if filled else "empty")
    if values.nunique() == 1 and filled == len(values) >= FEWEST_CASES:
        return Role.IGNORED, Reason("constant")
    if naming.is_forecast(column.name):
        return Role.FEATURE, Reason("forecast")
    return Role.FEATURE, Reason("fair")


def _counter_roles(cases: CaseBase, others: list[Column]) -> dict[str, tuple[Role, str]]:
    """Rows from several sources, each numbered from 1. The same number there joins nothing that belongs together."""
    sources = [cases.frame[column.name] for column in others if column.kind is Kind.CATEGORY][:20]
    roles: dict[str, tuple[Role, str]] = {}
    for column in others:
        is_named = names_identifier(column.name) or naming.is_title(column.name)
        if is_named or (column.kind is Kind.NUMBER and not naming.is_amount(column.name)):
            values = cases.frame[column.name]
            # Six projects in each of four phases look the same, so a key needs a longer count than "No." does.
            fewest = 3 if is_named and not mentions(column.name, "thing") else 8
            if restarts(values, [one for one in sources if is_named and one.name != column.name]) >= fewest:
                roles[column.name] = Role.IGNORED, Reason("counter")
    return roles


def _identifier_roles(cases: CaseBase, others: list[Column]) -> dict[str, tuple[Role, str]]:
    scores = {column.name: _identifies(column, cases.frame[column.name]) for column in others}
    roles: dict[str, tuple[Role, str]] = {}
    for name in sorted(filter(scores.__getitem__, scores), key=lambda name: (-scores[name], name.casefold())):
        taken = [role for role, _ in roles.values()]
        if naming.is_identifier(name) and _shares_out_effort(cases.frame[name], cases.effort):
            if Role.GROUP not in taken:
                roles[name] = Role.GROUP, Reason("group")
        elif Role.NAME not in taken:
            roles[name] = Role.NAME, Reason("name")
        else:
            roles[name] = Role.IGNORED, Reason("identifier")
    return roles


def _group_roles(cases: CaseBase, features: list[Column]) -> dict[str, tuple[Role, str]]:
    """A project or client that recurs. The next may well be a new one, so ranges must be tested on new ones.

    A few that hold most of the rows, like the projects of a tracker, will come again, and so stay a feature.
    """
    for column in sorted(features, key=lambda one: (not mentions(one.name, "project"), one.name.casefold())):
        values = cases.frame[column.name]
        if not naming.names_project_or_client(column.name) or (
            column.kind is Kind.NUMBER and not _is_whole(values)
        ):
            continue
        counts = values.value_counts().loc[lambda counts: counts > 0]
        fewest = _FEWEST_GROUPS if mentions(column.name, "identifier", "key") else _FEWEST_NAMED_GROUPS
        if (
            len(counts) >= max(fewest, counts.sum() / _LARGEST_GROUPS)
            and counts.max() <= counts.sum() / 2
            and _shares_out_effort(values, cases.effort)
        ):
            return {column.name: (Role.GROUP, Reason("group"))}
    return {}


def _date_roles(cases: CaseBase, others: list[Column]) -> dict[str, tuple[Role, str]]:
    def is_date(column: Column) -> bool:
        if column.kind is Kind.DATE or not naming.is_year(column.name):
            return column.kind is Kind.DATE
        values = cases.frame[column.name]
        return _is_whole(values) and bool(50 < values.median() < 2100)

    def preference(column: Column) -> tuple[object, ...]:
        name, values = column.name, cases.frame[column.name].dropna()
        return (
            len(values) < 0.9 * len(cases),
            naming.is_forecast(name),
            naming.is_ending(name),
            column.kind is not Kind.DATE,
            not mentions(name, "beginning"),
            values.astype("int64").median(),  # of two dates whose names say nothing, the later is no start
            name.casefold(),
        )

    roles: dict[str, tuple[Role, str]] = {}
    for column in sorted(filter(is_date, others), key=preference):
        if not roles:
            roles[column.name] = Role.DATE, Reason("date")
        elif naming.is_ending(column.name):
            roles[column.name] = Role.AFTERWARDS, Reason("end-date")
        else:
            roles[column.name] = Role.IGNORED, Reason("other-date")
    return roles


def assign_roles(cases: CaseBase, roles: dict[str, tuple[Role, str]]) -> CaseBase:
    columns = (
        changed(column, role=roles[column.name][0], reason=roles[column.name][1])
        if column.name in roles
        else column
        for column in cases.columns
    )
    return replace(cases, columns=tuple(columns))


def with_duration(cases: CaseBase) -> CaseBase:
    found = None if cases.with_role(Role.DURATION) else likely_duration(cases.columns, cases.frame)
    return set_role(cases, [found[0]], Role.DURATION, found[1]) if found else cases


def leaks_among_features(cases: CaseBase) -> Leaks:
    def numbers(*roles: Role) -> pd.DataFrame:
        names = [
            column.name for column in cases.columns if column.role in roles and column.kind is Kind.NUMBER
        ]
        return cases.frame[names][cases.usable]

    return find_leaks(
        numbers(Role.FEATURE), numbers(Role.AFTERWARDS, Role.DURATION), cases.effort[cases.usable]
    )


def guess_roles(
    cases: CaseBase,
    effort: str | None,
    fixed_kinds: frozenset[str] = frozenset(),
    progress: Progress = SILENT,
) -> CaseBase:
    """Gives every column a role and a reason. Numeric keys become categories, unless their kind is fixed."""
    if effort:
        cases = set_role(cases, [effort], Role.EFFORT, Reason("effort"))
    others = [column for column in cases.columns if column.name != effort]
    roles = _date_roles(cases, others)
    for rule in progress.part(0, 0.4).over((_counter_roles, _identifier_roles), "Looking for names"):
        roles |= rule(cases, [column for column in others if column.name not in roles])
    rest = progress.part(0.4, 0.6).over([c for c in others if c.name not in roles], "Choosing the features")
    roles |= {column.name: plain_role(column, cases.frame[column.name]) for column in rest}
    cases = with_duration(assign_roles(cases, roles))
    if cases.with_role(Role.GROUP) is None:
        cases = assign_roles(cases, _group_roles(cases, list(cases.features)))
    keys = [
        column.name
        for column in cases.features
        if naming.is_key(column.name)
        and not naming.is_size(column.name)
        and _is_whole(cases.frame[column.name])
    ]
    retyped = set_kind(cases, [name for name in keys if name not in fixed_kinds], Kind.CATEGORY)
    cases = replace(retyped, provenance=cases.provenance)  # whole numbers lose nothing that must be put by
    progress.report(0.7, "Looking for columns that give the effort away")
    return _without_leaks(cases, [column.name for column in cases.features])


def _without_leaks(cases: CaseBase, names: list[str]) -> CaseBase:
    leaks = leaks_among_features(cases).reasons if names else {}
    return assign_roles(cases, {name: (Role.AFTERWARDS, why) for name, why in leaks.items() if name in names})


def reconsider_roles(cases: CaseBase) -> CaseBase:
    """After more rows: a column that was left out for being empty or constant may be neither now."""
    idle = [
        one for one in cases.columns if Reason.of(one.reason).code in ("empty", "almost-empty", "constant")
    ]
    roles = {one.name: plain_role(one, cases.frame[one.name]) for one in idle if one.kind is not Kind.DATE}
    return _without_leaks(
        with_duration(assign_roles(cases, roles)),
        [name for name, (role, _) in roles.items() if role is Role.FEATURE],
    )
