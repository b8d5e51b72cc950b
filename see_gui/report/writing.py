"""One template gives both the HTML file and the PDF."""

import base64
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from engine.runtime.libraries import lazy_import
from engine.runtime.saving import write_atomically
from resources import REPORT_TEMPLATE
from see_gui.charts.chart import as_png
from see_gui.core.theme import LIGHT
from see_gui.report.content import Content

_DOTS_AN_INCH, _FOOT = 96, 28


def as_html(content: Content, pictures: Mapping[str, QImage], *, for_screen: bool) -> str:
    jinja2 = lazy_import("jinja2")
    template = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    sources = {
        name: "data:image/png;base64," + base64.b64encode(as_png(picture)).decode()
        for name, picture in pictures.items()
    }
    page: str = template.from_string(REPORT_TEMPLATE.read_text(encoding="utf-8")).render(
        content.texts, pictures=sources, colours=LIGHT, for_screen=for_screen
    )
    return page


def as_pdf(html: str, title: str) -> bytes:
    output = QBuffer()
    output.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(output)
    writer.setTitle(title)
    writer.setCreator("Precedent")
    writer.setResolution(_DOTS_AN_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 14, 16, 10), QPageLayout.Unit.Millimeter)
    page = QRectF(0, 0, writer.width(), writer.height() - _FOOT)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDocumentMargin(0)
    document.setUseDesignMetrics(True)
    document.setHtml(html)
    document.setPageSize(page.size())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number in range(document.pageCount()):
            if number:
                writer.newPage()
            painter.save()
            painter.translate(0, -number * page.height())
            document.drawContents(painter, page.translated(0, number * page.height()))
            painter.restore()
            painter.setPen(QColor(LIGHT.muted))
            painter.setFont(QFont(document.defaultFont().family(), 8))
            foot = QRectF(0, page.height(), page.width(), _FOOT)
            painter.drawText(foot, Qt.AlignmentFlag.AlignBottom, title[:90])
            painter.drawText(
                foot,
                Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight,
                f"{number + 1} of {document.pageCount()}",
            )
    return bytes(output.data().data())


def write_report(paths: list[Path], content: Content, pictures: Mapping[str, QImage]) -> None:
    for path in paths:
        is_pdf = path.suffix.lower() == ".pdf"
        html = as_html(content, pictures, for_screen=not is_pdf)
        write_atomically(
            path, as_pdf(html, f"Basis of estimate: {content.planned.name}") if is_pdf else html.encode()
        )
