import sys
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from engine.learners.forests import grow_forest, predict_forest
from engine.runtime.progress import SILENT


def test_a_forest_grown_in_steps_is_scikit_learns_own():
    matrix = np.random.default_rng(0).random((600, 10))
    whole = RandomForestRegressor(10, random_state=3).fit(matrix, matrix[:, 0])
    stepped = grow_forest(matrix, matrix[:, 0], SILENT, 10, random_state=3)
    assert np.array_equal(predict_forest(stepped, matrix), whole.predict(matrix))


def test_forests_in_several_threads_warn_of_nothing(recwarn):
    matrix, interval = np.random.default_rng(0).random((20, 3)), sys.getswitchinterval()
    warnings.filterwarnings("ignore", "the caller's own filter")
    filters = list(warnings.filters)
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            list(
                pool.map(
                    lambda _: predict_forest(grow_forest(matrix, matrix[:, 0], SILENT), matrix), range(8)
                )
            )
    finally:
        sys.setswitchinterval(interval)
    assert not recwarn.list
    assert warnings.filters == filters
