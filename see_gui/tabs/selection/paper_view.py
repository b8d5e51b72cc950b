"""The MASE paper's own front: plain analogy's error, the four baselines, and the proof."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd

from engine.analyses.feature_search import (
    SubsetDetail,
    feature_search_tables,
    prove_front,
    score_subset,
    search_features,
)
from engine.project.project import Project
from engine.project.results import FeatureSearch
from engine.runtime.progress import Progress
from engine.selection.front import Subset
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.wording import METRICS
from see_gui.recipe.settings import OBJECTIVES, SEARCH
from see_gui.tabs.selection.front_view import Features, FrontView
from see_gui.tabs.selection.paper_chart import PaperChart, written_error
from see_gui.widgets.basics import button
from see_gui.widgets.figures import Figures

_SHOWN = ("mmre", "mdmre", "pred25", "mae", "sa")
_UNSEEN_TIP = "Plain analogy's error with that many features, on cases that took no part in choosing them."


def _unseen(objective: str) -> str:
    return f"Plain {METRICS[objective][0]}, unseen"


class PaperView(FrontView[FeatureSearch]):
    result_name, noun = "feature_search", "feature"
    question = "Which features make the best plain analogies?"
    purpose = (
        "The MASE paper's search, whatever your recipe: the lowest error that the mean of the nearest cases can "
        "reach with each number of features, beside four simpler ways to choose them."
    )
    depends_on = "the cases or the search's settings"
    settings = SEARCH

    def __init__(self, context: Context) -> None:
        tips = {METRICS[key][0]: f"{METRICS[key][1]} Of plain analogy, as searched." for key in _SHOWN}
        self.figures = Figures(tips, spacing=14)
        super().__init__(context, PaperChart(), self.figures)
        self.card.table.source.tips = {_unseen(objective): _UNSEEN_TIP for objective in OBJECTIVES}
        self.detail: LiveResult[SubsetDetail] = LiveResult(
            self.jobs, "subset", "Scoring the subset", self._refresh_if_visible
        )
        self.prove = button(
            "Prove it", self.start_proof, "Check every possible subset, so that the front is certain"
        )
        self.tool_row.insertWidget(self.tool_row.indexOf(self.search), self.prove)

    def digest(self, project: Project) -> str:
        return project.search_digest

    def find_front(self, project: Project, progress: Progress) -> FeatureSearch:
        return search_features(project, progress)

    def score(self, project: Project, features: Features, progress: Progress) -> Subset:
        return score_subset(project, features, progress).subset

    def points(self, found: FeatureSearch) -> Sequence[Subset]:
        return (*found.selection.front, *found.baselines.values())

    def first_choice(self, found: FeatureSearch) -> Subset:
        return found.suggestion or found.selection.knee

    def tables(self, found: FeatureSearch) -> Mapping[str, pd.DataFrame]:
        return feature_search_tables(found)

    def errors(self, found: FeatureSearch, features: Features, subset: Subset | None) -> Mapping[str, str]:
        nested, objective = found.nested, found.selection.objective
        unseen = "–"
        if nested and subset in found.selection.front:
            unseen = written_error(nested.error_of(subset), objective)
        elif nested and set(features) == set(nested.chosen):
            unseen = written_error(nested.all_features, objective)
        return {_unseen(objective): unseen}

    def show_result(self, found: FeatureSearch) -> None:
        project, features = self.document.project, self.features
        self.status.setText(found.selection.describe())
        self.advice.say(self._advice(found))
        self.grid.show_grid(
            [column.name for column in project.cases.features],
            project.search,
            found.selection.front,
            found.nested.chosen if found.nested else {},
            features,
            found.is_finished,
        )
        if features:
            self.detail.follow((project.search_digest, features), partial(score_subset, project, features))
        metrics = self.detail.result.metrics if features and self.detail.result else None
        self.figures.show_figures(
            {METRICS[key][0]: METRICS[key][2](getattr(metrics, key)) if metrics else "–" for key in _SHOWN}
        )

    def _advice(self, found: FeatureSearch) -> str:
        if found.nested is None or found.suggestion is None:
            why = (
                "There are too few cases to check them."
                if found.is_finished
                else "Checking them on unseen cases…"
                if self.is_running
                else "The search was stopped before checking them."
            )
            return f"These errors flatter, since the subsets were picked for them. {why}"
        ours, everything = found.nested.error_of(found.suggestion), found.nested.all_features
        errors = [written_error(error, found.selection.objective) for error in (ours, everything)]
        verdict = "selecting helps" if ours < everything else "selecting does not help"
        return (
            f"For plain analogy, {verdict}: {errors[0]} error on unseen cases, against {errors[1]} with every "
            "feature. Your own recipe can fare quite differently: see the table."
        )

    def enable_tools(self) -> None:
        super().enable_tools()
        self.prove.setVisible(self.found is not None and not self.found.selection.exact)
        self.prove.setEnabled(not self.is_running and self.is_current)

    def start_proof(self) -> None:
        if self.found:
            self.start("Checking every subset", partial(prove_front, self.document.project, self.found))
