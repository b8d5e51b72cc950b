"""What other recipes would do to the error and to the planned estimates, before any of them is adopted."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.estimation.forecaster import Forecaster
from engine.evaluation.comparison import Comparison, compare_misses
from engine.project.project import Project
from engine.recipe import Recipe
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress


@dataclass(frozen=True, eq=False)
class Preview:
    """The figures that Estimation would show with a recipe."""

    inputs: int
    typical_error: float
    planned: dict[str, float]  # by name; without those that have no inputs yet, or a figure of the user's
    rows: Ints  # of the cases that were cross-validated, in the case base
    actual: Floats
    estimated: Floats

    def against(self, before: Preview) -> Comparison:
        """A large history tests a sample, so only the cases that both were tested on count."""
        _, ours, theirs = np.intersect1d(self.rows, before.rows, return_indices=True)
        return compare_misses(
            np.abs(before.estimated - before.actual)[theirs], np.abs(self.estimated - self.actual)[ours]
        )


def _preview(project: Project, stages: Memo, progress: Progress) -> Preview:
    forecaster = Forecaster.fit(project, progress, stages)
    calibration, history = forecaster.calibration, project.cases.history
    assert calibration is not None
    planned = [one for one in project.planned if one.inputs and one.override is None]
    efforts = forecaster.efforts(project, planned, progress) if planned else []
    return Preview(
        len(forecaster.pipeline.columns),
        calibration.typical_error,
        {one.name: effort for one, effort in zip(planned, efforts, strict=True)},
        project.cases.training.rows[history.rows[calibration.tested]],
        history.effort[calibration.tested],
        calibration.estimates,
    )


def preview_recipes(
    project: Project, recipes: Sequence[Recipe], known: Memo, stages: Memo, progress: Progress = SILENT
) -> list[Preview]:
    """`known` remembers previews, and `stages` the slow stages of recipes."""
    return [
        known.get(
            project.input_digest(recipe, project.planned),
            partial(
                _preview,
                replace(project, recipe=recipe),
                stages,
                progress.part(done / len(recipes), (done + 1) / len(recipes)),
            ),
        )
        for done, recipe in enumerate(recipes)
    ]
