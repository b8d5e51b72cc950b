"""The base of every chart: a titled card that follows the theme, reads out on hover, copies and saves."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QCursor, QIcon, QImage, QPaintDevice, QPainter, QShowEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from engine.errors import InputError
from engine.runtime.saving import write_atomically
from resources import ICONS
from see_gui.charts.axis import Axis, shortened
from see_gui.charts.notes import Notes
from see_gui.core import formats
from see_gui.core.priority import foreground
from see_gui.core.theme import TIGHT, WIDE, colours, theme, translucent
from see_gui.widgets import prompts
from see_gui.widgets.basics import Card, Part, button, label, menu_of, row, show_text, shrinkable
from see_gui.widgets.outputs import choose_output

_REACH = 14  # pixels from the pointer to the point that it reads out
_PICTURES = {"PNG picture (*.png)": ".png", "SVG drawing (*.svg)": ".svg"}
MOST_POINTS = 1_200  # more would only be slower to draw
DASHED = Qt.PenStyle.DashLine


def as_png(image: QImage) -> bytes:
    output = QBuffer()
    image.save(output, "PNG")  # type: ignore[call-overload]
    return bytes(output.data().data())


class _Dots(pg.ScatterPlotItem):  # type: ignore[misc]
    def mouseClickEvent(self, event: Any) -> None:
        """The chart finds the point itself. pyqtgraph would make an object for each one, and never free them."""


class Chart(Card):
    """Subclasses keep their data and implement `draw`, which runs again whenever the theme changes."""

    picked = Signal(int)
    hovered = Signal(int)  # -1 for no point

    def __init__(self, title: str, *tools: Part, tip: str = "") -> None:
        self.heading = shrinkable(label(title, "heading", wrap=True, tip=tip))
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        self.view = pg.PlotWidget(axisItems={"bottom": self.x_axis, "left": self.y_axis}, enableMenu=False)
        self.plot = self.view.getPlotItem()
        # pyqtgraph makes this menu even when it is disabled, and without a parent it would outlive the chart.
        self.plot.ctrlMenu.setParent(self.view, self.plot.ctrlMenu.windowFlags())
        self.legend = shrinkable(label())
        self.legend.setTextFormat(Qt.TextFormat.RichText)
        self.legend.setWordWrap(True)
        more = button(
            "",
            menu_of({"Copy picture": self.copy, "Save as PNG or SVG…": self._ask_to_save}),
            "Copy or save this chart",
            "link",
        )
        more.setIcon(QIcon(str(ICONS / "more.svg")))
        more.setAccessibleName(f"Copy or save {title}")
        more.setProperty("opens", "quietly")
        self._top = row((self.heading, 1), *tools, more)
        super().__init__(self._top, self.legend, (self.view, 1), spacing=TIGHT)
        self.body.setContentsMargins(12, 6, 8, 6)
        self.legend.hide()
        self.instead = label(look="muted", wrap=True)
        self.instead.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.view.setLayout(row(self.instead, margin=WIDE))
        self.instead.hide()
        self.view.setAccessibleName(title)
        self.view.setMinimumSize(140, 90)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setAntialiasing(True)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.disableAutoRange()
        self.plot.setContentsMargins(4, 6, 14, 2)
        self._spots = np.empty((0, 2))
        self._describe: Callable[[int], str] = str
        self._hovered, self._is_due = -1, False
        self.view.scene().sigMouseMoved.connect(self._read_out)
        self.view.scene().sigMouseClicked.connect(self._click)
        theme().changed.connect(self.redraw)
        self.view.setBackground(None)

    def complete_heading(self, choice: QWidget) -> None:
        """A choice among the tools that ends the heading's sentence gets all the room that the heading leaves."""
        self.heading.setWordWrap(False)
        self.heading.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._top.setStretchFactor(self.heading, 0)
        self._top.setStretchFactor(choice, 1)

    def draw(self) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        self._is_due = not self.isVisible()
        if not self._is_due:
            with foreground():
                self._draw_now()

    def _draw_now(self) -> None:
        self._is_due, self._spots, self._hovered = False, np.empty((0, 2)), -1
        self.plot.clear()
        self.say_instead("")
        self.view.setBackground(colours().surface)
        self.draw()

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_due:
            self._draw_now()

    def say_instead(self, text: str) -> None:
        """Why there is nothing to draw, in place of empty axes."""
        show_text(self.instead, text)
        self.plot.setVisible(not text)

    def frame(self, x: Any, y: Any, padding: float = 0.05) -> None:
        """Shows all of these values."""
        for values, set_range in (
            (self.x_axis.place(x), self.plot.setXRange),
            (self.y_axis.place(y), self.plot.setYRange),
        ):
            known = values[np.isfinite(values)]
            low, high = (known.min(), known.max()) if len(known) else (0, 1)
            slack = 0 if high - low > 1e-9 * abs(high) else abs(high) * 0.1 or 0.5
            set_range(low - slack, high + slack, padding)

    def dots(
        self, x: Any, y: Any, colour: str, *, size: float = 7, opacity: float = 0.75, **style: Any
    ) -> Any:
        style = {"brush": translucent(colour, opacity), "pen": None, "size": size, **style}
        item = _Dots(self.x_axis.place(x), self.y_axis.place(y), **style)
        self.plot.addItem(item)
        return item

    def line(
        self,
        x: Any,
        y: Any,
        colour: str | QColor,
        *,
        width: float = 2,
        style: Qt.PenStyle = Qt.PenStyle.SolidLine,
        **more: Any,
    ) -> Any:
        pen = pg.mkPen(colour, width=width, style=style)
        item = pg.PlotCurveItem(
            self.x_axis.place(x),
            self.y_axis.place(y),
            pen=pen,
            antialias=True,
            **{"connect": "finite", **more},
        )
        self.plot.addItem(item)
        return item

    def bars(self, left: Any, right: Any, bottom: Any, top: Any, colour: str | QColor) -> None:
        if len(x0 := self.x_axis.place(left)):
            x1, y0, y1 = self.x_axis.place(right), self.y_axis.place(bottom), self.y_axis.place(top)
            self.plot.addItem(pg.BarGraphItem(x0=x0, x1=x1, y0=y0, y1=y1, brush=colour, pen=pg.mkPen(None)))

    def note(
        self, x: float, y: float, text: str, anchor: tuple[float, float] = (0, 0.5), colour: str = ""
    ) -> Any:
        item = pg.TextItem(text, colour or colours().text, anchor=anchor)
        item.setPos(float(self.x_axis.place(x)), float(self.y_axis.place(y)))
        self.plot.addItem(item)
        return item

    def notes(self, x: Any, y: Any, texts: Sequence[str], side: int = 1) -> None:
        self.plot.addItem(
            Notes(self.x_axis.place(x), self.y_axis.place(y), texts, colours().text, side), ignoreBounds=True
        )

    def heatmap(self, values: Any, low: float, high: float, shades: Sequence[str]) -> None:
        """Rows x columns, each cell centred on its column and row number."""
        table = pg.ColorMap(None, [QColor(shade) for shade in shades]).getLookupTable()
        item = pg.ImageItem(
            np.asarray(values, dtype=float).T, levels=(low, high if high > low else low + 1), lut=table
        )
        item.setRect(-0.5, -0.5, values.shape[1], values.shape[0])
        self.plot.addItem(item)

    def row_name(self, name: str) -> str:
        return shortened(name)

    def name_rows(self, names: Sequence[str]) -> None:
        """The first on top."""
        self.y_axis.describe("", names=[self.row_name(name) for name in names])
        self.plot.invertY(True)

    def explain(self, entries: Sequence[tuple[str, str, str]]) -> None:
        """The legend: a mark, its colour and its meaning for each entry."""
        marks = (
            f'<span style="color:{colour}">{mark}</span>&nbsp;{formats.unbroken(text)}'
            for mark, colour, text in entries
        )
        self.legend.setText(f'<span style="color:{colours().muted}">{" &nbsp; ".join(marks)}</span>')
        self.legend.setVisible(bool(entries))

    def hover(self, x: Any, y: Any, describe: Callable[[int], str]) -> None:
        """Which points read out, and what each says."""
        self._spots, self._describe = np.column_stack([self.x_axis.place(x), self.y_axis.place(y)]), describe

    def spot_at(self, position: QPointF) -> int:
        box = self.plot.getViewBox()
        if not len(self._spots) or not box.sceneBoundingRect().contains(position):
            return -1
        pointer = box.mapSceneToView(position)
        offsets = np.abs(self._spots - (pointer.x(), pointer.y())) / np.abs(box.viewPixelSize())
        # A point without an x or a y stands for its whole row or column.
        apart = np.where(np.isnan(offsets).all(axis=1), np.inf, np.hypot(*np.nan_to_num(offsets).T))
        return int(apart.argmin()) if apart.min() <= _REACH else -1

    def _read_out(self, position: QPointF) -> None:
        spot = self.spot_at(position)
        if spot != self._hovered:
            self._hovered = spot
            QToolTip.showText(
                QCursor.pos(), formats.tip(self._describe(spot)) if spot >= 0 else "", self.view
            )
            self.hovered.emit(spot)

    def _click(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (spot := self.spot_at(event.scenePos())) >= 0:
            self.picked.emit(spot)

    def _paint(self, device: QPaintDevice) -> None:
        """The title, the legend and the plot, without the buttons."""
        if self._is_due:
            self._draw_now()
        items = [item for item in self.view.scene().items() if hasattr(item, "setExportMode")]
        for item in items:
            item.setExportMode(True, {"antialias": True})
        with QPainter(device) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), QColor(colours().surface))
            for text in (self.heading, self.legend):
                if not text.isHidden():
                    text.render(painter, text.pos(), renderFlags=text.RenderFlag.DrawChildren)
            self.view.scene().render(
                painter, QRectF(self.view.geometry()), QRectF(self.view.viewport().rect())
            )
        for item in items:
            item.setExportMode(False)

    def picture(self) -> QImage:
        image = QImage(self.size() * 2, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(2)
        self._paint(image)
        return image

    def copy(self) -> None:
        QApplication.clipboard().setImage(self.picture())

    def drawing(self) -> bytes:
        output, drawing = QBuffer(), QSvgGenerator()
        drawing.setOutputDevice(output)
        drawing.setSize(self.size())
        drawing.setViewBox(self.rect())
        drawing.setResolution(self.logicalDpiX())
        self._paint(drawing)
        return bytes(output.data().data())

    def save(self, path: Path) -> None:
        write_atomically(path, self.drawing() if path.suffix.lower() == ".svg" else as_png(self.picture()))

    def _ask_to_save(self) -> None:
        if path := choose_output(self, "Save the chart", self.heading.text(), _PICTURES):
            try:
                self.save(path)
            except InputError as error:
                prompts.tell(self, str(error))
