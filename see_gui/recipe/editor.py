"""The recipe's advanced settings. Each change applies at once, and can be undone."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from engine.recipe import Recipe
from see_gui.document import Document
from see_gui.recipe import settings
from see_gui.theme import MARGIN
from see_gui.widgets.basics import STRETCH, Card, button, column, label, row
from see_gui.widgets.settings_form import SettingsForm

_SECTIONS = (
    {"Features": settings.FEATURES},
    {"Similarity": settings.SIMILARITY, "Retrieval and adaptation": settings.RETRIEVAL},
)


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
        hint = label("Changes apply at once, and can be undone.", "muted")
        done = button("Done", self.accept, look="primary")
        self.setLayout(column(row(*((side, 1) for side in sides)), row(hint, STRETCH, done), margin=MARGIN))
        for form in self.forms.values():
            form.edited.connect(self._edit)
        document.changed.connect(self._refresh)
        self._refresh()

    def _edit(self, recipe: Recipe, path: str) -> None:
        self._document.set_recipe("change the recipe", recipe, series=path)

    def _refresh(self) -> None:
        for form in self.forms.values():
            form.show_value(self._document.project.recipe)
