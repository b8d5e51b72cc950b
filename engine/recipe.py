"""The recipe: features > augmentation > weights > similarity > retrieval > adaptation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.errors import InputError
from engine.runtime.registry import Registry

if TYPE_CHECKING:
    from engine.analogy.adaptation import Adaptation
    from engine.analogy.similarity import Similarity
    from engine.baselines.reference import Reference
    from engine.weighting.kind import WeightingKind

# What a recipe or a method's name can stand for. Each file in these packages adds one definition.
ADAPTATIONS: Registry[Adaptation] = Registry("adaptation", "engine.analogy.adaptations")
SIMILARITIES: Registry[Similarity] = Registry("similarity", "engine.analogy.similarities")
WEIGHTINGS: Registry[WeightingKind] = Registry("kind of weighting", "engine.weighting.kinds")
REFERENCES: Registry[Reference] = Registry("reference method", "engine.baselines")

Scaling = Literal["range", "zscore", "log"]
Family = Literal["lightgbm", "xgboost", "forest", "boosting", "svr"]
SearchMethod = Literal["mase", "exact", "sofs", "fsfs", "bsfs", "nofs"]
Objective = Literal["mmre", "mdmre", "mae"]
Share = Annotated[float, Meta(gt=0, le=1)]
Analogues = Annotated[int, Meta(ge=1, le=1_000)]


class Search(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    method: SearchMethod = "mase"
    objective: Objective = "mmre"
    k: Analogues = 3
    pinned: tuple[str, ...] = ()
    barred: tuple[str, ...] = ()
    population: Annotated[int, Meta(ge=4, le=2_000)] = 100
    generations: Annotated[int, Meta(ge=1, le=10_000)] = 100
    crossover: Annotated[float, Meta(ge=0, le=1)] = 0.9
    mutation: Share | None = None  # None is one over the number of features
    runs: Annotated[int, Meta(ge=1, le=100)] = 1  # independent evolutions, of which the best is kept
    may_enumerate: bool = True  # where that is quicker than evolving

    def with_rule(self, names: Sequence[str], rule: str) -> Search:
        """`rule` is "pinned" or "barred"; anything else sets those features free."""

        def ruled(key: str, before: tuple[str, ...]) -> tuple[str, ...]:
            return (*(name for name in before if name not in names), *(names if key == rule else ()))

        return replace(self, pinned=ruled("pinned", self.pinned), barred=ruled("barred", self.barred))


class Mixup(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    kind: Literal["none", "density", "classic"] = "none"
    multiple: Annotated[int, Meta(ge=1, le=10)] = 3  # synthetic cases for each real one
    alpha: Annotated[float, Meta(ge=0.01, le=100)] = 0.4
    beta: Annotated[float, Meta(ge=0.01, le=100)] = 0.4
    neighbours: Annotated[int, Meta(ge=1, le=100)] = 5
    family: Family = "lightgbm"  # of the model that labels the synthetic cases
    is_guided: bool = False  # by the SHAP weights of the real cases


class Weighting(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    kind: str = "equal"  # of WEIGHTINGS
    family: Family = "lightgbm"
    background: Annotated[int, Meta(ge=1, le=1_000)] = 100
    draws: Annotated[int, Meta(ge=1, le=20)] = 3
    most_cases: Annotated[int, Meta(ge=10, le=10_000)] = (
        200  # explained; of more, a sample stratified by effort
    )
    epsilon: Annotated[float, Meta(gt=0, le=10)] = 1e-6

    @property
    def uses_shap(self) -> bool:
        return WEIGHTINGS[self.kind].uses_shap


class Recipe(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Every setting of an estimate by analogy. The defaults are plain analogy: the mean of the three nearest.

    Parameters
    ----------
    features : tuple of str, optional
        The columns to use. By default, all.
    search : engine.recipe.Search
        A search among those features, repeated on whichever cases the recipe is fitted to. By default, none.
    imputation : {"median", "forest"}, default="median"
        What takes the place of a gap in the history.
    mixup : engine.recipe.Mixup
        Synthetic cases to retrieve from. By default, none.
    weighting : engine.recipe.Weighting
        How much each feature counts. By default, all count equally.
    scaling : {"range", "zscore", "log"}, default="range"
        How differences in different features are made comparable.
    similarity : str, default="euclidean"
        A name in ``engine.recipe.SIMILARITIES``.
    rho : float, default=0.5
        The distinguishing coefficient of grey similarity.
    k : int, default=3
        The number of analogues.
    threshold : float, optional
        Also retrieve every case that is at least this similar.
    adaptation : str, default="mean"
        A name in ``engine.recipe.ADAPTATIONS``.
    local_family : {"lightgbm", "xgboost", "forest", "boosting", "svr"}, default="lightgbm"
        The model of the "local-model" adaptation.

    Examples
    --------
    >>> from engine import Recipe, make_estimator
    >>> model = make_estimator(Recipe(k=2)).fit({"size": [10, 20, 30, 90]}, [100, 200, 600, 900])
    >>> model.predict({"size": [12]})
    array([150.])
    """

    features: tuple[str, ...] | None = None
    search: Search = Search(method="nofs")
    imputation: Literal["median", "forest"] = "median"
    mixup: Mixup = Mixup()
    weighting: Weighting = Weighting()
    scaling: Scaling = "range"
    similarity: str = "euclidean"
    rho: Share = 0.5
    k: Analogues = 3
    threshold: Share | None = None
    adaptation: str = "mean"
    local_family: Family = "lightgbm"

    def changed(self, **fields: object) -> Recipe:
        """A checked copy with other values in these fields."""
        return checked(replace(self, **fields))

    @property
    def is_slow(self) -> bool:
        """Whether fitting it, or each of its estimates, takes a search or a model from a library."""
        searches = self.search.method != "nofs"
        return (
            searches
            or self.weighting.uses_shap
            or self.mixup.kind == "density"
            or ADAPTATIONS[self.adaptation].is_slow
        )

    def with_subset(self, features: tuple[str, ...], among: int | None = None) -> Recipe:
        """All of the `among` features are no subset: the recipe then takes any that are added later, too."""
        return self.changed(features=None if len(features) == among else features, search=Recipe().search)


