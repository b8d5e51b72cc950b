"""What both fronts' views share: choosing, comparing, pinning and adopting subsets."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QWidget

from engine.errors import counted
from engine.evaluation.recipe_front import RecipeFront
from engine.project.project import Project
from engine.project.results import FeatureSearch
from engine.recipe import Search
from engine.runtime.progress import Progress
from engine.selection.front import Subset
from see_gui.charts.actual_estimated import ActualEstimated
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.recipe.adopt import adopt
from see_gui.recipe.preview import Previews
from see_gui.tabs.selection.feature_grid import FeatureGrid
from see_gui.tabs.selection.front_chart import FrontChart
from see_gui.tabs.selection.subset_card import SubsetCard
from see_gui.tabs.stored_result import StoredResult
from see_gui.tabs.tab import Tab
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import button, column, holder, label, row, shrinkable, split
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.settings_dialog import SettingsDialog
from see_gui.widgets.settings_form import Setting
from see_gui.widgets.table import TableCard, export

Features = tuple[str, ...]


class FrontView[Found: (FeatureSearch, RecipeFront)](Tab):
    """A subclass says what is searched for, and how its result reads."""

    result_name: str  # a field of the project's results
    question: str
    purpose: str
    noun: str
    depends_on: str
    settings: Sequence[Setting]

    def __init__(self, context: Context, chart: FrontChart, *figures: QWidget) -> None:
        super().__init__(context)
        self.held: Features | None = None
        self._chosen: Features | None = None  # None follows the suggestion
        self._plotted: object = None
        self._stored: StoredResult[Found] = StoredResult(context, self.result_name, self._refresh_if_visible)
        self.own: LiveResult[list[Subset]] = LiveResult(
            self.jobs, f"{self.result_name} subset", "Scoring the subset", self._refresh_if_visible
        )
        self.previews = Previews(context, self.result_name, self._refresh_if_visible)
        self.search = button("Search again", self.start_search)
        settings = button("Search settings…", self._edit_settings, "The search's parameters", "link")
        self.export = button("Export…", self._export, "Save the front for Excel or as CSV", "link")
        self.status = shrinkable(label(look="muted"))
        self.tool_row = row((self.status, 1), settings, self.export, self.search)
        self.tools = holder(self.tool_row)
        self.stale, self.advice = Notice(actions={"Search again": self.start_search}), Notice(look="note")
        self.chart, self.grid, self.scatter = (
            chart,
            FeatureGrid(),
            ActualEstimated("Your recipe with it: actual against estimated"),
        )
        self.card = SubsetCard(self._use_subset, self.toggle_held, *figures)
        self.rules = {
            name: button(name, partial(self._set_rule, rule), tip, "link")
            for name, rule, tip in (
                ("Pin", "pinned", "Keep the selected features in every subset"),
                ("Bar", "barred", "Keep the selected features out of every subset"),
                ("Free", "", "Let the search decide about the selected features"),
            )
        }
        features = TableCard(
            f"{self.noun.capitalize()}s", self.grid, self.jobs, row(*self.rules.values(), spacing=0)
        )
        features.export_button.hide()
        middle = split((self.card, 285), (self.scatter, 235), vertical=True)
        panels = split((self.chart, 450), (middle, 390), (features, 400))
        self.page = OrEmpty(holder(column(self.stale, self.advice, (panels, 1), spacing=6)))
        self.setLayout(column(self.page))
        self.chart.chosen.connect(self.choose)
        self.grid.chosen.connect(self.choose)
        self.grid.selectionModel().selectionChanged.connect(self.enable_tools)

    def digest(self, project: Project) -> str:
        raise NotImplementedError

    def find_front(self, project: Project, progress: Progress) -> Found:
        raise NotImplementedError

    def score(self, project: Project, features: Features, progress: Progress) -> Subset:
        """Of a subset that is none of the points."""
        raise NotImplementedError

    def points(self, found: Found) -> Sequence[Subset]:
        raise NotImplementedError

    def first_choice(self, found: Found) -> Subset | None:
        return found.suggestion

    def show_result(self, found: Found) -> None:
        """The status line, the advice and the grid."""
        raise NotImplementedError

    def errors(self, found: Found, features: Features, subset: Subset | None) -> Mapping[str, str]:
        """The rows that this front adds to the table of what a subset would change."""
        raise NotImplementedError

    def tables(self, found: Found) -> Mapping[str, pd.DataFrame]:
        raise NotImplementedError

    @property
    def found(self) -> Found | None:
        return self._stored.result

    @property
    def is_running(self) -> bool:
        return self._stored.is_running

    @property
    def is_current(self) -> bool:
        return self.found is not None and self.found.input_digest == self.digest(self.document.project)

    def _in_order(self, names: Sequence[str]) -> Features:
        return tuple(column.name for column in self.document.cases.features if column.name in names)

    @property
    def features(self) -> Features:
        first = self.first_choice(self.found) if self.found else None
        return self._in_order((first.features if first else ()) if self._chosen is None else self._chosen)

    def choose(self, features: Features) -> None:
        self._chosen = tuple(features)
        self.refresh()

    def toggle_held(self) -> None:
        self.held = self.features if self.held is None else None
        self.chart.setFocus()
        self.refresh()

    def refresh(self) -> None:
        self.enable_tools()
        if self.is_blocked(self.page):
            return
        if (found := self.found) is None:
            action = ("", None) if self.is_running else ("Find the best subsets", self.start_search)
            self.page.show_empty("Searching…" if self.is_running else self.question, self.purpose, *action)
            return
        self.page.show_content()
        is_current, features = self.is_current, self.features
        self.stale.say("" if is_current else f"Out of date: {self.depends_on} have changed since.")
        self.show_result(found)
        if not is_current:
            self.status.setText("")
            self.advice.say("")
        held = None if self.held is None else self._in_order(self.held) or None
        shown = list(dict.fromkeys(filter(None, (held, features))))
        subsets = self._subsets(found, shown) if is_current else {}
        self.chart.show_front(found, subsets.get(features), subsets.get(held or ()))
        self.card.show_subset(
            self._title(found, features),
            features,
            held,
            "Choose a point, or tick at least one feature.",
        )
        self._preview(found, shown, subsets)

    def _subsets(self, found: Found, shown: Sequence[Features]) -> dict[Features, Subset]:
        """With their errors. Those that the user made are missing until they are scored."""
        project, known = (
            self.document.project,
            {self._in_order(one.features): one for one in self.points(found)},
        )
        if own := [features for features in shown if features not in known]:
            self.own.follow(
                (found.input_digest, own),
                lambda progress: [self.score(project, one, progress) for one in own],
            )
            known |= dict(zip(own, self.own.result or (), strict=False))
        return known

    def _title(self, found: Found, features: Features) -> str:
        if not features:
            return f"No {self.noun}s chosen"
        point = next((one for one in self.points(found) if set(one.features) == set(features)), None)
        what = ", your own" if point is None else ", suggested" if point == found.suggestion else ""
        return counted(len(features), self.noun) + (what if self.is_current else "")

    def _preview(self, found: Found, shown: Sequence[Features], subsets: Mapping[Features, Subset]) -> None:
        cases, recipe = self.document.cases, self.document.project.recipe
        recipes = [recipe.with_subset(one, among=len(cases.features)) for one in shown]
        self.card.use.setEnabled(bool(self.features) and recipes[-1] != recipe)
        # While a search runs, the suggestion keeps moving, and previews of it would only hold the search up.
        previews = None if self.is_running and self._chosen is None else self.previews.of(recipes)
        now = self._in_order(recipe.features or [column.name for column in cases.features])
        errors = [self.errors(found, one, subsets.get(one)) if subsets else {} for one in (now, *shown)]
        titles = ["This subset"] if len(shown) == 1 else ["A", "B"][: len(shown)]
        self.card.table.show_previews(titles, previews, cases.unit, errors, self.previews.failure)
        plotted = previews[-1] if previews and self.features else None
        self.scatter.setEnabled(plotted is not None)
        if plotted is not self._plotted and (plotted or not self.features):
            self._plotted = plotted
            if plotted:
                rows = plotted.rows
                self.scatter.show_estimates(
                    plotted.actual, plotted.estimated, lambda spot: cases.name_of(rows[spot]), cases.unit
                )
            else:
                self.scatter.show_estimates(np.empty(0), np.empty(0), str, "")

    def enable_tools(self) -> None:
        self.search.setEnabled(not self.is_running and not self.document.cases.obstacle)
        self.search.setVisible(self.found is not None)
        self.export.setVisible(self.is_current)
        for rule in self.rules.values():
            rule.setEnabled(self.grid.selectionModel().hasSelection())

    def start(self, title: str, work: Callable[[Progress], Found]) -> None:
        self._stored.start(title, work)

    def start_search(self) -> None:
        self._chosen = self.held = None
        self.start("Searching subsets", partial(self.find_front, self.document.project))

    def _set_search(self, name: str, search: Search) -> None:
        self.document.edit(name, lambda project: replace(project, search=search))

    def _set_rule(self, rule: str) -> None:
        search = self.document.project.search.with_rule(self.grid.selected_features, rule)
        self._set_search("pin or bar features", search)
        self.start_search()

    def _edit_settings(self) -> None:
        take = partial(self._set_search, "change the search")
        SettingsDialog(self, "Search settings", self.settings, self.document.project.search, take).open()

    def _export(self) -> None:
        if found := self.found:
            export(self, self.jobs, "Pareto front", partial(self.tables, found))

    def _use_subset(self) -> None:
        project = self.document.project
        recipe = project.recipe.with_subset(self.features, among=len(project.cases.features))
        adopt(self.previews, recipe, "this subset")
