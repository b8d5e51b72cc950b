"""Many planned projects at once, and the range of their total."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.project.estimate import Estimate, Range
from engine.project.planned import PlannedProject
from engine.ranges.spread import CHANCES
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import SILENT, Progress

_DRAWS = 20_000


def simulate_total(ranges: Sequence[Range], shared: float, seed: int, progress: Progress = SILENT) -> Range:
    """`shared` is the correlation between the projects' luck: 0 if overruns are independent, 1 if all share them."""
    ndtri = lazy_import("scipy.special").ndtri
    random, scores = np.random.default_rng(seed), ndtri(CHANCES)
    common = np.sqrt(shared) * ndtri((np.arange(_DRAWS) + 0.5) / _DRAWS)
    totals = np.zeros(_DRAWS)
    for one in ranges:
        progress.check()
        totals += np.exp(
            np.interp(
                common + np.sqrt(1 - shared) * random.standard_normal(_DRAWS), scores, np.log(one.curve)
            )
        )
    # The expected values were calibrated on totals, so the more projects there are, the more they set the level.
    expected, shares = sum(one.expected for one in ranges), np.array([one.expected for one in ranges])
    totals *= (expected / totals.mean()) ** (1 - (shares @ shares) / expected**2)
    return Range(tuple(np.quantile(totals, CHANCES).tolist()), expected)


def estimates_table(planned: Sequence[PlannedProject], estimates: Sequence[Estimate]) -> pd.DataFrame:
    """Ranges are those of the figure that stands: the override, where there is one."""
    rows = []
    for one, estimate in zip(planned, estimates, strict=True):
        spread = estimate.standing(one.override)[1]
        figures = (
            [spread.expected, spread.at(0.1), spread.at(0.8), spread.at(0.9)] if spread else [np.nan] * 4
        )
        override = one.override.effort if one.override else np.nan
        rows.append(
            (
                one.name,
                estimate.effort,
                override,
                *figures,
                one.scenario_of or "",
                " ".join(estimate.cautions),
            )
        )
    return pd.DataFrame(
        rows,
        columns=["Project", "50/50", "Override", "Expected", "P10", "P80", "P90", "Scenario of", "Cautions"],
    )
