"""What an experiment is given, how it runs its recipes, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import get_args

import pandas as pd

from engine.cases.casebase import CaseBase
from engine.errors import InputError
from engine.evaluation.splits import Protocol, make_splits
from engine.evaluation.trials import Trial, run_trials
from engine.features.history import History
from engine.recipe import Family, Mixup, Recipe
from engine.runtime.progress import SILENT, Progress
from engine.tables.export import Figure

Trials = dict[str, Trial]


@dataclass(frozen=True)
class DataSet:
    name: str
    cases: CaseBase
    multiple: int = Mixup().multiple  # the SHAP-Mixup paper chooses one for each data set
    protocol: Protocol | None = None  # in place of the experiment's


@dataclass(frozen=True)
class Variant:
    """What the SHAP-Mixup paper's experiments leave open."""

    families: tuple[Family, ...] = get_args(Family)
    similarity: str = "euclidean"
    is_standardised: bool = True  # z-scores of features and of effort, as in the paper


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A table. If it is that of a figure, the first column names the rows, and each other one is a series."""

    label: str  # the paper's: "Table 13"
    title: str
    table: pd.DataFrame
    figure: Figure | None = None

    @property
    def caption(self) -> str:
        return f"{self.label}: {self.title}" if self.label else self.title


@dataclass(frozen=True, eq=False)
class Study:
    """Some data sets, and the trials made on them so far. Experiments that have a trial in common run it once."""

    data_sets: Sequence[DataSet]
    variant: Variant = field(default_factory=Variant)
    seed: int = 0
    done: MutableMapping[Hashable, Trial] = field(default_factory=dict)

    def each(self, progress: Progress) -> Iterator[tuple[DataSet, Progress]]:
        """Every data set, with its share of the progress."""
        total, before = sum(len(one.cases.history) for one in self.data_sets), 0
        for one in self.data_sets:
            part = progress.part(before / total, (before := before + len(one.cases.history)) / total)
            yield one, part.about(one.name)

    def history(self, data_set: DataSet) -> History:
        history = data_set.cases.history
        if not self.variant.is_standardised:
            return history
        return replace(history, effort=(history.effort - history.effort.mean()) / (history.effort.std() or 1))

    def trials(
        self, data_set: DataSet, recipes: Mapping[str, Recipe], protocol: Protocol, progress: Progress
    ) -> Trials:
        protocol, history = data_set.protocol or protocol, self.history(data_set)
        try:
            splits = make_splits(data_set.cases, protocol, self.seed)
        except InputError as error:
            raise InputError(f"{data_set.name}: {error}") from error
        division = tuple((one.repeat, one.train.tobytes(), one.test.tobytes()) for one in splits)
        keys = {name: (history.digest, division, recipe, self.seed) for name, recipe in recipes.items()}
        if missing := {name: recipes[name] for name, key in keys.items() if key not in self.done}:
            *_, trials = run_trials(history, splits, missing, self.seed, progress)
            self.done.update({keys[name]: trial for name, trial in trials.items()})
        return {name: self.done[key] for name, key in keys.items()}


@dataclass(frozen=True)
class Experiment:
    paper: str
    title: str
    description: str
    protocol: Protocol | None  # None if it estimates nothing
    exhibits: Callable[[Study, Progress], Iterable[Exhibit]]
    # Which of these it offers: a variant's fields, a data set's "multiple", and a "fixed_split".
    settings: frozenset[str] = frozenset()

    def inputs(self, study: Study) -> object:
        """All that its exhibits depend on."""
        variant = {name: value for name, value in asdict(study.variant).items() if name in self.settings}
        data_sets = [
            (one.cases.fingerprint, one.protocol, "multiple" in self.settings and one.multiple)
            for one in study.data_sets
        ]
        return variant, data_sets, study.seed

    def run(self, study: Study, progress: Progress = SILENT) -> list[Exhibit]:
        """The partial results are the exhibits so far."""
        if "families" in self.settings and not study.variant.families:
            raise InputError("Choose at least one model family.")
        if "is_standardised" not in self.settings:
            study = replace(study, variant=replace(study.variant, is_standardised=False))
        found = []
        for exhibit in self.exhibits(study, progress):
            found.append(exhibit)
            progress.partial(list(found))
        return [*found, self._data_sets(study)]

    def _data_sets(self, study: Study) -> Exhibit:
        rows = [
            {
                "Data set": one.name,
                "Features": len(one.cases.features),
                "Cases": len(one.cases.history),
                **({"Multiple": one.multiple} if "multiple" in self.settings else {}),
                **({"Splits": (one.protocol or self.protocol).describe()} if self.protocol else {}),
                "Effort in": "standard deviations" if study.variant.is_standardised else one.cases.unit,
            }
            for one in study.data_sets
        ]
        return Exhibit("", "The data sets", pd.DataFrame(rows))
