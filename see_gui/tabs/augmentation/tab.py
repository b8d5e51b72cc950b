"""The Augmentation tab."""

from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import Qt

from engine.analyses.augmentation import Augmented, augment
from engine.evaluation.comparison import Comparison, compare_recipes
from engine.recipe import Mixup, Recipe
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.wording import in_a_sentence
from see_gui.recipe.settings import MIXUP
from see_gui.tabs.augmentation.charts import BeforeAndAfter, CasePlane
from see_gui.tabs.tab import Tab
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import STRETCH, Card, button, column, label, split
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.frame_model import DISPLAY, FrameModel
from see_gui.widgets.settings_form import SettingsForm
from see_gui.widgets.table import TableCard, TableView

_PURPOSE = (
    "Mixup blends pairs of similar past projects into synthetic ones, so that a small history has more analogues "
    "to offer. It adds no new knowledge, so check here whether it helps on yours."
)


class _Synthetic(FrameModel):
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        heading = super().headerData(section, orientation, role)
        return formats.readable(heading) if role == DISPLAY and isinstance(heading, str) else heading


class AugmentationTab(Tab):
    title = "Augmentation"
    help_page = "augmentation"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.augmented: LiveResult[Augmented] = LiveResult(
            self.jobs, "mixup", "Making synthetic cases", self._refresh_if_visible
        )
        self.comparison: LiveResult[Comparison] = LiveResult(
            self.jobs, "helps", "Testing with and without", self._refresh_if_visible
        )
        self.form = SettingsForm(MIXUP)
        self.form.edited.connect(self._edit)
        self.summary = label(look="muted", wrap=True)
        self.check = button(
            "Does it help?",
            self._check,
            "Cross-validate the recipe with and without synthetic cases",
            "primary",
        )
        self.answer = Notice(look="note")
        self.plane, self.distribution = CasePlane(), BeforeAndAfter()
        self.table = TableCard("Synthetic cases", TableView("Synthetic cases", _Synthetic()), self.jobs)
        charts = split((self.plane, 540), (self.distribution, 400))
        self.result = OrEmpty(split((charts, 350), (self.table, 230), vertical=True))
        settings = Card(
            label("Settings", "heading"), self.form, self.summary, self.check, self.answer, STRETCH
        )
        self.page = OrEmpty(split((settings, 290), (self.result, 960)))
        self.setLayout(column(self.page))

    def refresh(self) -> None:
        project, recipe = self.document.project, self.document.project.recipe
        if self.is_blocked(self.page):
            return
        if recipe.mixup.kind == "none":
            self.augmented.forget()
            self.page.show_empty(
                "More cases from the ones you have",
                _PURPOSE,
                "Add synthetic cases to the recipe",
                self._switch_on,
            )
            return
        self.page.show_content()
        self.form.show_value(recipe)
        inputs = (
            project.cases,
            project.input_digest(
                recipe.features, recipe.search, recipe.imputation, recipe.mixup, recipe.weighting
            ),
        )
        self.augmented.follow(inputs, partial(augment, project, self.context.memo))
        if not self.comparison.holds_for(project.input_digest(recipe)):
            self.comparison.forget()
        self.answer.say(self.comparison.failure or self._verdict(self.comparison.result))
        found = self.augmented.result
        self.summary.setText(self._summary(found) if found else "")
        if (
            self.result.show_state(self.augmented, "Making synthetic cases…", "")
            and found
            and found is not self.plane.augmented
        ):
            self.plane.show_cases(found)
            self.distribution.show_cases(found)
            model = self.table.view.source
            model.writers = {
                str(name): formats.measure for name, dtype in found.table.dtypes.items() if dtype.kind == "f"
            }
            model.writers["Share of the first"] = formats.percent
            model.set_frame(found.table)

    @staticmethod
    def _summary(found: Augmented) -> str:
        return (
            f"{formats.number(len(found.synthetic))} synthetic cases from {formats.number(len(found.real))} real ones. "
            f"They gather around about {formats.fixed(found.synthetic.effective_parents, 0)} of those."
        )

    def _verdict(self, comparison: Comparison | None) -> str:
        if comparison is None:
            return ""
        answer = "No." if comparison.change > -0.005 else "Yes." if comparison.is_clear else "Not clearly."
        return f"{answer} {in_a_sentence(comparison, self.document.cases.unit)}"

    def _switch_on(self) -> None:
        recipe = self.document.project.recipe
        self._edit(replace(recipe, mixup=replace(recipe.mixup, kind="density")), None)

    def _edit(self, recipe: Recipe, path: str | None) -> None:
        self.document.set_recipe(
            "change Mixup", recipe if recipe.mixup.kind != "none" else replace(recipe, mixup=Mixup()), path
        )

    def _check(self) -> None:
        project = self.document.project
        without = replace(project.recipe, mixup=Mixup())
        self.comparison.forget()
        self.comparison.follow(
            project.input_digest(project.recipe),
            partial(compare_recipes, project.cases, without, project.recipe, project.seed),
        )
        self.refresh()
