"""What the team itself estimated, where a column holds that."""

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.runtime.arrays import Floats

FEWEST_ESTIMATES = 3
_FARTHEST = np.log(4)  # from the actuals as a rule; beyond that it is in another unit


def find_own_estimate(table: pd.DataFrame, effort: Floats, *, in_money: bool = False) -> str | None:
    """By its name, and by being in the unit of effort. Of several, the best filled."""
    filled, is_named = {}, naming.is_own_cost_estimate if in_money else naming.is_own_estimate
    for name, dtype in table.dtypes.items():
        if dtype.kind in "iuf" and is_named(str(name)):
            values = table[name].to_numpy(dtype=float, na_value=np.nan)
            known = values > 0
            if known.sum() >= FEWEST_ESTIMATES and abs(np.log(overrun(values, effort))) < _FARTHEST:
                filled[str(name)] = known.sum()
    return max(sorted(filled), key=filled.__getitem__, default=None)


def overrun(estimates: Floats, effort: Floats) -> float:
    """The median of actual over estimated effort, for the cases that have an estimate."""
    known = estimates > 0
    return float(np.median(effort[known] / estimates[known])) if known.any() else 1.0


def describe_overrun(estimates: Floats, effort: Floats) -> str:
    factor, among = (
        overrun(estimates, effort),
        f"the median of {np.count_nonzero(estimates > 0):,} past projects",
    )
    if abs(factor - 1) < 0.025:
        return f"Your teams' own estimates are as often too high as too low ({among})."
    return f"Your teams run {abs(factor - 1):.0%} {'over' if factor > 1 else 'under'} their own estimates ({among})."
