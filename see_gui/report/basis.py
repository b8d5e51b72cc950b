"""What both reports say about the history, the method and its accuracy."""

from collections.abc import Iterator

from engine import __version__
from engine.analyses.productivity import productivity
from engine.cases.descriptions import size_columns
from engine.cases.schema import Role
from engine.cases.targets import DURATION
from engine.errors import counted, listed
from engine.estimation.forecaster import Forecaster
from engine.estimation.scheduler import Scheduler
from engine.metrics import score
from engine.project.project import Project
from engine.ranges.calibration import Calibration
from engine.recipe import ADAPTATIONS, title_of
from see_gui.core import formats, odds_sentences, sentences
from see_gui.recipe.settings import stages
from see_gui.report import drawings
from see_gui.report.blocks import Block, Figures, Heading, Paragraph, Table

SYNTHETIC = "The history is synthetic example data: its projects are invented."
THREE_POINTS = (
    "A judgement gives a low, a likely and a high figure, which are read as a 10%, a 50% and a 90% chance of being "
    "enough. Nothing has tested them, and people's ranges tend to be too narrow."
)


def say(*parts: str) -> Paragraph:
    return Paragraph(" ".join(filter(None, parts)))


def trend(project: Project) -> Iterator[Block]:
    cases = project.cases
    if not cases.obstacle and size_columns(cases) and (found := productivity(cases)).ends:
        yield Heading("Productivity")
        yield Paragraph(odds_sentences.trend(found, cases.unit))
        yield Figures([drawings.productivity(found, cases.unit)])


def _history(project: Project) -> Paragraph:
    cases = project.cases
    afterwards = [formats.readable(column.name) for column in cases.columns if column.role is Role.AFTERWARDS]
    aside = [f"{formats.number(count)} ({why})" for why, count in cases.set_aside_counts.items()]
    return say(
        f"{cases.source or 'A typed or pasted table'}: {formats.number(int(cases.usable.sum()))} of "
        f"{counted(len(cases), 'row')} were used.",
        f"Set aside: {listed(aside, 6)}." * bool(aside),
        sentences.prices(cases),
        f"Not used, because they are known only afterwards: {listed(afterwards, 8)}." * bool(afterwards),
    )


def _scores(calibration: Calibration, unit: str) -> Iterator[list[str]]:
    actual = calibration.history.effort[calibration.tested]
    for guesses in (calibration.estimates, calibration.medians):
        found = score(actual, guesses)
        yield [formats.percent(found.mdmre), formats.percent(found.pred25), formats.short(found.mae, unit)]


def method(
    project: Project, forecaster: Forecaster, scheduler: Scheduler | None, remark: str = ""
) -> Iterator[Block]:
    cases, calibration = project.cases, forecaster.calibration
    assert calibration is not None
    yield Heading("Data and method")
    yield _history(project)
    yield say(
        "The past projects most like a planned one serve as its analogues.",
        ADAPTATIONS[project.recipe.adaptation].description,
        "Ranges come from errors on past projects that the method had not seen, with the same inputs unknown.",
        "Duration is learned from the same inputs and the estimated effort. The chance of keeping to both a budget and "
        "a deadline comes from pairs of those errors." * bool(scheduler),
        *forecaster.findings,
    )
    yield Heading("Measured accuracy")
    yield say(
        f"{counted(len(calibration.tested), 'past project')} were estimated, each without knowing its outcome.",
        "As far as possible, each was estimated from earlier ones alone." * calibration.is_in_time_order,
        "The features were picked on these same projects, so the figures are optimistic."
        * (project.recipe.features is not None),
        remark,
    )
    names = [odds_sentences.quantity(cases.unit), *["Duration"] * bool(scheduler)]
    rows = [
        *_scores(calibration, cases.unit),
        *(_scores(scheduler.calibration, cases.for_target(DURATION).unit) if scheduler else ()),
    ]
    columns = dict(zip(("Typical error", "Within 25%", "Mean error"), zip(*rows, strict=True), strict=True))
    yield Table.of(
        {
            "Estimate": [
                f"{name}, {how}" for name in names for how in ("by this method", "by guessing the median")
            ],
            **columns,
        }
    )


def provenance(project: Project, *, uses_history: bool) -> Paragraph:
    if not uses_history:
        return Paragraph(f"Made with Precedent {__version__}.", is_muted=True)
    steps = " › ".join(stages(project.recipe, len(project.cases.features)))
    return Paragraph(
        f"To reproduce it: Precedent {__version__}, recipe {title_of(project.recipe_name)} ({steps}), "
        f"seed {project.seed}, data fingerprint {project.cases.fingerprint}.",
        is_muted=True,
    )
