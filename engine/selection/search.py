"""Run a feature search by name."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from engine.errors import InputError
from engine.features.encoding import as_frame
from engine.features.history import History
from engine.recipe import Search, checked
from engine.runtime.libraries import IMPORT_LOCK
from engine.runtime.progress import SILENT, Progress
from engine.selection.exact import enumerate_subsets
from engine.selection.front import Selection, Subset
from engine.selection.greedy import all_features, climb
from engine.selection.scoring import Scorer

# What evolving costs, in enumerated pairs of cases: pymoo's bookkeeping for a subset, and the share of its cases
# that enumeration saves by abandoning it. A rule and not a timing, so that every machine chooses alike.
_BOOKKEEPING, _ABANDONING = 300_000, 8


def _is_quicker_to_enumerate(scorer: Scorer) -> bool:
    pairs, search = max(len(scorer.cases), 64) ** 2, scorer.search
    evolving = search.runs * search.population * search.generations * (_BOOKKEEPING + _ABANDONING * pairs)
    return search.may_enumerate and 2 ** len(scorer.free) * pairs <= evolving


def run_search(
    history: History, search: Search, seed: int, progress: Progress = SILENT, known: Sequence[Subset] = ()
) -> Selection:
    """`known` subsets, from an earlier search, let an exact one abandon others sooner."""
    scorer = Scorer(history, search, seed, progress)
    if known:
        scorer.score(np.array([np.isin(history.names, subset.features) for subset in known]))
    if search.method == "nofs":
        return scorer.selection(front=(all_features(scorer),))
    if search.method in ("fsfs", "bsfs"):
        return scorer.selection(front=(climb(scorer, forward=search.method == "fsfs"),))
    is_exact = search.method == "exact" or not len(scorer.free) or _is_quicker_to_enumerate(scorer)
    if is_exact:
        enumerate_subsets(scorer)
    else:
        with IMPORT_LOCK:
            from engine.selection.evolution import evolve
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
    """The subsets of X's columns that make the best analogies. `settings` are the other fields of Search."""
    try:
        search = checked(Search(**{"method": method.lower(), **settings}))
    except TypeError as error:
        raise InputError(f"The search is not valid: {error}.") from error
    frame = as_frame(X)
    return in_order_of(list(frame.columns), run_search(History.of(frame, y), search, seed))
