"""The recipe: features > augmentation > weights > similarity > retrieval > adaptation."""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.errors import InputError, listed, quoted

Scaling = Literal["range", "zscore"]
Similarity = Literal["euclidean", "manhattan", "grey"]
Adaptation = Literal["closest", "mean", "median", "inverse-distance", "similarity-weighted"]
Share = Annotated[float, Meta(gt=0, le=1)]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    features: tuple[str, ...] | None = None  # None means every feature
    scaling: Scaling = "range"
    similarity: Similarity = "euclidean"
    rho: Share = 0.5  # grey relational analysis's distinguishing coefficient
    k: Annotated[int, Meta(ge=1, le=1_000)] = 3
    threshold: Share | None = None  # also retrieve every case that is at least this similar
    adaptation: Adaptation = "mean"

    def changed(self, **fields: object) -> Recipe:
        return replace(self, **fields).checked()

    def checked(self) -> Recipe:
        """A struct's constructor takes anything; only decoding applies the bounds above."""
        try:
            return msgspec.json.decode(msgspec.json.encode(self, enc_hook=_plain), type=Recipe)
        except (msgspec.ValidationError, TypeError) as error:
            raise InputError(f"The recipe is not valid: {error}.") from error


def _plain(value: object) -> object:
    """numpy's numbers and arrays, as a parameter search passes them."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"it cannot hold {value!r}")
    return value.tolist()


RECIPES: dict[str, Recipe] = {"analogy": Recipe()}
DEFAULT_RECIPE = "analogy"


def named_recipe(name: str) -> Recipe:
    if name.lower() not in RECIPES:
        raise InputError(f"There is no recipe {quoted(name)}; choose from {listed(list(RECIPES), 20)}.")
    return RECIPES[name.lower()]


def title_of(name: str) -> str:
    return {"analogy": "Plain analogy"}.get(name, name)
