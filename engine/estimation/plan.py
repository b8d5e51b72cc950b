"""All the planned work against its budget and its date, and as tables."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import pandas as pd

from engine import __version__
from engine.errors import InputError
from engine.estimation.backlog import Backlog, backlog_of
from engine.estimation.forecaster import Forecaster
from engine.estimation.outlook import Outlook, Timing, outlooks
from engine.estimation.portfolio import CONFIDENCE, Portfolio, reach
from engine.estimation.scheduler import Scheduler
from engine.estimation.shared_overrun import shared_overrun
from engine.features.words import terms_of
from engine.project.estimate import Analogue, Estimate
from engine.project.planned import PlannedProject, Uncertain
from engine.project.project import Project
from engine.recipe import title_of
from engine.runtime.arrays import Floats
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import SILENT, Progress


def fit_for(
    project: Project, planned: Sequence[PlannedProject], progress: Progress = SILENT
) -> tuple[Forecaster | None, Scheduler | None]:
    """Work that is all judged needs no history."""
    if project.cases.obstacle and all(one.judgement for one in planned):
        return None, None
    return Forecaster.fit(project, progress).checked_for_drift(project, progress), Scheduler.fit(
        project, progress
    )


def estimate_all(
    project: Project,
    planned: Sequence[PlannedProject],
    forecaster: Forecaster | None,
    progress: Progress = SILENT,
) -> list[Estimate]:
    def estimate(one: PlannedProject) -> Estimate:
        progress.check()
        if (stored := project.current_estimate(one)) and stored.range:
            return stored
        if forecaster is None:
            raise InputError(f"{one.name} has no judgement yet, and the history cannot estimate it.")
        return forecaster.estimate(project, one, progress.muted())

    estimates = []
    for found in parallel_map(estimate, planned):
        estimates.append(found)
        progress.report(len(estimates) / len(planned), "Estimating every planned project")
    return estimates


def _most_like(title: str, estimate: Estimate) -> dict[str, object]:
    """The analogue whose title is closest to the item's."""
    words = set(terms_of(title))

    def closeness(one: Analogue) -> float:
        theirs = set(terms_of(one.title))
        return (len(words & theirs) / len(words | theirs) + 0.1) * one.similarity

    nearest = max((one for one in estimate.analogues if words and one.title), key=closeness, default=None)
    return {
        "Most like": nearest and f"{nearest.title} ({nearest.name})".strip(),
        "Which took": nearest and nearest.effort,
    }


