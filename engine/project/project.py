"""Everything in a project file, as one immutable value."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import asdict
from msgspec.structs import replace as changed

from engine.cases import editing
from engine.cases.casebase import CaseBase
from engine.cases.targets import EFFORT, TARGETS, Target
from engine.errors import InputError, quoted
from engine.evaluation.plans import CATALOGUE, CURRENT, EvaluationPlan
from engine.project.conversions import Conversions
from engine.project.estimate import Estimate
from engine.project.judgement import judged
from engine.project.ledger import Commitment, following
from engine.project.planned import UNNAMED, Envelope, FinishedProject, PlannedProject
from engine.project.reconcile_inputs import reconcile_envelope, reconcile_inputs
from engine.project.results import Results
from engine.project.source import Holds, Source
from engine.recipe import DEFAULT_RECIPE, RECIPE_EDITION, RECIPES, Recipe, Search, is_reserved
from engine.tables.labels import as_text, as_title
from engine.tables.options import ReadOptions

_fields_of = cache(msgspec.structs.fields)  # which resolves the annotations anew each time


def _departures(value: object) -> object:
    """Settings without their defaults, so that a new setting leaves the digests of saved results as they are."""
    if isinstance(value, Struct):
        parts = ((part.name, getattr(value, part.name), part.default) for part in _fields_of(type(value)))
        return {name: _departures(given) for name, given, default in parts if given != default}
    if isinstance(value, Mapping):
        return {key: _departures(part) for key, part in value.items()}
    return list(map(_departures, value)) if isinstance(value, tuple | list) else value


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """Those that name features."""

    recipe: Recipe
    search: Search
    saved_recipes: dict[str, Recipe]


@dataclass(frozen=True, eq=False)
class Project:
    cases: CaseBase
    recipe: Recipe = RECIPES[DEFAULT_RECIPE]
    planned: tuple[PlannedProject, ...] = (PlannedProject(UNNAMED),)
    seed: int = 0
    results: Results = field(default_factory=Results)
    search: Search = field(default_factory=Search)  # the Feature selection tab's, not the recipe's
    saved_recipes: dict[str, Recipe] = field(default_factory=dict)
    plan: EvaluationPlan = field(default_factory=EvaluationPlan)
    evaluated: str = EFFORT.name  # the target that the Evaluation tab is of
    ledger: tuple[Commitment, ...] = ()
    conversions: Conversions = field(default_factory=Conversions)
    shared_overrun: float | None = None  # the correlation between projects' luck; None goes by the history
    envelope: Envelope = field(default_factory=Envelope)
    finished: tuple[FinishedProject, ...] = ()
    dropped: tuple[PlannedProject, ...] = ()  # imported and then deleted, so that a refresh leaves them out
    sources: tuple[Source, ...] = ()  # the latest last
    # By column: the settings as they were before a change of kind made it no feature.
    former_settings: dict[str, Settings] = field(default_factory=dict)

    def reading(self, style: ReadOptions) -> ReadOptions:
        """Whatever is read into the project goes by its working calendar."""
        return replace(style, calendar=self.conversions.calendar)

    def latest_source(self, holds: Holds) -> Source | None:
        return next((source for source in reversed(self.sources) if source.holds is holds), None)

    def refuse_to_overwrite(self, path: Path, project_file: Path | None) -> None:
        if any(file.is_at(path, project_file) for source in self.sources for file in source.files):
            raise InputError(
                f"The project was imported from {path.name}, so that file stays as it is. Name another."
            )

    def title_of(self, planned: PlannedProject) -> str:
        return as_title(planned.inputs.get(self.cases.title_column or ""))

    def last_commitment(self, planned: PlannedProject, target: Target = EFFORT) -> Commitment | None:
        entries = (self.ledger[place] for place in reversed(planned.commitments))
        return next((entry for entry in entries if not entry.voided and entry.target == target.name), None)

    @property
    def evaluated_cases(self) -> CaseBase:
        """Those of effort, while the history has nothing to say of the other target."""
        cases = self.cases.for_target(TARGETS.get(self.evaluated, EFFORT))
        return self.cases if cases.obstacle else cases

    @property
    def recipes(self) -> dict[str, Recipe]:
        return RECIPES | self.saved_recipes

    @property
    def recipe_name(self) -> str:
        return next((name for name, recipe in self.recipes.items() if recipe == self.recipe), "custom")

    def differs_from(self, other: Project) -> bool:
        """In anything worth saving. Estimates do not count, since they follow from the rest at once."""

        def contents(project: Project) -> list[object]:
            results = changed(project.results, estimates={})
            return [
                results if part.name == "results" else getattr(project, part.name) for part in fields(project)
            ]

        return contents(self) != contents(other)

    def input_digest(self, *inputs: object) -> str:
        """A digest of the cases, the seed and whatever else a result depends on. Comparing it shows staleness."""
        edition = [RECIPE_EDITION] * any(isinstance(one, Recipe | EvaluationPlan) for one in inputs)
        encoded = msgspec.json.encode(
            [self.cases.fingerprint, self.seed, _departures(inputs), *edition], order="sorted"
        )
        return hashlib.sha256(encoded).hexdigest()[:16]

    @property
    def search_digest(self) -> str:
        return self.input_digest(self.search)

    def estimate_digest(self, planned: PlannedProject) -> str:
        return self.input_digest(self.recipe, planned.inputs, [one.case for one in planned.left_out])

    def current_estimate(self, planned: PlannedProject) -> Estimate | None:
        if planned.judgement:
            return judged(planned.name, planned.judgement.effort, EFFORT)
        stored = self.results.estimates.get(planned.name)
        return stored if stored and stored.input_digest == self.estimate_digest(planned) else None

    def with_estimates(self, estimates: Iterable[Estimate]) -> Project:
        names = {planned.name for planned in self.planned}
        stored = self.results.estimates | {
            estimate.name: estimate for estimate in estimates if not estimate.is_judgement
        }
        kept = {name: estimate for name, estimate in stored.items() if name in names}
        return self.with_results(estimates=kept)

    def with_results(self, **results: object) -> Project:
        return replace(self, results=changed(self.results, **results))

    def with_recipe(self, recipe: Recipe) -> Project:
        return replace(self, recipe=recipe)._following({})

    def with_recipe_saved(self, name: str) -> Project:
        if not (name := as_text(name)) or is_reserved(name) or "," in name:
            raise InputError("Give the recipe a name of its own, without commas.")
        others = {
            key: recipe for key, recipe in self.saved_recipes.items() if key.casefold() != name.casefold()
        }
        return replace(self, saved_recipes=others | {name: self.recipe})._following({})

    def without_saved_recipe(self, name: str) -> Project:
        return replace(
            self, saved_recipes={key: one for key, one in self.saved_recipes.items() if key != name}
        )._following({})

    def _following(self, renamed: Mapping[str, str]) -> Project:
        """Settings that name features follow their renaming, and forget what is no feature any more."""
        features = [column.name for column in self.cases.features]

        def follow(names: tuple[str, ...]) -> tuple[str, ...]:
            wanted = {renamed.get(name, name) for name in names}
            return tuple(name for name in features if name in wanted)

        def search(old: Search) -> Search:
            return changed(old, pinned=follow(old.pinned), barred=follow(old.barred))

        def recipe(old: Recipe) -> Recipe:
            return changed(old, features=follow(old.features or ()) or None, search=search(old.search))

        def column(name: str | None) -> str | None:
            name = name and renamed.get(name, name)
            return name if name in self.cases.frame else None

        protocol, condition = self.plan.protocol, self.plan.protocol.train_on
        tested = condition and column(condition.column)
        protocol = changed(
            protocol,
            order_by=column(protocol.order_by),
            train_on=condition and changed(condition, column=tested) if tested else None,
        )
        methods = tuple(
            name for name in self.plan.methods if name in (CURRENT, *CATALOGUE, *self.saved_recipes)
        )
        return replace(
            self,
            recipe=recipe(self.recipe),
            search=search(self.search),
            saved_recipes={name: recipe(one) for name, one in self.saved_recipes.items()},
            plan=changed(self.plan, protocol=protocol, methods=methods),
        )

    @property
    def _settings(self) -> Settings:
        return Settings(self.recipe, self.search, self.saved_recipes)

    def with_cases(self, cases: CaseBase) -> Project:
        planned = reconcile_inputs(self.planned, self.cases, cases)
        envelope, ledger = reconcile_envelope(self.envelope, self.cases, cases), following(self.ledger, cases)
        after = replace(self, cases=cases, planned=planned, ledger=ledger, envelope=envelope)._following({})
        was, now = ({column.name for column in one.features} for one in (self.cases, cases))
        former = {
            name: one for name, one in self.former_settings.items() if name in cases.frame and name not in now
        }
        for name in (now - was) & self.former_settings.keys():
            earlier = asdict(self.former_settings[name])
            if replace(self, **earlier)._following({})._settings == self._settings:  # not changed since
                after = replace(after, **earlier)._following({})
        if after._settings != self._settings:
            retyped = (
                name
                for name in was - now
                if name in cases.frame and cases.column(name).kind is not self.cases.column(name).kind
            )
            former |= dict.fromkeys(retyped, self._settings)
        return replace(after, former_settings=former)

    def with_column_renamed(self, old: str, new: str) -> Project:
        cases, new = editing.rename_column(self.cases, old, new), as_text(new)
        planned, dropped = (
            tuple(one.with_column_renamed(old, new) for one in some) for some in (self.planned, self.dropped)
        )
        ledger = tuple(changed(entry, column=new) if entry.column == old else entry for entry in self.ledger)
        return replace(self, cases=cases, planned=planned, dropped=dropped, ledger=ledger)._following(
            {old: new}
        )

    def with_planned(self, place: int, planned: PlannedProject) -> Project:
        if not planned.name:
            raise InputError("A planned project needs a name.")
        if any(other.name == planned.name for n, other in enumerate(self.planned) if n != place):
            raise InputError(f"There already is a planned project {quoted(planned.name)}.")
        old = self.planned[place].name if place < len(self.planned) else planned.name
        others = (
            changed(one, scenario_of=planned.name) if one.scenario_of == old else one
            for one in self.planned[place + 1 :]
        )
        return replace(self, planned=(*self.planned[:place], planned, *others))

    def with_more_planned(self, more: Iterable[PlannedProject]) -> Project:
        """They take the place of the empty project that a new case base starts with."""
        return replace(self, planned=(*(() if self.planned == Project.planned else self.planned), *more))

    def without_planned(self, place: int) -> Project:
        """Its scenarios go with it. There is always one planned project to type into."""
        gone, name = self.planned[place], self.planned[place].name
        return replace(
            self,
            dropped=(*self.dropped, *[changed(gone, commitments=())] * (gone.imported is not None)),
            planned=tuple(one for one in self.planned if name not in (one.name, one.scenario_of))
            or Project.planned,
        )
