"""ATLM: Whigham, Owen and MacDonell's automatically transformed linear model."""

from dataclasses import dataclass, replace

import numpy as np

from engine.baselines.reference import FARTHEST, Reference
from engine.features.design import Design
from engine.features.history import History
from engine.recipe import REFERENCES
from engine.runtime.arrays import Floats
from engine.runtime.progress import Progress

_POWERS = (1.0, 0.5, 0.0)  # identity, square root, log


def _transformed(values: Floats, power: float, lowest: float) -> Floats:
    if power == 1:
        return values
    values = np.maximum(values, lowest / FARTHEST)
    return np.sqrt(values) if power else np.log(values)


def _least_skewed(values: Floats) -> float:
    def skewness(power: float) -> float:
        centred = (changed := _transformed(values, power, float(values.min()))) - changed.mean()
        return round(abs(float(np.mean((centred / (centred.std() or 1)) ** 3))), 9)

    return min(_POWERS[: 1 + int(values.min() >= 0) + int(values.min() > 0)], key=skewness)


@dataclass(frozen=True, eq=False)
class _Atlm:
    powers: list[float]
    lowest: Floats
    design: Design
    means: Floats
    slopes: Floats
    level: float
    effort_power: float

    @staticmethod
    def _apply(values: Floats, powers: list[float], lowest: Floats) -> Floats:
        return np.column_stack([_transformed(*parts) for parts in zip(values.T, powers, lowest, strict=True)])

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress) -> _Atlm:
        powers = [
            _least_skewed(v) if f.is_continuous else 1.0
            for f, v in zip(cases.features, cases.values.T, strict=True)
        ]
        lowest, effort_power = cases.values.min(axis=0), _least_skewed(cases.effort)
        changed = replace(cases, values=cls._apply(cases.values, powers, lowest))
        design, target = Design.of(changed), _transformed(cases.effort, effort_power, 0)
        means = (matrix := design.matrix(changed.values)).mean(axis=0)
        slopes = np.linalg.lstsq(matrix - means, target - target.mean(), rcond=1e-6)[0]
        return cls(powers, lowest, design, means, slopes, float(target.mean()), effort_power)

    def __call__(self, values: Floats) -> Floats:
        fitted = (
            self.level
            + (self.design.matrix(self._apply(values, self.powers, self.lowest)) - self.means) @ self.slopes
        )
        return (
            np.maximum(fitted, 0) ** (1 / self.effort_power)
            if self.effort_power
            else np.exp(np.minimum(fitted, 300))
        )


REFERENCES.add(
    "atlm",
    Reference(
        "ATLM",
        "A linear regression, after a root or a log has evened out each skewed number.",
        _Atlm.fit,
        extrapolates=True,
    ),
    position=1,
)
