"""The recipe in one line, above every tab."""

from PySide6.QtWidgets import QWidget

from engine.errors import counted
from engine.recipe import RECIPES, Recipe, title_of
from see_gui import formats
from see_gui.document import Document
from see_gui.recipe.editor import RecipeEditor
from see_gui.recipe.settings import ADAPTATIONS
from see_gui.widgets.basics import Choice, button, label, row, shrinkable


def stages(recipe: Recipe, feature_count: int) -> list[str]:
    used = feature_count if recipe.features is None else len(recipe.features)
    features = f"{used} of {counted(feature_count, 'feature')}"
    if recipe.search.method != "nofs":
        features = f"{recipe.search.method.upper()} among {counted(used, 'feature')}"
    retrieval = counted(recipe.k, "analogue")
    if recipe.threshold:
        retrieval = f"all {formats.percent(recipe.threshold)} similar, at least {recipe.k}"
    return [
        features,
        "equal weights",
        retrieval,
        ADAPTATIONS[recipe.adaptation].lower(),
    ]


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
        options = {recipe: title_of(name) for name, recipe in RECIPES.items()}
        self.choice.offer(options | {project.recipe: options.get(project.recipe, "Custom")})
        self.choice.show_value(project.recipe)
        self.summary.setText("  ›  ".join(stages(project.recipe, len(project.cases.features))))
