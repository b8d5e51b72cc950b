"""precedent select"""

from argparse import Namespace

from msgspec.structs import replace

from engine.cases.importing import find_column
from engine.cli.loading import load_usable_history
from engine.cli.output import about_cases, as_json, table
from engine.evaluation.nested_cv import nested_curve
from engine.selection.search import in_order_of, run_search


def run(arguments: Namespace) -> str:
    project, notes = load_usable_history(arguments.history, arguments)
    cases = project.cases
    given = {
        "method": arguments.method,
        "objective": arguments.objective,
        "pinned": tuple(find_column(cases, name).name for name in arguments.pin),
        "barred": tuple(find_column(cases, name).name for name in arguments.bar),
    }
    search = replace(project.search, **{field: value for field, value in given.items() if value})
    found = in_order_of(
        [column.name for column in cases.features], run_search(project.cases.history, search, project.seed)
    )
    nested = nested_curve(project.cases.history, search, project.seed) if arguments.honest else None
    suggested = nested and nested.suggestion(found)
    if arguments.json:
        front = [
            {"features": one.features, "error": one.error}
            | ({"honest_error": nested.error_of(one)} if nested else {})
            for one in found.front
        ]
        about = {
            name: getattr(found, name) for name in ("exact", "objective", "scored", "cases", "is_sampled")
        }
        return as_json(
            {
                **about,
                "front": front,
                "suggested": suggested and suggested.features,
                "synthetic": cases.is_synthetic,
                "set_aside": cases.set_aside_counts,
                "notes": notes,
            }
        )
    rows = [
        [str(len(one.features)), f"{one.error:,.4f}"]
        + ([f"{nested.error_of(one):,.4f}", "yes" * (one == suggested)] if nested else [])
        + [", ".join(one.features)]
        for one in found.front
    ]
    header = [
        "Size",
        found.objective.upper(),
        *(["On unseen cases", "Suggested"] if nested else []),
        "Features",
    ]
    flatters = "" if nested else " The search's own error flatters; --honest measures it on unseen cases."
    return "\n\n".join([about_cases(cases, notes), table(header, rows), found.describe() + flatters])
