"""SHAP weights: what they are on this history, and the button that adopts them."""

from functools import partial

import pandas as pd
from msgspec.structs import replace

from engine.analyses.shap_analysis import ShapAnalysis, analyse_shap, compare_families
from engine.errors import counted
from engine.recipe import Weighting
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.theme import TIGHT
from see_gui.recipe.adopt import adopt
from see_gui.recipe.preview import Previews, PreviewTable
from see_gui.recipe.settings import FAMILIES, SHAP_KINDS
from see_gui.tabs.selection.shap_charts import MOST_FEATURES, Beeswarm, CaseHeatmap, FamilyHeatmap, WeightBars
from see_gui.tabs.tab import Tab
from see_gui.widgets.basics import (
    Card,
    Choice,
    button,
    column,
    holder,
    label,
    row,
    shrinkable,
    split,
)
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.table import export

_PURPOSE = (
    "SHAP measures how far each feature moves each past project's effort. Features that move it more "
    "can then count for more when analogues are chosen."
)
_STATUS_TIP = (
    "Export has every feature. The cases are those that the recipe learns from, or a sample of them: without rows "
    "that it takes for slips, and with its synthetic ones."
)
_KINDS_TIP = (
    "By magnitude, a feature counts as much as it moves effort. By stability, as in the paper, that is divided by "
    "how much it varies between cases."
)


class ShapView(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._is_wanted = self._compares = False
        # What is shown while the recipe has no SHAP weights. The paper's own, by stability, can give a negligible
        # feature as much weight as size.
        self._trial = Weighting(kind="magnitude")
        self.previews = Previews(context, "shap", self._refresh_if_visible)
        self.changes = PreviewTable()
        self._changes_card = Card(
            label("If you use these weights", "heading"), (self.changes, 1), spacing=TIGHT
        )
        self.analysis: LiveResult[ShapAnalysis] = LiveResult(
            self.jobs, "shap", "Working out SHAP values", self._refresh_if_visible
        )
        self.shares: LiveResult[pd.DataFrame] = LiveResult(
            self.jobs, "families", "Comparing the model families", self._refresh_if_visible
        )
        self.family = Choice(
            "Model", FAMILIES, lambda family: self._change(replace(self.weighting, family=family))
        )
        self.kind = Choice(
            "Weights", SHAP_KINDS, lambda kind: self._change(replace(self.weighting, kind=kind))
        )
        self.export = button(
            "Export…", self._export, "Save the weights and SHAP values for Excel or as CSV", "link"
        )
        self.use = button(
            "Use these weights", self._use, "Make the recipe compare projects with these weights", "primary"
        )
        self.status = shrinkable(label(look="muted", tip=_STATUS_TIP))
        self.family.setToolTip(formats.tip("The kind of model whose estimates SHAP explains."))
        self.kind.setToolTip(formats.tip(_KINDS_TIP))
        self.tools = holder(
            row((self.status, 1), label("Model"), self.family, self.kind, self.export, self.use)
        )
        self.compare = button(
            "Compare the five", self._compare, "Work out the importance under every model family", "link"
        )
        self.families = FamilyHeatmap(
            "Importance under each model",
            self.compare,
            tip="Each feature's share of the importance, by kind of model.",
        )
        self.charts = (
            WeightBars(
                "Importance and weight", tip="Importance is how far a feature moves effort, on average."
            ),
            Beeswarm(
                "Each case's SHAP value", tip="A dot for each project: how far that feature moved its effort."
            ),
            CaseHeatmap("Cases by features", tip="The same SHAP values, with a column for each project."),
            self.families,
        )
        top = split((self.charts[0], 440), (self.charts[1], 440), (self._changes_card, 360))
        bottom = split((self.charts[2], 620), (self.charts[3], 620))
        self.page = OrEmpty(split((top, 280), (bottom, 280), vertical=True))
        self.setLayout(column(self.page))

    @property
    def weighting(self) -> Weighting:
        own = self.document.project.recipe.weighting
        return own if own.uses_shap else self._trial

    def refresh(self) -> None:
        project, weighting, memo = self.document.project, self.weighting, self.context.memo
        self.family.show_value(weighting.family)
        self.kind.show_value(weighting.kind)
        self._is_wanted |= project.recipe.weighting.uses_shap
        for tool in (self.use, self.export):
            tool.setVisible(False)
        self.status.clear()
        if self.is_blocked(self.page):
            return
        if not self._is_wanted:
            self.page.show_empty(
                "How much should each feature count?", _PURPOSE, "Work out SHAP weights", self.start
            )
            return
        recipe = project.recipe
        input_digest = project.input_digest(recipe.features, recipe.search, recipe.imputation, recipe.mixup)
        self.analysis.follow((input_digest, weighting), partial(analyse_shap, project, weighting, memo))
        if self._compares:
            self.shares.follow(
                (input_digest, replace(weighting, kind="equal", family="svr")),
                partial(compare_families, project, weighting, memo),
            )
        if (
            not self.page.show_state(self.analysis, "Working out SHAP values…", _PURPOSE)
            or self.analysis.result is None
        ):
            return
        self.use.setVisible(not recipe.weighting.uses_shap)
        self._changes_card.setVisible(not recipe.weighting.uses_shap)
        if not recipe.weighting.uses_shap:
            previews = self.previews.of([replace(recipe, weighting=weighting)])
            self.changes.show_previews(
                ["With them"], previews, project.cases.unit, failure=self.previews.failure
            )
        self.export.show()
        cases, features = self.analysis.result.values.shape
        top = f"The top {MOST_FEATURES} of " * (features > MOST_FEATURES)
        self.status.setText(f"{top}{counted(features, 'feature')}, on {counted(cases, 'case')}.")
        self.compare.setVisible(not self._compares or self.shares.failure is not None)
        self.families.show_shares(self.shares.result)
        for chart in self.charts:
            chart.show_analysis(self.analysis.result, project.cases.unit)

    def start(self) -> None:
        self._is_wanted = True
        self.refresh()

    def _compare(self) -> None:
        self._compares = True
        self.shares.retry()

    def _change(self, weighting: Weighting) -> None:
        self._trial, recipe = weighting, self.document.project.recipe
        if recipe.weighting.uses_shap:
            self.document.set_recipe("change the weights", replace(recipe, weighting=weighting))
        self.refresh()

    def _use(self) -> None:
        adopt(self.previews, replace(self.document.project.recipe, weighting=self.weighting), "these weights")

    def _export(self) -> None:
        if found := self.analysis.result:
            values = pd.DataFrame(found.values, pd.Index(found.names, name="Case"), found.cases.names)
            tables = {"Weights": found.table, "SHAP values": values.reset_index(allow_duplicates=True)}
            if self.shares.result is not None:
                tables["Families"] = self.shares.result.rename(columns=FAMILIES).reset_index(names="Feature")
            export(self, self.jobs, "SHAP weights", lambda: tables)
