"""Change the recipe, and then say how the new one measures against the old."""

from engine.estimation.preview import Preview
from engine.recipe import Recipe
from see_gui.core.wording import in_a_sentence
from see_gui.recipe.preview import Previews


def adopt(previews: Previews, recipe: Recipe, what: str) -> None:
    document = previews.context.document
    before = document.project
    document.set_recipe(f"use {what}", recipe)
    is_picked = recipe.features is not None and recipe.features != before.recipe.features
    flatters = " That flatters the subset, which was picked on these same cases." if is_picked else ""

    def announce(found: list[Preview]) -> None:
        if document.project.input_digest(document.project.recipe) == before.input_digest(recipe):
            measured = in_a_sentence(found[1].against(found[0]), before.cases.unit, "In the headline's test")
            document.announced.emit(
                f"The recipe now uses {what}. {measured}{flatters} Undo brings the old recipe back."
            )

    work = previews.work(before, [recipe])
    previews.context.jobs.start("compare", "Comparing with the old recipe", work, announce)
