"""Many planned projects at once: the range of their total, who causes its risk, and how far a budget reaches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.estimation.outlook import Outlook
from engine.estimation.shared_overrun import SharedOverrun
from engine.project.estimate import Range
from engine.ranges.spread import CHANCES
from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import SILENT, Progress

_MOST_DRAWS, _FEWEST_DRAWS, _ALL_DRAWS = 20_000, 3_000, 4_000_000  # the more projects, the smoother their sum
CONFIDENCE = 0.8


@dataclass(frozen=True, eq=False)
class Totals:
    running: Floats  # projects x CHANCES: the curve of each one's sum with all those before it
    expected: float
    risk_shares: Floats  # of the total's variance

    @classmethod
    def simulate(
        cls, ranges: Sequence[Range], shared: float, seed: int, progress: Progress = SILENT
    ) -> Totals:
        """`shared` is the correlation of the projects' luck: 0 if overruns are independent, 1 if all share them."""
        ndtri, count = (
            lazy_import("scipy.special").ndtri,
            int(np.clip(_ALL_DRAWS // len(ranges), _FEWEST_DRAWS, _MOST_DRAWS)),
        )
        steps, scores = (np.arange(count) + 0.5) / count, ndtri(CHANCES)
        normal = ndtri(steps)

        def outcomes() -> Iterator[Floats]:
            """Drawn anew for each pass, so that memory does not grow with the list."""
            random = np.random.default_rng(seed)
            for one in ranges:
                progress.check()
                luck = np.sqrt(shared) * normal + np.sqrt(1 - shared) * random.permutation(normal)
                yield np.exp(np.interp(luck, scores, np.log(one.curve)))

        # The expected values were calibrated on totals, so they set the level of all projects but the largest.
        # That one keeps its own curve, or a total could come out below one of its parts.
        totals, largest = np.zeros(count), 0.0
        excess: Floats = np.zeros(count)
        running = np.empty((len(ranges), len(CHANCES)))
        for place, (one, drawn) in enumerate(zip(ranges, outcomes(), strict=True)):
            levelled = drawn * one.expected / drawn.mean()
            totals += levelled
            if one.expected > largest:
                excess, largest = drawn - levelled, one.expected
            running[place] = np.interp(CHANCES, steps, np.sort(totals + excess))
        running[0] = ranges[0].curve
        # The rarest outcomes are capped, or a handful of draws would decide the shares.
        capped = np.minimum(totals, np.quantile(totals, 0.99))
        risks = np.maximum([drawn @ (capped - capped.mean()) for drawn in outcomes()], 1e-300)
        return cls(np.maximum.accumulate(running), sum(one.expected for one in ranges), risks / risks.sum())

    @property
    def range(self) -> Range:
        return Range(tuple(self.running[-1].tolist()), self.expected)

    def running_at(self, chance: float) -> Floats:
        return np.array([np.interp(chance, CHANCES, curve) for curve in self.running])

    def chances_within(self, limits: Floats) -> Floats:
        """For each running total, the chance of keeping within a limit that is any of these with equal chance."""
        return np.array([np.interp(limits, curve, CHANCES, left=0, right=1).mean() for curve in self.running])


def reach(chances: Floats) -> int:
    """How many projects from the top of the list fit, at `CONFIDENCE`."""
    return int(np.count_nonzero(chances >= CONFIDENCE - 1e-9))


@dataclass(frozen=True, eq=False)
class Portfolio:
    outlooks: Sequence[Outlook]  # of every planned project, in the order of the list
    counted: list[Outlook]  # in order of priority
    totals: Totals | None  # None if nothing is counted
    shared: SharedOverrun

    @classmethod
    def of(
        cls, outlooks: Sequence[Outlook], shared: SharedOverrun, seed: int, progress: Progress = SILENT
    ) -> Portfolio:
        """Projects without a priority come last, in the order of the list."""
        counted = sorted(
            (one for one in outlooks if one.planned.is_counted), key=lambda one: one.planned.terms.rank
        )
        ranges = [one.efforts for one in counted]
        totals = Totals.simulate(ranges, shared.correlation, seed, progress) if counted else None
        return cls(outlooks, counted, totals, shared)

    @property
    def total(self) -> Range:
        assert self.totals is not None
        return self.totals.range

    @property
    def contingency(self) -> float:
        """What takes the total from 50/50 to P80."""
        return self.total.at(CONFIDENCE) - self.total.at(0.5)

    @property
    def own_total(self) -> float | None:
        """The sum of the figures that stand, if any is an override."""
        has_override = any(one.planned.override for one in self.counted)
        return sum(one.figure for one in self.counted) if has_override else None

    def chances_within(self, budget: float) -> Floats:
        return self.totals.chances_within(np.array([budget])) if self.totals else np.empty(0)
