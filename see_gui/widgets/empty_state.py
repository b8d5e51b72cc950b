"""What a tab shows when it has nothing to show: what it is for, and the one button that fills it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from see_gui.formats import caption
from see_gui.theme import MARGIN
from see_gui.widgets.basics import STRETCH, Card, button, label, row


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
        self.addWidget(content)
        self.addWidget(Card(STRETCH, self.title, *centred, STRETCH, spacing=MARGIN))

    @property
    def is_empty(self) -> bool:
        return self.currentIndex() == 1

    def show_content(self) -> None:
        self.setCurrentIndex(0)

    def show_empty(
        self, title: str, detail: str, action: str = "", do: Callable[[], object] | None = None
    ) -> None:
        self._do = do
        self.title.setText(title)
        self.detail.setText(detail)
        self.detail.setFixedHeight(max(self.detail.heightForWidth(self.detail.width()), 0))
        self.button.setText(caption(action))
        self.button.setVisible(do is not None)
        self.setCurrentIndex(1)
