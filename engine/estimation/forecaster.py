"""Estimates for planned projects, in the user's own names and values."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.analogy.adaptation import Analogy
from engine.analogy.methods import calibrate_method
from engine.analogy.novelty import Novelty
from engine.analogy.pipeline import Pipeline, assemble
from engine.analogy.stages import Stages
from engine.cases.casebase import CaseBase
from engine.cases.own_estimate import describe_overrun
from engine.errors import InputError
from engine.estimation import cautions
from engine.estimation.drivers import Explanation
from engine.estimation.shared_words import shared_words
from engine.evaluation.drift import check_drift, describe_correction
from engine.features.direction import Direction
from engine.features.encoding import encode_inputs
from engine.features.history import History
from engine.features.kinds.text import text_columns
from engine.project.estimate import Analogue, Doubt, Estimate, Range
from engine.project.judgement import judged
from engine.project.planned import PlannedProject, Uncertain
from engine.project.project import Project
from engine.ranges.calibration import Calibration
from engine.recipe import Recipe
from engine.runtime.arrays import Floats, Ints
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress

MOST_LISTED = 250
_NOTICEABLE = 0.1  # of a feature's spread
_DRAWS = 24  # of the uncertain inputs


@dataclass(frozen=True, eq=False)
class Forecaster:
    """A project's recipe, fitted once, for any number of estimates."""

    input_digest: str
    history: History
    pipeline: Pipeline
    explanation: Explanation
    novelty: Novelty
    order: tuple[str, ...]  # of the features used, the most influential first
    findings: tuple[str, ...]
    calibration: Calibration | None = None
    drift: str = ""
    rough_calibration: Calibration | None = None  # to show meanwhile. Nothing that is kept comes from it

    @classmethod
    def without_ranges(
        cls, project: Project, progress: Progress = SILENT, memo: Memo | None = None
    ) -> Forecaster:
        """Gives the same figures as `fit`, which spends most of its time on the ranges."""
        history = project.cases.history
        stages = Stages(project.recipe, history, project.seed, progress, memo or Memo())
        pipeline = assemble(stages)
        novelty = Novelty(stages.real, pipeline.weights, project.recipe.scaling, project.seed)
        return cls(
            project.input_digest(project.recipe),
            history,
            pipeline,
            Explanation.of(stages),
            novelty,
            stages.linear_trend.order,
            tuple(_findings(history, pipeline)),
        )

    @classmethod
    def fit(cls, project: Project, progress: Progress = SILENT, memo: Memo | None = None) -> Forecaster:
        """Its partial result can already estimate, but without ranges."""
        memo = memo or Memo()
        first = cls.without_ranges(project, progress.part(0, 0.3), memo)
        progress.partial(first)
        testing = progress.part(
            0.3, 1, lambda rough: progress.partial(replace(first, rough_calibration=rough))
        )
        calibration = calibrate_method(
            project.recipe, project.seed, first.history, first.pipeline, testing, memo
        )
        return replace(first, calibration=calibration)

    def checked_for_drift(self, project: Project, progress: Progress = SILENT) -> Forecaster:
        """A recipe with a trend has corrected it already. For a slow one it is left to the evaluation."""
        found = (
            None
            if project.recipe.is_slow or self.pipeline.trend
            else check_drift(project.cases, project.recipe, project.seed, progress)
        )
        return replace(self, drift=found[1]) if found and found[0] else self

    @property
    def varied(self) -> tuple[str, ...]:
        """The features of which one can ask "what if". Another item's title is no alternative."""
        texts = {self.history.names[column] for column in text_columns(self.history)}
        return tuple(name for name in self.order if name not in texts) or self.order

    def direction_of(self, name: str) -> Direction:
        """As the estimates keep to it, whether the user or the history gave it."""
        trend = self.pipeline.trend
        sign = trend.linear_trend.model.signs[self.pipeline.cases.names.index(name)] if trend else 0
        return Direction.RISING if sign > 0 else Direction.FALLING if sign < 0 else Direction.FREE

    def encode(self, planned: PlannedProject) -> Floats:
        return encode_inputs(self.history.features, planned.likely_inputs)

    def _rows(self, cases: CaseBase) -> Ints:
        """Where the pipeline's real cases stand in the case base."""
        rows = self.pipeline.cases.rows
        return np.asarray(cases.training.rows[rows[rows >= 0]])

    def barred(self, cases: CaseBase, planned: PlannedProject) -> Ints | None:
        """The cases that this project leaves out, and the synthetic ones that were mixed from them."""
        if not planned.left_out:
            return None
        is_out = np.isin(cases.ids[self._rows(cases)], [one.case for one in planned.left_out])
        if is_out.all():
            raise InputError("Every past project is left out as an analogue. Tick at least one again.")
        synthetic = self.pipeline.synthetic
        return np.flatnonzero(
            np.concatenate([is_out, is_out[synthetic.parents].any(axis=1) if synthetic else []])
        )

    def estimate(
        self,
        project: Project,
        planned: PlannedProject,
        progress: Progress = SILENT,
        most_listed: int | None = MOST_LISTED,
    ) -> Estimate:
        if planned.judgement:
            return judged(planned.name, planned.judgement.effort, project.cases.target)
        values, barred, inputs = (
            self.encode(planned),
            self.barred(project.cases, planned),
            planned.likely_inputs,
        )
        analogy = self.pipeline.analogies(values[None], barred, progress)[0]
        used, calibration = values[self.pipeline.columns], self.calibration
        notes = [*(cautions.about_history(calibration) if calibration else ())]
        if calibration:
            notes += cautions.about_suspects(project.cases, calibration.suspects, bool(self.pipeline.trend))
        doubts = [(Doubt.HISTORY, note) for note in (*notes, self.drift) if note]
        doubts += cautions.about_inputs(self.pipeline.cases, self.novelty, inputs, used)
        if analogy.fell_back and not np.isnan(used).all():
            doubts.append(cautions.FELL_BACK)
        return Estimate(
            input_digest=project.estimate_digest(planned),
            name=planned.name,
            target=project.cases.target.name,
            effort=analogy.effort,
            analogues=self._analogues(project.cases, analogy, used, most_listed),
            analogue_count=len(analogy.weights),
            drivers=self.explanation.drivers(used, inputs, analogy.effort),
            drivers_multiply=self.explanation.multiplies,
            cautions=tuple(caution for _, caution in doubts),
            doubts=tuple(doubt for doubt, _ in doubts),
            findings=self.findings,
            range=self._range(calibration, planned, values, analogy.effort, barred, progress)
            if calibration
            else None,
            typical_error=calibration.typical_error if calibration else None,
            is_supported=calibration is None or calibration.beats_median,
        )

    def efforts(
        self, project: Project, planned: Sequence[PlannedProject], progress: Progress = SILENT
    ) -> list[float]:
        """The figures of `estimate` alone, which is far quicker for many projects."""
        values = np.array([self.encode(one) for one in planned])
        efforts = self.pipeline.predict(values, progress)
        for place, one in enumerate(planned):
            if one.judgement:
                efforts[place] = one.judgement.effort.likely
            elif one.left_out:
                efforts[place] = self.pipeline.predict(
                    values[[place]], progress, self.barred(project.cases, one)
                )[0]
        return list(map(float, efforts))

    def rough_range(
        self, project: Project, planned: PlannedProject, progress: Progress = SILENT
    ) -> Range | None:
        return replace(self, calibration=self.rough_calibration).estimate(project, planned, progress, 1).range

    def _range(
        self,
        calibration: Calibration,
        planned: PlannedProject,
        values: Floats,
        effort: float,
        barred: Ints | None,
        progress: Progress,
    ) -> Range:
        spread = calibration.spreads(values[None], np.array([effort]), progress)[0]
        if (draws := input_draws(self.history.names, planned, values)) is not None:
            spread = replace(spread, shifts=np.log(self.pipeline.predict(draws, progress, barred) / effort))
        return Range.around(effort, spread)

    def _analogues(
        self, cases: CaseBase, analogy: Analogy, values: Floats, most: int | None
    ) -> tuple[Analogue, ...]:
        pipeline, found, rows = self.pipeline, analogy.found, self._rows(cases)
        listed = np.sort(np.argsort(-analogy.weights, kind="stable")[:most])
        differences = pipeline.space.differences(values, found.cases[listed])
        telling = np.where(differences > _NOTICEABLE, differences**2 * pipeline.weights, 0)
        telling[:, text_columns(pipeline.cases)] = 0
        words = shared_words(pipeline, values, found.cases[listed])
        analogues, real = [], len(rows)
        for place, case, terms, shared in zip(
            listed, found.cases[listed].tolist(), telling, words, strict=True
        ):
            parents = (
                tuple(map(cases.name_of, rows[pipeline.synthetic.parents[case - real]]))
                if pipeline.synthetic and case >= real
                else ()
            )
            analogues.append(
                Analogue(
                    name=f"Synthetic: {' + '.join(parents)}" if parents else cases.name_of(rows[case]),
                    case=None if parents else int(cases.ids[rows[case]]),
                    similarity=float(found.similarity[place]),
                    effort=float(pipeline.cases.effort[case]),
                    adjusted_effort=float(analogy.adjusted[place]),
                    weight=float(analogy.weights[place]),
                    differs_in=tuple(
                        pipeline.cases.names[c] for c in np.argsort(-terms, kind="stable")[:3] if terms[c] > 0
                    ),
                    parents=parents,
                    title="" if parents else cases.title_of(rows[case]),
                    shared_words=shared,
                )
            )
        return tuple(analogues)


