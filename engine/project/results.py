"""Results as plain values. Each carries a `basis`: the digest of the inputs that it was made from."""

from msgspec import Struct


class Analogue(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    row: int  # in the case base, from 0
    similarity: float
    effort: float
    adjusted_effort: float
    weight: float
    differs_in: tuple[str, ...]


class Estimate(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    basis: str
    name: str
    effort: float
    analogues: tuple[Analogue, ...]  # the heaviest, if there are very many
    analogue_count: int
    cautions: tuple[str, ...] = ()


class Results(Struct, frozen=True, forbid_unknown_fields=True):
    estimates: dict[str, Estimate] = {}  # by planned project
