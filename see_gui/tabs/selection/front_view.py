"""Search for subsets, explore the front, and adopt one."""

from dataclasses import replace
from functools import partial

import numpy as np
from msgspec.structs import replace as changed

from engine.analyses.feature_search import (
    SubsetDetail,
    feature_search_tables,
    prove_front,
    score_subset,
    search_features,
)
from engine.project.results import FeatureSearch
from engine.recipe import Search
from engine.selection.front import Subset
from see_gui.charts.actual_estimated import ActualEstimated
from see_gui.core.context import Context
from see_gui.recipe.adopt import adopt
from see_gui.recipe.settings import SEARCH
from see_gui.tabs.selection.feature_grid import FeatureGrid
from see_gui.tabs.selection.front_chart import FrontChart, written_error
from see_gui.tabs.selection.subset_card import SubsetCard
from see_gui.tabs.stored_result import StoredResult
from see_gui.tabs.tab import Tab
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import button, column, holder, label, row, shrinkable, split
from see_gui.widgets.empty_state import OrEmpty
from see_gui.widgets.settings_dialog import SettingsDialog
from see_gui.widgets.table import TableCard, export

_PURPOSE = (
    "More columns do not always make better analogies. The search tries many subsets of your features, and shows "
    "the lowest error that each number of them can reach."
)


