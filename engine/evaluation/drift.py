"""Whether the past still predicts the present."""

import numpy as np

from engine.analogy.methods import Method
from engine.analogy.stages import Stages
from engine.cases.casebase import CaseBase
from engine.cases.schema import Role
from engine.cases.targets import EFFORT
from engine.errors import InputError
from engine.evaluation.significance import ALPHA, signed_rank_test
from engine.evaluation.splits import Protocol, make_splits
from engine.evaluation.trials import run_trials
from engine.recipe import ADAPTATIONS, Recipe
from engine.runtime.progress import SILENT, Progress
from engine.trend.drift import Drift

_FEWEST_CASES, _FEWEST_TESTED = 20, 8
_NOTABLE = 1.15  # a smaller shift is not worth acting on, however certain


def describe_correction(drift: Drift) -> str:
    return (
        f"Estimates are corrected for drift: the same project takes {abs(np.expm1(drift.today)):.0%} "
        f"{'more' if drift.today > 0 else 'less'} effort today than it used to."
    )


def check_drift(
    cases: CaseBase, method: Method, seed: int, progress: Progress = SILENT
) -> tuple[bool, str] | None:
    """Estimates the latest 40% from what came before. None without enough dates, and for durations.

    A recipe with a trend says what it has corrected, if anything.
    """
    if cases.target != EFFORT or cases.with_role(Role.DATE) is None or cases.usable.sum() < _FEWEST_CASES:
        return None
    if isinstance(method, Recipe) and ADAPTATIONS[method.adaptation].uses_trend:
        drift = Stages(method, cases.history, seed, progress).linear_trend.drift
        if drift and drift.is_notable:
            return True, describe_correction(drift)
    try:
        splits = make_splits(cases, Protocol(scheme="time", test_share=0.4, folds=2), seed)
    except InputError:
        return None
    *_, trials = run_trials(cases.history, splits, {"": method}, seed, progress)
    trial = trials[""]
    actual, estimated = np.log(trial.actual[trial.tested]), np.log(trial.mean_estimates())
    if len(actual) < _FEWEST_TESTED:
        return None
    factor = float(np.exp(np.median(actual - estimated)))
    if 1 / _NOTABLE < factor < _NOTABLE or signed_rank_test(actual, estimated)[0] >= ALPHA:
        return False, f"The latest {len(actual):,} projects show no clear drift."
    return True, (
        f"The history has drifted: the latest {len(actual):,} projects typically took {abs(factor - 1):.0%} "
        f"{'more' if factor > 1 else 'less'} effort than earlier ones suggest. Consider a filter on recent projects."
    )
