"""MASE and SOFS: pymoo's NSGA-II and genetic algorithm on bit strings."""

from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.individual import Individual
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

from engine.runtime.arrays import Bools, Floats, Ints
from engine.selection.scoring import Scorer, random_choices

_ATTEMPTS = 6  # at breeding enough new subsets; a small space runs out of them


def crowding_distances(objectives: Floats, ranks: Ints) -> Floats:
    """The gap between each point's neighbours in its front, over that front's extent. Infinite at the ends."""
    distances, counts = np.zeros(len(ranks)), np.bincount(ranks)
    lasts = np.cumsum(counts) - 1
    firsts = lasts - counts + 1
    for values in objectives.T:
        order = np.lexsort([values, ranks])
        rising, gaps = values[order], np.empty(len(order))
        extents = np.repeat(rising[lasts] - rising[firsts], counts)
        gaps[1:-1] = (rising[2:] - rising[:-2]) / np.where(extents > 0, extents, np.inf)[1:-1]
        gaps[firsts] = gaps[lasts] = np.inf
        distances[order] += gaps
    return distances


class _Survival:
    """NSGA-II's rank and crowding, for all fronts at once. Like the genetic algorithm's, it puts the fittest first."""

    def do(
        self, problem: Problem, population: Population, n_survive: int, random_state: Any, **_: Any
    ) -> Population:
        objectives = np.array([one.F for one in population.tolist()])
        ranks = NonDominatedSorting().do(objectives, return_rank=True)[1]
        order = np.lexsort([random_state.random(len(ranks)), -crowding_distances(objectives, ranks), ranks])
        return population[order[:n_survive]]


class _Nsga2(NSGA2):  # type: ignore[misc]
    def _set_optimum(self, **_: Any) -> None:
        """The scorer keeps the front, of everything scored."""


class _Mating:
    """Binary tournament, uniform crossover and bit flips, on a whole generation at once.

    pymoo's own operators work an individual at a time, and would take most of a search's time. Duplicates are
    found by hashing, against every subset so far, so that the budget is spent on new ones only.
    """

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._search, self._width = scorer, scorer.search, len(scorer.free)
        self._seen = set() if scorer.pinned.any() else {bytes(self._width)}  # the empty set is no solution

    def unseen(self, choices: Bools, most: int) -> list[Bools]:
        fresh: list[Bools] = []
        for place, key in enumerate(np.ascontiguousarray(choices).view(f"V{self._width}").ravel().tolist()):
            if key not in self._seen and len(fresh) < most:
                self._seen.add(key)
                fresh.append(choices[place])
        return fresh

    def scored(self, choices: list[Bools], objectives: int) -> Population:
        if not choices:
            return Population.empty()
        subsets = self._scorer.with_pinned(np.array(choices))
        values = np.column_stack([self._scorer.score(subsets), subsets.sum(axis=1)])[:, :objectives]
        config = Individual.default_config()
        population = np.empty(len(choices), dtype=object).view(Population)
        population[:] = individuals = [Individual(config) for _ in choices]
        for one, choice, value in zip(individuals, choices, values, strict=True):
            one.X, one.F, one.CV = choice, value, _FEASIBLE
        return population

    def do(
        self, problem: Problem, population: Population, count: int, random_state: Any, **_: Any
    ) -> Population:
        """`population` has the fittest first."""
        parents = np.array([one.X for one in population.tolist()])
        children: list[Bools] = []
        for _attempt in range(_ATTEMPTS):
            children += self.unseen(self._breed(parents, count, random_state), count - len(children))
            if len(children) == count:
                break
        return self.scored(children, problem.n_obj)

    def _breed(self, parents: Bools, count: int, random: np.random.Generator) -> Bools:
        mothers, fathers = parents[random.integers(len(parents), size=(2, 2, count)).min(axis=0)]
        crossed = (random.random((count, 1)) < self._search.crossover) & (random.random(mothers.shape) < 0.5)
        flipped = random.random(mothers.shape) < (self._search.mutation or 1 / self._width)
        return np.asarray(np.where(crossed, fathers, mothers) ^ flipped)


_FEASIBLE = np.zeros(1)


def evolve(
    scorer: Scorer, run: int, *, single_objective: bool = False, founders: Bools | None = None
) -> None:
    """Leaves what it finds in the scorer's record. `founders` join the first generation."""
    search, progress, mating = scorer.search, scorer.progress, _Mating(scorer)
    objectives = 1 if single_objective else 2
    kind, survival = (GA, {}) if single_objective else (_Nsga2, {"survival": _Survival()})
    algorithm = kind(search.population, mating=mating, eliminate_duplicates=False, **survival)
    algorithm.setup(
        Problem(n_var=len(scorer.free), n_obj=objectives), seed=scorer.seed + run, termination=NoTermination()
    )
    first = random_choices(4 * search.population, len(scorer.free), algorithm.random_state)
    first[0] = True
    first = first if founders is None else np.vstack([founders, first])
    offspring = mating.scored(mating.unseen(first, search.population), objectives)
    for generation in range(1, search.generations + 1):
        if offspring is None:  # nothing new can be bred
            break
        algorithm.tell(infills=offspring)
        progress.report(
            (run + generation / search.generations) / search.runs,
            f"Searching subsets: generation {generation} of {search.generations}",
        )
        progress.offer(scorer.selection)
        offspring = algorithm.ask() if generation < search.generations else None
