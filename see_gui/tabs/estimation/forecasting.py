"""Keeps the fitted recipe and the current estimate up to date, for every view of the Estimation tab."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.cases.descriptions import size_columns
from engine.estimation.forecaster import Forecaster
from engine.estimation.outlook import Outlook, Timing, outlooks, timings
from engine.estimation.scheduler import Scheduler, has_durations, schedule_digest
from engine.project.estimate import Estimate, Range
from engine.project.planned import PlannedProject
from engine.project.project import Project
from engine.runtime.memo import Memo
from engine.runtime.progress import Progress
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult


def _fit(project: Project, memo: Memo, progress: Progress) -> Forecaster:
    size_columns(project.cases)  # remembered, since for a wide table the views could not wait for it
    calibrated = Forecaster.fit(project, progress, memo)
    progress.partial(calibrated)
    return calibrated.checked_for_drift(project, progress.muted())


class Forecasting(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, context: Context) -> None:
        super().__init__(parent)
        self._context, self._document = context, context.document
        self._place, self._listed = 0, context.document.project.planned
        self.fitting: LiveResult[Forecaster] = LiveResult(
            context.jobs, "fit", "Learning from your history", self.changed.emit
        )
        self._estimating: LiveResult[Estimate] = LiveResult(context.jobs, "estimate", "", self._record)
        self.rough_range: LiveResult[Range | None] = LiveResult(
            context.jobs, "rough range", "", self.changed.emit
        )
        self.scheduling: LiveResult[Scheduler | None] = LiveResult(
            context.jobs, "schedule", "Learning how long work takes", self.changed.emit
        )
        self._timing: LiveResult[list[Timing]] = LiveResult(context.jobs, "duration", "", self.changed.emit)

    @property
    def place(self) -> int:
        """Of the planned project at hand, which stays at hand when others come or go."""
        planned = self._document.project.planned
        if planned is not self._listed:
            name, self._listed = self._listed[self._place].name, planned
            places = (place for place, one in enumerate(planned) if one.name == name)
            self._place = next(places, min(self._place, len(planned) - 1))
        return self._place

    @place.setter
    def place(self, place: int) -> None:
        self._listed = self._document.project.planned
        self._place = min(place, len(self._listed) - 1)

    @property
    def planned(self) -> PlannedProject:
        return self._document.project.planned[self.place]

    @property
    def estimate(self) -> Estimate | None:
        """Only ever one that matches the project as it is now."""
        is_blocked = self._document.cases.obstacle and not self.planned.judgement
        return None if is_blocked else self._document.project.current_estimate(self.planned)

    @property
    def scheduler(self) -> Scheduler | None:
        found, project = self.scheduling.result, self._document.project
        return (
            found
            if found and has_durations(project.cases) and found.digest == schedule_digest(project)
            else None
        )

    @property
    def is_fitted(self) -> bool:
        """Whether all that the history has to teach is learned."""
        cases = self._document.cases
        return bool(cases.obstacle or (self.forecaster and (self.scheduler or not has_durations(cases))))

    @property
    def expects_duration(self) -> bool:
        judgement = self.planned.judgement
        return bool(judgement.duration) if judgement else has_durations(self._document.cases)

    @property
    def _timing_inputs(self) -> object:
        planned = self.planned
        return self.scheduler, planned.name, planned.inputs, planned.left_out

    @property
    def outlook(self) -> Outlook | None:
        """Once the estimate has its range, and its duration if it is to have one."""
        project, planned, estimate = self._document.project, self.planned, self.estimate
        if planned.judgement or not self.expects_duration:
            timed: list[Timing] | None = timings(project, [planned], None)
        else:
            timed = self._timing.result if self._timing.holds_for(self._timing_inputs) else None
        return (
            outlooks(project, [planned], [estimate], timed)[0]
            if estimate and estimate.range and timed
            else None
        )

    @property
    def forecaster(self) -> Forecaster | None:
        """Once it gives ranges, and only if it matches the project."""
        found, project = self.fitting.result, self._document.project
        is_current = (
            not project.cases.obstacle
            and found is not None
            and found.input_digest == project.input_digest(project.recipe)
        )
        return found if is_current and found and found.calibration else None

    @property
    def failure(self) -> str | None:
        if self.planned.judgement:
            return None
        own = self._estimating.failure or (None if self.forecaster else self.fitting.failure)
        return own or self._timing.failure or self.scheduling.failure

    def retry(self) -> None:
        for part in (self._estimating, self._timing, self.scheduling):
            part.forget()
        self.fitting.retry()

    def update(self) -> None:
        if self._document.cases.obstacle:
            for part in (self._estimating, self.rough_range, self._timing, self.scheduling, self.fitting):
                part.forget()
        else:
            self._update_effort()
            self._update_rough_range()
            self._update_duration()

    def _update_duration(self) -> None:
        """It waits for the effort, which must not come later for it."""
        project = self._document.project
        if not has_durations(project.cases):
            self.scheduling.forget()
        elif self.forecaster:
            self.scheduling.follow(schedule_digest(project), partial(Scheduler.fit, project))
        if self.scheduler and not self.planned.judgement:
            self._timing.follow(
                self._timing_inputs, partial(timings, project, [self.planned], self.scheduler)
            )
        else:
            self._timing.forget()

    def _update_effort(self) -> None:
        project, planned = self._document.project, self.planned
        self.fitting.follow(project.input_digest(project.recipe), partial(_fit, project, self._context.memo))
        forecaster, stored = self.fitting.result, self.estimate
        # An estimate that came with the file is better than a new one that still lacks its range.
        if (
            forecaster is None
            or planned.judgement
            or (forecaster.calibration is None and stored and stored.range)
        ):
            self._estimating.forget()
        else:
            inputs = (forecaster, project.cases, planned.name, project.estimate_digest(planned))
            if stored is None and self._estimating.result and self._estimating.holds_for(inputs):
                self._estimating.forget()
            self._estimating.follow(inputs, partial(forecaster.estimate, project, planned))

    def _update_rough_range(self) -> None:
        """It stays until the estimate has its own."""
        project, planned, forecaster = self._document.project, self.planned, self.fitting.result
        inputs = project.estimate_digest(planned)
        if forecaster and forecaster.rough_calibration:
            self.rough_range.follow(inputs, partial(forecaster.rough_range, project, planned))
        elif not self.rough_range.holds_for(inputs):
            self.rough_range.forget()

    def _record(self) -> None:
        if estimate := self._estimating.result:
            self._document.record(lambda project: project.with_estimates([estimate]))
        else:
            self.changed.emit()

    def edit(self, label: str, planned: PlannedProject, series: str | None = None) -> bool:
        return self._document.edit(
            label,
            lambda project: project.with_planned(self.place, planned),
            series and f"{self.place} {series}",
        )
