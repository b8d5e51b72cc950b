"""Everything behind the MASE paper's front: the search, the baselines and the nested cross-validation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from engine.evaluation.nested_cv import nested_curve
from engine.metrics import Metrics, score
from engine.project.project import Project
from engine.project.results import FeatureSearch
from engine.recipe import Search, SearchMethod
from engine.runtime.progress import SILENT, Progress
from engine.selection.analogy_scorer import AnalogyScorer
from engine.selection.front import Selection, Subset
from engine.selection.search import in_order_of, run_search

BASELINES: tuple[SearchMethod, ...] = ("nofs", "fsfs", "bsfs", "sofs")
_MOST_FOR_BACKWARD = 150  # features; backward selection scores the square of their number


def _search(
    project: Project, search: Search, progress: Progress, known: tuple[Subset, ...] = ()
) -> Selection:
    found = run_search(project.cases.history, search, project.seed, progress, known)
    return in_order_of([column.name for column in project.cases.features], found)


def search_features(project: Project, progress: Progress = SILENT) -> FeatureSearch:
    """The partial results are feature searches too, each holding what is known so far."""
    input_digest, search = project.search_digest, project.search
    live = progress.part(0, 0.2, lambda selection: progress.partial(FeatureSearch(input_digest, selection)))
    found = FeatureSearch(input_digest, _search(project, search, live))
    for step, method in enumerate(BASELINES):
        progress.partial(found)
        progress.report(0.2 + 0.05 * step, "Running the baselines")
        if method != "bsfs" or len(project.cases.features) <= _MOST_FOR_BACKWARD:
            subset = _search(project, replace(search, method=method), progress.muted()).front[0]
            found = replace(found, baselines={**found.baselines, method: subset})
    # A baseline can stumble on a subset that the evolution missed, and the front is of everything scored.
    found = replace(found, selection=found.selection.joined_by(found.baselines.values()))
    progress.partial(found)
    nested = nested_curve(project.cases.history, search, project.seed, progress.part(0.4, 1))
    return replace(found, nested=nested, is_finished=True)


def prove_front(project: Project, found: FeatureSearch, progress: Progress = SILENT) -> FeatureSearch:
    """The exact front in place of an evolved one. The cloud of subsets tried stays as it was."""

    def merged(selection: Selection) -> FeatureSearch:
        kept = replace(found.selection, front=selection.front, exact=selection.exact)
        return replace(found, selection=replace(kept, scored=max(selection.scored, kept.scored)))

    live = progress.part(0, 1, lambda selection: progress.partial(merged(selection)))
    return merged(_search(project, replace(project.search, method="exact"), live, found.selection.front))


@dataclass(frozen=True, eq=False)
class SubsetDetail:
    subset: Subset
    metrics: Metrics


def score_subset(project: Project, features: tuple[str, ...], progress: Progress = SILENT) -> SubsetDetail:
    """The leave-one-out errors of any subset, on the cases that a search would score."""
    scorer = AnalogyScorer(
        project.cases.history, replace(project.search, pinned=(), barred=()), project.seed, progress
    )
    chosen = np.isin(project.cases.history.names, features)[None]
    metrics = score(scorer.cases.effort, scorer.estimates(chosen)[0])
    return SubsetDetail(Subset(features, getattr(metrics, project.search.objective)), metrics)


def feature_search_tables(found: FeatureSearch) -> dict[str, pd.DataFrame]:
    error, nested = f"Search's {found.selection.objective.upper()}", found.nested
    marks = {"knee": found.selection.knee, "suggested": found.suggestion}
    front = [
        {
            "Size": len(one.features),
            error: one.error,
            "On unseen cases": nested and nested.error_of(one),
            "Note": ", ".join(mark for mark, marked in marks.items() if marked == one),
            "Features": ", ".join(one.features),
        }
        for one in found.selection.front
    ]
    baselines = [
        {
            "Baseline": method.upper(),
            "Size": len(one.features),
            error: one.error,
            "Features": ", ".join(one.features),
        }
        for method, one in found.baselines.items()
    ]
    chosen = [
        {"Feature": name, "Share chosen": share} for name, share in (nested.chosen if nested else {}).items()
    ]
    tables: dict[str, list[Any]] = {"Front": front, "Baselines": baselines, "How often chosen": chosen}
    tables["Search"] = [
        {"Search": found.selection.describe() + " It is not finished." * (not found.is_finished)}
    ]
    return {title: pd.DataFrame(rows) for title, rows in tables.items() if rows}
