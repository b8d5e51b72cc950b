"""The recipe: features > augmentation > weights > similarity > retrieval > adaptation."""

from __future__ import annotations

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.errors import InputError

Scaling = Literal["range", "zscore", "log"]
Similarity = Literal["euclidean", "manhattan", "grey"]
Adaptation = Literal[
    "closest", "mean", "median", "inverse-distance", "similarity-weighted", "local-model", "adjusted"
]
Family = Literal["lightgbm", "xgboost", "forest", "boosting", "svr"]
SearchMethod = Literal["mase", "exact", "sofs", "fsfs", "bsfs", "nofs"]
Objective = Literal["mmre", "mdmre", "mae"]
Share = Annotated[float, Meta(gt=0, le=1)]
Analogues = Annotated[int, Meta(ge=1, le=1_000)]
Settings = TypeVar("Settings", bound=Struct)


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


class Mixup(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    kind: Literal["none", "density", "classic"] = "none"
    multiple: Annotated[int, Meta(ge=1, le=10)] = 3  # synthetic cases for each real one
    alpha: Annotated[float, Meta(ge=0.01, le=100)] = 0.4
    beta: Annotated[float, Meta(ge=0.01, le=100)] = 0.4
    neighbours: Annotated[int, Meta(ge=1, le=100)] = 5
    family: Family = "lightgbm"  # of the model that labels the synthetic cases
    is_guided: bool = False  # by the SHAP weights of the real cases


class Weighting(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    kind: Literal["equal", "stability", "magnitude", "trend"] = "equal"
    family: Family = "lightgbm"
    background: Annotated[int, Meta(ge=1, le=1_000)] = 100
    draws: Annotated[int, Meta(ge=1, le=20)] = 3
    most_cases: Annotated[int, Meta(ge=10, le=10_000)] = (
        200  # explained; of more, a sample stratified by effort
    )
    epsilon: Annotated[float, Meta(gt=0, le=10)] = 1e-6

    @property
    def uses_shap(self) -> bool:
        return self.kind in ("stability", "magnitude")


class Recipe(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    features: tuple[str, ...] | None = None  # None means every feature
    search: Search = Search(method="nofs")  # among those features, on the training cases
    imputation: Literal["median", "forest"] = "median"
    mixup: Mixup = Mixup()
    weighting: Weighting = Weighting()
    scaling: Scaling = "range"
    similarity: Similarity = "euclidean"
    rho: Share = 0.5  # grey relational analysis's distinguishing coefficient
    k: Analogues = 3
    threshold: Share | None = None  # also retrieve every case that is at least this similar
    adaptation: Adaptation = "mean"
    local_family: Family = "lightgbm"

    def changed(self, **fields: object) -> Recipe:
        return checked(replace(self, **fields))

    @property
    def is_slow(self) -> bool:
        """Whether fitting it, or each of its estimates, takes a search or a model from a library."""
        searches = self.search.method != "nofs"
        return (
            searches
            or self.weighting.uses_shap
            or self.mixup.kind == "density"
            or self.adaptation == "local-model"
        )

    def with_subset(self, features: tuple[str, ...]) -> Recipe:
        return self.changed(features=features, search=Recipe().search)


def checked(settings: Settings) -> Settings:
    """A struct's constructor takes anything; only decoding applies the bounds of its fields."""
    try:
        return msgspec.json.decode(msgspec.json.encode(settings, enc_hook=_plain), type=type(settings))
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"The {type(settings).__name__.lower()} is not valid: {error}.") from error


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


_TITLES = {
    "recommended": "Recommended",
    "analogy": "Plain analogy",
    "shap-mixup": "SHAP-Mixup",
    "mixup": "Mixup",
    "forest": "Random forest",
    "median": "The median",
    "baseline": "Ablation baseline",
    "mase-10": "MASE, ten runs",
    "custom": "Your recipe",
    "own estimates": "Own estimates",
} | {name: name.upper() for name in ("mase", "shap", "atlm", "lp4ee", "sofs", "fsfs", "bsfs")}


def title_of(name: str) -> str:
    """A method's name for people. A recipe that the user named keeps that name."""
    return _TITLES.get(name, name)


def is_reserved(name: str) -> bool:
    return name.casefold() in {text.casefold() for text in (*_TITLES, *_TITLES.values(), "current")}