@dataclass(frozen=True, eq=False)
class PortfolioPlan:
    project: Project
    portfolio: Portfolio
    backlog: Backlog | None
    today: date
    # For each counted project, the chance that it and all before it fit.
    within_budget: Floats | None
    by_due_date: Floats | None

    @classmethod
    def of(cls, project: Project, portfolio: Portfolio, today: date) -> PortfolioPlan:
        envelope, totals = project.envelope, portfolio.totals
        backlog = backlog_of(project, portfolio, today)
        return cls(
            project,
            portfolio,
            backlog,
            today,
            portfolio.chances_within(envelope.budget) if envelope.budget and totals else None,
            backlog.chances_by(totals, envelope.due) if backlog and totals and envelope.due else None,
        )

    @classmethod
    def make(
        cls,
        project: Project,
        estimates: Sequence[Estimate],
        timed: Sequence[Timing],
        forecaster: Forecaster | None,
        today: date,
        progress: Progress = SILENT,
    ) -> PortfolioPlan:
        """`estimates` and `timed` are those of the project's planned work."""
        found = outlooks(project, project.planned, estimates, timed)
        return cls.of(
            project, Portfolio.of(found, shared_overrun(project, forecaster), project.seed, progress), today
        )

    @property
    def history_cautions(self) -> list[str]:
        """What holds for every project that the history estimates, once."""
        estimates = (part for one in self.portfolio.outlooks for part in (one.estimate, one.duration) if part)
        return list(dict.fromkeys(caution for one in estimates for caution in one.history_cautions))

    def _own_row(self, one: Outlook) -> dict[str, object]:
        planned, efforts, durations = one.planned, one.efforts, one.durations
        odds, team, finish = one.odds(self.today), one.team(), one.finish(CONFIDENCE)
        return {
            "Project": planned.name,
            "50/50": one.estimate.effort,
            "Override": planned.override and planned.override.effort,
            "Expected": efforts.expected,
            "P10": efforts.at(0.1),
            "P80": efforts.at(0.8),
            "P90": efforts.at(0.9),
            "Scenario of": planned.scenario_of,
            "Cautions": " ".join(one.estimate.own_cautions),
            "Unit": self.project.cases.unit,
            "Counted": "yes" if planned.is_counted else "no",
            "Title": (title := self.project.title_of(planned)),
            **_most_like(title, one.estimate),
            "Basis": "Judgement" if planned.judgement else "History",
            "Priority": planned.terms.priority,
            "Chance of override": one.chance_of_override,
            "Duration": one.duration and one.duration.effort,
            "Duration P10": durations and durations.at(0.1),
            "Duration P80": durations and durations.at(0.8),
            "Duration P90": durations and durations.at(0.9),
            "Duration unit": durations and one.scale.label,
            "Team": team and team.middle,
            "Finish at P80": finish and pd.Timestamp(finish),
            "Budget": odds.budget,
            "Chance of budget": odds.chance_budget,
            "Deadline": odds.deadline,
            "Chance of deadline": odds.chance_deadline,
            "Chance of both": odds.chance_both,
        }

    @cached_property
    def projects_table(self) -> pd.DataFrame:
        """In the order of the list. Of the columns after the cautions, those that say nothing are left out."""
        portfolio = self.portfolio
        table = pd.DataFrame(map(self._own_row, portfolio.outlooks))
        names = [one.planned.name for one in portfolio.counted]
        for title, values in {
            "Share of risk": portfolio.totals.risk_shares if portfolio.totals else None,
            "Running P80": portfolio.totals.running_at(CONFIDENCE) if portfolio.totals else None,
            "Fits the budget": self.within_budget,
            "Done by the date": self.by_due_date,
        }.items():
            table[title] = (
                np.nan if values is None else table["Project"].map(dict(zip(names, values, strict=True)))
            )
        table["Override"] = table["Override"].astype(float)
        later = table.columns[table.columns.get_loc("Unit") :]
        return table.drop(columns=[name for name in later if table[name].replace("", None).isna().all()])

    def _total_table(self) -> pd.DataFrame:
        portfolio, project, unit = self.portfolio, self.project, self.project.cases.unit
        rows: list[tuple[str, object, str]] = [("Projects counted", len(portfolio.counted), "")]
        if portfolio.totals:
            total = portfolio.total
            rows += [("Total, 50/50", total.at(0.5), unit), ("Total, expected", total.expected, unit)]
            rows += [(f"Total, P{chance}", total.at(chance / 100), unit) for chance in (10, 80, 90)]
            rows.append(("Contingency, from 50/50 to P80", portfolio.contingency, unit))
        if self.within_budget is not None:
            rows.append(("Budget", project.envelope.budget, unit))
            rows.append(("Chance of fitting the budget", float(self.within_budget[-1]), ""))
            rows.append(("Projects that the budget reaches at 80%", reach(self.within_budget), ""))
        if backlog := self.backlog:
            rows.append(("Rate", backlog.rate, f"{unit} a week".strip()))
            rows += [
                (f"Done, P{chance}", pd.Timestamp(backlog.finish(chance / 100)), "") for chance in (50, 80)
            ]
        if self.by_due_date is not None:
            rows.append((f"Projects done by {project.envelope.due} at 80%", reach(self.by_due_date), ""))
        rows += [
            ("Overruns shared", portfolio.shared.correlation, portfolio.shared.source),
            ("History", project.cases.source, ""),
            ("Recipe", title_of(project.recipe_name), ""),
            ("Made", pd.Timestamp(self.today), f"Precedent {__version__}"),
        ]
        if year := project.cases.price_year:
            rows.append(("At the prices of", year, ""))
        rows += [("Caution", caution, "") for caution in self.history_cautions]
        return pd.DataFrame(rows, columns=["Figure", "Value", "Unit"])

    def _inputs_table(self) -> pd.DataFrame:
        planned = [one.planned for one in self.portfolio.outlooks]
        columns: list[tuple[str, Sequence[object]]] = [("Project", [one.name for one in planned])]
        for column in self.project.cases.features:
            cells = [one.inputs.get(column.name) for one in planned]
            if any(cell is not None for cell in cells):
                title = f"{column.name} ({column.unit})" if column.unit else column.name
                columns.append(
                    (title, [str(cell) if isinstance(cell, Uncertain) else cell for cell in cells])
                )
        remarks: dict[str, Sequence[object]] = {
            "Judgement": [one.judgement and str(one.judgement.effort) for one in planned],
            "Why overridden": [one.override and one.override.reason for one in planned],
            "Notes": [one.notes or None for one in planned],
        }
        columns += [(title, cells) for title, cells in remarks.items() if any(cells)]
        titles, cells_by_column = zip(*columns, strict=True)
        return pd.DataFrame(zip(*cells_by_column, strict=True), columns=list(titles))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "Estimates": self.projects_table,
            "Total": self._total_table(),
            "Inputs": self._inputs_table(),
        }
