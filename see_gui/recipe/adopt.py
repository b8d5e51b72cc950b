"""Change the recipe, and then say how the new one measures against the old."""

from functools import partial

from engine.evaluation.comparison import Comparison, compare_recipes
from engine.recipe import Recipe
from see_gui.core.context import Context
from see_gui.core.wording import in_a_sentence


def adopt(context: Context, recipe: Recipe, what: str) -> None:
    document, before = context.document, context.document.project
    document.set_recipe(f"use {what}", recipe)
    is_picked = recipe.features is not None and recipe.features != before.recipe.features
    flatters = " That flatters the subset, which was picked on these same cases." if is_picked else ""

    def announce(comparison: Comparison) -> None:
        if document.project.input_digest(document.project.recipe) == before.input_digest(recipe):
            measured = in_a_sentence(comparison, before.cases.unit)
            document.announced.emit(
                f"The recipe now uses {what}. {measured}{flatters} Undo brings the old recipe back."
            )

    work = partial(compare_recipes, before.cases, before.recipe, recipe, before.seed)
    context.jobs.start("compare", "Comparing with the old recipe", work, announce)
