"""What to evaluate and how, with both papers' protocols as presets."""

from typing import Any

from msgspec import Struct

from engine.analogy.methods import METHODS, Method
from engine.evaluation.splits import Protocol
from engine.recipe import ABLATION_BASELINE, RECIPES, Recipe, Search, SearchMethod

CURRENT = "current"  # the project's recipe, whatever it is


class EvaluationPlan(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    protocol: Protocol = Protocol()
    methods: tuple[str, ...] = (CURRENT, "analogy", "atlm", "lp4ee", "forest", "median")
    checks_ranges: bool = True


def _searching(method: SearchMethod) -> Recipe:
    """As the MASE paper does it: always by evolution, keeping the best of ten runs."""
    return Recipe(search=Search(method=method, runs=10, may_enumerate=False))


def ablation_arms(**changes: Any) -> dict[str, Recipe]:
    arms = {"baseline": ABLATION_BASELINE} | {name: RECIPES[name] for name in ("shap", "mixup", "shap-mixup")}
    return {name: recipe.changed(**changes) for name, recipe in arms.items()}


ARMS = tuple(ablation_arms())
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
