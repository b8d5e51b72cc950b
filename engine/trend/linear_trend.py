"""The linear part of the trend, on the log scale that suits each feature."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from engine.features.history import History
from engine.features.log_scale import LogScale
from engine.runtime.arrays import Floats
from engine.runtime.memo import cached_property
from engine.runtime.progress import SILENT, Progress
from engine.trend.linear import LinearModel, fit_linear


@dataclass(frozen=True, eq=False)
class LinearTrend:
    """The linear part alone, which is cheap, and enough to say what matters and what lies outside the history."""

    scale: LogScale
    logs: History
    model: LinearModel

    @classmethod
    def fit(cls, cases: History, seed: int, progress: Progress = SILENT) -> LinearTrend:
        scale = LogScale.of(cases)
        logs = replace(cases, values=scale.apply(cases.values))
        return cls(scale, logs, fit_linear(logs, scale.is_logged, scale.offset == 0, seed, progress))

    def effects(self, logs: Floats) -> Floats:
        """Projects x features: the linear model's SHAP values."""
        return self.model.design.by_feature(self.model.columns(logs) * self.model.slopes)

    @cached_property
    def importance(self) -> Floats:
        return np.asarray(np.abs(self.effects(self.logs.values[self.model.learned_from])).mean(axis=0))

    @property
    def order(self) -> tuple[str, ...]:
        """The features, the most important first."""
        return tuple(self.logs.names[column] for column in np.argsort(-self.importance, kind="stable"))

    @cached_property
    def _extent(self) -> tuple[Floats, Floats]:
        measured, values = self.logs.is_ordered, self.logs.values
        return np.where(measured, values.min(axis=0), -np.inf), np.where(measured, values.max(axis=0), np.inf)

    def uncertainty(self, values: Floats) -> tuple[Floats, Floats]:
        """How unsure the model is in units of its noise, and how much log effort it adds outside the history."""
        logs = self.scale.apply(values)
        columns = self.model.columns(logs)
        inside = self.model.columns(np.clip(logs, *self._extent))
        return self.model.uncertainty(columns), (columns - inside) @ self.model.slopes
