"""What a tab shows when it has nothing to show: what it is for, and the one button that fills it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from see_gui.core.formats import caption
from see_gui.core.live_result import LiveResult
from see_gui.core.theme import MARGIN
from see_gui.widgets.basics import STRETCH, Card, button, label, row

_GRACE_MS = 200


class OrEmpty(QStackedWidget):
    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self._do: Callable[[], object] | None = None
        self.title, self.detail = label(look="title"), label(look="muted", wrap=True)
        for text in (self.title, self.detail):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.detail.setFixedWidth(520)
        self.button = button("", lambda: self._do and self._do(), look="primary")
        centred = (row(STRETCH, part, STRETCH) for part in (self.detail, self.button))
        self._had_content = False
        self.veil = label("Out of date. Working on it…", "veil")
        self.veil.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.veil.setParent(self)
        self.veil.hide()
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._draw_veil)
        self.addWidget(content)
        self._card = Card(STRETCH, self.title, *centred, STRETCH, spacing=MARGIN)
        self.addWidget(self._card)

    def offer(self, other: QWidget) -> None:
        """A second way on, below the button."""
        self._card.body.insertLayout(self._card.body.count() - 1, row(STRETCH, other, STRETCH))

    @property
    def is_empty(self) -> bool:
        return self.currentIndex() == 1

    @property
    def is_stale(self) -> bool:
        return self._grace.isActive() or not self.veil.isHidden()

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_state(self, following: LiveResult[Any], title: str, detail: str) -> bool:
        """Whether there is a result to show. While a new one is on its way, the old one stays, greyed."""
        if following.failure and following.result is None:
            self.show_empty("Nothing to show", following.failure, "Try again", following.retry)
        elif following.result is not None:
            self._had_content = True
            self.show_content()
        elif self.is_empty or not self._had_content:
            self.show_empty(title, detail)
        self.set_stale(following.result is None)
        return following.result is not None

    def set_stale(self, is_stale: bool) -> None:
        """The veil waits a moment, so that a result that arrives at once replaces the last without a flicker."""
        if not is_stale:
            self._grace.stop()
            self.veil.hide()
        elif not self._grace.isActive() and self.veil.isHidden():
            self._grace.start()

    def _draw_veil(self) -> None:
        self.veil.setGeometry(self.rect())
        self.veil.raise_()
        self.veil.setVisible(not self.is_empty)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.veil.resize(event.size())

    def show_empty(
        self, title: str, detail: str, action: str = "", do: Callable[[], object] | None = None
    ) -> None:
        self._do = do
        self.veil.hide()
        self.title.setText(title)
        self.detail.setText(detail)
        self.detail.setFixedHeight(max(self.detail.heightForWidth(self.detail.width()), 0))
        self.button.setText(caption(action))
        self.button.setVisible(do is not None)
        self.setCurrentIndex(1)
