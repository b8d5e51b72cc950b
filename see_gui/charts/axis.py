"""An axis whose numbers follow the locale, and which can be logarithmic or hold names."""

import html
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from see_gui.core import formats
from see_gui.core.theme import colours

_LONGEST_NAME = 30
_NARROWEST_NAME, _BETWEEN = 36, 10  # in pixels


def shortened(text: str, most: int = _LONGEST_NAME) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


class Axis(pg.AxisItem):  # type: ignore[misc]
    _title = ""
    _names: Sequence[str] | None = None

    def __init__(self, orientation: str) -> None:
        super().__init__(orientation, maxTickLength=4)
        self.is_log = self._is_whole = False
        self._write: Callable[[float], str] = formats.number
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTextLevel=0, maxTickLevel=0, tickTextOffset=5, hideOverlappingLabels=False)

    def describe(
        self,
        title: str,
        *,
        log: bool = False,
        whole: bool = False,
        names: Sequence[str] | None = None,
        write: Callable[[float], str] = lambda value: formats.number(value, 6),
    ) -> None:
        self.is_log, self._is_whole, self._write = log, whole, write
        self._title, self._names = title, names
        self._fit()
        self.showLabel(bool(title))
        self.setPen(colours().outline)
        self.setTextPen(colours().muted)
        self.setTickPen(colours().border)

    def resizeEvent(self, event: Any = None) -> None:
        super().resizeEvent(event)
        if event is not None:  # pyqtgraph also calls this by itself, whenever the title is set
            self._fit()

    def setRange(self, mn: float, mx: float) -> None:
        super().setRange(mn, mx)
        if self._names:
            self._fit()

    def _fit(self) -> None:
        """The title and the names are cut to the room that there is, so that none runs into another."""
        metrics, names, is_across = QFontMetrics(self.font()), self._names, self.orientation == "bottom"
        length = self.size().width() if is_across else self.size().height()

        # A title may overhang into the margins. It loses its middle, since it ends with the unit.
        room = int(length) + (28 if is_across else 12)
        title = html.escape(metrics.elidedText(self._title, Qt.TextElideMode.ElideMiddle, room))
        if (title, colours().muted) != (self.labelText, self.labelStyle.get("color")):
            self.setLabel(title, color=colours().muted)
            super().resizeEvent()  # which centres it
        if names and is_across:
            each = max(length, 1) / max(abs(self.range[1] - self.range[0]), 1)
            step = math.ceil(
                min(_NARROWEST_NAME, max(map(metrics.horizontalAdvance, names)) + _BETWEEN) / each
            )
            cut = (
                metrics.elidedText(name, Qt.TextElideMode.ElideRight, int(each * step) - 4) for name in names
            )
            self.setTicks([list(enumerate(cut))[::step]])
        else:
            self.setTicks(None if names is None else [list(enumerate(names))])

    def place(self, values: Any) -> Any:
        """Where values lie along the axis."""
        values = np.asarray(values, dtype=float)
        return np.log10(np.where(values > 0, values, np.nan)) if self.is_log else values

    def value_at(self, position: float) -> float:
        return float(10**position if self.is_log else position)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        low, high = sorted((low, high))
        if self.orientation != "bottom":
            return self._ticks(low, high, max(size / 38, 2))
        found = self._ticks(low, high, max(size / 62, 2))
        texts = (self._write(self.value_at(tick)) for _, ticks in found for tick in ticks)
        needed = max(map(QFontMetrics(self.font()).horizontalAdvance, texts), default=0) + _BETWEEN
        return found if needed <= 62 else self._ticks(low, high, max(size / needed, 2))

    def _ticks(self, low: float, high: float, room: float) -> list[tuple[float, list[float]]]:
        """Round values, and no more than there is room for."""
        if not math.isfinite(high - low) or high <= low:
            return []
        if self.is_log and high - low > 0.7:
            for steps in ((1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
                decades = range(math.floor(low), math.ceil(high))
                ticks = [
                    tick
                    for decade in decades
                    for step in steps
                    if low <= (tick := decade + math.log10(step)) <= high
                ]
                if len(ticks) <= room:
                    break
            return [(1, ticks[:: math.ceil(len(ticks) / room) or 1])]
        first, last = self.value_at(low), self.value_at(high)
        power = 10.0 ** math.floor(math.log10((last - first) / room))
        step = next(
            power * multiple for multiple in (1, 2, 5, 10) if (last - first) / (power * multiple) <= room
        )
        if math.floor(last / step) <= math.ceil(first / step):  # one number alone gives no scale
            step /= 2
        step = math.ceil(step) if self._is_whole else step
        values = [n * step for n in range(math.ceil(first / step), math.floor(last / step) + 1)]
        return [(step, self.place(values).tolist())]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._write(self.value_at(value)) for value in values]
