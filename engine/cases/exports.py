"""What is known of a tracker's fields, where the general guesses at their roles would fall short."""

import numpy as np

from engine.cases import naming
from engine.cases.casebase import CaseBase, included
from engine.cases.giveaways import repeated_columns, spells_out
from engine.cases.reasons import Reason
from engine.cases.roles import assign_roles, effort_rivals, plain_role
from engine.cases.schema import Role
from engine.cases.statuses import unfinished_items
from engine.features.history import FEWEST_CASES
from engine.tables.options import Kind
from engine.units import is_time, split_heading
from engine.vocabulary.fields import has_sign

Roles = dict[str, tuple[Role, str]]
_ENOUGH_LOGGED, _FEWEST_SIZED, _MANY_SIZED = 20, 5, 30


def point_columns(cases: CaseBase) -> list[str]:
    fields = cases.fields
    names = fields.all("points", "bare_estimate", *["scrum_effort"] * bool(fields.first("azure")))
    return [
        name
        for name in (names if fields.are_of_items else filter(naming.is_size, fields.all("trade")))
        if cases.column(name).kind is Kind.NUMBER
        and not is_time(cases.column(name).unit)
        and ((unit := split_heading(name)[1]) is None or unit.base == "points")
    ]


def likely_effort(cases: CaseBase) -> str | None:
    """The time spent; or the points, if hardly any finished item has time logged. None if it is a toss-up."""
    points, is_export = point_columns(cases), cases.fields.are_of_items
    is_finished = ~np.any([included(len(cases)) != "", *(unfinished_items(cases) or {}).values()], axis=0)

    def filled(name: str) -> int:
        is_positive = cases.frame[name].to_numpy() > 0
        return int((is_positive & is_finished if is_finished.any() else is_positive).sum())

    spent = [
        name for name in cases.fields.all("spent", "spent_total") if cases.column(name).kind is Kind.NUMBER
    ]
    others = [name for name in map(str, cases.frame) if is_export and has_sign(name, "other_time")]
    rivals = [one.name for one in effort_rivals(cases, without=[*points, *others])]
    times = [name for name in spent if filled(name)][:1] if is_export else []
    times, sized = times or rivals, max(map(filled, points), default=0)
    logged = max(map(filled, times), default=0)
    if sized > logged and (logged < FEWEST_CASES or (is_export and logged < min(_ENOUGH_LOGGED, sized / 4))):
        return max(points, key=filled)
    return times[0] if len(times) == 1 else None


def _key(cases: CaseBase) -> str | None:
    def distinct(name: str) -> float:
        return cases.frame[name].nunique() / len(cases)

    return next((name for name in cases.fields.all("key") if distinct(name) > 0.9), None)


def _field_roles(cases: CaseBase, name_column: str | None) -> Roles:
    fields, effort, points = cases.fields, cases.target_column, point_columns(cases)
    roles: Roles = {}
    for column in cases.columns:
        if has_sign(column.name, "address") or column.role is Role.GROUP:
            roles[column.name] = Role.IGNORED, Reason("identifier")
        if has_sign(column.name, "activity") and column.name not in fields.all("epic"):
            roles[column.name] = Role.AFTERWARDS, Reason("activity")
    for names, role, code in (
        (fields.all("status", "status_category", "resolution"), Role.AFTERWARDS, "status"),
        (fields.all("resolved"), Role.AFTERWARDS, "end-date"),
        (fields.all("spent", "spent_total"), Role.AFTERWARDS, "named-effort"),
        (fields.all("estimate_total"), Role.IGNORED, "with-sub-tasks"),
        (fields.all("key", "parent"), Role.IGNORED, "identifier"),
    ):
        roles |= dict.fromkeys(names, (role, Reason(code)))
    for name in points:
        if effort and effort.name in points:
            roles[name] = Role.AFTERWARDS, Reason("named-effort")
        else:
            roles[name] = plain_role(cases.column(name), cases.frame[name], is_fair=True)
    dates = [name for name in fields.all("created", "resolved") if cases.column(name).kind is Kind.DATE]
    for role, chosen in ((Role.NAME, name_column), (Role.DATE, next(iter(dates), None))):
        if chosen and (holder := cases.with_role(role)) and holder.name not in roles:
            is_date = role is Role.DATE
            plain = plain_role(holder, cases.frame[holder.name])
            roles[holder.name] = (Role.IGNORED, Reason("other-date")) if is_date else plain
        if chosen:
            roles[chosen] = role, Reason(role.value)
    for name in fields.all("title", "name", "description"):
        if name != name_column and cases.column(name).kind is Kind.TEXT and cases.frame[name].count():
            roles[name] = plain_role(cases.column(name), cases.frame[name], is_fair=True)
    return {name: role for name, role in roles.items() if not effort or name != effort.name}


def _is_given_where_it_applies(cases: CaseBase, name: str) -> bool:
    """Stories have points and bugs have none, however many bugs there are."""
    is_filled = cases.frame[name].notna()
    if not _FEWEST_SIZED <= is_filled.sum() < _MANY_SIZED:
        return bool(is_filled.sum() >= _MANY_SIZED)
    for column in (column for column in cases.features if column.kind is Kind.CATEGORY):
        shares = is_filled.groupby(cases.frame[column.name], observed=True).agg(["mean", "sum"])
        if shares["sum"][shares["mean"] >= 0.8].max() >= max(is_filled.sum() / 2, _FEWEST_SIZED):
            return True
    return False


def refine_roles(cases: CaseBase, name_column: str | None = None) -> CaseBase:
    """After the general guesses. `name_column` is what time entries were summed by."""
    is_export = cases.fields.are_of_items
    if is_export or name_column:
        name_column = name_column or _key(cases) or cases.fields.first("title", "name")
        cases = assign_roles(cases, _field_roles(cases, name_column))
    sparse = [
        column.name
        for column in cases.columns
        if Reason.of(column.reason).code == "almost-empty"
        and column.kind is Kind.NUMBER
        and (naming.is_own_estimate(column.name) or column.name in point_columns(cases))
        and _is_given_where_it_applies(cases, column.name)
    ]
    cases = assign_roles(cases, dict.fromkeys(sparse, (Role.FEATURE, Reason("forecast"))))
    worded = (column for column in cases.features if column.kind not in (Kind.NUMBER, Kind.DATE))
    roles: Roles = {
        column.name: (Role.AFTERWARDS, Reason("spells-out"))
        for column in worded
        if not naming.is_forecast(column.name) and spells_out(cases.frame[column.name], cases.effort)
    }
    if is_export or name_column:
        names = [one.name for one in cases.features if one.kind is Kind.CATEGORY and one.name not in roles]
        for name, other in repeated_columns(cases.frame[names[:60]]).items():
            roles[name] = Role.IGNORED, Reason("repeats", other)
    return assign_roles(cases, roles)
