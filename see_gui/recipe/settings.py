"""Every parameter of a recipe, with its name and its explanation."""

from dataclasses import replace

from engine.errors import counted
from engine.learners import families
from engine.recipe import ADAPTATIONS, SIMILARITIES, WEIGHTINGS, Recipe
from see_gui.core import formats
from see_gui.widgets.settings_form import Setting, Span

FAMILIES = {name: family.title for name, family in families.FAMILIES.items()}
SHAP_KINDS = {name: kind.title for name, kind in WEIGHTINGS.items() if kind.uses_shap}
# By a setting's path: what each of its choices does.
DESCRIPTIONS = {
    "weighting.kind": WEIGHTINGS.view(lambda kind: kind.description),
    "similarity": SIMILARITIES.view(lambda similarity: similarity.description),
    "adaptation": ADAPTATIONS.view(lambda adaptation: adaptation.description),
}
OBJECTIVES = {"mmre": "Mean relative error", "mdmre": "Median relative error", "mae": "Mean absolute error"}
SEARCH = (
    Setting(
        "objective",
        "Error",
        "What the search tries to make small, beside the number of features.",
        OBJECTIVES,
    ),
    Setting("k", "Analogues", "How many analogues each subset is scored with.", Span(1, 25)),
    Setting("population", "Population", "How many subsets each generation holds.", Span(4, 2000, step=10)),
    Setting("generations", "Generations", "How long the evolution runs.", Span(1, 10_000, step=10)),
    Setting("crossover", "Crossover", "The chance that a new subset mixes two parents.", Span(0, 1, 2, 0.05)),
    Setting(
        "mutation",
        "Mutation",
        "The chance that each feature flips in a new subset.",
        Span(0, 1, 3, 0.01, "1 / features"),
    ),
    Setting("runs", "Runs", "How often the evolution starts afresh; the best result is kept.", Span(1, 100)),
    Setting("may_enumerate", "Exact if quicker", "Check every subset instead, where that takes less time."),
)
FEATURES = (
    Setting(
        "search.method",
        "Search",
        "Choose the features anew from whichever cases the recipe learns from.",
        {
            "nofs": "None",
            "mase": "MASE",
            "exact": "Exact",
            "sofs": "Genetic",
            "fsfs": "Forward",
            "bsfs": "Backward",
        },
    ),
    *(
        replace(one, path=f"search.{one.path}", applies=lambda recipe: recipe.search.method != "nofs")
        for one in SEARCH
    ),
    Setting(
        "imputation",
        "Gaps",
        "What takes the place of a gap in the history.",
        {"median": "Median", "forest": "Random forest"},
    ),
)


def _mixes(recipe: Recipe) -> bool:
    return recipe.mixup.kind != "none"


def _by_density(recipe: Recipe) -> bool:
    return recipe.mixup.kind == "density"


def _uses_shap(recipe: Recipe) -> bool:
    return recipe.weighting.uses_shap


