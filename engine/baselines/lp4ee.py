"""LP4EE: Sarro and Petrozziello's non-negative weights on raw features, for the least absolute error."""

from dataclasses import dataclass

import numpy as np

from engine.baselines.reference import Reference
from engine.features.design import Design
from engine.features.history import History
from engine.recipe import REFERENCES
from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress


@dataclass(frozen=True, eq=False)
class _Lp4ee:
    design: Design
    weights: Floats

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress) -> _Lp4ee:
        linprog = lazy_import("scipy.optimize").linprog
        # Raw features keep their zero; dividing by their size only helps the solver.
        sizes, unit = np.abs(cases.values).max(axis=0), cases.effort.mean()
        design = Design.of(cases).uncentred(np.where(sizes > 0, sizes, 1))
        matrix = design.matrix(cases.values)
        # The dual programme has a constraint for each feature instead of each case; its prices are the weights.
        solved = linprog(-cases.effort / unit, A_ub=matrix.T, b_ub=np.zeros(matrix.shape[1]), bounds=(-1, 1))
        return cls(design, -solved.ineqlin.marginals * unit)

    def __call__(self, values: Floats) -> Floats:
        return self.design.matrix(values) @ self.weights


REFERENCES.add(
    "lp4ee",
    Reference(
        "LP4EE",
        "A weighted sum of the features, with the weights that give the least absolute error.",
        _Lp4ee.fit,
        most_cases=3_000,
        extrapolates=True,
    ),
    position=2,
)
