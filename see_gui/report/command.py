"""The Report button. All of the work happens on a worker."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from engine.errors import listed
from engine.estimation.forecaster import Forecaster
from engine.estimation.scheduler import Scheduler
from engine.project.planned import PlannedProject
from engine.runtime.progress import Progress
from see_gui.core.context import Context
from see_gui.report.portfolio_report import portfolio_report
from see_gui.report.project_report import project_report
from see_gui.report.writing import write_report
from see_gui.widgets import prompts
from see_gui.widgets.outputs import choose_output, may_write

_KINDS = {"PDF, with an HTML copy (*.pdf)": ".pdf", "HTML only (*.html)": ".html"}


def make_report(
    context: Context,
    forecaster: Forecaster | None,
    scheduler: Scheduler | None,
    planned: PlannedProject | None,
    paths: list[Path],
) -> None:
    """Without `planned`, it is the portfolio's."""
    project = context.document.project

    def write(progress: Progress) -> None:
        report = (
            project_report(project, planned, forecaster, scheduler, context.memo, progress)
            if planned
            else portfolio_report(project, forecaster, scheduler, progress)
        )
        progress.check()
        write_report(paths, report)

    saved = f"Saved {listed([path.name for path in paths])} in {paths[0].parent}."
    context.jobs.start(
        "report", "Writing the report", write, lambda _: context.document.announced.emit(saved)
    )


def ask_for_report(
    parent: QWidget,
    context: Context,
    forecaster: Forecaster | None,
    scheduler: Scheduler | None,
    planned: PlannedProject | None,
) -> None:
    path = choose_output(
        parent, "Save the report", f"{planned.name} estimate" if planned else "Portfolio", _KINDS
    )
    if path is None:
        return
    paths, copy = [path], path.with_suffix(".html")
    if path.suffix.lower() == ".pdf" and (
        not copy.exists()
        or (
            may_write(parent, copy)
            and prompts.choose(parent, f"{copy.name} already exists.", "", ["Replace", "Keep it"])
            == "Replace"
        )
    ):
        paths.append(copy)
    make_report(context, forecaster, scheduler, planned, paths)
