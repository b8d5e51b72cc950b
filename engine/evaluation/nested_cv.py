"""The error of a feature search on cases that it never saw, by repeating it inside cross-validation."""

import numpy as np
from msgspec import Struct

from engine.analogy.pipeline import fit_pipeline
from engine.features.folds import inner_folds
from engine.features.history import History
from engine.metrics import relative_errors
from engine.recipe import Recipe, Search
from engine.runtime.arrays import Floats, Ints
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.selection.analogy_scorer import AnalogyScorer
from engine.selection.front import Selection, Subset
from engine.selection.scoring import MOST_SCORED_CASES, MakeScorer, summarise
from engine.selection.search import run_search

FEWEST_CASES = 6
_FOLDS, _RESAMPLES = 5, 200


class NestedCurve(Struct, frozen=True, forbid_unknown_fields=True):
    sizes: tuple[int, ...]
    errors: tuple[float, ...]  # of the best subset up to each size; it stays level beyond the last
    margins: tuple[float, ...]  # one standard error of each error's excess over the lowest
    all_features: float
    chosen: dict[str, float]  # each feature's share of the subsets on the folds' fronts
    searches: int

    def _place(self, subset: Subset) -> int:
        return min(max(len(subset.features) - self.sizes[0], 0), len(self.sizes) - 1)

    def error_of(self, subset: Subset) -> float:
        return self.errors[self._place(subset)]

    def suggestion(self, selection: Selection) -> Subset:
        """The smallest subset that cannot be told from the best: the one-standard-error rule."""
        lowest = min(map(self.error_of, selection.front))
        return next(
            one for one in selection.front if self.error_of(one) <= lowest + self.margins[self._place(one)]
        )


def case_errors(train: History, test: History, recipe: Recipe, search: Search, seed: int) -> Floats:
    estimates = fit_pipeline(recipe, train, seed).predict(test.values)
    return (
        np.abs(estimates - test.effort)
        if search.objective == "mae"
        else relative_errors(test.effort, estimates)
    )


def nested_curve(
    history: History,
    search: Search,
    seed: int,
    progress: Progress = SILENT,
    make_scorer: MakeScorer = AnalogyScorer,
    recipe: Recipe | None = None,
) -> NestedCurve | None:
    """None if there are too few cases to spare any.

    Each fold's search goes by the scorer, and what it finds is tested with `recipe`: by default, plain analogy.
    """
    if len(history) < FEWEST_CASES:
        return None
    history = history.sample(MOST_SCORED_CASES, seed)
    tested = recipe or Recipe(k=search.k)
    repeats = 2 if len(history) <= 200 else 1
    folds = [fold for repeat in range(repeats) for fold in inner_folds(history, _FOLDS, seed + repeat)]
    allowed = tuple(name for name in history.names if name not in search.barred)

    def search_fold(fold: tuple[Ints, Ints]) -> tuple[Selection, dict[tuple[str, ...], Floats]]:
        train, test = history.take(fold[0]), history.take(fold[1])
        found = run_search(train, search, seed, progress.muted(), make_scorer=make_scorer)
        subsets = [*(one.features for one in found.front), allowed]
        return found, {
            features: case_errors(train, test, tested.with_subset(features), search, seed)
            for features in subsets
        }

    results = []
    progress.report(0, f"Checking on unseen cases: search 1 of {len(folds)}")
    for done, result in enumerate(parallel_map(search_fold, folds), start=1):
        results.append(result)
        progress.report(
            done / len(folds), f"Checking on unseen cases: search {min(done + 1, len(folds))} of {len(folds)}"
        )
    fronts = [found.front for found, _ in results]
    sizes = range(max(len(search.pinned), 1), max(len(front[-1].features) for front in fronts) + 1)
    by_size = np.array(
        [
            np.concatenate([errors[found.best_up_to(size).features] for found, errors in results])
            for size in sizes
        ]
    )
    cases = np.concatenate([test for _, test in folds])
    curve = summarise(by_size, search)
    uses = [np.mean([np.isin(allowed, one.features) for one in front], axis=0) for front in fronts]
    return NestedCurve(
        tuple(sizes),
        tuple(curve.tolist()),
        tuple(
            _margins(
                by_size[:, np.argsort(cases, kind="stable")].reshape(len(sizes), len(history), repeats),
                search,
                int(curve.argmin()),
            )
        ),
        float(summarise(np.concatenate([errors[allowed] for _, errors in results]), search)),
        dict(zip(allowed, np.mean(uses, axis=0).tolist(), strict=True)),
        len(folds),
    )


def _margins(errors: Floats, search: Search, best: int) -> list[float]:
    """By the bootstrap over cases, which suits a median too. `errors` is sizes x cases x repeats."""
    random, count = np.random.default_rng(0), errors.shape[1]
    curves = np.array(
        [
            summarise(errors[:, random.integers(count, size=count)].reshape(len(errors), -1), search)
            for _ in range(_RESAMPLES)
        ]
    )
    return list(map(float, (curves - curves[:, [best]]).std(axis=0)))
