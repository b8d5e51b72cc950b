"""Estimates for planned projects, in the user's own names and values."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from engine.analogy.novelty import Novelty
from engine.analogy.pipeline import Analogy, Pipeline, fit_pipeline
from engine.arrays import Floats
from engine.errors import quoted
from engine.progress import SILENT, Progress
from engine.project.planned import Planned
from engine.project.project import Project
from engine.project.results import Analogue, Estimate
from engine.space.encoding import UNSEEN, Scale, encode_inputs
from engine.space.history import History

MOST_LISTED = 200
_NOTICEABLE = 0.1  # of a feature's spread


@dataclass(frozen=True, eq=False)
class Forecaster:
    """A project's recipe, fitted once, for any number of estimates."""

    basis: str
    history: History
    pipeline: Pipeline
    novelty: Novelty

    @classmethod
    def fit(cls, project: Project, progress: Progress = SILENT) -> Forecaster:
        history = project.cases.history
        pipeline = fit_pipeline(project.recipe, history, project.seed, progress)
        return cls(
            project.basis(project.recipe),
            history,
            pipeline,
            Novelty(pipeline.cases, pipeline.weights, project.seed),
        )

    def estimate(self, project: Project, planned: Planned) -> Estimate:
        values = encode_inputs(self.history.features, [planned.inputs])
        analogy = self.pipeline.analogies(values)[0]
        used = values[0, self.pipeline.columns]
        return Estimate(
            basis=project.estimate_basis(planned),
            name=planned.name,
            effort=analogy.effort,
            analogues=self._analogues(project, analogy, used),
            analogue_count=len(analogy.weights),
            cautions=self._cautions(planned, used),
        )

    def _analogues(self, project: Project, analogy: Analogy, values: Floats) -> tuple[Analogue, ...]:
        pipeline, found = self.pipeline, analogy.found
        listed = np.sort(np.argsort(-analogy.weights, kind="stable")[:MOST_LISTED])
        cases = found.cases[listed]
        differences = pipeline.space.differences(values, cases)
        telling = np.where(differences > _NOTICEABLE, differences**2 * pipeline.weights, 0)
        rows = project.cases.training.rows[pipeline.cases.rows[cases]].tolist()
        return tuple(
            Analogue(
                name=project.cases.name_of(row),
                row=row,
                similarity=float(found.similarity[place]),
                effort=float(pipeline.cases.effort[case]),
                adjusted_effort=float(analogy.adjusted[place]),
                weight=float(analogy.weights[place]),
                differs_in=tuple(
                    pipeline.cases.names[c] for c in np.argsort(-terms, kind="stable")[:3] if terms[c] > 0
                ),
            )
            for place, case, row, terms in zip(listed, cases, rows, telling, strict=True)
        )

    def _cautions(self, planned: Planned, values: Floats) -> tuple[str, ...]:
        cases, cautions = self.pipeline.cases, []
        for column, (feature, value) in enumerate(zip(cases.features, values, strict=True)):
            given, name = planned.inputs.get(feature.name), quoted(feature.name)
            if given is None:
                continue
            if np.isnan(value):
                cautions.append(f"{quoted(given)} is not on the scale of {name}, so it counts as unknown.")
            elif feature.scale is Scale.CATEGORY and value == UNSEEN:
                cautions.append(f"No past project has {quoted(given)} as its {name}.")
            elif feature.scale.is_measured and value > self.novelty.highest[column]:
                cautions.append(f"{name} is higher than in any past project.")
            elif feature.scale.is_measured and value < self.novelty.lowest[column]:
                cautions.append(f"{name} is lower than in any past project.")
        if np.isnan(values).all():
            cautions.append("Nothing that the recipe uses is known yet, so this is only a typical project.")
        elif self.novelty.is_remote(values):
            cautions.append("No past project is close to this one.")
        return tuple(cautions)