def _findings(history: History, pipeline: Pipeline) -> Iterator[str]:
    if history.own_estimate:
        yield describe_overrun(history.values[:, history.names.index(history.own_estimate)], history.effort)
    if pipeline.trend and (drift := pipeline.trend.linear_trend.drift) and drift.is_notable:
        yield describe_correction(drift)


def input_order(project: Project, memo: Memo, progress: Progress = SILENT) -> tuple[str, ...]:
    """Every feature, the most influential first, whatever the recipe."""
    return Stages(Recipe(), project.cases.history, project.seed, progress, memo).linear_trend.order


def input_draws(names: Sequence[str], planned: PlannedProject, values: Floats) -> Floats | None:
    """Equally likely versions of the encoded inputs. None unless one of them is a span."""
    spans = {
        name: span for name, span in planned.inputs.items() if isinstance(span, Uncertain) and name in names
    }
    if not spans:
        return None
    draws, random = np.tile(values, (_DRAWS, 1)), np.random.default_rng(0)
    for name, span in sorted(spans.items()):
        draws[:, names.index(name)] = _triangular(span, (random.permutation(_DRAWS) + 0.5) / _DRAWS)
    return draws


def _triangular(span: Uncertain, chances: Floats) -> Floats:
    width, rise, fall = span.high - span.low, span.likely - span.low, span.high - span.likely
    return np.where(
        chances < rise / width,
        span.low + np.sqrt(chances * width * rise),
        span.high - np.sqrt((1 - chances) * width * fall),
    )
