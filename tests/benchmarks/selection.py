"""Feature search against the textbook way: pymoo's NSGA-II calling NearestNeighbors for each subset."""

import time

import numpy as np
import pandas as pd
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.core.problem import ElementwiseProblem
from pymoo.operators.crossover.pntx import TwoPointCrossover
from pymoo.operators.mutation.bitflip import BitflipMutation
from pymoo.operators.sampling.rnd import BinaryRandomSampling
from pymoo.optimize import minimize
from sklearn.ensemble import RandomForestRegressor
from sklearn.neighbors import NearestNeighbors

from engine import select_features
from engine.evaluation.recipe_search import RecipeSearch
from engine.features.history import History
from engine.recipe import RECIPES, Search
from engine.runtime.progress import Progress
from tests.benchmarks.harness import TARGETS, figure, timed, wide_table
from tests.data import imported, suite_set


class Textbook(ElementwiseProblem):
    def __init__(self, features, effort):
        super().__init__(n_var=features.shape[1], n_obj=2, xl=0, xu=1, vtype=bool)
        self.effort, self.blocks = effort, []
        for _, values in features.items():
            if hasattr(values, "cat") and not values.cat.ordered:
                self.blocks.append(pd.get_dummies(values).to_numpy(float) / np.sqrt(2))
            else:
                numbers = (values.cat.codes if hasattr(values, "cat") else values).to_numpy(float)
                numbers = np.nan_to_num(numbers, nan=np.nanmedian(numbers))
                self.blocks.append((numbers / (np.ptp(numbers) or 1))[:, None])

    def _evaluate(self, chosen, out):
        if not chosen.any():
            out["F"] = [1e9, self.n_var + 1]
            return
        points = np.hstack([block for block, is_in in zip(self.blocks, chosen, strict=True) if is_in])
        nearest = NearestNeighbors(n_neighbors=3).fit(points).kneighbors(return_distance=False)
        out["F"] = [
            np.mean(np.abs(self.effort[nearest].mean(axis=1) - self.effort) / self.effort),
            chosen.sum(),
        ]


def textbook_front(features, effort, seed):
    operators = {
        "sampling": BinaryRandomSampling(),
        "crossover": TwoPointCrossover(prob=0.9),
        "mutation": BitflipMutation(),
    }
    algorithm = NSGA2(100, eliminate_duplicates=True, **operators)
    return minimize(Textbook(features, effort), algorithm, ("n_gen", 100), seed=seed).X


def mean_best_error(points, width):
    """Over all sizes, the lowest error at that size or below; lower is a better front."""
    return np.mean(
        [min((error for size, error in points if size <= most), default=1.5) for most in range(1, width + 1)]
    )


def compare(name, target, seed=0, **settings):
    features, effort = suite_set(name)
    slow, subsets = timed(lambda: textbook_front(features, effort, seed))
    quick, found = timed(lambda: select_features(features, effort, seed=seed, **settings), 3)
    # The textbook breaks ties by row, so its subsets are scored again under the tie rule.
    theirs = [
        (one.sum(), select_features(features.loc[:, one], effort, "nofs").front[0].error) for one in subsets
    ]
    ours = [(len(one.features), one.error) for one in found.front]
    ours, theirs = (mean_best_error(points, features.shape[1]) for points in (ours, theirs))
    measured = f"{slow / quick:.0f}x faster ({quick:.3f} s against {slow:.1f} s); front {ours:.4f} against {theirs:.4f}"
    work = f"MASE on {name}, {'exact' if found.exact else 'evolved'}"
    return slow, figure(
        work, measured, f"{target}x, a front no worse", slow / quick >= target and ours <= theirs + 1e-9
    )


def recipes_front(name, history, baseline):
    """As the window gets it: the first points, and then all with their errors on unseen cases."""
    arrivals, began = [], time.perf_counter()
    progress = Progress(on_partial=lambda _: arrivals.append(time.perf_counter() - began))
    whole, _ = timed(RecipeSearch(history, RECIPES["recommended"], Search(), 0, progress=progress).run)
    for work, seconds, share in (("first points", arrivals[0], 0.1), ("whole, on unseen cases", whole, 1)):
        yield figure(
            f"Recommended's front of {name}, {work}",
            f"{seconds / baseline:.3f}x the textbook's time ({seconds:.2f} s against {baseline:.1f} s)",
            f"at most {share}x",
            seconds <= share * baseline,
        )


def wide():
    features = wide_table(np.random.default_rng())
    effort = features.pop("Effort")
    theirs, _ = timed(lambda: RandomForestRegressor(random_state=0).fit(features, np.log(effort)))
    ours, found = timed(lambda: select_features(features, effort))
    is_found = found.best_up_to(2).features == ("x0", "x1")
    return figure(
        "MASE on a fresh table of 1,000 x 1,000",
        f"{ours / theirs:.2f}x one default forest's fit ({ours:.1f} s against {theirs:.1f} s); "
        f"{'finds' if is_found else 'misses'} the two features that matter",
        "at most 0.5x",
        ours <= theirs / 2 and is_found,
    )


def report():
    yield TARGETS
    baseline, row = compare("maxwell", 30, may_enumerate=False)
    yield row
    yield compare("nasa93", 30, may_enumerate=False)[1]
    yield compare("desharnais", 100)[1]
    of_china, row = compare("china", 100)
    yield row
    seconds, _ = timed(lambda: select_features(*suite_set("maxwell"), "exact"))
    yield figure(
        "Exact front of maxwell",
        f"{seconds / baseline:.2f}x the textbook's time ({seconds:.1f} s)",
        "at most 4x",
        seconds <= 4 * baseline,
    )
    yield wide()
    select_features(*suite_set("kemerer"), recipe="recommended")  # loads the compiled code
    yield from recipes_front("maxwell", History.of(*suite_set("maxwell")), baseline)
    yield from recipes_front("china", History.of(*suite_set("china")), of_china)
    cases = imported("ebspm.xlsx", "Actual_cost_EUR")
    of_ebspm, _ = timed(lambda: textbook_front(cases.training.features, cases.training.effort, 0))
    yield from recipes_front("ebspm.xlsx", cases.history, of_ebspm)
