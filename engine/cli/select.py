"""precedent select"""

from argparse import Namespace
from dataclasses import replace
from typing import Any

from msgspec.structs import replace as changed

from engine.analogy.methods import as_recipe
from engine.analyses.evaluation import find_methods
from engine.analyses.recipe_features import search_for_recipe
from engine.cases.importing import find_column
from engine.cli.loading import load_usable_history
from engine.cli.output import about_cases, as_json, table
from engine.evaluation.nested_cv import nested_curve
from engine.evaluation.recipe_front import Point
from engine.project.project import Project
from engine.selection.search import in_order_of, run_search

_ABOUT = ("exact", "scored", "cases", "is_sampled")
Report = tuple[dict[str, Any], list[str]]  # as JSON, and as paragraphs


def _papers_front(project: Project, is_honest: bool) -> Report:
    cases, search = project.cases, project.search
    found = in_order_of([one.name for one in cases.features], run_search(cases.history, search, project.seed))
    nested = nested_curve(cases.history, search, project.seed) if is_honest else None
    suggested = nested and nested.suggestion(found)
    front = [
        {"features": one.features, "error": one.error}
        | ({"honest_error": nested.error_of(one)} if nested else {})
        for one in found.front
    ]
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
    about = {name: getattr(found, name) for name in (*_ABOUT, "objective")}
    return (
        {**about, "front": front, "suggested": suggested and suggested.features},
        [table(header, rows), found.describe() + flatters],
    )


def _as_fields(point: Point) -> dict[str, Any]:
    unseen = point.unseen
    return {
        "features": point.features,
        "error": point.error,
        "honest_error": unseen and unseen.error,
        "band": unseen and (unseen.low, unseen.high),
    }


def _recipes_front(project: Project, arguments: Namespace) -> Report:
    ((name, method),) = find_methods(project, [arguments.recipe]).items()
    found = search_for_recipe(replace(project, recipe=as_recipe(method)), objective=arguments.objective)
    write = ("{:,.4g}" if found.objective == "mae" else "{:.1%}").format
    rows = [
        [
            str(len(one.features)),
            write(one.error),
            *(map(write, (one.unseen.error, one.unseen.low, one.unseen.high)) if one.unseen else [""] * 3),
            "yes" * (one == found.suggestion),
            ", ".join(one.features),
        ]
        for one in found.points
    ]
    header = ["Size", "As searched", "On unseen cases", "From", "To", "Suggested", "Features"]
    measure = f"its {found.objective.upper()} is" if found.objective else "it is typically within"
    fields = {
        **{name: getattr(found, name) for name in (*_ABOUT, "suggested", "answer", "all_features")},
        "recipe": name,
        "objective": found.objective or "typical",
        "front": list(map(_as_fields, found.front)),
        "points": list(map(_as_fields, found.points)),
    }
    every = f"With every input {measure} {write(found.all_features)}."
    return fields, [table(header, rows), f"{found.describe()} {every}", found.answer]


def run(arguments: Namespace) -> str:
    project, notes = load_usable_history(arguments.history, arguments)
    cases = project.cases
    given = {
        "method": arguments.method,
        "objective": arguments.objective,
        "pinned": tuple(find_column(cases, name).name for name in arguments.pin),
        "barred": tuple(find_column(cases, name).name for name in arguments.bar),
    }
    search = changed(project.search, **{field: value for field, value in given.items() if value})
    project = replace(project, search=search)
    fields, paragraphs = (
        _papers_front(project, arguments.honest)
        if arguments.recipe is None
        else _recipes_front(project, arguments)
    )
    if arguments.json:
        return as_json(
            fields | {"synthetic": cases.is_synthetic, "set_aside": cases.set_aside_counts, "notes": notes}
        )
    return "\n\n".join([about_cases(cases, notes), *paragraphs])
