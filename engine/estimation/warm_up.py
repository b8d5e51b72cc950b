"""Load the compiled loops, or compile them on the first start, before anyone is waiting for them."""

import numpy as np

from engine.analogy.pipeline import fit_pipeline
from engine.features.history import History
from engine.ranges.spread import CHANCES, Spread, error_quantiles
from engine.recipe import DEFAULT_RECIPE, RECIPES, Search
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress
from engine.selection.search import run_search


def warm_up(progress: Progress) -> None:
    random = np.random.default_rng(0)
    history = History.of(random.random((8, 9)), 1 + random.random(8))
    pipeline = fit_pipeline(RECIPES[DEFAULT_RECIPE], history, 0, progress)
    pipeline.predict(history.values, progress)
    pipeline.space.differences(history.values[0], np.arange(2))
    Spread(error_quantiles(random.random(8)), 1).factors(CHANCES)
    run_search(history, Search(method="exact"), 0, progress)
    # For a history with titles, and for the second opinion. They take a second, so they come last.
    progress.check()
    lazy_import("sklearn.feature_extraction.text")
    progress.check()
    lazy_import("sklearn.ensemble")
