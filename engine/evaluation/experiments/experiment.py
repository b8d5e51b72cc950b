"""What an experiment is given, how it runs its recipes, and what it gives back."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import cast, get_args

import msgspec
import pandas as pd
from msgspec.structs import replace as changed

from engine.cases.casebase import CaseBase
from engine.errors import InputError
from engine.evaluation.experiments.result import ExperimentResult, Table
from engine.evaluation.splits import Protocol, make_splits
from engine.evaluation.trials import Trial, run_trials
from engine.features.history import History
from engine.recipe import RECIPE_EDITION, Family, Mixup, Recipe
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

    @property
    def cells(self) -> pd.DataFrame:
        """Python's own values, and None for a gap."""
        return self.table.astype(object).where(self.table.notna(), None)

    def as_table(self) -> Table:
        rows = tuple(map(tuple, self.cells.to_numpy().tolist()))
        return Table(self.label, self.title, self.figure, tuple(self.table.columns), rows)

    @classmethod
    def of(cls, table: Table) -> Exhibit:
        rows = [[float("nan") if cell is None else cell for cell in row] for row in table.rows]
        frame = pd.DataFrame(rows, columns=list(table.columns))
        return cls(table.label, table.title, frame, cast(Figure | None, table.figure))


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

    def input_digests(self, study: Study) -> tuple[str, ...]:
        """For each data set, of all that its exhibits depend on."""
        variant = {name: value for name, value in asdict(study.variant).items() if name in self.settings}

        def digest(one: DataSet) -> str:
            cases, condition = one.cases, one.protocol and one.protocol.train_on
            parts: list[object] = [
                cases.fingerprint,
                one.protocol,
                condition and cases.digest_of(condition.column),
            ]
            parts += ["multiple" in self.settings and one.multiple, variant, study.seed, RECIPE_EDITION]
            return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()[:16]

        return tuple(map(digest, study.data_sets))

    def run_to_keep(self, study: Study, progress: Progress = SILENT) -> ExperimentResult:
        own, *others = study.data_sets
        begun = ExperimentResult(
            input_digests=self.input_digests(study),
            others=tuple(one.name for one in others),
            multiple=own.multiple,
            train_on=own.protocol.train_on if own.protocol else None,
            **asdict(study.variant),
        )

        def holding(exhibits: list[Exhibit]) -> ExperimentResult:
            return changed(begun, tables=tuple(one.as_table() for one in exhibits))

        live = progress.part(0, 1, lambda exhibits: progress.partial(holding(exhibits)))
        return changed(holding(self.run(study, live)), is_finished=True)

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
                **({"Similarity": study.variant.similarity} if "similarity" in self.settings else {}),
                "Seed": study.seed,
                "Effort in": "standard deviations" if study.variant.is_standardised else one.cases.unit,
            }
            for one in study.data_sets
        ]
        return Exhibit("", "The data sets", pd.DataFrame(rows))
