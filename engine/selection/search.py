"""Run a feature search by name."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from engine.features.history import History
from engine.recipe import Search
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import SILENT, Progress
from engine.selection.analogy_scorer import AnalogyScorer
from engine.selection.exact import enumerate_subsets
from engine.selection.front import Selection, Subset
from engine.selection.scoring import MakeScorer, Scorer
from engine.selection.sequential import all_features, sequential_search
from engine.selection.shortlist import SHORTLIST, shortlist

# pymoo's bookkeeping for a subset, in a scorer's units of cost. A rule and not a timing, so that every machine
# chooses alike.
_BOOKKEEPING = 300_000


def _is_quicker_to_enumerate(scorer: Scorer) -> bool:
    cost, search = scorer.cost, scorer.search
    evolving = (
        search.runs * search.population * search.generations * (_BOOKKEEPING + scorer.pruning_gain * cost)
    )
    return search.may_enumerate and 2 ** len(scorer.free) * cost <= evolving


def run_search(
    history: History,
    search: Search,
    seed: int,
    progress: Progress = SILENT,
    known: Sequence[Subset] = (),
    make_scorer: MakeScorer = AnalogyScorer,
) -> Selection:
    """`known` subsets, from an earlier search, let an exact one abandon others sooner."""
    scorer = make_scorer(history, search, seed, progress)
    if known:
        scorer.score(np.array([np.isin(history.names, subset.features) for subset in known]))
    if search.method == "nofs":
        return scorer.selection(front=(all_features(scorer),))
    if search.method in ("fsfs", "bsfs"):
        return scorer.selection(front=(sequential_search(scorer, forward=search.method == "fsfs"),))
    is_exact = search.method == "exact" or not len(scorer.free) or _is_quicker_to_enumerate(scorer)
    if is_exact:
        enumerate_subsets(scorer)
    else:
        evolve = lazy_import("engine.selection.evolution").evolve
        founders = shortlist(scorer) if len(scorer.free) > 2 * SHORTLIST else None
        for run in range(search.runs):
            evolve(scorer, run, single_objective=search.method == "sofs", founders=founders)
    if search.method == "sofs":
        return scorer.selection(front=scorer.front()[-1:])
    return scorer.selection(exact=is_exact)


def in_order_of(names: Sequence[str], selection: Selection) -> Selection:
    """With each subset's features in the order of the user's columns."""
    return replace(selection, front=tuple(one.in_order_of(names) for one in selection.front))
