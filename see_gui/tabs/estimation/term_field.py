"""A field for a budget, a deadline or a date, which counts with every keystroke."""

from collections.abc import Callable
from datetime import date

from PySide6.QtWidgets import QLineEdit, QWidget

from engine.errors import InputError
from see_gui.core import formats
from see_gui.widgets.basics import column, label, set_look, shrinkable


class TermField(QWidget):
    def __init__(self, name: str, tip: str, take: Callable[[str], object], placeholder: str = "none") -> None:
        """`take` may refuse the text with InputError. It is then called again with none."""
        super().__init__()
        self._name, self._take, self._is_taking = name, take, False
        self._shown: object = None
        self.problem = ""
        self.title = shrinkable(label(name, "muted", tip=tip))
        self.editor = QLineEdit(placeholderText=placeholder)
        self.editor.setAccessibleName(name)
        self.editor.setToolTip(formats.tip(tip))
        self.editor.textEdited.connect(self._read)
        self.setLayout(column(self.title, self.editor, spacing=2))
        self.setFixedWidth(150)

    def _read(self, text: str) -> None:
        self._is_taking, self.problem = True, ""
        try:
            self._take(text.strip())
        except InputError as error:
            self.problem = f"{self._name}: {error}"
            self._take("")
        finally:
            self._is_taking = False
        set_look(self.editor, "problem" if self.problem else "")

    def show_value(self, value: float | date | None, unit: str = "", owner: str = "") -> None:
        """What is being typed stays as it is, until the value changes by other means."""
        self.title.setText(formats.with_unit(self._name, unit))
        if (value, owner) != self._shown and not self._is_taking:
            self.problem = ""
            self.editor.setText(formats.cell(value))
            set_look(self.editor, "")
        self._shown = value, owner
