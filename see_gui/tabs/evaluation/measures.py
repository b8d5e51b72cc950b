"""The columns of the comparison's and the experiments' tables: what each means, and how it is written."""

from collections.abc import Callable
from typing import Any

from engine.recipe import REFERENCES
from see_gui.core import formats
from see_gui.core.wording import METRICS

GAINS = {
    "Gain in": "The measure of error. Gains in a percentage are in percentage points.",
    "SHAP": "What SHAP weights alone gain over the baseline.",
    "Mixup": "What Mixup alone gains over the baseline.",
    "Both": "What SHAP weights and Mixup together gain over the baseline.",
    "Synergy": "What both gain beyond the sum of their own gains.",
}
METHOD_TIPS = {
    "recommended": "Twenty similar projects, each adjusted for how it differs from the new one.",
    "analogy": "The mean of the three most similar projects, by every feature.",
    "mase": "Plain analogy on the features that a search for few features and a low error picks.",
    "mase-10": "MASE as its paper runs it: the best of ten evolutionary searches.",
    "sofs": "Plain analogy on the features that a genetic search for the lowest error picks.",
    "fsfs": "Plain analogy on features that are added one by one while the error falls.",
    "bsfs": "Plain analogy on the features that are left after dropping them one by one while the error falls.",
    "baseline": "A small model fitted to the most similar projects, without SHAP weights or Mixup.",
    "shap": "The ablation baseline, where features that move effort more count for more in similarity.",
    "mixup": "The ablation baseline, with synthetic projects that are blended from real ones.",
    "shap-mixup": "The ablation baseline with both SHAP weights and Mixup.",
    "own estimates": "What your teams estimated at the time.",
    "calibrated estimates": "Your teams' estimates, corrected for their usual overrun.",
}


def about_method(name: str) -> str:
    return REFERENCES[name].description if name in REFERENCES else METHOD_TIPS.get(name, "")


def _p_value(p: float) -> str:
    return formats.fixed(p, 3) if p >= 0.001 else f"<{formats.fixed(0.001, 3)}"


MEASURES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "MAE from": ("The lower end of the MAE's 95% confidence interval.", formats.measure),
    "MAE to": ("The upper end of the MAE's 95% confidence interval.", formats.measure),
    "p": (
        "Below 0.05, the difference from the best is unlikely to be chance (Wilcoxon, with Holm's correction).",
        _p_value,
    ),
    "Effect": (
        "How consistently the best is closer: 1 is on every project, 0 is no more often than not.",
        formats.fixed,
    ),
    "In range": (
        "How often the actual effort fell in the 80% range. It should be near 80%.",
        formats.percent,
    ),
    "Features": ("How many features it used, on average.", formats.measure),
    "Retrieved": ("How many analogues an estimate had, on average.", formats.measure),
    "Fell back": (
        "The share of estimates whose analogues were too few or too alike for a local model.",
        formats.percent,
    ),
    "Seconds": ("The processor time that it took to learn from one split.", formats.fixed),
} | {name: (tip, write) for name, tip, write in METRICS.values()}


_OTHER_TIPS = {
    "p": "Below 0.05, the difference is unlikely to be chance (Wilcoxon's signed-rank test).",
    "Pairs": "How many data sets or cases were compared.",
    "Better in": "In how many of them SHAP weights with Mixup had the lower error.",
    "Multiple": "Synthetic cases for each real one.",
    "Joint": GAINS["Both"],
    "Baseline": "The error without SHAP weights and without Mixup.",
    "NOFS": METHOD_TIPS["analogy"],
} | {name.upper(): METHOD_TIPS[name] for name in ("sofs", "bsfs", "fsfs", "mase")}


def about_column(name: str) -> str:
    """For an experiment's table, where a measure may stand under the name of its arm."""
    measure = name.splitlines()[-1]
    return (GAINS | {key: tip for key, (tip, _) in MEASURES.items()} | _OTHER_TIPS).get(measure, "")


def writer_for(name: str) -> Callable[[float], str]:
    """The papers print their measures as fractions, to three decimals."""
    if name in ("p", "Fell back", "Retrieved", "Features"):
        return MEASURES[name][1]
    return lambda value: formats.fixed(value, 3) if abs(value) < 100 else formats.measure(value)
