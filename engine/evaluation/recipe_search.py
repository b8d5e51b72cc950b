"""Search for a recipe's features. A stand-in proposes a subset of each size, and the recipe scores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter

import numpy as np
from msgspec.structs import replace

from engine.errors import InputError
from engine.evaluation.nested_cv import FEWEST_CASES
from engine.evaluation.recipe_front import Point, RecipeFront, Unseen
from engine.evaluation.recipe_scorer import RecipeScorer
from engine.features.history import History
from engine.recipe import ADAPTATIONS, Objective, Recipe, Search
from engine.runtime.arrays import Bools, Floats
from engine.runtime.parallel import parallel_map
from engine.runtime.progress import SILENT, Progress
from engine.selection.every_size import best_single, search_sizes
from engine.selection.exact import score_every_subset
from engine.selection.scoring import Scorer, summarise
from engine.selection.search import run_search
from engine.selection.shortlist import SHORTLIST
from engine.selection.stand_ins import AnalogyStandIn, RidgeStandIn

_EVERY_SIZE_UP_TO, _GROWTH = 6, 1.3  # beyond that size, each point is this much larger than the last
_MOST_GUIDING, _MOST_EXACT = 1_000, 10  # cases that a stand-in sees; free features of an exact search
_RESAMPLES, _BAND = 200, (0.1, 0.9)


def _sizes(pinned: int, free: int) -> list[int]:
    """Of the points before the last, which has every feature. One that nearly has is not worth its time."""
    sizes, size = list[int](), max(pinned, 1)
    while size < pinned + free and size <= pinned + SHORTLIST and (not sizes or size < 0.9 * (pinned + free)):
        sizes.append(size)
        size = size + 1 if size < _EVERY_SIZE_UP_TO else round(size * _GROWTH)
    return sizes


@dataclass(frozen=True, eq=False)
class RecipeSearch:
    history: History
    recipe: Recipe
    search: Search
    seed: int
    objective: Objective | None = None  # in place of the search's; None is the headline's typical error
    progress: Progress = SILENT

    def _scorer_of(self, cases: History, progress: Progress) -> RecipeScorer:
        search = replace(self.search, objective=self.objective or "mmre")
        return RecipeScorer(self.recipe, self.objective is None, cases, search, self.seed, progress)

    @cached_property
    def _scorer(self) -> RecipeScorer:
        return self._scorer_of(self.history, self.progress.muted())

    @cached_property
    def _with_every_input(self) -> Floats:
        return self._scorer.estimates(np.ones((1, len(self.history.names)), dtype=bool)).ravel()

    @cached_property
    def _reference(self) -> Floats:
        return self._scorer.errors_of(self._with_every_input)

    def _loss(self, errors: Floats) -> Floats:
        return summarise(errors, self._scorer.search)

    def _shown(self, loss: float) -> float:
        """A mean log error in the headline's terms, which are the median relative error with every input.

        The median of a few dozen errors jumps about from one subset to the next. So it is taken of the headline's own
        errors, stretched until their mean log error is this one.
        """
        if self.objective:
            return loss
        logs = np.log(self._with_every_input / self._scorer.cases.effort)
        if np.median(np.abs(logs)) < 1e-9:  # most estimates are exact, so the median could tell nothing apart
            return float(np.expm1(loss))
        return float(np.median(np.abs(np.expm1(np.minimum(logs * (loss / np.abs(logs).mean()), 50)))))

    def point(self, subset: Bools) -> Point:
        loss = self._loss(self._scorer.case_errors(subset[None]))[0]
        return Point(self._scorer.subset(subset, loss).features, self._shown(float(loss)))

    @cached_property
    def _allowed(self) -> Bools:
        return self._scorer.with_pinned(np.ones((1, len(self._scorer.free)), dtype=bool)).ravel()

    def _stand_in(self, cases: History, search: Search, seed: int, progress: Progress) -> Scorer:
        """Its scores are too rough to be worth a long search, so it gets a tenth of the generations."""
        search = replace(search, objective="mmre", k=self.recipe.k, generations=-(-search.generations // 10))
        kind = RidgeStandIn if ADAPTATIONS[self.recipe.adaptation].uses_trend else AnalogyStandIn
        return kind(cases.sample(_MOST_GUIDING, seed), search, seed, progress)

    def _propose(self, cases: History, progress: Progress) -> tuple[list[Bools], int]:
        """From these cases alone: a subset for each point but the last, and how many were tried."""
        pinned, free, quiet = int(self._scorer.pinned.sum()), len(self._scorer.free), progress.muted()
        if self.search.method == "exact":
            score_every_subset(exact := self._scorer_of(cases, progress))
            return [exact.best_of_size(size) for size in range(max(pinned, 1), pinned + free)], exact.scored
        if self.search.method == "mase":
            stand_in = self._stand_in(cases, self.search, self.seed, quiet)
            return search_sizes(stand_in, _sizes(pinned, free)), stand_in.scored
        found = run_search(cases, self.search, self.seed, quiet, make_scorer=self._stand_in)
        return [np.isin(cases.names, found.front[0].features)], found.scored

    def _unseen(self, errors: Floats) -> Unseen:
        """The band is from the bootstrap over cases, of the error's excess over that of every input."""
        draws = np.random.default_rng(0).integers(len(errors), size=(_RESAMPLES, len(errors)))
        excess = self._loss(errors[draws]) - self._loss(self._reference[draws])
        low, high = np.maximum(self._loss(self._reference) + np.quantile(excess, _BAND), 0).tolist()
        return Unseen(*map(self._shown, (float(self._loss(errors)), low, high)))

    def _tested(self, point: Point, by_fold: Sequence[Bools], unseen: Unseen) -> Point:
        """A subset that does worse than the folds' own is the stand-in's mistake, so their favourite is tried too."""
        if point.error > unseen.error:
            subsets, counts = np.unique(by_fold, axis=0, return_counts=True)
            point = min(point, self.point(subsets[counts.argmax()]), key=attrgetter("error"))
        return replace(point, unseen=unseen)

    def _front(self, points: Sequence[Point], scored: int) -> RecipeFront:
        return RecipeFront(
            points=tuple(
                sorted({one.features: one for one in points}.values(), key=lambda one: len(one.features))
            ),
            inputs=len(self.history.names),
            all_features=self._shown(float(self._loss(self._reference))),
            objective=self.objective,
            scored=max(scored, len(points)),
            cases=len(self._scorer.screened),
            is_sampled=self._scorer.is_sampled,
        )

    def _score_points(self, progress: Progress) -> tuple[RecipeFront, list[Point]]:
        """The front so far; and its points in the order of `_propose`, followed by the one with every input."""
        progress.report(0, "Scoring the recipe with every input")
        whole, points = self.point(self._allowed), []
        if self.search.method == "mase":  # something to look at while the search runs
            first = best_single(
                self._stand_in(self._scorer.screened, self.search, self.seed, progress.muted())
            )
            self.progress.partial(self._front([self.point(first), whole], 0))
        progress.report(0.1, "Searching subsets")
        subsets, scored = self._propose(self._scorer.screened, progress.part(0.1, 0.3))
        for done, subset in enumerate(subsets):
            progress.report(0.3 + 0.7 * done / len(subsets), f"Scoring subset {done + 1} of {len(subsets)}")
            points.append(self.point(subset))
            self.progress.partial(self._front([*points, whole], scored))
        points.append(whole)
        return replace(self._front(points, scored), exact=self.search.method == "exact"), points

    def run(self) -> RecipeFront:
        """The partial results are fronts too, each holding what is known so far."""
        scorer, progress = self._scorer, self.progress
        if self.search.method == "exact" and len(scorer.free) > _MOST_EXACT:
            raise InputError(
                f"An exact search of {len(scorer.free):,} features would take a recipe too long: the limit is "
                f"{_MOST_EXACT}. Pin or bar some, or use MASE."
            )
        share = 0.1 if self.search.method == "exact" else 0.5
        found, points = self._score_points(progress.part(0, share))
        if len(scorer.screened) < FEWEST_CASES:
            return replace(found, suggestion=found.points[-1], is_finished=True)
        by_fold, middle = [], 0.95 if found.exact else 0.6
        trained_on = [train for train, _ in scorer.folds]
        for subsets, _ in parallel_map(partial(self._propose, progress=progress.muted()), trained_on):
            by_fold.append([*subsets, self._allowed])
            done = len(by_fold) / len(trained_on)
            progress.report(share + (middle - share) * done, "Searching again, without the cases to test on")
        for place, subsets in enumerate(by_point := list(zip(*by_fold, strict=True))):
            progress.report(
                middle + (1 - middle) * place / len(points),
                f"Checking on unseen cases: size {place + 1} of {len(points)}",
            )
            errors = scorer.errors_of(scorer.estimates_by_fold(subsets))
            points[place] = self._tested(points[place], subsets, self._unseen(errors))
            found = replace(self._front(points, found.scored), exact=found.exact)
            progress.partial(found)
        place = next((place for place, one in enumerate(points) if found.holds(one)), len(points) - 1)
        shares = np.mean(by_point[place], axis=0)[self._allowed].tolist()
        chosen = dict(zip(points[-1].features, shares, strict=True))
        return replace(
            found, suggestion=found.point_of(points[place].features), chosen=chosen, is_finished=True
        )
