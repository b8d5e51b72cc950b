"""The front for the recipe in use: which inputs can I stop collecting?"""

from collections.abc import Mapping, Sequence

import pandas as pd

from engine.analyses.recipe_features import (
    own_point,
    recipe_front_digest,
    recipe_front_tables,
    search_for_recipe,
)
from engine.evaluation.recipe_front import Point, RecipeFront
from engine.project.project import Project
from engine.runtime.progress import Progress
from engine.selection.front import Subset
from see_gui.core.context import Context
from see_gui.recipe.preview import UNSEEN
from see_gui.recipe.settings import SEARCH
from see_gui.tabs.selection.front_chart import written_share
from see_gui.tabs.selection.front_view import Features, FrontView
from see_gui.tabs.selection.recipe_chart import RecipeChart
from see_gui.tabs.selection.subset_card import named


class RecipeView(FrontView[RecipeFront]):
    result_name, noun = "recipe_front", "input"
    question = "Which inputs can you stop collecting?"
    purpose = (
        "The search finds the best inputs to keep, from one to all of them, and tests your recipe with each set on "
        "past projects that it has not seen."
    )
    depends_on = "the cases, the recipe or the search's settings"
    settings = tuple(one for one in SEARCH if one.path not in ("objective", "k"))

    def __init__(self, context: Context) -> None:
        super().__init__(context, RecipeChart())

    def digest(self, project: Project) -> str:
        return recipe_front_digest(project)

    def find_front(self, project: Project, progress: Progress) -> RecipeFront:
        return search_for_recipe(project, progress)

    def score(self, project: Project, features: Features, progress: Progress) -> Subset:
        return own_point(project, features, progress)

    def points(self, found: RecipeFront) -> Sequence[Subset]:
        return found.points

    def tables(self, found: RecipeFront) -> Mapping[str, pd.DataFrame]:
        return recipe_front_tables(found)

    def errors(self, found: RecipeFront, features: Features, subset: Subset | None) -> Mapping[str, str]:
        unseen = subset.unseen if isinstance(subset, Point) else None
        error = found.all_features if len(features) == found.inputs else unseen.error if unseen else None
        return {UNSEEN: "–" if error is None else written_share(error)}

    def show_result(self, found: RecipeFront) -> None:
        project = self.document.project
        names = [column.name for column in project.cases.features]
        self.status.setText(found.describe())
        self.advice.say(self._advice(found, names))
        self.grid.show_grid(
            names, project.search, found.points, found.chosen, self.features, found.is_finished
        )

    def _advice(self, found: RecipeFront, names: Sequence[str]) -> str:
        if found.suggested is None:
            if self.is_running:
                return "The grey points flatter, since the subsets were picked for them. Testing on unseen cases…"
            return "The search was stopped before it had tested every size on unseen cases, so it suggests nothing."
        spare = [name for name in names if name not in found.suggested]
        if not spare or not found.can_drop:
            return found.answer
        if len(spare) <= len(found.suggested):
            return f"{found.answer} You can stop collecting {named(spare, 6)}."
        return f"{found.answer} Keep {named(found.suggested, 6)}."
