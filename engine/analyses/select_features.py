"""The public way to search for features."""

from dataclasses import replace
from typing import Any

from engine.analogy.methods import as_recipe
from engine.cases.own_estimate import find_own_estimate
from engine.errors import InputError
from engine.evaluation.recipe_front import RecipeFront
from engine.evaluation.recipe_search import RecipeSearch
from engine.features.encoding import as_frame
from engine.features.history import History
from engine.recipe import Recipe, Search, checked
from engine.selection.front import Selection
from engine.selection.search import in_order_of, run_search


def select_features(
    X: Any,
    y: Any,
    method: str = "mase",
    seed: int = 0,
    recipe: Recipe | str | None = None,
    groups: Any = None,
    dates: Any = None,
    **settings: Any,
) -> Selection | RecipeFront:
    """Find the subsets of columns that estimate best, by the MASE paper's plain analogy or by any recipe.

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
    recipe : str or Recipe, optional
        The recipe to choose features for, such as "recommended". By default, the paper's plain analogy.
    groups : array-like of shape (n_projects,), optional
        As for `EffortEstimator.fit`. A recipe is tested with each group kept together.
    dates : array-like of shape (n_projects,), optional
        As for `EffortEstimator.fit`. A recipe is then tested in time order.
    **settings
        Other fields of ``engine.recipe.Search``, such as `objective`, `k`, `pinned` and `barred`.

    Returns
    -------
    Selection or RecipeFront
        `front` holds the subsets by size, each with its `features` and its `error`: the leave-one-out MMRE, or a
        recipe's typical error. `exact` says whether they are proven best. With a recipe, `suggested` names the
        fewest features that are no worse on unseen cases, and `answer` says so in a sentence.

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
    history, names = History.of(frame, y, groups, dates=dates), list(frame.columns)
    if recipe is None:
        return in_order_of(names, run_search(history, search, seed))
    history = replace(history, own_estimate=find_own_estimate(frame, history.effort[history.rows.argsort()]))
    objective = search.objective if "objective" in settings else None
    chosen = as_recipe(recipe).changed(k=search.k) if "k" in settings else as_recipe(recipe)
    return RecipeSearch(history, chosen, search, seed, objective).run().in_order_of(names)
