"""A row of figures, each with a caption and an explanation."""

from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from see_gui.core.theme import CAPTION_GAP, WIDE
from see_gui.widgets.basics import STRETCH, column, holder, label, row


class Figures(QWidget):
    def __init__(self, tips: Mapping[str, str], look: str = "heading", spacing: int = WIDE) -> None:
        super().__init__()
        self.values = {name: label(look=look, tip=tip) for name, tip in tips.items()}
        self._cells = {
            name: holder(column(label(name, "muted", tip=tip), (self.values[name], 1), spacing=CAPTION_GAP))
            for name, tip in tips.items()
        }
        for name, value in self.values.items():
            value.setAccessibleDescription(name)
        self.setLayout(row(*self._cells.values(), STRETCH, spacing=spacing))

    def show_figures(self, texts: Mapping[str, str]) -> None:
        """A figure without a text is hidden."""
        for name, value in self.values.items():
            value.setText(texts.get(name, ""))
            self._cells[name].setVisible(bool(texts.get(name)))