def checked[Settings: Struct](settings: Settings) -> Settings:
    """A struct's constructor takes anything; only decoding applies the bounds of its fields."""
    try:
        decoded = msgspec.json.decode(msgspec.json.encode(settings, enc_hook=_plain), type=type(settings))
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"The {type(settings).__name__.lower()} is not valid: {error}.") from error
    _require_registered(decoded)
    return decoded


def _require_registered(settings: Struct) -> None:
    if isinstance(settings, Recipe):
        ADAPTATIONS.require(settings.adaptation)
        SIMILARITIES.require(settings.similarity)
        settings = settings.weighting
    if isinstance(settings, Weighting):
        WEIGHTINGS.require(settings.kind)


def _plain(value: object) -> object:
    """numpy's numbers and arrays, as a parameter search passes them."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it cannot hold {value!r}")
    return value.tolist()


# The SHAP-Mixup paper's retrieval and adaptation, which all four arms of its ablation share.
ABLATION_BASELINE = Recipe(threshold=0.85, adaptation="local-model")
_SHAP, _MIXUP = Weighting(kind="stability"), Mixup(kind="density")
RECIPES: dict[str, Recipe] = {
    "recommended": Recipe(weighting=Weighting(kind="trend"), scaling="log", k=20, adaptation="adjusted"),
    "analogy": Recipe(),
    "mase": Recipe(search=Search()),
    "shap": replace(ABLATION_BASELINE, weighting=_SHAP),
    "mixup": replace(ABLATION_BASELINE, mixup=_MIXUP),
    "shap-mixup": replace(ABLATION_BASELINE, weighting=_SHAP, mixup=_MIXUP),
}
DEFAULT_RECIPE = "recommended"
# Raise this whenever the same recipe comes to give other figures, so that saved results no longer show as current.
RECIPE_EDITION = 3


_TITLES = {
    "recommended": "Recommended",
    "analogy": "Plain analogy",
    "shap-mixup": "SHAP-Mixup",
    "mixup": "Mixup",
    "baseline": "Ablation baseline",
    "mase-10": "MASE, ten runs",
    "custom": "Your recipe",
    "own estimates": "Own estimates",
    "calibrated estimates": "Calibrated own estimates",
} | {name: name.upper() for name in ("mase", "shap", "sofs", "fsfs", "bsfs")}


def title_of(name: str) -> str:
    """A method's name for people. A recipe that the user named keeps that name."""
    return REFERENCES[name].title if name in REFERENCES else _TITLES.get(name, name)


def is_reserved(name: str) -> bool:
    names = (*_TITLES, *REFERENCES, "current")
    return name.casefold() in {text.casefold() for text in (*names, *map(title_of, names))}
