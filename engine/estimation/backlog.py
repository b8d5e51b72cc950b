"""When a backlog will be done, and what fits by a date."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

from engine.cases.casebase import CaseBase
from engine.cases.durations import days_in, finish_dates
from engine.estimation.joint import normal_scores
from engine.estimation.outlook import Outlook
from engine.estimation.portfolio import Portfolio, Totals
from engine.project.estimate import Range
from engine.project.project import Project
from engine.project.timescale import after
from engine.runtime.arrays import Floats

_FEWEST_WEEKS, _RECENT_WEEKS, _FEWEST_FINISHED = 4, 12, 20
_FUTURES, _SIMULATED_WEEKS = 2_000, 260  # after five years, each future goes on at its own average
_USUAL_CHANGE, _PRIOR_CHANGES = 0.4, 3  # of the rate from one month to the next, in logs
_MONTH = 4  # weeks


@dataclass(frozen=True, eq=False)
class Throughput:
    """The effort that was finished in each recent week."""

    weeks: Floats
    change: float  # how far the rate itself may move, as a standard deviation in logs
    until: date

    @classmethod
    def of(cls, finished: pd.Series, efforts: Floats) -> Throughput | None:
        """None with too few dates. Weeks count back from the last finish, so none of them is cut short."""
        known = finished.notna().to_numpy()
        if not known.any():
            return None
        days, efforts = finished[known].dt.normalize(), efforts[known]
        # A few dates long after all the others are slips or stragglers, and do not say where the history ends.
        nearly_all = days.quantile(0.97, interpolation="lower")
        last = days[
            days <= nearly_all + max(pd.Timedelta(weeks=_MONTH), (nearly_all - days.median()) / 2)
        ].max()
        ago = ((last - days).dt.days // 7).to_numpy()
        ago, efforts = ago[ago >= 0], efforts[ago >= 0]
        weeks = np.bincount(ago, efforts).astype(float)[
            : max(ago.max(), 1)
        ]  # the first week may have been a part of one
        if len(weeks) < _FEWEST_WEEKS:
            return None
        recent = weeks[: max(_RECENT_WEEKS, np.sort(ago)[:_FEWEST_FINISHED][-1] + 1)]
        return cls(recent, _change(weeks, len(recent)), last.date())

    @property
    def rate(self) -> float:
        return float(self.weeks.mean())

    def futures(self, seed: int) -> Floats:
        """Futures x weeks. Each has its own level, since a team's rate does not stay what it was."""
        random = np.random.default_rng(seed)
        levels = np.exp(self.change * random.standard_normal(_FUTURES))
        return np.asarray(random.choice(self.weeks, (_FUTURES, _SIMULATED_WEEKS)) * levels[:, None])


