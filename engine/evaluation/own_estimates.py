"""The team's own estimates as references: as they were, and corrected for the usual overrun."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.cases.casebase import CaseBase
from engine.cases.own_estimate import describe_overrun, find_own_estimate, overrun
from engine.cases.schema import Role
from engine.cases.targets import EFFORT
from engine.evaluation.splits import Split
from engine.evaluation.trials import Trial
from engine.recipe import title_of
from engine.runtime.arrays import Floats

OWN, CALIBRATED = "own estimates", "calibrated estimates"
_NEARLY_ALL = 0.9


@dataclass(frozen=True, eq=False)
class OwnEstimates:
    """For the usable cases."""

    given: Floats  # NaN where there is none
    actual: Floats
    calibrated: Floats  # repeats x cases. A case without an estimate gets the median effort

    @classmethod
    def of(cls, cases: CaseBase, splits: Sequence[Split]) -> OwnEstimates | None:
        """The column need not be a feature. Each split learns the overrun from its own training cases."""
        names = [column.name for column in cases.columns if column.role is not Role.EFFORT]
        table = cases.at_latest_prices(cases.frame[names].select_dtypes(float)[cases.usable])
        actual = cases.training.effort
        if (
            cases.target != EFFORT
            or (name := find_own_estimate(table, actual, in_money=cases.is_in_money)) is None
        ):
            return None
        given = table[name].where(table[name] > 0).to_numpy()
        calibrated = np.full((splits[-1].repeat + 1, len(actual)), np.nan)
        for split in splits:
            estimates = given[split.test] * overrun(given[split.train], actual[split.train])
            calibrated[split.repeat, split.test] = np.nan_to_num(
                estimates, nan=float(np.median(actual[split.train]))
            )
        return cls(given, actual, calibrated)

    def trials(self, like: Trial) -> dict[str, Trial]:
        """On the cases that it has tested."""
        found = {CALIBRATED: self.calibrated}
        if np.mean(self.given > 0) >= _NEARLY_ALL:
            found[OWN] = np.nan_to_num(self.given, nan=float(np.nanmedian(self.given)))
        untested = np.isnan(like.estimates)
        return {name: Trial.of(self.actual, np.where(untested, np.nan, one)) for name, one in found.items()}

    def describe(self, name: str, trial: Trial) -> str:
        """Where only some cases have an estimate, the fair comparison is on those."""
        said, compared = describe_overrun(self.given, self.actual), ~np.isnan(trial.estimates + self.given)
        if np.all(self.given > 0) or not compared.any():
            return said
        ours, calibrated, own = (
            np.abs(np.broadcast_to(one - self.actual, compared.shape))[compared].mean() + 1e-12
            for one in (trial.estimates, self.calibrated, self.given)
        )
        return (
            f"{said} On those alone, {title_of(name)} has {ours / own:.0%} of your teams' mean error, and "
            f"{ours / calibrated:.0%} of that of their calibrated estimates."
        )
