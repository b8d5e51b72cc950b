"""A message that does not block the window."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from see_gui.core.theme import GAP, MARGIN, TIGHT
from see_gui.widgets.basics import button, column, label, row, set_look


class Notice(QFrame):
    """A line of text on a tinted ground, with what can be done about it."""

    def __init__(
        self, text: str = "", look: str = "caution", actions: Mapping[str, Callable[[], object]] | None = None
    ) -> None:
        super().__init__()
        self.setProperty("look", look)
        self.message = label(text, wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.buttons = {name: button(name, do, look="link") for name, do in (actions or {}).items()}
        layout = row((self.message, 1), *self.buttons.values(), spacing=TIGHT)
        layout.setContentsMargins(MARGIN, TIGHT + 1, GAP, TIGHT + 1)
        self.setLayout(layout)

    def say(self, text: str) -> None:
        """Hides itself when there is nothing to say."""
        self.message.setText(text)
        self.setVisible(bool(text))


class Banner(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._details: Callable[[], object] | None = None
        self._notice = Notice(
            actions={"Details…": lambda: self._details and self._details(), "Dismiss": self.hide}
        )
        self.details = self._notice.buttons["Details…"]
        layout = column(self._notice)
        layout.setContentsMargins(MARGIN, TIGHT, MARGIN, TIGHT)
        self.setLayout(layout)
        self.hide()

    @property
    def text(self) -> str:
        return "" if self.isHidden() else self._notice.message.text()

    def _show(self, text: str, look: str, details: Callable[[], object] | None = None) -> None:
        self._details = details
        self.details.setVisible(details is not None)
        set_look(self._notice, look)
        self._notice.say(text)
        self.show()

    def show_problem(self, text: str) -> None:
        self._show(text, "problem")

    def show_note(self, text: str, details: Callable[[], object] | None = None) -> None:
        self._show(text, "note", details)
