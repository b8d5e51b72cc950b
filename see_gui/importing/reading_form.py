"""Overrides for how a file is split and its cells are read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QSpinBox, QWidget

from engine.tables.options import ReadOptions
from see_gui.widgets.basics import Choice, column, label, row

_AUTOMATIC = "Automatic"
_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Western",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1254": "Turkish",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_CHOICES: dict[str, tuple[str, dict[Any, str]]] = {
    "separator": ("Separator", {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}),
    "decimal": ("Numbers", {".": "1,234.5", ",": "1.234,5"}),
    "day_first": ("Dates", {True: "31/01/2024", False: "01/31/2024"}),
    "encoding": ("Encoding", _ENCODINGS),
}


class ReadingForm(QWidget):
    def __init__(self, options: ReadOptions, changed: Callable[[ReadOptions], object]) -> None:
        super().__init__()
        self._options, self._changed = options, changed
        self.choices = {
            field: Choice(name, {None: _AUTOMATIC, **values}, partial(self._set, field))
            for field, (name, values) in _CHOICES.items()
        }
        self.header_row = QSpinBox(minimum=-1, maximum=9999)
        self.header_row.setSpecialValueText(_AUTOMATIC)
        self.header_row.setKeyboardTracking(False)
        self.header_row.setAccessibleName("Names in row (0: none)")
        self.header_row.valueChanged.connect(
            lambda number: self._set("header_row", None if number < 0 else number)
        )
        self.hours_a_day = QDoubleSpinBox(minimum=1, maximum=24, decimals=1, singleStep=0.5)
        self.hours_a_day.setKeyboardTracking(False)
        self.hours_a_day.setAccessibleName("Hours a day")
        self.hours_a_day.valueChanged.connect(
            lambda hours: self._set("calendar", replace(self._options.calendar, hours_a_day=hours))
        )
        fields = (self.header_row, *self.choices.values(), self.hours_a_day)
        self.setLayout(
            row(*((column(label(one.accessibleName(), "muted"), one, spacing=2), 1) for one in fields))
        )
        self.show_options(options)

    def _set(self, field: str, value: Any) -> None:
        self._changed(replace(self._options, **{field: value}))

    def show_options(self, options: ReadOptions) -> None:
        self._options = options
        for field, choice in self.choices.items():
            choice.show_value(getattr(options, field))
        with QSignalBlocker(self.header_row), QSignalBlocker(self.hours_a_day):
            self.hours_a_day.setValue(options.calendar.hours_a_day)
            self.header_row.setValue(-1 if options.header_row is None else options.header_row)
