"""Evaluate methods on a case base, from the splits to the verdict."""

import time
from collections.abc import Mapping
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from engine.analogy.methods import Method
from engine.cases.casebase import CaseBase
from engine.errors import InputError
from engine.evaluation.drift import check_drift
from engine.evaluation.own_estimates import OwnEstimates
from engine.evaluation.plans import ARMS, EvaluationPlan, find_arms
from engine.evaluation.scores import Gains, Score, ablation_gains, rank_trials, verdict
from engine.evaluation.splits import make_splits
from engine.evaluation.trials import Trial, run_trials
from engine.recipe import Recipe
from engine.runtime.progress import SILENT, Progress

_MOST_PLOTTED = 2_000
_BETWEEN_PARTIALS = 0.3  # seconds


class Evaluation(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    input_digest: str = ""
    protocol: str
    cases: int  # tested
    scores: Annotated[tuple[Score, ...], Meta(min_length=1)]  # the best first
    names: tuple[str, ...]  # of the plotted cases
    actual: tuple[float, ...]
    drift: str = ""
    has_drifted: bool = False
    is_finished: bool = False
    arms: tuple[str, ...] = ARMS  # the methods that make up an ablation, if there are any
    team: str = ""  # what the history shows of the team's own estimates

    def __post_init__(self) -> None:
        if any(
            len(values) != len(self.actual)
            for values in (self.names, *(one.estimates for one in self.scores))
        ):
            raise ValueError("the evaluation's cases do not match its estimates")

    @property
    def verdict(self) -> str:
        return f"{verdict(self.scores, self.cases)} {self.team}".strip()

    @property
    def gains(self) -> tuple[Gains, ...]:
        return ablation_gains({one.name: one.metrics for one in self.scores}, self.arms)


def evaluate(
    cases: CaseBase,
    methods: Mapping[str, Method],
    plan: EvaluationPlan,
    seed: int,
    progress: Progress = SILENT,
) -> Evaluation:
    """The partial results are evaluations of the splits done so far. Drift is checked with the first method."""
    if not methods:
        raise InputError("Choose at least one recipe to evaluate.")
    recipes = {name: method for name, method in methods.items() if isinstance(method, Recipe)}
    optimistic = [name for name, recipe in recipes.items() if recipe.features is not None]
    splits, told = make_splits(cases, plan.protocol, seed), 0.0
    own = OwnEstimates.of(cases, splits)

    def summary(trials: dict[str, Trial]) -> Evaluation:
        name, first = next(iter(trials.items()))
        if own is not None:
            trials = trials | own.trials(first)
        rows = cases.training.rows[first.tested]
        plotted = slice(None, None, -(-len(rows) // _MOST_PLOTTED))
        return Evaluation(
            protocol=plan.protocol.describe(),
            cases=len(rows),
            scores=rank_trials(trials, optimistic, plotted),
            names=tuple(map(cases.name_of, rows[plotted])),
            actual=tuple(first.actual[first.tested][plotted].tolist()),
            arms=find_arms(recipes),
            team=own.describe(name, first) if own else "",
        )

    for trials in run_trials(
        cases.history, splits, methods, seed, progress.part(0, 0.95), recipes if plan.checks_ranges else ()
    ):
        if time.monotonic() - told > _BETWEEN_PARTIALS:
            progress.offer(partial(summary, trials))
            told = time.monotonic()
    found = summary(trials)
    progress.partial(found)
    has_drifted, drift = check_drift(cases, next(iter(methods.values())), seed, progress.part(0.95, 1)) or (
        False,
        "",
    )
    return replace(found, drift=drift, has_drifted=has_drifted, is_finished=True)
