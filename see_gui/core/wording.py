"""The window's words for the engine's kinds, roles and metrics."""

from collections.abc import Callable

from engine.cases.schema import Role
from engine.evaluation.comparison import Comparison
from engine.features.direction import Direction
from engine.tables.options import Kind
from see_gui.core import formats

KINDS = {
    Kind.NUMBER: "Number",
    Kind.ORDERED: "Ordered",
    Kind.CATEGORY: "Category",
    Kind.SEVERAL: "Several categories",
    Kind.DATE: "Date",
    Kind.TEXT: "Text",
}
ROLES = {
    Role.FEATURE: "Feature",
    Role.EFFORT: "Effort",
    Role.DURATION: "Duration",
    Role.NAME: "Name",
    Role.DATE: "Date",
    Role.GROUP: "Group",
    Role.AFTERWARDS: "Known only afterwards",
    Role.IGNORED: "Ignored",
}
SHORT_ROLES = ROLES | {Role.AFTERWARDS: "Afterwards"}
DIRECTIONS = {
    Direction.AUTO: "Direction from the history",
    Direction.RISING: "More never costs less",
    Direction.FALLING: "More never costs more",
    Direction.FREE: "No direction",
}
DIRECTION_TIP = (
    "Which way the estimate may move as this input grows. By default it may only rise if the history shows effort "
    "rising with it. A recipe heeds this if it adjusts its analogues, as Recommended does."
)
UNITS = (
    "hours",
    "person-days",
    "person-weeks",
    "person-months",
    "minutes",
    "points",
    "USD",
    "EUR",
    "GBP",
    "k$",
    "k€",
    "k£",
)

# Each metric's name, its explanation, and how it is written.
METRICS: dict[str, tuple[str, str, Callable[[float], str]]] = {
    "mae": (
        "MAE",
        "Mean absolute error: how far off an estimate is on average, in the unit of effort.",
        formats.measure,
    ),
    "mse": ("MSE", "Mean squared error: it punishes large misses most.", formats.measure),
    "mmre": (
        "MMRE",
        "Mean relative error: the average miss as a share of the actual effort.",
        formats.percent,
    ),
    "mdmre": (
        "MdMRE",
        "Median relative error: half of the estimates were closer than this.",
        formats.percent,
    ),
    "pred25": ("Pred(25)", "The share of estimates within 25% of the actual effort.", formats.percent),
    "sa": ("SA", "Standardised accuracy: how much better than guessing; 0% is no better.", formats.percent),
    "total_ratio": ("Total", "All estimates added up, as a share of the actual total.", formats.percent),
}


def in_a_sentence(comparison: Comparison, unit: str, test: str = "In cross-validation") -> str:
    before, after = formats.measure(comparison.before), f"{formats.measure(comparison.after)} {unit}".strip()
    if abs(comparison.change) < 0.005:
        return f"{test} the mean error stays at about {after}."
    change = f"{formats.percent(abs(comparison.change))} {'better' if comparison.change < 0 else 'worse'}"
    chance = "" if comparison.is_clear else f", which could be chance on {comparison.cases:,} cases"
    return f"{test} the mean error goes from {before} to {after}: {change}{chance}."
