"""Load the compiled loops, or compile them on the first start, before anyone is waiting for them."""

import numpy as np
import pandas as pd

from engine.analogy.pipeline import fit_pipeline
from engine.features.history import History
from engine.features.kinds.text import with_prose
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
    # Titles and the second opinion need scikit-learn, which takes a second to load, so they come last.
    titles = with_prose(pd.DataFrame({"Title": ["first item", "second item", "third item"]}), ["Title"])
    worded = History.of(titles, [1, 2, 3])
    fit_pipeline(RECIPES[DEFAULT_RECIPE], worded, 0, progress).predict(worded.values, progress)
    lazy_import("sklearn.ensemble")
