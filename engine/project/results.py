"""Results as plain values. Each carries a `basis`: the digest of the inputs that it was made from."""

from msgspec import Struct

from engine.evaluation.honest import HonestCurve
from engine.recipe import SearchMethod
from engine.selection.front import Selection, Subset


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


class Exploration(Struct, frozen=True, forbid_unknown_fields=True):
    basis: str
    selection: Selection
    baselines: dict[SearchMethod, Subset] = {}
    honest: HonestCurve | None = None
    is_finished: bool = False

    @property
    def suggestion(self) -> Subset | None:
        return self.honest.suggestion(self.selection) if self.honest else None


class Results(Struct, frozen=True, forbid_unknown_fields=True):
    estimates: dict[str, Estimate] = {}  # by planned project
    exploration: Exploration | None = None
