"""precedent trend"""

from argparse import Namespace
from dataclasses import asdict

from engine.analyses.productivity import Rate, productivity
from engine.cases.importing import find_column
from engine.cli.loading import load_usable_history
from engine.cli.output import about_cases, amount, as_json, table


def _listing(title: str, rates: list[Rate]) -> str:
    rows = [
        [
            one.category or str(one.year or "All"),
            f"{one.projects:,}",
            *map(amount, (one.median, one.low, one.high)),
        ]
        for one in rates
    ]
    return table([title, "Projects", "Median", "Lower quartile", "Upper quartile"], rows) if rows else ""


def run(arguments: Namespace) -> str:
    project, notes = load_usable_history(arguments.history, arguments)
    cases = project.cases
    found = productivity(
        cases, *(find_column(cases, name) if name else None for name in (arguments.size, arguments.by))
    )
    if arguments.json:
        parts = {"years": found.years, "categories": found.categories, "category_years": found.category_years}
        return as_json(
            {
                "unit": cases.unit_name,
                "size": found.size.name,
                "by": found.by and found.by.name,
                "notes": notes,
                "overall": asdict(found.overall),
                "is_clear": found.is_clear,
                **{name: list(map(asdict, rates)) for name, rates in parts.items()},
            }
        )
    title = f"{cases.unit or 'Effort'} for each unit of {found.size.name}:"
    tables = _listing("Year", [*found.years, found.overall]), _listing(arguments.by or "", found.categories)
    return "\n\n".join(filter(None, [about_cases(cases, notes), title, *tables]))