class FrontView(Tab):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.detail: SubsetDetail | None = None
        self._chosen: tuple[str, ...] | None = None  # None follows the suggestion
        self._stored: StoredResult[FeatureSearch] = StoredResult(
            context, "feature_search", self._refresh_if_visible
        )
        self._examined: tuple[object, ...] = ()
        self.search = button("Search again", self.start_search)
        self.prove = button(
            "Prove it", self.start_proof, "Check every possible subset, so that the front is certain"
        )
        settings = button(
            "Search settings…", self._edit_settings, "The search's error measure and parameters", "link"
        )
        self.export = button(
            "Export…", self._export, "Save the front and the baselines for Excel or as CSV", "link"
        )
        self.status = shrinkable(label(look="muted"))
        self.tools = holder(row((self.status, 1), settings, self.export, self.prove, self.search))
        self.stale = Notice(actions={"Search again": self.start_search})
        self.advice = Notice(look="note")
        self.chart, self.grid, self.card = FrontChart(), FeatureGrid(), SubsetCard(self._use_subset)
        self.scatter = ActualEstimated()
        self.rules = {
            name: button(name, partial(self._set_rule, rule), tip, "link")
            for name, rule, tip in (
                ("Pin", "pinned", "Keep the selected features in every subset"),
                ("Bar", "barred", "Keep the selected features out of every subset"),
                ("Free", "", "Let the search decide about the selected features"),
            )
        }
        features = TableCard("Features", self.grid, self.jobs, row(*self.rules.values(), spacing=0))
        features.export_button.hide()
        left = holder(column((self.chart, 1), self.advice))
        right = holder(column(self.card, (self.scatter, 1)))
        self.page = OrEmpty(
            holder(column(self.stale, (split((left, 540), (right, 320), (features, 380)), 1)))
        )
        self.setLayout(column(self.page))
        self.chart.chosen.connect(self.choose)
        self.grid.chosen.connect(self.choose)
        self.grid.selectionModel().selectionChanged.connect(self._enable_tools)

    @property
    def found(self) -> FeatureSearch | None:
        return self._stored.result

    @property
    def is_current(self) -> bool:
        return self.found is not None and self.found.input_digest == self.document.project.search_digest

    @property
    def features(self) -> tuple[str, ...]:
        chosen, found = self._chosen, self.found
        if chosen is None:
            chosen = (found.suggestion or found.selection.knee).features if found else ()
        return tuple(column.name for column in self.document.cases.features if column.name in chosen)

    def choose(self, features: tuple[str, ...]) -> None:
        self._chosen = tuple(features)
        self.refresh()

    def refresh(self) -> None:
        self._enable_tools()
        if self.is_blocked(self.page):
            return
        found, project = self.found, self.document.project
        if found is None:
            if self._stored.is_running:
                self.page.show_empty("Searching…", _PURPOSE)
            else:
                self.page.show_empty(
                    "Which features matter?", _PURPOSE, "Find the best subsets", self.start_search
                )
            return
        self.page.show_content()
        self.stale.say(
            "" if self.is_current else "Out of date: the cases or the search's settings have changed since."
        )
        self.status.setText(found.selection.describe() if self.is_current else "")
        self.advice.say(self._advice(found) if self.is_current else "")
        features = self.features
        if self._examined != (asked := (project.search_digest, features)):
            self._examined, self.detail = asked, None
            self.jobs.drop("subset")
            if features:
                self.jobs.start(
                    "subset",
                    "Scoring the subset",
                    partial(score_subset, project, features),
                    self._show_detail,
                )
            else:
                self.scatter.show_estimates(np.empty(0), np.empty(0), str, "")
        on_front = next((one for one in found.selection.front if set(one.features) == set(features)), None)
        ringed: Subset | None = on_front or (self.detail.subset if self.detail else None)
        self.chart.show_front(found, ringed if self.is_current else None)
        self.grid.show_grid(
            [column.name for column in project.cases.features], project.search, found, features
        )
        self.card.show_detail(features, self.detail, found if self.is_current else None)
        self.scatter.setEnabled(self.detail is not None)

    def _advice(self, found: FeatureSearch) -> str:
        if found.nested is None or found.suggestion is None:
            if self._stored.is_running:
                return ""
            why = (
                "There are too few cases to check them."
                if found.is_finished
                else "The search was stopped before checking them."
            )
            return f"These errors flatter, since the subsets were picked for them. {why}"
        ours, everything = found.nested.error_of(found.suggestion), found.nested.all_features
        errors = [written_error(error, found.selection.objective) for error in (ours, everything)]
        verdict = (
            "The suggestion is the smallest subset that holds up"
            if ours < everything
            else "Selecting does not help"
        )
        return f"{verdict}: {errors[0]} error on unseen cases, against {errors[1]} with every feature."

    def _show_detail(self, detail: SubsetDetail) -> None:
        self.detail, cases = detail, self.document.cases
        self.scatter.show_estimates(
            detail.actual, detail.estimated, lambda spot: cases.name_of(detail.rows[spot]), cases.unit
        )
        self.refresh()

    def _enable_tools(self) -> None:
        found, is_idle = self.found, not self._stored.is_running
        self.search.setEnabled(is_idle and not self.document.cases.obstacle)
        self.search.setVisible(found is not None)
        self.prove.setVisible(found is not None and not found.selection.exact)
        self.prove.setEnabled(is_idle and self.is_current)
        self.export.setVisible(self.is_current)
        for rule in self.rules.values():
            rule.setEnabled(self.grid.selectionModel().hasSelection())

    def start_search(self) -> None:
        self._chosen = None
        self._stored.start("Searching subsets", partial(search_features, self.document.project))

    def start_proof(self) -> None:
        if self.found:
            self._stored.start(
                "Checking every subset", partial(prove_front, self.document.project, self.found)
            )

    def _set_search(self, name: str, search: Search) -> None:
        self.document.edit(name, lambda project: replace(project, search=search))

    def _set_rule(self, rule: str) -> None:
        search, names = self.document.project.search, self.grid.selected_features
        lists = {
            key: tuple(name for name in getattr(search, key) if name not in names)
            for key in ("pinned", "barred")
        }
        self._set_search(
            "pin or bar features", changed(search, **lists | ({rule: (*lists[rule], *names)} if rule else {}))
        )
        self.start_search()

    def _edit_settings(self) -> None:
        SettingsDialog(
            self,
            "Search settings",
            SEARCH,
            self.document.project.search,
            partial(self._set_search, "change the search"),
        ).open()

    def _export(self) -> None:
        if found := self.found:
            export(self, self.jobs, "Pareto front", partial(feature_search_tables, found))

    def _use_subset(self) -> None:
        adopt(self.context, self.document.project.recipe.with_subset(self.features), "this subset")
