"""MASE and SOFS: pymoo's NSGA-II and genetic algorithm on bit strings."""

from typing import Any

import numpy as np
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.core.individual import Individual
from pymoo.core.population import Population
from pymoo.core.problem import Problem
from pymoo.core.termination import NoTermination

from engine.runtime.arrays import Bools
from engine.selection.scoring import Scorer, random_choices

_ATTEMPTS = 6  # at breeding enough new subsets; a small space runs out of them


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
        for choice in choices:
            if (key := choice.tobytes()) not in self._seen and len(fresh) < most:
                self._seen.add(key)
                fresh.append(choice)
        return fresh

    def scored(self, choices: list[Bools], objectives: int) -> Population:
        if not choices:
            return Population.empty()
        subsets = self._scorer.with_pinned(np.array(choices))
        values = np.column_stack([self._scorer.score(subsets), subsets.sum(axis=1)])[:, :objectives]
        config = Individual.default_config()
        population = np.empty(len(choices), dtype=object).view(Population)
        population[:] = [
            Individual(config, X=choice, F=value, CV=_FEASIBLE)
            for choice, value in zip(choices, values, strict=True)
        ]
        return population

    def do(
        self, problem: Problem, population: Population, count: int, random_state: Any, **_: Any
    ) -> Population:
        parents = np.array([one.X for one in population])
        if problem.n_obj == 1:
            fitness = np.array([one.F[0] for one in population]).argsort(kind="stable").argsort()
        else:
            ranks, crowding = np.array([(one.data["rank"], one.data["crowding"]) for one in population]).T
            fitness = np.lexsort([random_state.random(len(ranks)), -crowding, ranks]).argsort()
        children: list[Bools] = []
        for _attempt in range(_ATTEMPTS):
            children += self.unseen(self._breed(parents, fitness, count, random_state), count - len(children))
            if len(children) == count:
                break
        return self.scored(children, problem.n_obj)

    def _breed(self, parents: Bools, fitness: np.ndarray, count: int, random: np.random.Generator) -> Bools:
        rivals = random.integers(len(parents), size=(2, 2, count))
        mothers, fathers = parents[np.where(fitness[rivals[0]] <= fitness[rivals[1]], *rivals)]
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
    algorithm = (GA if single_objective else NSGA2)(
        search.population, mating=mating, eliminate_duplicates=False
    )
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
