"""The recipe's advanced settings. Each change applies at once, and can be undone."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QSpinBox, QWidget

from engine.recipe import Recipe
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.core.theme import MARGIN
from see_gui.recipe import settings
from see_gui.widgets.basics import STRETCH, Card, button, column, label, row, scrolling
from see_gui.widgets.prompts import TextDialog
from see_gui.widgets.settings_form import SettingsForm

_SECTIONS = (
    {"Features": settings.FEATURES},
    {"Augmentation": settings.MIXUP, "Weights": settings.WEIGHTS},
    {"Similarity": settings.SIMILARITY, "Retrieval and adaptation": settings.RETRIEVAL},
)


def _describe_choices(form: SettingsForm) -> None:
    for path in settings.DESCRIPTIONS.keys() & form.controls.keys():
        for place, description in enumerate(settings.DESCRIPTIONS[path].values()):
            form.controls[path].setItemData(place, formats.tip(description), Qt.ItemDataRole.ToolTipRole)


class RecipeEditor(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self.setWindowTitle("Advanced recipe settings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.forms = {title: SettingsForm(fields) for side in _SECTIONS for title, fields in side.items()}
        sides = [
            column(*(Card(label(title, "heading"), self.forms[title]) for title in side), STRETCH)
            for side in _SECTIONS
        ]
        self.seed = QSpinBox(maximum=2**31 - 1)
        self.seed.setAccessibleName("Seed")
        self.seed.setKeyboardTracking(False)
        self.seed.setToolTip(formats.tip("The same seed gives the same results."))
        self.seed.valueChanged.connect(
            lambda seed: document.edit("change the seed", lambda project: replace(project, seed=seed), "seed")
        )
        self.save = button(
            "Save recipe as…",
            self._ask_for_name,
            "Keep these settings under a name, to choose or evaluate later",
        )
        self.forget = button("Delete saved recipe", self._forget)
        hint = label("Changes apply at once, and can be undone.", "muted")
        foot = row(
            label("Seed"),
            self.seed,
            self.save,
            self.forget,
            STRETCH,
            hint,
            button("Done", self.accept, look="primary"),
        )
        self.setLayout(column((scrolling(row(*((side, 1) for side in sides))), 1), foot, margin=MARGIN))
        self.resize(1000, 520)
        for form in self.forms.values():
            form.edited.connect(self._edit)
            _describe_choices(form)
        document.changed.connect(self._refresh)
        self._refresh()

    def _edit(self, recipe: Recipe, path: str) -> None:
        self._document.set_recipe("change the recipe", recipe, series=path)

    def _ask_for_name(self) -> None:
        def save(name: str) -> None:
            project = self._document.project.with_recipe_saved(name)
            self._document.edit("save a recipe", lambda _: project)

        TextDialog(self, "Save the recipe", "Name", save).open()

    def _forget(self) -> None:
        self._document.edit(
            "delete a recipe", lambda project: project.without_saved_recipe(project.recipe_name)
        )

    def _refresh(self) -> None:
        project = self._document.project
        for form in self.forms.values():
            form.show_value(project.recipe)
        self.seed.setValue(project.seed)
        self.save.setEnabled(project.recipe not in project.recipes.values())
        self.forget.setVisible(project.recipe_name in project.saved_recipes)
