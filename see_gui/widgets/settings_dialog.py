"""A settings form in a dialog."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from see_gui.widgets.prompts import FormDialog
from see_gui.widgets.settings_form import Setting, SettingsForm


class SettingsDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        settings: Sequence[Setting],
        value: Any,
        take: Callable[[Any], object],
    ) -> None:
        self.form, self._take = SettingsForm(settings), take
        self.form.show_value(value)
        super().__init__(parent, title, self.form)

    def apply(self) -> None:
        self.ok.setFocus()  # a spin box hands over what was typed when it loses the focus
        self._take(self.form.value)
