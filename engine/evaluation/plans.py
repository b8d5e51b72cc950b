"""What to evaluate and how, with both papers' protocols as presets."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from engine.analogy.methods import METHODS, Method
from engine.evaluation.splits import Protocol
from engine.recipe import ABLATION_BASELINE, RECIPES, Family, Mixup, Recipe, Search, SearchMethod, Weighting

CURRENT = "current"  # the project's recipe, whatever it is


class EvaluationPlan(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    protocol: Protocol = Protocol()
    methods: tuple[str, ...] = (CURRENT, "analogy", "atlm", "lp4ee", "forest", "median")
    checks_ranges: bool = True


def _searching(method: SearchMethod) -> Recipe:
    """As the MASE paper does it: always by evolution, keeping the best of ten runs."""
    return Recipe(search=Search(method=method, runs=10, may_enumerate=False))


ARMS = ("baseline", "shap", "mixup", "shap-mixup")


def ablation_arm(name: str, family: Family = "lightgbm", multiple: int = 3, **changes: Any) -> Recipe:
    """One family explains, labels and adapts. A stage that the arm leaves out keeps its defaults."""
    recipe = ABLATION_BASELINE if name == "baseline" else RECIPES[name]
    if recipe.weighting.uses_shap:
        recipe = replace(recipe, weighting=replace(recipe.weighting, family=family))
    if recipe.mixup.kind != "none":
        recipe = replace(recipe, mixup=replace(recipe.mixup, family=family, multiple=multiple))
    return recipe.changed(local_family=family, **changes)


def find_arms(recipes: Mapping[str, Recipe]) -> tuple[str, ...]:
    """The names of four recipes that differ only in having SHAP weights, Mixup, both or neither, as in `ARMS`."""

    def essence(recipe: Recipe, *, shap: bool = True, mixup: bool = True) -> Recipe:
        return replace(
            recipe,
            weighting=recipe.weighting if shap and recipe.weighting.kind != "equal" else Weighting(),
            mixup=recipe.mixup if mixup and recipe.mixup.kind != "none" else Mixup(),
        )

    names = {essence(recipe): name for name, recipe in reversed(list(recipes.items()))}
    for both in recipes.values():
        arms = [essence(both, shap=shap, mixup=mixup) for mixup in (False, True) for shap in (False, True)]
        if both.weighting.uses_shap and both.mixup.kind != "none" and all(arm in names for arm in arms):
            return tuple(names[arm] for arm in arms)
    return ()


CATALOGUE: dict[str, Method] = {
    **METHODS,
    "baseline": ABLATION_BASELINE,
    "mase-10": _searching("mase"),
    "sofs": _searching("sofs"),
    "fsfs": _searching("fsfs"),
    "bsfs": _searching("bsfs"),
}
MASE_PAPER = EvaluationPlan(
    protocol=Protocol(scheme="hold-out", test_share=0.3, repeats=3),
    methods=("analogy", "sofs", "bsfs", "fsfs", "mase-10"),
    checks_ranges=False,
)
SHAP_MIXUP_PAPER = EvaluationPlan(protocol=Protocol(folds=5, repeats=1), methods=ARMS, checks_ranges=False)
PRESETS = {
    "Your recipe against the references": EvaluationPlan(),
    "Every recipe": EvaluationPlan(methods=(CURRENT, *METHODS), checks_ranges=False),
    "The MASE paper's protocol": MASE_PAPER,
    "The SHAP-Mixup paper's ablation": SHAP_MIXUP_PAPER,
}
