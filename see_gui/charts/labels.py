"""Names for a few points of a chart, each placed where it covers no other name and no point."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from see_gui.core.theme import colours, translucent

_DIRECTIONS = ((0, -1), (0, 1), (1, -1), (1, 1), (1, 0), (-1, -1), (-1, 1), (-1, 0))
_DISTANCES, _POINT, _LINE = (13, 28, 46, 70), 8, 3  # in pixels


def _overlap(first: QRectF, second: QRectF) -> float:
    shared = first.intersected(second)
    return shared.width() * shared.height()


class Labels(pg.GraphicsObject):  # type: ignore[misc]
    """They are placed whenever they are painted, so they follow a zoom or a resize."""

    def __init__(
        self,
        labels: Sequence[tuple[float, float, str]],
        points: Sequence[Sequence[float]],
        along_lines: Sequence[Sequence[float]],
    ) -> None:
        super().__init__()
        self._labels = labels
        self._marks = [(one, _POINT) for one in points] + [(one, _LINE) for one in along_lines]
        self.placed: dict[str, QRectF] = {}
        self.setZValue(10)

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def _place(self, box: QRectF, point: QPointF, view: QRectF, marks: Sequence[QRectF]) -> QRectF:
        across, down = box.width() + _DISTANCES[-1], box.height() + _DISTANCES[-1]
        near = QRectF(point, point).adjusted(-across, -down, across, down)
        marks = [mark for mark in marks if mark.intersects(near)]

        def hidden(place: QRectF) -> float:
            outside = place.width() * place.height() - _overlap(place, view)
            covered = outside + sum(_overlap(place, other) for other in self.placed.values())
            return round(100 * covered + sum(_overlap(place, mark) for mark in marks))

        places = (
            box.translated(
                point
                - box.center()
                + QPointF(x * (distance + box.width() / 2), y * (distance + box.height() / 2))
            )
            for distance in _DISTANCES
            for x, y in _DIRECTIONS
        )
        scored = []
        for place in places:
            place.moveLeft(max(min(place.left(), view.right() - place.width()), view.left()))
            if not (cost := hidden(place)):
                return place
            scored.append((cost, place))
        return min(scored, key=itemgetter(0))[1]

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels, palette = painter.worldTransform(), colours()
        view, self.placed = to_pixels.mapRect(self.boundingRect()), {}
        centres = ((to_pixels.map(QPointF(x, y)), reach) for (x, y), reach in self._marks)
        marks = [QRectF(one.x() - reach, one.y() - reach, 2 * reach, 2 * reach) for one, reach in centres]
        painter.setWorldMatrixEnabled(False)
        for x, y, text in self._labels:
            if not view.contains(point := to_pixels.map(QPointF(x, y))):
                continue
            size = QRectF(
                0, 0, painter.fontMetrics().horizontalAdvance(text) + 6, painter.fontMetrics().height()
            )
            box = self.placed[text] = self._place(size, point, view, marks)
            nearest = QPointF(
                min(max(point.x(), box.left()), box.right()), min(max(point.y(), box.top()), box.bottom())
            )
            if (nearest - point).manhattanLength() > 2 * _DISTANCES[0]:
                painter.setPen(QColor(palette.faint))
                painter.drawLine(nearest, point)
            painter.fillRect(box, translucent(palette.surface, 0.8))
            painter.setPen(QColor(palette.text))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        painter.setWorldMatrixEnabled(True)
