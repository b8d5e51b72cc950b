"""The Evaluation tab."""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np
from PySide6.QtCore import QTimer

from engine.analyses.adoption import advise
from engine.analyses.evaluation import (
    ablation_table,
    evaluate_project,
    evaluation_tables,
    is_current_for,
)
from engine.cases.targets import TARGETS
from engine.estimation.scheduler import has_durations
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.experiments import ExperimentName
from engine.evaluation.experiments.presets import EXPERIMENTS
from engine.evaluation.plans import PRESETS, EvaluationPlan
from engine.recipe import title_of
from see_gui.charts.actual_estimated import ActualEstimated
from see_gui.core.context import Context
from see_gui.tabs.evaluation.charts import ErrorBoxes, Radar
from see_gui.tabs.evaluation.experiment_view import ExperimentView
from see_gui.tabs.evaluation.plan_dialog import PlanDialog
from see_gui.tabs.evaluation.ranking import Ranking, gains_table
from see_gui.tabs.stored_result import StoredResult
from see_gui.tabs.tab import Tab
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import Choice, button, column, holder, label, row, shrinkable, split
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.table import TableCard, export

_TURN_MS = 50
_PURPOSE = (
    "Each method estimates your past projects without being told their effort. You see which does best on your "
    "history, and whether the difference is more than chance."
)
_EXPERIMENTS = {name: f"{one.paper} paper: {one.title}" for name, one in EXPERIMENTS.items()}


