"""The recipe: features > augmentation > weights > similarity > retrieval > adaptation."""

from __future__ import annotations

from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.errors import InputError, listed, quoted

Scaling = Literal["range", "zscore"]
Similarity = Literal["euclidean", "manhattan", "grey"]
Adaptation = Literal["closest", "mean", "median", "inverse-distance", "similarity-weighted"]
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


class Recipe(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    features: tuple[str, ...] | None = None  # None means every feature
    search: Search = Search(method="nofs")  # among those features, on the training cases
    scaling: Scaling = "range"
    similarity: Similarity = "euclidean"
    rho: Share = 0.5  # grey relational analysis's distinguishing coefficient
    k: Analogues = 3
    threshold: Share | None = None  # also retrieve every case that is at least this similar
    adaptation: Adaptation = "mean"

    def changed(self, **fields: object) -> Recipe:
        return checked(replace(self, **fields))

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


RECIPES: dict[str, Recipe] = {"analogy": Recipe(), "mase": Recipe(search=Search())}
DEFAULT_RECIPE = "analogy"


def named_recipe(name: str) -> Recipe:
    if name.lower() not in RECIPES:
        raise InputError(f"There is no recipe {quoted(name)}; choose from {listed(list(RECIPES), 20)}.")
    return RECIPES[name.lower()]


def title_of(name: str) -> str:
    return {"analogy": "Plain analogy", "mase": "MASE"}.get(name, name)
