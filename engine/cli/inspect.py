"""precedent inspect"""

from argparse import Namespace
from typing import Any

from engine.cases.casebase import CaseBase
from engine.cases.health import check_health
from engine.cases.schema import Column, Role
from engine.cases.targets import DURATION
from engine.cli.loading import about_missing_effort, load_history
from engine.cli.output import about_cases, amount, as_json, table
from engine.importing.backlog import backlog_rows
from engine.tables.options import Kind


def _describe(cases: CaseBase, column: Column) -> dict[str, Any]:
    values = cases.frame[column.name]
    described: dict[str, Any] = {
        "name": column.name,
        "kind": column.kind,
        "role": column.role,
        "reason": column.reason,
    }
    described |= {"unit": column.unit, "direction": column.direction if column.may_have_direction else None}
    mean = {"mean": float(values.mean()) if values.count() else None} if column.kind is Kind.NUMBER else {}
    return {**described, "missing": int(values.isna().sum()), **mean}


def run(arguments: Namespace) -> str:
    project, notes = load_history(arguments.history, arguments)
    cases = project.cases
    effort, duration = cases.target_column, cases.with_role(Role.DURATION)
    columns = [_describe(cases, column) for column in cases.columns]
    findings = [finding.message for finding in check_health(cases)]
    if effort is None:
        findings = [about_missing_effort(cases)]
    waiting = len(backlog_rows(cases))
    if arguments.json:
        return as_json(
            {
                "rows": len(cases),
                "usable": int(cases.usable.sum()),
                "open": waiting,
                "set_aside": cases.set_aside_counts,
                "effort": effort and effort.name,
                "unit": cases.unit_name,
                "total": float(cases.effort[cases.usable].sum()),
                "duration": duration and duration.name,
                "duration_unit": cases.for_target(DURATION).unit_name,
                "synthetic": cases.is_synthetic,
                "columns": columns,
                "notes": notes,
                "findings": findings,
            }
        )
    rows = [
        [
            *(one[key] for key in ("name", "kind", "role")),
            f"{one['missing']:,}",
            "" if one.get("mean") is None else amount(one["mean"], 4),
            "" if one["role"] is Role.FEATURE else one["reason"],
        ]
        for one in columns
    ]
    listing = table(["Column", "Kind", "Role", "Gaps", "Mean", "Why"], rows)
    return "\n\n".join(
        filter(
            None,
            [
                about_cases(
                    cases, [f"{waiting:,} open, which `estimate` takes as the planned work."] * bool(waiting)
                ),
                listing,
                "\n".join([*notes, *findings]),
            ],
        )
    )
