"""Does a change of recipe help? Cross-validate both, and answer in a sentence."""

from dataclasses import dataclass

from engine.cases.casebase import CaseBase
from engine.evaluation.significance import ALPHA, signed_rank_test
from engine.evaluation.splits import make_splits, quick_protocol
from engine.evaluation.trials import run_trials
from engine.recipe import Recipe
from engine.runtime.arrays import Floats
from engine.runtime.progress import SILENT, Progress


@dataclass(frozen=True)
class Comparison:
    before: float  # mean absolute errors
    after: float
    p_value: float
    cases: int

    @property
    def change(self) -> float:
        return self.after / self.before - 1 if self.before else 0.0

    @property
    def is_clear(self) -> bool:
        return self.p_value < ALPHA


def compare_recipes(
    cases: CaseBase, before: Recipe, after: Recipe, seed: int, progress: Progress = SILENT
) -> Comparison:
    splits = make_splits(cases, quick_protocol(cases), seed)
    *_, trials = run_trials(cases.history, splits, {"before": before, "after": after}, seed, progress)
    return compare_misses(trials["before"].misses(), trials["after"].misses())


def compare_misses(old: Floats, new: Floats) -> Comparison:
    p_value, effect = signed_rank_test(new, old)
    # The ranks can favour one recipe while a few large projects give the other the lower mean.
    agrees = (effect > 0) == (new.mean() < old.mean())
    return Comparison(float(old.mean()), float(new.mean()), p_value if agrees else 1.0, len(old))
