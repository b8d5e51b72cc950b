"""Everything behind the front for the recipe in use."""

from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from engine.evaluation.recipe_front import Point, RecipeFront
from engine.evaluation.recipe_search import RecipeSearch
from engine.project.project import Project
from engine.recipe import Objective, Recipe, Search
from engine.runtime.progress import SILENT, Progress


def recipe_front_digest(project: Project) -> str:
    """The front chooses the recipe's features, so adopting one of its points does not put it out of date."""
    recipe = replace(project.recipe, features=None, search=Recipe().search)
    return project.input_digest(recipe, replace(project.search, objective=Search().objective, k=Search().k))


def search_for_recipe(
    project: Project, progress: Progress = SILENT, objective: Objective | None = None
) -> RecipeFront:
    digest, names = recipe_front_digest(project), [column.name for column in project.cases.features]

    def for_user(found: RecipeFront) -> RecipeFront:
        return replace(found.in_order_of(names), input_digest=digest)

    live = progress.part(0, 1, lambda found: progress.partial(for_user(found)))
    search = RecipeSearch(
        project.cases.history, project.recipe, project.search, project.seed, objective, live
    )
    return for_user(search.run())


def own_point(project: Project, features: tuple[str, ...], progress: Progress = SILENT) -> Point:
    """Any subset, scored as the front's points are."""
    history = project.cases.history
    search = RecipeSearch(history, project.recipe, Search(), project.seed, progress=progress)
    return search.point(np.isin(history.names, features))


def recipe_front_tables(found: RecipeFront) -> dict[str, pd.DataFrame]:
    points = [
        {
            "Size": len(one.features),
            "On unseen cases": one.unseen and one.unseen.error,
            "Band from": one.unseen and one.unseen.low,
            "Band to": one.unseen and one.unseen.high,
            "With every input": found.all_features,
            "As searched": one.error,
            "Note": "suggested" * (one == found.suggestion),
            "Features": ", ".join(one.features),
        }
        for one in found.points
    ]
    tables: dict[str, list[Any]] = {
        "Front": points,
        "How often chosen": [
            {"Feature": name, "Share chosen": share} for name, share in found.chosen.items()
        ],
        "Answer": [{"Answer": found.answer}] if found.answer else [],
    }
    return {title: pd.DataFrame(rows) for title, rows in tables.items() if rows}
