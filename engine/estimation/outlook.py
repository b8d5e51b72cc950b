"""How much, how long, how many people, and the chance of keeping to a budget and a deadline."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from engine.cases.targets import DURATION
from engine.estimation.joint import Cloud, assumed_cloud
from engine.estimation.scheduler import Scheduler
from engine.project.estimate import Estimate, Range
from engine.project.judgement import judged
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.project.timescale import Timescale
from engine.runtime.arrays import Floats
from engine.runtime.progress import SILENT, Progress

JOINT_LEVEL = 0.7  # the joint confidence level to which NASA budgets


@dataclass(frozen=True)
class Span:
    """A 50/50 figure within its 80% range."""

    low: float
    middle: float
    high: float

    def times(self, factor: float) -> Span:
        return Span(self.low * factor, self.middle * factor, self.high * factor)


@dataclass(frozen=True)
class Odds:
    """None where there is no limit to keep to."""

    budget: float | None
    deadline: float | None
    chance_budget: float | None
    chance_deadline: float | None
    chance_both: float | None
    budget_shortfall: float | None  # against the P80; below zero, there is that much to spare
    deadline_shortfall: float | None


@dataclass(frozen=True, eq=False)
class Outlook:
    planned: PlannedProject
    estimate: Estimate
    duration: Estimate | None
    cloud: Cloud | None  # with the duration
    scale: Timescale

    @property
    def efforts(self) -> Range:
        assert self.estimate.range is not None
        return self.estimate.range

    @property
    def durations(self) -> Range | None:
        return self.duration.range if self.duration else None

    @property
    def figure(self) -> float:
        return self.estimate.standing(self.planned.override)[0]

    @property
    def chance_of_override(self) -> float | None:
        return self.efforts.chance_within(self.figure) if self.planned.override else None

    def _on_curves(self, chances: Floats) -> Floats:
        assert self.durations is not None
        return np.array([self.efforts.outcomes(chances[0]), self.durations.outcomes(chances[1])])

    def outcomes(self) -> Floats:
        """2 x outcomes: efforts, then durations."""
        assert self.cloud is not None
        return self._on_curves(self.cloud.chances)

    def frontier(self) -> Floats:
        """2 x points: the budgets and deadlines that are both kept with a chance of `JOINT_LEVEL`."""
        assert self.cloud is not None
        return self._on_curves(self.cloud.frontier(JOINT_LEVEL))

    def balanced(self) -> tuple[float, float]:
        """The point of the frontier at which the budget and the deadline are equally safe."""
        assert self.cloud is not None
        chance = np.quantile(self.cloud.chances.max(axis=0), JOINT_LEVEL)
        budget, deadline = self._on_curves(np.array([chance, chance])).tolist()
        return budget, deadline

    def burn(self) -> Span | None:
        """Effort or money for each unit of the duration."""
        if self.duration is None:
            return None
        middle = self.estimate.effort / self.duration.effort
        low, high = np.quantile(np.divide(*self.outcomes()), [0.1, 0.9]).tolist()
        return Span(min(low, middle), middle, max(high, middle))

    def team(self) -> Span | None:
        """Full-time people, on average. It takes the units of both figures, and for money an hourly rate."""
        burn = self.burn() if self.scale.people else None
        return burn.times(self.scale.people) if burn and self.scale.people else None

    def finish(self, chance: float) -> date | None:
        return (
            self.scale.finish(self.planned.terms.start, self.durations.at(chance)) if self.durations else None
        )

    def odds_of(self, budget: float | None, deadline: float | None) -> Odds:
        first = second = both = lacks_effort = lacks_time = None
        if budget is not None:
            first, lacks_effort = self.efforts.chance_within(budget), self.efforts.at(0.8) - budget
        if deadline is not None and self.durations:
            second, lacks_time = self.durations.chance_within(deadline), self.durations.at(0.8) - deadline
        if first is not None and second is not None and self.cloud:
            both = self.cloud.chance_of_both(first, second)
        return Odds(budget, deadline, first, second, both, lacks_effort, lacks_time)

    def odds(self, today: date) -> Odds:
        return self.odds_of(self.planned.terms.budget, self.scale.deadline(self.planned.terms, today))


Timing = tuple[Estimate | None, Cloud | None]


def timings(
    project: Project,
    planned: Sequence[PlannedProject],
    scheduler: Scheduler | None,
    progress: Progress = SILENT,
) -> list[Timing]:
    """The history says nothing about a project that is judged, its duration included."""
    unjudged = [one for one in planned if not one.judgement]
    learned = iter(scheduler.estimates(project, unjudged, progress) if scheduler else ())

    def timing(one: PlannedProject) -> Timing:
        if one.judgement and one.judgement.duration:
            return judged(one.name, one.judgement.duration, DURATION), assumed_cloud()
        return (
            (next(learned), scheduler.cloud(one, progress))
            if scheduler and not one.judgement
            else (None, None)
        )

    return list(map(timing, planned))


def outlooks(
    project: Project,
    planned: Sequence[PlannedProject],
    estimates: Sequence[Estimate],
    timed: Sequence[Timing],
) -> list[Outlook]:
    scale = Timescale.of(project.cases, project.conversions)
    return [
        Outlook(one, estimate, *timing, scale)
        for one, estimate, timing in zip(planned, estimates, timed, strict=True)
    ]
