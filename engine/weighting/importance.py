"""Feature weights from SHAP values: equations 2 to 5 of the SHAP-Mixup paper."""

from dataclasses import dataclass

import numpy as np

from engine.features.history import History
from engine.learners.families import FAMILIES, Learner
from engine.recipe import WEIGHTINGS, Weighting
from engine.runtime.arrays import Floats
from engine.runtime.progress import SILENT, Progress
from engine.weighting.explainer import Explainer

_SVR_BUDGET = 2e9  # multiplications; explaining a model from outside costs far more than walking its trees


@dataclass(frozen=True, eq=False)
class Attribution:
    """SHAP values of some cases, and what they were worked out from."""

    learner: Learner
    background: Floats
    cases: History
    values: Floats  # cases x features, in the unit of effort

    @property
    def importance(self) -> Floats:
        return np.asarray(np.abs(self.values).mean(axis=0))

    @property
    def variability(self) -> Floats:
        return np.asarray(np.abs(self.values).std(axis=0))

    def weights(self, weighting: Weighting) -> Floats:
        """All zero if the model found nothing. A kind that does not use SHAP gets the importances."""
        score = WEIGHTINGS[weighting.kind].shap_scores
        scores = score(self, weighting) if score else self.importance
        return scores / (scores.sum() or 1)


def shap_attribution(
    cases: History, weighting: Weighting, seed: int, progress: Progress = SILENT
) -> Attribution:
    """For cases without gaps."""
    progress.report(0, "Fitting the model that SHAP explains")
    learner, random = Learner.fit(weighting.family, cases, seed, progress), np.random.default_rng(seed)
    rows, size = weighting.most_cases, min(weighting.background, len(cases))
    draws = weighting.draws if size < len(cases) else 1
    if not FAMILIES[weighting.family].is_trees:
        width = len(cases.features)
        affordable = _SVR_BUDGET / ((4 * width + 64) * (width + 20) * max(len(learner.model.support_), 1))
        rows = int(np.clip(affordable / 10, 12, rows))
        size, draws = int(np.clip(affordable / rows, 2, size)), 1
    explained = cases.sample(rows, seed)
    backgrounds = [
        cases.values[np.sort(random.choice(len(cases), size, replace=False))] for _ in range(draws)
    ]
    values = [
        Explainer(learner, background).values(
            explained.values, progress.part(draw / draws, (draw + 1) / draws)
        )
        for draw, background in enumerate(backgrounds)
    ]
    # What is left of rounding must not count as an importance, which equation 4 would then blow up.
    mean = np.mean(values, axis=0)
    return Attribution(
        learner, backgrounds[0], explained, np.where(np.abs(mean) > 1e-9 * learner.spread, mean, 0.0)
    )
