"""What the report says, worked out on a worker."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from engine import __version__
from engine.cases.profile import profile
from engine.cases.schema import Role
from engine.errors import counted
from engine.estimation.forecaster import Forecaster
from engine.estimation.what_if import Response, WhatIf
from engine.metrics import score
from engine.project.estimate import Estimate
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.recipe import ADAPTATIONS, Recipe, title_of
from engine.runtime.memo import Memo
from engine.runtime.progress import Progress
from see_gui.core import formats, sentences
from see_gui.core.wording import METRICS
from see_gui.recipe.settings import stages

_ON_FIRST_PAGE, _MOST_INPUTS = 6, 60


@dataclass(frozen=True, eq=False)
class Content:
    estimate: Estimate
    planned: PlannedProject
    unit: str
    tornado: list[Response]
    texts: dict[str, Any]


def _method(recipe: Recipe) -> str:
    how = ADAPTATIONS[recipe.adaptation].description
    return f"The past projects most like this one serve as its analogues. {how}"


def _inputs(project: Project, planned: PlannedProject, order: tuple[str, ...]) -> list[tuple[str, str, str]]:
    rows = []
    for name in sorted(order, key=lambda name: name not in planned.inputs)[:_MOST_INPUTS]:
        about = profile(project.cases, project.cases.column(name))
        span = (
            counted(len(about.choices), "value")
            if about.lowest is None
            else f"{formats.an_input(about.lowest)} to {formats.an_input(about.highest)}"
        )
        rows.append(
            (
                formats.with_unit(name, about.column.unit),
                about.column.label(sentences.spelled_input(planned.inputs.get(name))),
                span,
            )
        )
    return rows


def _accuracy(forecaster: Forecaster) -> dict[str, Any]:
    calibration = forecaster.calibration
    assert calibration is not None
    actual = forecaster.history.effort[calibration.tested]
    ours, guess = score(actual, calibration.estimates), score(actual, calibration.medians)
    rows = [
        (tip, write(getattr(ours, key)), write(getattr(guess, key)))
        for key, (_, tip, write) in METRICS.items()
        if key in ("mdmre", "pred25", "mae")
    ]
    return {"tested": formats.number(len(actual)), "measures": rows}


def gather(
    project: Project, forecaster: Forecaster, planned: PlannedProject, memo: Memo, progress: Progress
) -> Content:
    cases, unit = project.cases, project.cases.unit
    estimate, what_if = (
        forecaster.estimate(project, planned, progress),
        WhatIf(forecaster, cases, planned, progress),
    )
    effort, spread = estimate.standing(planned.override)
    others, disagrees = what_if.cross_check(estimate.effort, memo)
    check = sentences.cross_check(others, disagrees, unit)
    analogues = [
        (
            one.name,
            formats.percent(one.similarity),
            formats.measure(one.effort),
            formats.measure(one.adjusted_effort),
            f"{formats.fixed(100 * one.weight, 1)}%",
            ", ".join(one.differs_in),
        )
        for one in sorted(estimate.analogues, key=lambda one: -one.weight)
    ]
    synthetic = ["The history is synthetic example data: its projects are invented."] * cases.is_synthetic
    texts = {
        "name": planned.name,
        "day": formats.cell(datetime.combine(date.today(), datetime.min.time())),
        "unit": unit,
        "kind": "Estimate (overridden)" if planned.override else "Estimate (50/50)",
        "effort": f"{formats.number(effort)} {unit}" if planned.override else formats.amount(effort, unit),
        "figures": sentences.range_figures(spread),
        "unsupported": "" if estimate.is_supported else sentences.UNSUPPORTED,
        "accuracy": sentences.accuracy(estimate),
        "equivalents": sentences.equivalents(effort, unit, project.conversions),
        "override": planned.override
        and f"The recipe gave {formats.amount(estimate.effort, unit)}, overridden because: {planned.override.reason}.",
        "cautions": [*synthetic, *estimate.cautions, *[check] * bool(disagrees)],
        "cross_check": check,
        "leading": analogues[:_ON_FIRST_PAGE],
        "analogues": analogues,
        "analogue_count": estimate.analogue_count,
        "inputs": _inputs(project, planned, forecaster.order),
        "more_inputs": max(len(forecaster.order) - _MOST_INPUTS, 0),
        "notes": planned.notes.splitlines(),
        "left_out": planned.left_out,
        "source": cases.source or "Typed or pasted into Precedent",
        "rows": f"{formats.number(len(forecaster.history))} of {counted(len(cases), 'row')}",
        "set_aside": [
            (why, formats.number(count)) for why, count in list(cases.set_aside_counts.items())[:20]
        ],
        "afterwards": ", ".join(column.name for column in cases.columns if column.role is Role.AFTERWARDS),
        "prices": cases.may_be_priced and cases.prices and cases.prices[-1][0],
        "recipe": title_of(project.recipe_name),
        "stages": " › ".join(stages(project.recipe, len(cases.features))),
        "method": _method(project.recipe),
        "is_picked": project.recipe.features is not None,
        "version": __version__,
        "seed": project.seed,
        "fingerprint": cases.fingerprint,
        **_accuracy(forecaster),
    }
    return Content(estimate, planned, unit, what_if.tornado(), texts)
