"""Trials, ranked and tested against each other."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from msgspec import Struct

from engine.errors import listed
from engine.evaluation.plans import ARMS
from engine.evaluation.significance import ALPHA, holm, interval_of_mean, signed_rank_test
from engine.evaluation.trials import Trial
from engine.metrics import Metrics, relative_errors, score
from engine.recipe import title_of
from engine.runtime.arrays import Floats

HIGHER_IS_BETTER = ("pred25", "sa")
RADAR_METRICS = ("mse", "mae", "mmre", "mdmre", "pred25")
BOX_PERCENTILES = (5, 25, 50, 75, 95)
_MOST_SPLITS = 50  # that are scored one by one; leave-one-out has a split for every case


class SplitScore(Struct, frozen=True, forbid_unknown_fields=True):
    metrics: Metrics
    features: int
    seconds: float


class Score(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    name: str
    metrics: Metrics
    mae_interval: tuple[float, float]  # 95%
    p_value: float | None  # against the best, after Holm's correction; None for the best itself
    effect: float | None  # rank-biserial: 1 if the best is closer on every case
    coverage: float | None
    box: tuple[float, float, float, float, float]  # percentiles 5, 25, 50, 75 and 95 of the relative error
    features: float | None
    seconds: float | None
    is_optimistic: bool
    estimates: tuple[float, ...]  # of the evaluation's plotted cases
    retrieved: float | None = None  # analogues for an estimate, on average
    fell_back: float | None = None  # the share of the estimates for which no local model could be fitted
    splits: tuple[SplitScore, ...] = ()

    @property
    def is_clearly_worse(self) -> bool:
        return self.p_value is not None and self.p_value < ALPHA and (self.effect or 0) > 0

    @property
    def is_more_often_closer(self) -> bool:
        """Than the method with the lowest mean error, and by more than chance."""
        return self.p_value is not None and self.p_value < ALPHA and (self.effect or 0) < 0

    @property
    def is_level(self) -> bool:
        return not self.is_clearly_worse and not self.is_more_often_closer

    @property
    def standing(self) -> str:
        if self.is_level:
            return "The best" if self.p_value is None else "Too close to call"
        return "Clearly worse" if self.is_clearly_worse else "Often closer, but larger misses"


class Gains(Struct, frozen=True, forbid_unknown_fields=True):
    """Equations 20 to 23, signed so that positive is better."""

    metric: str
    shap: float
    mixup: float
    joint: float
    synergy: float


def against_the_best(errors: Mapping[str, Floats]) -> dict[str, tuple[float, float]]:
    """For all but the method with the lowest mean error: the corrected p, and the effect size."""
    best, *others = sorted(errors, key=lambda name: errors[name].mean())
    tests = [signed_rank_test(errors[best], errors[name]) for name in others]
    corrected = holm([p_value for p_value, _ in tests])
    return {
        name: (p_value, effect) for name, p_value, (_, effect) in zip(others, corrected, tests, strict=True)
    }


class Overall(Struct, frozen=True):
    recipe: str
    mae_ratio: float  # to the best's, as a geometric mean
    p_value: float | None
    effect: float | None


def across_data_sets(scores: Sequence[Sequence[Score]]) -> list[Overall]:
    """Paired by data set, on log MAE so that each set counts alike whatever its unit."""
    by_set = [{one.name: one.metrics.mae for one in own} for own in scores]
    logs = {
        name: np.log([errors[name] + 1e-300 for errors in by_set])
        for name in by_set[0]
        if all(name in errors for errors in by_set)
    }
    if len(scores) < 2 or not logs:
        return []
    tests, lowest = against_the_best(logs), min(values.mean() for values in logs.values())
    return [
        Overall(name, float(np.exp(logs[name].mean() - lowest)), *tests.get(name, (None, None)))
        for name in sorted(logs, key=lambda name: logs[name].mean())
    ]


def error_box(trial: Trial) -> tuple[float, float, float, float, float]:
    errors = relative_errors(trial.actual, trial.estimates)
    low, lower, middle, upper, high = np.nanpercentile(errors, BOX_PERCENTILES).tolist()
    return low, lower, middle, upper, high


def split_scores(trial: Trial) -> tuple[SplitScore, ...]:
    return tuple(
        SplitScore(score(trial.actual[one.tested], one.estimates), len(one.features), one.seconds)
        for one in trial.outcomes
    )


def rank_trials(
    trials: Mapping[str, Trial], optimistic: Collection[str], plotted: slice
) -> tuple[Score, ...]:
    misses = {name: trial.misses() for name, trial in trials.items()}
    tests, scores = against_the_best(misses), []
    for name in sorted(trials, key=lambda name: misses[name].mean()):
        trial = trials[name]
        p_value, effect = tests.get(name, (None, None))
        scores.append(
            Score(
                name=name,
                metrics=trial.metrics(),
                mae_interval=interval_of_mean(misses[name]),
                p_value=p_value,
                effect=effect,
                coverage=trial.coverage(),
                box=error_box(trial),
                features=trial.features,
                seconds=trial.seconds,
                is_optimistic=name in optimistic,
                estimates=tuple(trial.mean_estimates()[plotted].tolist()),
                retrieved=trial.retrieved,
                fell_back=trial.fell_back,
                splits=split_scores(trial) if len(trial.outcomes) <= _MOST_SPLITS else (),
            )
        )
    return tuple(scores)


def ablation_gains(metrics: Mapping[str, Metrics], arms: Sequence[str] = ARMS) -> tuple[Gains, ...]:
    """Nothing unless all four arms are there."""
    found = []
    for metric in RADAR_METRICS if arms and set(arms) <= set(metrics) else ():
        baseline, *others = (getattr(metrics[arm], metric) for arm in arms)
        shap, mixup, joint = (
            value - baseline if metric in HIGHER_IS_BETTER else baseline - value for value in others
        )
        found.append(Gains(metric, shap, mixup, joint, joint - shap - mixup))
    return tuple(found)


def radar_shares(scores: Sequence[Metrics]) -> Floats:
    """Methods x metrics, with 1 for the best on each, so that a larger area is better."""
    values = np.array([[getattr(one, metric) for metric in RADAR_METRICS] for one in scores]) + 1e-12
    is_benefit = np.isin(RADAR_METRICS, HIGHER_IS_BETTER)
    return np.asarray(np.where(is_benefit, values / values.max(axis=0), values.min(axis=0) / values))


def verdict(scores: Sequence[Score], cases: int) -> str:
    best, *others = scores
    if not others:
        return f"{title_of(best.name)} was tested on {cases:,} cases."
    level = [title_of(one.name) for one in others if one.is_level]
    closer = [title_of(one.name) for one in others if one.is_more_often_closer]
    worse = [title_of(one.name) for one in others if one.is_clearly_worse]
    if not level and not closer:
        sentence = f"{title_of(best.name)} is the most accurate, by more than chance on {cases:,} cases."
    else:
        sentence = f"{title_of(best.name)} has the lowest mean error"
        sentence += (
            f", but on {cases:,} cases it cannot be told apart from {listed(level)}." if level else "."
        )
        sentence += f" Case by case, {listed(closer)} did better, but with larger misses." if closer else ""
        sentence += (
            f" {title_of(best.name) if closer else 'It'} clearly beats {listed(worse)}." if worse else ""
        )
    flattered = [title_of(one.name) for one in scores if one.is_optimistic]
    return sentence + (
        f" The score of {listed(flattered)} is optimistic: its features were picked on these cases."
        if flattered
        else ""
    )
