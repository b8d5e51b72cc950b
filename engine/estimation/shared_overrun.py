"""How far the projects of one period overran together."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.cases.schema import Role
from engine.estimation.forecaster import Forecaster
from engine.estimation.joint import normal_scores
from engine.project.project import Project
from engine.runtime.arrays import Floats, Ints
from engine.tables.options import Kind

ASSUMED = 0.3
_FEWEST_PERIODS, _FEWEST_CASES = 3, 15
_PERIODS = {"year": "Y", "quarter": "Q", "month": "M"}


@dataclass(frozen=True)
class SharedOverrun:
    correlation: float
    source: str  # "chosen", "history" or "assumed"
    periods: int = 0
    period: str = ""


def intraclass_correlation(scores: Floats, periods: Ints) -> float:
    """By the one-way analysis of variance, for groups of unequal size."""
    sizes, count = np.bincount(periods), len(scores)
    means = np.bincount(periods, scores) / sizes
    between = sizes @ (means - scores.mean()) ** 2 / (len(sizes) - 1)
    within = np.sum((scores - means[periods]) ** 2) / (count - len(sizes))
    size = (count - sizes @ sizes / count) / (len(sizes) - 1)
    return float((between - within) / (between + (size - 1) * within))


def measured_overrun(project: Project, forecaster: Forecaster | None) -> SharedOverrun:
    """From the errors on unseen cases, by the longest period of which there are enough."""
    cases, calibration = project.cases, forecaster.calibration if forecaster else None
    date = cases.with_role(Role.DATE)
    if calibration is None or date is None:
        return SharedOverrun(ASSUMED, "assumed")
    history = calibration.history
    rows = cases.training.rows[history.rows[calibration.tested]]
    errors = np.log(history.effort[calibration.tested] / calibration.estimates)
    for period, code in _PERIODS.items():
        when = (
            cases.frame[date.name].iloc[rows].dt.to_period(code)
            if date.kind is Kind.DATE
            else cases.years[rows]
        )
        codes = pd.factorize(when)[0]
        kept = (codes >= 0) & (np.bincount(codes + 1)[codes + 1] > 1)
        distinct, periods = np.unique(codes[kept], return_inverse=True)
        if (count := len(distinct)) >= _FEWEST_PERIODS and len(periods) >= _FEWEST_CASES:
            # Every estimate also shares the error of the model's own level.
            found = max(intraclass_correlation(normal_scores(errors[kept]), periods), 0) + 1 / len(history)
            # A few periods may all have been calm, so the assumption counts as one more.
            return SharedOverrun(
                round(min((count * found + ASSUMED) / (count + 1), 1), 2), "history", count, period
            )
    return SharedOverrun(ASSUMED, "assumed")


def shared_overrun(project: Project, forecaster: Forecaster | None) -> SharedOverrun:
    if project.shared_overrun is None:
        return measured_overrun(project, forecaster)
    return SharedOverrun(project.shared_overrun, "chosen")
