"""The columns of the comparison's and the experiments' tables: what each means, and how it is written."""

from collections.abc import Callable
from typing import Any

from see_gui.core import formats
from see_gui.core.wording import METRICS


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
