"""Run a feature search by name."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from engine.errors import InputError
from engine.features.encoding import as_frame
from engine.features.history import History
from engine.recipe import Search, checked
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import SILENT, Progress
from engine.selection.analogy_scorer import AnalogyScorer
from engine.selection.exact import enumerate_subsets
from engine.selection.front import Selection, Subset
from engine.selection.scoring import MakeScorer, Scorer
from engine.selection.sequential import all_features, sequential_search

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
        for run in range(search.runs):
            evolve(scorer, run, single_objective=search.method == "sofs")
    if search.method == "sofs":
        return scorer.selection(front=scorer.front()[-1:])
    return scorer.selection(exact=is_exact)


def in_order_of(names: Sequence[str], selection: Selection) -> Selection:
    """With each subset's features in the order of the user's columns."""
    front = (
        replace(one, features=tuple(name for name in names if name in one.features))
        for one in selection.front
    )
    return replace(selection, front=tuple(front))


def select_features(X: Any, y: Any, method: str = "mase", seed: int = 0, **settings: Any) -> Selection:
    """Find the subsets of columns that make the best analogies.

    Parameters
    ----------
    X : DataFrame, dict of columns, or array-like of shape (n_projects, n_features)
        The past projects. Every column is a feature, and gaps are NaN.
    y : array-like of shape (n_projects,)
        Their efforts, above zero.
    method : {"mase", "exact", "sofs", "fsfs", "bsfs", "nofs"}, default="mase"
        The first two give a front by size, and the others one subset.
    seed : int, default=0
        The same seed gives the same result.
    **settings
        Other fields of ``engine.recipe.Search``, such as `objective`, `k`, `pinned` and `barred`.

    Returns
    -------
    Selection
        `front` holds the subsets by size, each with its `features` and its leave-one-out `error`.
        `exact` says whether they are proven best.

    Raises
    ------
    InputError
        If the data or a setting cannot be used.

    Examples
    --------
    >>> from engine import select_features
    >>> X = {"size": [10, 11, 20, 21, 40, 41], "room": [1, 9, 5, 1, 9, 5]}
    >>> found = select_features(X, [100, 100, 200, 200, 400, 400], k=1)
    >>> found.exact, [(point.features, point.error) for point in found.front]
    (True, [(('size',), 0.0)])
    """
    try:
        search = checked(Search(**{"method": method.lower(), **settings}))
    except TypeError as error:
        raise InputError(f"The search is not valid: {error}.") from error
    frame = as_frame(X)
    return in_order_of(list(frame.columns), run_search(History.of(frame, y), search, seed))
