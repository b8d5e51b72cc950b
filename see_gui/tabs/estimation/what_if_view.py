"""What would change the estimate: each input, other methods, and scenarios side by side."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from engine.cases.editing import set_direction
from engine.estimation.forecaster import Forecaster
from engine.estimation.what_if import Response, WhatIf
from engine.features.direction import Direction
from engine.project.estimate import Estimate
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.runtime.memo import Memo
from engine.runtime.progress import Progress
from see_gui.charts.responses import ResponseCurve, Tornado
from see_gui.core import formats, sentences
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.spelling import Spelling
from see_gui.core.wording import DIRECTION_TIP, DIRECTIONS
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.view import View
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import Choice, button, column, holder, set_look, split
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView


@dataclass(frozen=True, eq=False)
class Findings:
    effort: float
    tornado: list[Response]
    curve: Response
    scenarios: pd.DataFrame
    others: tuple[dict[str, float], list[str]] | None = None


def _scenario_table(
    scenarios: list[PlannedProject], estimates: list[Estimate], spelling: Spelling
) -> pd.DataFrame:
    unit = spelling.cases.unit
    names = dict.fromkeys(name for one in scenarios for name in one.inputs)
    differing = [name for name in names if len({one.inputs.get(name) for one in scenarios}) > 1]
    has_override = any(one.override for one in scenarios)
    titles = [formats.with_unit("Estimate", unit), "Against the first", *["Override"] * has_override]
    columns = {" ": [*titles, *map(formats.readable, differing), *sentences.RANGE_TIPS]}
    for one, estimate in zip(scenarios, estimates, strict=True):
        columns[one.name] = [
            formats.amount(estimate.effort),
            formats.factor(estimate.effort / estimates[0].effort),
            *[formats.number(one.override.effort) if one.override else ""] * has_override,
            *(spelling(name, one.inputs.get(name)) for name in differing),
            *sentences.range_figures(estimate.range).values(),
        ]
    return pd.DataFrame(columns)


def _find(
    project: Project,
    forecaster: Forecaster,
    planned: PlannedProject,
    feature: str,
    memo: Memo,
    progress: Progress,
) -> Findings:
    what_if, base = WhatIf(forecaster, project.cases, planned, progress), planned.scenario_of or planned.name
    scenarios = [one for one in project.planned if base in (one.name, one.scenario_of)]
    estimates = [forecaster.estimate(project, one, progress) for one in scenarios]
    effort = estimates[scenarios.index(planned)].effort
    parts = (
        effort,
        what_if.tornado(),
        what_if.curve(feature),
        _scenario_table(scenarios, estimates, Spelling(project.cases)),
    )
    progress.partial(Findings(*parts))
    return Findings(*parts, what_if.cross_check(effort, memo))


class WhatIfView(View):
    def __init__(
        self, context: Context, forecasting: Forecasting, add_scenario: Callable[[], object]
    ) -> None:
        self.findings: LiveResult[Findings] = LiveResult(
            context.jobs, "what if", "Trying other inputs", forecasting.changed.emit
        )
        self.feature = Choice("Input", chosen=lambda _: self.refresh())
        self.direction = Choice("Direction", DIRECTIONS, self._set_direction)
        self.direction.setToolTip(formats.tip(DIRECTION_TIP))
        self.tornado, self.curve = Tornado(), ResponseCurve("Estimate against", self.feature)
        self.curve.complete_heading(self.feature)
        self.curve.body.addWidget(self.direction)
        self.cross_check = Notice(look="note")
        self.add_scenario = button(
            "Add a scenario", add_scenario, "A copy of this project whose inputs you can change", "link"
        )
        self.scenarios = TableCard(
            "Scenarios", TableView("Scenarios", FrameModel()), context.jobs, self.add_scenario
        )
        self.scenarios.view.setSortingEnabled(False)
        below = split(
            (split((self.tornado, 520), (self.curve, 430)), 320), (self.scenarios, 200), vertical=True
        )
        super().__init__(context, forecasting, holder(column(self.cross_check, (below, 1))))

    def _set_direction(self, direction: Direction) -> None:
        change = partial(set_direction, names=[self.feature.value], direction=direction)
        self.document.edit_cases("change a direction", change)

    def _show_direction(self, forecaster: Forecaster) -> None:
        chosen = self.document.cases.column(self.feature.value)
        self.direction.setVisible(chosen.may_have_direction and forecaster.pipeline.trend is not None)
        found = DIRECTIONS[forecaster.direction_of(chosen.name)].lower()
        says = {Direction.AUTO: f"From the history: {found}"} if chosen.direction is Direction.AUTO else {}
        self.direction.offer(DIRECTIONS | says)
        self.direction.show_value(chosen.direction)

    def refresh(self) -> None:
        forecaster, project, planned = (
            self.forecasting.forecaster,
            self.document.project,
            self.forecasting.planned,
        )
        if planned.judgement:
            self.findings.forget()
            self.show_empty(
                "This project is judged", "Its inputs do not move a judgement, so there is nothing to try."
            )
            return
        if forecaster is None:
            self.findings.forget()
        else:
            self.feature.offer({name: formats.readable(name) for name in forecaster.varied})
            self._show_direction(forecaster)
            inputs = (forecaster, project.planned, planned.name, self.feature.value, project.cases.unit)
            self.findings.follow(
                inputs, partial(_find, project, forecaster, planned, self.feature.value, self.context.memo)
            )
        found, unit = self.findings.result, project.cases.unit
        if not self.can_show(found is not None, self.findings.failure) or found is None:
            return
        spelling = self.spelling
        self.tornado.show_responses(found.tornado, found.effort, spelling)
        self.curve.show_responses([found.curve], found.effort, spelling)
        self.scenarios.view.source.set_frame(found.scenarios)
        self.scenarios.view.fit_columns()
        others = sentences.cross_check(*found.others, unit) if found.others else "Cross-checking…"
        set_look(self.cross_check, "caution" if found.others and found.others[1] else "note")
        self.cross_check.say(f"The estimate is {formats.amount(found.effort, unit)}. {others}")