class EvaluationTab(Tab):
    title = "Evaluation"
    help_page = "evaluation"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._stored: StoredResult[Evaluation] = StoredResult(context, "evaluation", self._refresh_if_visible)
        self._shown: Evaluation | None = None
        self._is_current = False
        self.preset = Choice("What to compare", chosen=self._choose)
        self.preset.setMinimumWidth(360)
        self.preset.setMaxVisibleItems(20)
        self.target = Choice("What to estimate", {one.name: one.title for one in TARGETS.values()}, self._aim)
        self.customise = button("Customise…", self._customise, "Choose the methods and the splits", "link")
        self.status = shrinkable(label(look="muted"))
        self.export = button("Export…", self._export, "Save every table for Excel or as CSV", "link")
        self.run = button("Run again", self.start)
        self.tools = holder(
            row(self.preset, self.target, self.customise, (self.status, 1), self.export, self.run)
        )
        self.stale, self.verdict, self.drift = (
            Notice(actions={"Run again": self.start}),
            Notice(look="note"),
            Notice(),
        )
        self.ranking = Ranking(self._use)
        self.boxes, self.scatter, self.radar = (
            ErrorBoxes(
                "Spread of errors",
                tip="The box holds half of the errors, the line nine in ten, and the mark is the median.",
            ),
            ActualEstimated(),
            Radar(
                "Five measures: larger is better",
                tip="Each measure of the best four methods, as a share of the best value.",
            ),
        )
        self.ablation = TableCard("Ablation: above zero is better", gains_table(), self.jobs)
        self.ablation.export_button.hide()
        charts = split((self.boxes, 470), (self.scatter, 400), (self.radar, 380))
        results = split((split((self.ranking, 720), (self.ablation, 530)), 255), (charts, 245), vertical=True)
        self.page = OrEmpty(holder(column(self.stale, self.verdict, self.drift, (results, 1), spacing=6)))
        self._experiment: ExperimentName | None = None  # shown in place of the comparison
        self._body = column(self.tools, (self.page, 1), spacing=6)
        self.setLayout(self._body)
        self.ranking.chosen.connect(self._show_selected)
        self.ranking.folded.connect(self._show_radar)

    @property
    def found(self) -> Evaluation | None:
        return self._stored.result

    @cached_property
    def experiments(self) -> ExperimentView:
        """Built when one is first chosen."""
        view = ExperimentView(self.context)
        self._body.addWidget(view, 1)
        return view

    def refresh(self) -> None:
        plan, plans = self.document.project.plan, {plan: name for name, plan in PRESETS.items()}
        self.preset.offer({**plans, plan: plans.get(plan, "Your own comparison"), **_EXPERIMENTS})
        self.preset.show_value(self._experiment or plan)
        self.tools.setEnabled(not self.document.cases.obstacle)
        self.target.show_value(self.document.project.evaluated_cases.target.name)
        self.target.setVisible(self._experiment is None and has_durations(self.document.cases))
        for part in (self.customise, self.export, self.run, self.page):
            part.setVisible(self._experiment is None)
        if self._experiment:
            self.status.setText("")
        else:
            self._show_comparison()

    def _show_comparison(self) -> None:
        project, found, is_running = self.document.project, self.found, self._stored.is_running
        is_current = self._is_current = found is not None and is_current_for(project, found)
        self.run.setVisible(found is not None)
        self.run.setEnabled(not is_running)
        self.export.setVisible(is_current)
        self.status.setText(f"By {found.protocol if found else project.plan.protocol.describe()}.")
        if self.is_blocked(self.page):
            return
        if found is None:
            action = ("", None) if is_running else ("Compare on my history", self.start)
            self.page.show_empty(
                "Testing…" if is_running else "How accurate is it on your history?", _PURPOSE, *action
            )
            return
        self.page.show_content()
        self.stale.say(
            "" if is_current else "Out of date: the cases, the recipe or the comparison have changed since."
        )
        so_far = "" if found.is_finished else "So far: " if is_running else "Stopped early. So far: "
        self.verdict.say(
            f"{so_far}{found.verdict} {'' if found.has_drifted else found.drift}" if is_current else ""
        )
        self.drift.say(found.drift if found.has_drifted and is_current else "")
        if found is not self._shown:
            self._shown = found
            self.ablation.setVisible(bool(found.gains))
            self.ablation.view.source.set_frame(ablation_table(found))
        self.ranking.show_evaluation(found, self._unit)
        for turn, draw in enumerate((self._show_boxes, self._show_selected, self._show_radar), start=1):
            if is_running:  # the job takes its share of the processor, so all at once would be a long pause
                QTimer.singleShot(_TURN_MS * turn, self, draw)
            else:
                draw()

    def _show_boxes(self) -> None:
        self.boxes.show_evaluation(self._shown)

    def _show_radar(self) -> None:
        self.radar.setVisible(self.ranking.shows_all)
        self.radar.show_evaluation(self._shown)

    @property
    def _unit(self) -> str:
        """Old figures may be of another quantity, so they get none."""
        return self.document.project.evaluated_cases.unit if self._is_current else ""

    def _show_selected(self) -> None:
        if found := self._shown:
            score = self.ranking.selected or found.scores[0]
            self.scatter.heading.setText(f"{title_of(score.name)}: actual against estimated")
            self.scatter.show_estimates(
                np.array(found.actual), np.array(score.estimates), found.names.__getitem__, self._unit
            )
            self.ranking.show_advice(advise(self.document.project, found, self.ranking.selected))

    def start(self) -> None:
        self._stored.start("Evaluating", partial(evaluate_project, self.document.project))

    def _choose(self, preset: EvaluationPlan | ExperimentName) -> None:
        was_comparing = self._experiment is None
        self._experiment = preset if isinstance(preset, str) else None
        if self._experiment:
            self.experiments.show_experiment(self._experiment)
        if self._experiment or not was_comparing:
            self.experiments.setVisible(self._experiment is not None)
        if isinstance(preset, EvaluationPlan) and preset != self.document.project.plan:
            self._choose_plan(preset)
        self.refresh()

    def _aim(self, target: str) -> None:
        self.document.edit("change the evaluation", lambda project: replace(project, evaluated=target))
        self.start()

    def _choose_plan(self, plan: EvaluationPlan) -> None:
        self.document.edit("change the evaluation", lambda project: replace(project, plan=plan))
        self.start()

    def _customise(self) -> None:
        dialog = PlanDialog(self, self.document)
        dialog.accepted.connect(self.start)
        dialog.open()

    def _use(self) -> None:
        advice = self._shown and advise(self.document.project, self._shown, self.ranking.selected)
        if advice and advice.recipe:
            self.document.set_recipe("choose a recipe", advice.recipe)
            self.document.announced.emit(f"The recipe is now {advice.name}. Undo brings the old one back.")

    def _export(self) -> None:
        if found := self.found:
            export(self, self.jobs, "Evaluation", partial(evaluation_tables, found))
