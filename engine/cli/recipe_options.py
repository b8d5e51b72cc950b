"""Options that change one stage of the recipe. Their choices are those of the registries."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection

from msgspec.structs import replace

from engine.recipe import ADAPTATIONS, SIMILARITIES, WEIGHTINGS, Recipe

_CHOICES: dict[str, Collection[str]] = {
    "weighting": WEIGHTINGS,
    "similarity": SIMILARITIES,
    "adaptation": ADAPTATIONS,
}


def add_recipe_options(command: ArgumentParser) -> None:
    group = command.add_argument_group("changing the current recipe")
    for name, choices in _CHOICES.items():
        # With a metavar, argparse reads the choices only to check a value or to print this command's help.
        group.add_argument(f"--{name}", choices=choices, metavar="NAME", help="one of %(choices)s")


def has_recipe_options(arguments: Namespace) -> bool:
    return any(getattr(arguments, name) for name in _CHOICES)


def with_recipe_options(recipe: Recipe, arguments: Namespace) -> Recipe:
    return recipe.changed(
        weighting=replace(recipe.weighting, kind=arguments.weighting or recipe.weighting.kind),
        similarity=arguments.similarity or recipe.similarity,
        adaptation=arguments.adaptation or recipe.adaptation,
    )
