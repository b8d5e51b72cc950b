"""Durations, the joint chance and backlog dates, on cases that the forecast has not seen."""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from engine.cases import editing
from engine.cases.cells import plain_value
from engine.cases.schema import Role
from engine.cases.targets import DURATION
from engine.estimation.outlook import outlooks, timings
from engine.estimation.plan import PortfolioPlan, estimate_all, fit_for
from engine.estimation.portfolio import reach
from engine.estimation.shared_overrun import shared_overrun
from engine.project.planned import PlannedProject
from engine.project.project import Project
from tests.benchmarks.harness import TARGETS, figure, geometric_mean, heading, line
from tests.data import imported

HISTORIES = {
    "kemerer.arff": None,
    "isbsg10.arff": "S_effort",
    "maxwell.arff": None,
    "desharnais.arff": None,
    "seera.xlsx": None,
    "kitchenham.arff": None,
    "ebspm.xlsx": "Actual_cost_EUR",
    "china.arff": None,
}
LEVELS = (0.3, 0.5, 0.7, 0.9)  # of the budgets and deadlines that are tried, in every pair
MOST_CUTS, MOST_TASKS, LEARNED_FROM = 5, 150, 500  # for each team, backlog and fit


def as_planned(cases, rows):
    records = cases.frame[[column.name for column in cases.features]].iloc[rows].to_dict("records")
    inputs = ({name: plain_value(cell) for name, cell in record.items()} for record in records)
    return [
        PlannedProject(str(row), {name: value for name, value in known.items() if value is not None})
        for row, known in zip(rows, inputs, strict=True)
    ]


def unseen(cases, repeats):
    """Each case's outlook from the other four fifths, its effort and duration, and their median duration."""
    timed = cases.for_target(DURATION)
    rows = np.flatnonzero(timed.usable)
    for seed in range(repeats):
        for train, test in KFold(5, shuffle=True, random_state=seed).split(rows):
            project = Project(editing.exclude_rows(cases, rows[test].tolist(), "held out"))
            planned = as_planned(cases, rows[test])
            forecaster, scheduler = fit_for(project, planned)
            found = outlooks(
                project,
                planned,
                estimate_all(project, planned, forecaster),
                timings(project, planned, scheduler),
            )
            for row, outlook in zip(rows[test], found, strict=True):
                yield outlook, cases.effort[row], timed.effort[row], np.median(timed.effort[rows[train]])


def schedule_trials(cases):
    rows = []
    for outlook, effort, duration, median in unseen(cases, 1 if len(cases) > 300 else 3):
        efforts, durations, balanced = outlook.efforts, outlook.durations, outlook.balanced()
        limits = [(efforts.at(first), durations.at(second)) for first in LEVELS for second in LEVELS]
        odds = [outlook.odds_of(*pair) for pair in limits]
        rows.append(
            {
                "error": abs(outlook.duration.effort - duration),
                "median": abs(median - duration),
                "held": durations.at(0.1) <= duration <= durations.at(0.9),
                "on_curve": effort <= balanced[0] and duration <= balanced[1],
                "said": [one.chance_both for one in odds],
                "product": [one.chance_budget * one.chance_deadline for one in odds],
                "kept": [effort <= budget and duration <= deadline for budget, deadline in limits],
            }
        )
    return pd.DataFrame(rows)


