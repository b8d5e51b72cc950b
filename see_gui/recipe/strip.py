"""The recipe in one line, above every tab."""

from PySide6.QtWidgets import QWidget

from engine.recipe import title_of
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.recipe.editor import RecipeEditor
from see_gui.recipe.settings import stages
from see_gui.widgets.basics import Choice, button, label, row, shrinkable


class RecipeStrip(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.choice = Choice("Recipe", chosen=lambda recipe: document.set_recipe("choose a recipe", recipe))
        self.choice.setToolTip(formats.tip("The method behind every estimate."))
        self.summary = shrinkable(label(look="muted"))
        self.advanced = button(
            "Advanced…", lambda: RecipeEditor(self, document).show(), "Every setting of the recipe", "link"
        )
        self.setLayout(row(label("Recipe"), self.choice, (self.summary, 1), self.advanced))
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        project = self._document.project
        options = {recipe: title_of(name) for name, recipe in project.recipes.items()}
        self.choice.offer(options | {project.recipe: options.get(project.recipe, "Custom")})
        self.choice.show_value(project.recipe)
        self.summary.setText("  ›  ".join(stages(project.recipe, len(project.cases.features))))
