"""Design to cost: how much scope a budget buys."""

from dataclasses import dataclass

import numpy as np

from engine.cases.casebase import CaseBase
from engine.cases.descriptions import size_columns
from engine.cases.leaks import rank_correlation
from engine.cases.schema import Column
from engine.estimation.forecaster import Forecaster
from engine.project.planned import PlannedProject
from engine.runtime.arrays import Floats
from engine.runtime.progress import SILENT, Progress

_POINTS, _BEYOND = 48, 2.0  # sizes tried, and how far past the history's smallest and largest
_GOES_WITH_SIZE, _LEAST_RISE = 0.5, 1.1


@dataclass(frozen=True)
class Purchase:
    column: Column
    size: float
    bound: int = 0  # -1 if the budget does not reach even this size, and 1 if it goes beyond it


@dataclass(frozen=True, eq=False)
class CostOfScope:
    """The P80 budget at each size."""

    column: Column
    sizes: Floats
    budgets: Floats

    @classmethod
    def of(
        cls, forecaster: Forecaster, cases: CaseBase, planned: PlannedProject, progress: Progress = SILENT
    ) -> CostOfScope | None:
        """Other amounts that go with size, such as screens beside function points, shrink and grow with it."""
        history, calibration = forecaster.history, forecaster.calibration
        sizes = [one for one in size_columns(cases) if one.name in forecaster.order]
        if not sizes or calibration is None or planned.judgement:
            return None
        column = min(sizes, key=lambda one: one.name not in planned.inputs)
        own, main = forecaster.encode(planned), history.names.index(column.name)
        seen = history.values[:, main]
        amounts = [name for name in (*(one.name for one in sizes), history.own_estimate) if name]
        scaled = [
            place
            for place in history.columns_of(amounts)
            if rank_correlation(history.values[:, place], seen) > _GOES_WITH_SIZE
        ]
        base = own[main] if own[main] > 0 else np.median(seen[seen > 0])
        tried = np.geomspace(
            min(seen[seen > 0].min() / _BEYOND, base), max(np.nanmax(seen) * _BEYOND, base), _POINTS
        )
        tried = np.union1d(tried, [base])
        variants = np.tile(own, (len(tried), 1))
        variants[:, scaled] *= (tried / base)[:, None]
        variants[:, main] = tried
        efforts = forecaster.pipeline.predict(variants, progress, forecaster.barred(cases, planned))
        factors = [
            one.factors(np.array([0.8]))[0] for one in calibration.spreads(variants, efforts, progress)
        ]
        # Below the history's sizes the range widens, which is no reason to build more.
        budgets = np.minimum.accumulate((efforts * factors)[::-1])[::-1]
        # A budget can also rise only because the range widens, and then less scope would save nothing.
        is_rising = all(one[-1] > _LEAST_RISE * one[0] for one in (efforts, budgets))
        return cls(column, tried, budgets) if is_rising else None

    def bought_by(self, budget: float) -> Purchase:
        size = np.exp(np.interp(np.log(budget), np.log(self.budgets), np.log(self.sizes)))
        return Purchase(
            self.column, float(size), int(budget > self.budgets[-1]) - int(budget < self.budgets[0])
        )