def backlog_trial(cases, days, cut, size):
    """The next `size` tasks that the team finished, forecast from what it had finished by the cut."""
    past, later = (days[chosen].sort_values(kind="stable") for chosen in (days <= cut, days > cut))
    project = Project(editing.exclude_rows(cases, later.index.tolist(), "not finished yet"))
    recent = Project(editing.exclude_rows(project.cases, past.index[:-LEARNED_FROM].tolist(), "old"))
    planned = as_planned(cases, later.index[:size].to_numpy())
    forecaster, scheduler = fit_for(recent, planned)
    project = replace(
        project, planned=tuple(planned), shared_overrun=shared_overrun(recent, forecaster).correlation
    )
    estimates, timed = estimate_all(recent, planned, forecaster), timings(recent, planned, scheduler)
    plan, ended = PortfolioPlan.make(project, estimates, timed, None, cut.date()), later.iloc[size - 1].date()
    backlog = plan.backlog
    promised = reach(backlog.chances_by(plan.portfolio.totals, backlog.finish(0.5)))
    return {
        "The 50/50 date": ended <= backlog.finish(0.5),
        "The P80 date": ended <= backlog.finish(0.8),
        "The 80% range": backlog.finish(0.1) <= ended <= backlog.finish(0.9),
        "What fits by the 50/50 date, at 80%": not promised
        or later.iloc[promised - 1].date() <= backlog.finish(0.5),
    }


def backlog_trials(cases, team):
    """A backlog has as many tasks as the team lately did in four weeks. Cuts are at least 12 weeks apart."""
    finished = cases.frame[cases.with_role(Role.DURATION).name]
    own = np.flatnonzero((cases.frame["team_key"] == team) & cases.usable & finished.notna())
    cases = editing.delete_rows(cases, np.setdiff1d(np.arange(len(cases)), own).tolist(), for_good=False)
    days = finished.iloc[own].dt.normalize().reset_index(drop=True)
    cuts = pd.date_range(days.min() + pd.Timedelta(weeks=12), days.max(), freq="84D")
    sizes = {cut: min(days.between(cut - pd.Timedelta(days=83), cut).sum() // 3, MOST_TASKS) for cut in cuts}
    cuts = [cut for cut, size in sizes.items() if 10 <= size <= (days > cut).sum()]
    return [backlog_trial(cases, days, cut, sizes[cut]) for cut in cuts[:: -(-len(cuts) // MOST_CUTS) or 1]]


def durations_report():
    yield heading("History", "Cases", "MAE over the median's", "80% range held", "70% joint level held")
    trials = {}
    for name, effort in HISTORIES.items():
        cases = imported(name, effort)
        found = trials[name] = schedule_trials(cases)
        shares = (f"{found[key].mean():.0%}" for key in ("held", "on_curve"))
        count = int(cases.for_target(DURATION).usable.sum())
        yield line(name, count, float(found["error"].mean() / found["median"].mean()), *shares)
    pooled = pd.concat(trials.values())
    said, product, kept = (np.concatenate(pooled[key].tolist()) for key in ("said", "product", "kept"))
    yield heading("Chance of both", "Said", "Happened", "The two chances multiplied")
    for low in np.arange(0, 1, 0.2):
        chosen = (said >= low) & (said < low + 0.2)
        yield line(
            f"{low:.0%} to {low + 0.2:.0%}", *(f"{one[chosen].mean():.0%}" for one in (said, kept, product))
        )
    ratio = geometric_mean(one["error"].mean() / one["median"].mean() for one in trials.values())
    held, joint = pooled["held"].mean(), pooled["on_curve"].mean()
    yield TARGETS
    yield figure("MAE over the median's, geometric mean", f"{ratio:.3f}", "at most 0.82", ratio <= 0.82)
    yield figure("80% ranges held", f"{held:.1%}", "77% to 84%", 0.77 <= held <= 0.84)
    yield figure("70% joint level held", f"{joint:.1%}", "65% to 75%", 0.65 <= joint <= 0.75)


def backlog_report():
    cases = imported("CESAW_task_fact.csv")
    by_team = [backlog_trials(cases, team) for team in cases.frame["team_key"].dropna().unique()]
    trials = pd.DataFrame(trial for own in by_team for trial in own)
    yield heading(f"{len(trials)} backlogs of {sum(map(bool, by_team))} teams", "Held")
    for promise, held in trials.items():
        yield line(promise, f"{held.sum()} ({held.mean():.0%})")


def report():
    yield from durations_report()
    yield from backlog_report()