MIXUP = (
    Setting(
        "mixup.kind",
        "Mixup",
        "Density-aware Mixup blends typical neighbours and asks a model for the effort; classic blends any two.",
        {"none": "None", "density": "Density-aware", "classic": "Classic"},
    ),
    Setting(
        "mixup.multiple",
        "Multiple",
        "How many synthetic cases are made for each real one.",
        Span(1, 10),
        _mixes,
    ),
    Setting(
        "mixup.alpha",
        "Alpha",
        "Below 1, synthetic cases stay close to one parent.",
        Span(0.01, 100, 2, 0.1),
        _mixes,
    ),
    Setting(
        "mixup.beta",
        "Beta",
        "As alpha, for the second parent; equal values favour neither.",
        Span(0.01, 100, 2, 0.1),
        _mixes,
    ),
    Setting(
        "mixup.neighbours",
        "Neighbours",
        "How many neighbours show whether a case is typical.",
        Span(1, 100),
        _by_density,
    ),
    Setting(
        "mixup.family",
        "Labelled by",
        "The model that estimates the synthetic cases' effort.",
        FAMILIES,
        _by_density,
    ),
    Setting(
        "mixup.is_guided",
        "Guided",
        "Let the SHAP weights decide which cases are neighbours.",
        applies=lambda recipe: _by_density(recipe) and _uses_shap(recipe),
    ),
)
WEIGHTS = (
    Setting(
        "weighting.kind",
        "Weights",
        "How much each feature counts when projects are compared.",
        WEIGHTINGS.view(lambda kind: f"SHAP, {kind.title.lower()}" if kind.uses_shap else kind.title),
    ),
    Setting(
        "weighting.family", "Model", "The model whose SHAP values give the weights.", FAMILIES, _uses_shap
    ),
    Setting(
        "weighting.background",
        "Background",
        "How many cases SHAP compares each case with.",
        Span(1, 1000, step=10),
        _uses_shap,
    ),
    Setting(
        "weighting.draws",
        "Draws",
        "How many backgrounds the SHAP values are averaged over.",
        Span(1, 20),
        _uses_shap,
    ),
    Setting(
        "weighting.most_cases",
        "Cases",
        "The most cases to explain; of more, a sample is.",
        Span(10, 10_000, step=50),
        _uses_shap,
    ),
    Setting(
        "weighting.epsilon",
        "Epsilon",
        "Keeps a feature whose effect never varies from taking all the weight.",
        Span(0.000001, 10, 6, 0.01),
        lambda recipe: WEIGHTINGS[recipe.weighting.kind].uses_epsilon,
    ),
)
SIMILARITY = (
    Setting(
        "scaling",
        "Scaling",
        "How differences in different features are made comparable.",
        {"range": "By range", "zscore": "By standard deviation", "log": "By ratio"},
    ),
    Setting(
        "similarity",
        "Measure",
        "How the differences in each feature add up to one similarity.",
        SIMILARITIES.view(lambda similarity: similarity.title),
    ),
    Setting(
        "rho",
        "Rho",
        "A lower value makes grey similarity fall off faster.",
        Span(0.01, 1, 2, 0.05),
        lambda recipe: SIMILARITIES[recipe.similarity].uses_rho,
    ),
)
RETRIEVAL = (
    Setting(
        "k", "Analogues", "How many of the most similar past projects the estimate rests on.", Span(1, 1000)
    ),
    Setting(
        "threshold",
        "Threshold",
        "Also use every past project that is at least this similar.",
        Span(0, 1, 2, 0.05, "None"),
    ),
    Setting(
        "adaptation",
        "Adaptation",
        "How the analogues' efforts become one estimate.",
        ADAPTATIONS.view(lambda adaptation: adaptation.title),
    ),
    Setting(
        "local_family",
        "Local model",
        "The model that is fitted to the analogues.",
        FAMILIES,
        lambda recipe: ADAPTATIONS[recipe.adaptation].uses_local_family,
    ),
)


def stages(recipe: Recipe, feature_count: int) -> list[str]:
    """The recipe in a few words a stage."""
    used = feature_count if recipe.features is None else len(recipe.features)
    features = f"{used} of {counted(feature_count, 'feature')}"
    if recipe.search.method != "nofs":
        features = f"{recipe.search.method.upper()} among {counted(used, 'feature')}"
    mixup = "no Mixup" if recipe.mixup.kind == "none" else f"Mixup ×{recipe.mixup.multiple}"
    weights = "SHAP weights" if recipe.weighting.uses_shap else f"{recipe.weighting.kind} weights"
    retrieval = counted(recipe.k, "analogue")
    if recipe.threshold:
        retrieval = f"all {formats.percent(recipe.threshold)} similar, at least {recipe.k}"
    adaptation = ADAPTATIONS[recipe.adaptation]
    return [
        features,
        mixup,
        weights,
        retrieval,
        f"local {FAMILIES[recipe.local_family]}"
        if adaptation.uses_local_family
        else adaptation.title.lower(),
    ]
