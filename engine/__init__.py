"""Precedent's engine: everything but the window.

The public names load on first use, so that importing one light module does not pull in scikit-learn.
"""

from typing import TYPE_CHECKING

from engine.runtime.libraries import lazy_import

if TYPE_CHECKING:
    from engine.analogy.estimator import EffortEstimator, make_estimator
    from engine.analyses.select_features import select_features
    from engine.errors import InputError
    from engine.recipe import Recipe
    from engine.tables.reader import read_table

__version__ = "0.1.0"
__all__ = ["EffortEstimator", "InputError", "Recipe", "make_estimator", "read_table", "select_features"]

_HOMES = {
    "EffortEstimator": "engine.analogy.estimator",
    "InputError": "engine.errors",
    "Recipe": "engine.recipe",
    "make_estimator": "engine.analogy.estimator",
    "read_table": "engine.tables.reader",
    "select_features": "engine.analyses.select_features",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'engine' has no attribute {name!r}")
    return getattr(lazy_import(_HOMES[name]), name)
