"""Many short texts on a chart as one item, which is far quicker to redraw than an item each."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

_SIDES = {-1: Qt.AlignmentFlag.AlignRight, 0: Qt.AlignmentFlag.AlignHCenter, 1: Qt.AlignmentFlag.AlignLeft}
_WIDTH, _HEIGHT = 300, 40
CLEARANCE = 7  # pixels between a point and its text


class Notes(pg.GraphicsObject):  # type: ignore[misc]
    def __init__(
        self, x: Sequence[float], y: Sequence[float], texts: Sequence[str], colour: str, side: int
    ) -> None:
        """`side` puts each text left of its point (-1), on it (0) or right of it (1)."""
        super().__init__()
        self._notes, self._colour, self._side = list(zip(x, y, texts, strict=True)), QColor(colour), side

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        to_pixels = painter.worldTransform()
        painter.setWorldMatrixEnabled(False)
        painter.setPen(self._colour)
        for x, y, text in self._notes:
            point = to_pixels.map(QPointF(x, y))
            left = point.x() + (self._side - 1) * _WIDTH / 2 + self._side * CLEARANCE
            painter.drawText(
                QRectF(left, point.y() - _HEIGHT / 2, _WIDTH, _HEIGHT),
                _SIDES[self._side] | Qt.AlignmentFlag.AlignVCenter,
                text,
            )
        painter.setWorldMatrixEnabled(True)
