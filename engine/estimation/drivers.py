"""Why this number: SHAP values, as steps from a typical project to the estimate."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from engine.analogy.stages import Stages
from engine.cases.cells import Value
from engine.errors import counted
from engine.features.history import History
from engine.features.kinds.text import text_columns
from engine.project.estimate import Driver
from engine.recipe import ADAPTATIONS
from engine.runtime.arrays import Floats
from engine.trend.trend import Trend
from engine.weighting.explainer import Explainer

_MOST_NAMED = 5
WORDING = "The wording"
DRIFT = "Drift over time"


@dataclass(frozen=True, eq=False)
class Explanation:
    """Explains the model behind a recipe's SHAP weights, in effort; or else the trend, in factors."""

    cases: History
    model: Explainer | Trend

    @classmethod
    def of(cls, stages: Stages) -> Explanation:
        if stages.recipe.weighting.uses_shap and not ADAPTATIONS[stages.recipe.adaptation].uses_trend:
            return cls(stages.real, Explainer(stages.attribution.learner, stages.attribution.background))
        return cls(stages.real, stages.trend)

    @property
    def multiplies(self) -> bool:
        return isinstance(self.model, Trend)

    def drivers(self, values: Floats, inputs: Mapping[str, Value], effort: float) -> tuple[Driver, ...]:
        unknown = np.isnan(values)
        if isinstance(self.model, Trend):
            base, shares = self.model.shap_values(values)
        else:
            base, shares = (
                self.model.base,
                self.model.values(np.where(unknown, self.cases.typical, values)[None])[0],
            )
        texts = [column for column in text_columns(self.cases) if not unknown[column]]
        if texts:  # a title and its description are one bar
            shares[texts] = [float(shares[texts].sum()), *[0.0] * len(texts[1:])]
        order = [
            column
            for column in np.argsort(-np.abs(shares), kind="stable")
            if not unknown[column] and column not in texts[1:]
        ]
        # Unknown inputs get a bar of their own only where what is inferred for them matters.
        is_notable = abs(shares[unknown].sum()) > 0.05 * np.abs(shares).sum()
        named = [column for place, column in enumerate(order) if place < _MOST_NAMED or column in texts]
        minor = [column for column in order if column not in named] + (
            [] if is_notable else np.flatnonzero(unknown & (shares != 0)).tolist()
        )
        steps = [
            (WORDING, None, shares[column])
            if column in texts
            else (self.cases.names[column], inputs.get(self.cases.names[column]), shares[column])
            for column in named
        ]
        if minor:
            steps.append((counted(len(minor), "other input"), None, shares[minor].sum()))
        if is_notable:
            steps.append(("Unknown inputs, inferred", None, shares[unknown].sum()))
        if isinstance(self.model, Trend) and (drift := self.model.linear_trend.drift):
            steps.append((DRIFT, None, drift.today))
            base -= drift.today
        levels = base + np.cumsum([0, *(share for _, _, share in steps)])
        path = [*(np.exp(levels.clip(-300, 300)) if self.multiplies else levels).tolist(), effort]
        is_stepped = isinstance(self.model, Trend) and self.model.points
        last = "Analogues, and the usual values" if is_stepped else "The analogues' own results"
        names = [*((name, value) for name, value, _ in steps), (last, None)]
        return tuple(
            Driver(name, value, path[place], path[place + 1]) for place, (name, value) in enumerate(names)
        )
