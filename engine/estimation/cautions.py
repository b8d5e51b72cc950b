"""Reasons not to trust an estimate."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from engine.analogy.novelty import Novelty
from engine.cases.casebase import CaseBase
from engine.cases.cells import Value
from engine.errors import counted, listed, quoted
from engine.features.history import History
from engine.project.estimate import Doubt, Estimate
from engine.ranges.calibration import FEWEST_FOR_PROMISE, Calibration
from engine.runtime.arrays import Floats
from engine.tables.labels import as_text
from engine.trend.screening import Suspect

_MOST_SUSPECTS = 3
_IN_BRIEF = {  # the gravest first
    Doubt.NOTHING_KNOWN: "nothing is known",
    Doubt.OUT_OF_RANGE: "beyond the history",
    Doubt.REMOTE: "no close match",
    Doubt.NEW_VALUE: "a new value",
    Doubt.FEW_ANALOGUES: "few matches",
}
FELL_BACK = (
    Doubt.FEW_ANALOGUES,
    "The analogues are too few or too alike for a local model, so this is their weighted mean.",
)


def in_brief(estimate: Estimate) -> str:
    """The gravest of a project's own cautions, in a few words."""
    return next((words for doubt, words in _IN_BRIEF.items() if doubt in estimate.doubts), "")


def about_inputs(
    cases: History, novelty: Novelty, inputs: Mapping[str, Value], values: Floats
) -> Iterator[tuple[Doubt, str]]:
    higher, lower = [], []
    for column, (feature, value) in enumerate(zip(cases.features, values, strict=True)):
        given, name = inputs.get(feature.name), quoted(feature.name)
        if given is None:
            continue
        if np.isnan(value):
            yield Doubt.NEW_VALUE, f"{quoted(given)} is not on the scale of {name}, so it counts as unknown."
        elif feature.is_unseen(value):
            yield Doubt.NEW_VALUE, f"No past project has {quoted(given)} as its {name}."
        elif feature.is_ordered and value > novelty.highest[column]:
            higher.append(name)
        elif feature.is_ordered and value < novelty.lowest[column]:
            lower.append(name)
    for names, side in ((higher, "higher"), (lower, "lower")):
        if names:
            verb = "is" if len(names) == 1 else "are"
            yield Doubt.OUT_OF_RANGE, f"{listed(names)} {verb} {side} than in any past project."
    if np.isnan(values).all():
        yield (
            Doubt.NOTHING_KNOWN,
            "Nothing that the recipe uses is known yet, so this is only a typical project.",
        )
    elif novelty.is_remote(values):
        yield Doubt.REMOTE, "No past project is close to this one."


def about_history(calibration: Calibration) -> Iterator[str]:
    if not calibration.beats_median:
        yield (
            "On this history the recipe does no better than guessing its median. A measure of size that is known at "
            "the start, such as function points or your own first estimate, would help most; so would more projects."
        )
    if (count := len(calibration.history)) < FEWEST_FOR_PROMISE:
        yield f"With only {count} past projects, the range is a rough guide: it cannot promise to hold 8 times in 10."


def about_suspects(cases: CaseBase, suspects: Sequence[Suspect], is_screened: bool) -> Iterator[str]:
    """Only a recipe with a trend sets them aside for its estimate; every recipe does for its range."""
    for suspect in suspects[:_MOST_SUSPECTS]:
        row = int(cases.training.rows[suspect.row])
        name = cases.name_of(row)
        name = name.lower() if name == f"Row {row + 1}" else f"{quoted(name)} (row {row + 1})"
        if suspect.feature is None:
            times = float(f"{max(suspect.factor, 1 / suspect.factor):.2g}")
            fault = (
                f"its effort is about {times:,.0f} times {'more' if suspect.factor > 1 else 'less'} than its"
            )
            fault, remedy = f"{fault} inputs suggest", "The row is left out."
        else:
            value = cases.frame[suspect.feature].iloc[row]
            fault = f"its {quoted(suspect.feature)} of {as_text(value)} is unlike all the others"
            remedy = "That cell counts as unknown."
        yield f"Check {name} for a typing error: {fault}. {remedy if is_screened else ''}".strip()
    if (more := len(suspects) - _MOST_SUSPECTS) > 0:
        yield f"{counted(more, 'more cell')} of the history {'looks' if more == 1 else 'look'} as unlikely."
