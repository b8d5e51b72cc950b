"""An estimate, with everything that defends it."""

from enum import StrEnum
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.cases.cells import Value
from engine.cases.targets import EFFORT
from engine.project.planned import Override, Positive
from engine.ranges.spread import CHANCES, Spread
from engine.runtime.arrays import Floats


class Doubt(StrEnum):
    """What a caution is about."""

    HISTORY = "history"  # so it holds for every project alike
    NEW_VALUE = "new value"
    OUT_OF_RANGE = "out of range"
    NOTHING_KNOWN = "nothing known"
    REMOTE = "remote"
    FEW_ANALOGUES = "few analogues"


# A large backlog has many thousands of these, which the garbage collector need not visit.
class Analogue(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    name: str
    case: int | None  # its id in the case base; None for a synthetic case
    similarity: float
    effort: float
    adjusted_effort: float
    weight: float
    differs_in: tuple[str, ...]
    parents: tuple[str, ...] = ()  # the real projects that a synthetic case was mixed from
    title: str = ""
    shared_words: tuple[str, ...] = ()  # that it has in common with the project, the most telling first


class Driver(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    """One step on the way from a typical project to the estimate."""

    name: str
    value: Value | None  # None for a step that is not one input
    before: float
    after: float


class Range(Struct, frozen=True, forbid_unknown_fields=True):
    curve: Annotated[tuple[Positive, ...], Meta(min_length=len(CHANCES), max_length=len(CHANCES))]
    expected: float

    @classmethod
    def around(cls, estimate: float, spread: Spread) -> Range:
        return cls(tuple((estimate * spread.factors(CHANCES)).tolist()), estimate * spread.expected_factor)

    def at(self, chance: float) -> float:
        """The effort that has this chance of being enough."""
        return float(np.interp(chance, CHANCES, self.curve))

    def outcomes(self, chances: Floats) -> Floats:
        return np.interp(chances, CHANCES, self.curve)

    def chance_within(self, budget: float) -> float:
        return float(np.interp(budget, self.curve, CHANCES, left=0, right=1))

    def scaled(self, factor: float) -> Range:
        return replace(
            self, curve=tuple(effort * factor for effort in self.curve), expected=self.expected * factor
        )


class Estimate(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    input_digest: str
    name: str
    target: str = EFFORT.name  # of `engine.cases.targets`; `effort` is the figure for that
    effort: Positive
    analogues: tuple[Analogue, ...]  # the heaviest, if there are very many
    analogue_count: int
    drivers: tuple[Driver, ...] = ()
    drivers_multiply: bool = True  # or else they add
    cautions: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()  # one for each caution; without them, all are about the history
    findings: tuple[str, ...] = ()  # what the history shows, and the estimate allows for
    # These come with the cross-validation, which for a slow recipe ends after the first estimate is shown.
    range: Range | None = None
    typical_error: float | None = None
    is_supported: bool = True  # whether the recipe beats the history's median
    is_judgement: bool = False  # somebody's three figures, and nothing that the history says

    @property
    def own_cautions(self) -> list[str]:
        """Those that are about this project."""
        paired = zip(self.cautions, self.doubts, strict=False)
        return [caution for caution, doubt in paired if doubt is not Doubt.HISTORY]

    @property
    def history_cautions(self) -> list[str]:
        own = self.own_cautions
        return [caution for caution in self.cautions if caution not in own]

    def leading_drivers(self, most: int) -> tuple[Driver, ...]:
        """At most so many steps to the same figure: the smallest become one."""
        if len(self.drivers) <= most:
            return self.drivers
        place, level = (np.log, np.exp) if self.drivers_multiply else (np.asarray, np.asarray)
        ends = place([(one.before, one.after) for one in self.drivers])
        steps = ends[:, 1] - ends[:, 0]
        kept = np.sort(np.argsort(-np.abs(steps), kind="stable")[: most - 1])
        path = [*level(ends[0, 0] + np.cumsum([0, *steps[kept]])).tolist(), self.drivers[-1].after]
        named = [*(self.drivers[one] for one in kept), Driver("Everything else", None, 0, 0)]
        return tuple(replace(one, before=path[n], after=path[n + 1]) for n, one in enumerate(named))

    def standing(self, override: Override | None) -> tuple[float, Range | None]:
        """The figure to budget by, and the range. Wishing for another figure does not move the range."""
        return override.effort if override else self.effort, self.range
