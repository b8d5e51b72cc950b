"""The Report button: gather on a worker, draw the charts here, and write on a worker."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from engine.errors import listed
from engine.estimation.forecaster import Forecaster
from engine.project.planned import PlannedProject
from see_gui.charts.drivers import DriverBars
from see_gui.charts.responses import Tornado
from see_gui.charts.s_curve import SCurve
from see_gui.core.context import Context
from see_gui.report.content import Content, gather
from see_gui.report.writing import write_report
from see_gui.widgets import prompts
from see_gui.widgets.outputs import choose_output, may_write

_KINDS = {"PDF, with an HTML copy (*.pdf)": ".pdf", "HTML only (*.html)": ".html"}


def _pictures(content: Content) -> Iterator[tuple[str, QImage]]:
    curve = SCurve()
    curve.show_range(content.estimate.standing(content.planned.override)[1], content.unit)
    yield "curve", curve.plot_picture(330, 270)
    drivers = DriverBars()
    drivers.show_estimate(content.estimate, content.unit)
    yield "drivers", drivers.plot_picture(470, 270)
    tornado = Tornado()
    tornado.show_responses(content.tornado, content.estimate.effort, content.unit)
    yield "tornado", tornado.plot_picture(800, 260)


def make_report(context: Context, forecaster: Forecaster, planned: PlannedProject, paths: list[Path]) -> None:
    document = context.document
    start, pictures = partial(context.jobs.start, "report"), dict[str, QImage]()
    saved = f"Saved {listed([path.name for path in paths])} in {paths[0].parent}."

    def draw(content: Content, undrawn: Iterator[tuple[str, QImage]]) -> None:
        """One chart at a time. An empty job between them lets the window answer, and the user cancel."""
        if drawn := next(undrawn, None):
            pictures.update([drawn])
            start("Drawing the report", lambda _: None, lambda _: draw(content, undrawn))
        else:
            start(
                "Writing the report",
                lambda _: write_report(paths, content, pictures),
                lambda _: document.announced.emit(saved),
            )

    start(
        "Preparing the report",
        partial(gather, document.project, forecaster, planned, context.memo),
        lambda content: draw(content, _pictures(content)),
    )


def ask_for_report(
    parent: QWidget, context: Context, forecaster: Forecaster, planned: PlannedProject
) -> None:
    path = choose_output(parent, "Save the report", f"{planned.name} estimate", _KINDS)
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
    make_report(context, forecaster, planned, paths)
