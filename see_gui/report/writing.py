"""A report as a PDF, or as an HTML file that needs nothing beside it. Charts are vectors in both."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter, QPdfWriter, QPen

from engine.runtime.libraries import lazy_import
from engine.runtime.saving import write_atomically
from resources import REPORT_TEMPLATE
from see_gui.core.theme import LIGHT, translucent
from see_gui.report.blocks import Report
from see_gui.report.pages import paginate
from see_gui.report.sketch import FAMILIES, FINE, Box, Dots, Inset, Label, Line, Sketch


def as_html(report: Report) -> str:
    jinja2 = lazy_import("jinja2")
    templates = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.filters["kind"] = lambda part: type(part).__name__
    page: str = templates.from_string(REPORT_TEMPLATE.read_text(encoding="utf-8")).render(
        report=report.divided(), colours=LIGHT, families=FAMILIES
    )
    return page


def _paint(painter: QPainter, sketch: Sketch, left: float = 0, top: float = 0) -> None:
    def at(x: float, y: float) -> QPointF:
        return QPointF((left + x) * FINE, (top + y) * FINE)

    for mark in sketch.marks:
        match mark:
            case Inset():
                _paint(painter, mark.sketch, left + mark.x, top + mark.y)
            case Label():
                painter.setPen(QColor(mark.style.colour))
                painter.setFont(mark.style.font)
                painter.drawText(at(mark.left, mark.baseline), mark.text)
            case Line():
                dashes = Qt.PenStyle.DashLine if mark.is_dashed else Qt.PenStyle.SolidLine
                painter.setPen(
                    QPen(
                        QColor(mark.colour),
                        mark.width * FINE,
                        dashes,
                        Qt.PenCapStyle.FlatCap,
                        Qt.PenJoinStyle.RoundJoin,
                    )
                )
                painter.drawPolyline([at(*point) for point in mark.points])
            case Box():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(mark.colour))
                corners = at(mark.x, mark.y), at(mark.x + mark.width, mark.y + mark.height)
                painter.drawRoundedRect(QRectF(*corners), mark.radius * FINE, mark.radius * FINE)
            case Dots():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(translucent(mark.colour, mark.opacity))
                for point in mark.points:
                    painter.drawEllipse(at(*point), mark.radius * FINE, mark.radius * FINE)


def as_pdf(report: Report) -> bytes:
    output = QBuffer()
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(output)
    writer.setTitle(f"{report.kind}: {report.title}")
    writer.setCreator("Precedent")
    writer.setResolution(72 * FINE)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        for number, page in enumerate(paginate(report)):
            if number:
                writer.newPage()
            _paint(painter, page)
    return bytes(output.data().data())


def write_report(paths: list[Path], report: Report) -> None:
    for path in paths:
        write_atomically(path, as_pdf(report) if path.suffix.lower() == ".pdf" else as_html(report).encode())