def _change(weeks: Floats, recent: int) -> float:
    """From the history's own steps between one stretch of weeks and the next.

    Stretches differ even at a steady rate, since weeks do. Resampling the weeks brings that in already, so it is
    taken out here, but for the doubt that it leaves about the recent weeks' own average.
    """
    length = max(_MONTH, recent // 3)
    stretches = weeks[: min(len(weeks) // length, 13) * length].reshape(-1, length)
    means = np.maximum(stretches.mean(axis=1), stretches.mean() / 10)
    steps, weekly = np.diff(np.log(means)), np.mean(stretches.var(axis=1, ddof=1) / means**2)
    own = max(steps @ steps / 2 - len(steps) * weekly / length, 0)
    moving = (own + _PRIOR_CHANGES * _USUAL_CHANGE**2) / (len(steps) + _PRIOR_CHANGES)
    return float(np.sqrt(moving + weekly / recent))


def _going_with(chances: Floats, correlation: float, seed: int) -> Floats:
    """The same rising chances, shuffled until this much correlation is left."""
    scores = normal_scores(chances)
    mixed = correlation * scores + np.sqrt(1 - correlation**2) * np.random.default_rng(seed).permutation(
        scores
    )
    return np.asarray(chances[mixed.argsort().argsort()])


def throughput_of(cases: CaseBase) -> Throughput | None:
    finished = finish_dates(cases.columns, cases.frame)
    return None if finished is None else Throughput.of(finished[cases.usable], cases.effort[cases.usable])


@dataclass(frozen=True, eq=False)
class Backlog:
    start: date
    rate: float  # a week
    throughput: Throughput | None  # None at a typed capacity
    done: Floats  # futures x weeks: the effort that is finished by the end of each, from week 0
    weeks: Floats  # that the whole backlog takes, in each future, sorted
    longest: Mapping[int, Range]  # by place: the weeks that a project takes however much capacity there is
    is_held_up: bool  # whether the longest project mostly decides the date, and not the rate

    @classmethod
    def of(
        cls,
        total: Range,
        pace: float | Throughput,
        start: date,
        seed: int,
        longest: Mapping[int, Range],
        together: float = 0.0,
    ) -> Backlog:
        """`together` is the correlation of the total with the longest project's duration."""
        throughput = pace if isinstance(pace, Throughput) else None
        weekly = pace.futures(seed) if isinstance(pace, Throughput) else np.full((_FUTURES, 1), pace)
        done = np.hstack([np.zeros((_FUTURES, 1)), weekly.cumsum(axis=1)])
        futures = np.arange(_FUTURES)
        work = total.outcomes(steps := (futures + 0.5) / _FUTURES)
        week = np.minimum((done[:, 1:] < work[:, None]).sum(axis=1), weekly.shape[1] - 1)
        rates = np.where(work > done[:, -1], weekly.mean(axis=1), weekly[futures, week])
        weeks = week + (work - done[futures, week]) / np.maximum(rates, 1e-12)
        own = longest[max(longest)].outcomes(_going_with(steps, together, seed + 1)) if longest else 0
        rate, is_held_up = (
            pace.rate if isinstance(pace, Throughput) else pace,
            bool(np.mean(own > weeks) > 0.5),
        )
        return cls(start, rate, throughput, done, np.sort(np.maximum(weeks, own)), longest, is_held_up)

    def weeks_at(self, chance: float) -> float:
        return float(np.quantile(self.weeks, chance))

    def finish(self, chance: float) -> date:
        return after(self.start, float(np.ceil(7 * self.weeks_at(chance))))

    def chances_by(self, totals: Totals, due: date) -> Floats:
        """For each project in order of priority, the chance that it and all before it are done."""
        weeks, simulated = max((due - self.start).days, 0) / 7, self.done.shape[1] - 1
        if weeks >= simulated:
            capacity = self.done[:, -1] * weeks / simulated
        else:
            before, following = self.done[:, int(weeks)], self.done[:, int(weeks) + 1]
            capacity = before + (following - before) * (weeks % 1)
        in_time = np.ones(len(totals.running))
        for place, own in self.longest.items():
            in_time[place] = own.chance_within(weeks)
        enough = totals.chances_within(np.quantile(capacity, (np.arange(200) + 0.5) / 200))
        return np.asarray(enough * np.minimum.accumulate(in_time))


def _own_weeks(counted: Sequence[Outlook], start: date) -> dict[int, Range]:
    """From the start to the end of each project that takes longer than all before it, by its place.

    Tasks of a few days have none: their waiting is in the weekly rate already, and would count twice.
    """
    lengths = [
        one.duration.effort * days_in(one.scale.unit) for one in counted if one.duration and one.scale.unit
    ]
    if not lengths or np.median(lengths) < 7 * _MONTH:
        return {}
    found, longest = {}, 0.0
    for place, one in enumerate(counted):
        if one.durations and one.scale.unit:
            wait, days = max(((one.planned.terms.start or start) - start).days, 0), days_in(one.scale.unit)
            if (end := wait + days * one.durations.at(0.5)) > longest:
                curve = tuple((wait + days * duration) / 7 for duration in one.durations.curve)
                found[place], longest = Range(curve, (wait + days * one.durations.expected) / 7), end
    return found


def backlog_of(project: Project, portfolio: Portfolio, today: date) -> Backlog | None:
    """None without a capacity, unless the history has dates."""
    envelope = project.envelope
    if not portfolio.totals or not (pace := envelope.capacity or throughput_of(project.cases)):
        return None
    start = envelope.start or today
    longest, together = _own_weeks(portfolio.counted, start), 0.0
    if longest and (cloud := portfolio.counted[max(longest)].cloud):
        # A project that runs long also overruns, and takes the total with it as far as it makes up the risk.
        together = cloud.correlation * float(np.sqrt(portfolio.totals.risk_shares[max(longest)]))
    return Backlog.of(portfolio.total, pace, start, project.seed, longest, together)
