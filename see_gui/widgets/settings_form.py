"""A form over the fields of a frozen struct, built from a table of settings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from see_gui.widgets.basics import Choice, add_field, form


@dataclass(frozen=True)
class Span:
    """A number between two bounds. With `off`, the lowest value stands for None and shows that text."""

    lowest: float
    highest: float
    decimals: int = 0
    step: float = 1
    off: str = ""


@dataclass(frozen=True)
class Setting:
    path: str  # such as "mixup.multiple"
    name: str
    tip: str
    control: Mapping[Any, str] | Span | None = None  # None is a tick box
    applies: Callable[[Any], object] = lambda _: True


def _with(value: Any, path: list[str], new: object) -> Any:
    return replace(value, **{path[0]: _with(getattr(value, path[0]), path[1:], new) if path[1:] else new})


class SettingsForm(QWidget):
    edited = Signal(object, str)  # the new struct, and the path that changed

    def __init__(self, settings: Sequence[Setting]) -> None:
        super().__init__()
        self._settings, self.fields = settings, form()
        self.value: Any = None
        self.controls: dict[str, Any] = {}
        for setting in settings:
            self.controls[setting.path] = self._control(setting)
            add_field(self.fields, setting.name, self.controls[setting.path], setting.tip)
        self.setLayout(self.fields)

    def _control(self, setting: Setting) -> QWidget:
        change, span = partial(self._change, setting.path), setting.control
        if span is None:
            box = QCheckBox()
            box.toggled.connect(change)
            return box
        if not isinstance(span, Span):
            return Choice(setting.name, span, change)
        spin = QDoubleSpinBox()
        spin.setDecimals(span.decimals)
        spin.setRange(span.lowest, span.highest)
        spin.setSingleStep(span.step)
        spin.setSpecialValueText(span.off)
        spin.setKeyboardTracking(False)
        spin.valueChanged.connect(
            lambda n: change(None if span.off and n == span.lowest else n if span.decimals else int(n))
        )
        return spin

    def _change(self, path: str, new: object) -> None:
        self.show_value(_with(self.value, path.split("."), new))
        self.edited.emit(self.value, path)

    def show_value(self, value: Any) -> None:
        self.value = value
        for setting in self._settings:
            control, current = self.controls[setting.path], reduce(getattr, setting.path.split("."), value)
            self.fields.setRowVisible(control, bool(setting.applies(value)))
            with QSignalBlocker(control):
                if isinstance(control, Choice):
                    control.show_value(current)
                elif isinstance(control, QCheckBox):
                    control.setChecked(current)
                else:
                    control.setValue(control.minimum() if current is None else current)
