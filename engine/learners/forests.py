"""scikit-learn's random forests, made safe to cancel and to use from several threads."""

import threading
from typing import Any

import numpy as np

from engine.runtime.arrays import Floats
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress

# A forest empties and refills the process's warning filters for each tree. Two at once lose the filters, and
# scikit-learn then warns about that for every tree.
_ONE_AT_A_TIME = threading.Lock()


def grow_forest(matrix: Floats, target: Any, progress: Progress, trees: int = 100, **settings: Any) -> Any:
    """A few trees at a time, so that a cancel is noticed. The trees are the same either way."""
    forest = lazy_import("sklearn.ensemble").RandomForestRegressor(warm_start=True, **settings)
    step = 10 if matrix.size < 5_000 else 5
    for count in range(step, trees + 1, step):
        progress.check()
        with _ONE_AT_A_TIME:
            forest.set_params(n_estimators=count).fit(matrix, target)
    return forest


def predict_forest(forest: Any, matrix: Floats) -> Floats:
    with _ONE_AT_A_TIME:
        return np.asarray(forest.predict(matrix))
