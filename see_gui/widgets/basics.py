"""Small constructors, so that layouts read as outlines and users' text is always plain."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QSettings, QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from see_gui.core import formats
from see_gui.core.theme import GAP, MARGIN

STRETCH = None
_FIELD_INSET = 5  # a field's border and padding, in resources/style.qss
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def set_look(widget: QWidget, look: str) -> None:
    """Picks one of the looks in resources/style.qss."""
    if (widget.property("look") or "") != look:
        widget.setProperty("look", look)
        widget.style().polish(widget)


def label(text: str = "", look: str = "", *, wrap: bool = False, tip: str = "") -> QLabel:
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("look", look)
    widget.setWordWrap(wrap)
    widget.setToolTip(formats.tip(tip))
    return widget


def shrinkable(widget: QLabel) -> QLabel:
    """A long text then gets cut off, instead of widening the window."""
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def show_text(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def button(text: str, do: Callable[[], object] | QMenu, tip: str = "", look: str = "") -> QPushButton:
    widget = QPushButton(formats.caption(text))
    widget.setProperty("look", look)
    widget.setToolTip(formats.tip(tip))
    widget.setAutoDefault(False)
    if isinstance(do, QMenu):
        do.setParent(widget, do.windowFlags())
        widget.setMenu(do)
        widget.setProperty("opens", "menu")
    else:
        widget.clicked.connect(lambda: do())
    return widget


def add_action(
    menu: QWidget, text: str, do: Callable[[], object], keys: QKeySequence.StandardKey | str = ""
) -> QAction:
    action = QAction(text, menu)
    if isinstance(keys, str):
        action.setShortcut(QKeySequence(keys))
    else:
        action.setShortcuts(keys)
    action.triggered.connect(lambda: do())
    menu.addAction(action)
    return action


def menu_of(actions: Mapping[str, Callable[[], object]]) -> QMenu:
    menu = QMenu()
    for text, do in actions.items():
        add_action(menu, text, do)
    return menu


class Choice(QComboBox):
    """A drop-down list of Python values, which QComboBox would turn into Qt's own types."""

    def __init__(
        self,
        name: str,
        options: Mapping[Any, str] | None = None,
        chosen: Callable[[Any], object] | None = None,
        longest: int = 18,
    ) -> None:
        """It is wide enough for an option of `longest` letters."""
        super().__init__()
        self._longest = longest
        self._values: list[Any] = []
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.offer(options or {})
        if chosen:
            self.currentIndexChanged.connect(lambda place: place >= 0 and chosen(self._values[place]))

    @property
    def value(self) -> Any:
        return self._values[self.currentIndex()] if self.currentIndex() >= 0 else None

    def offer(self, options: Mapping[Any, str]) -> None:
        """Keeps the current value if it is still among the options."""
        if list(options) == self._values and list(options.values()) == list(
            map(self.itemText, range(self.count()))
        ):
            return
        before, self._values = self.value, list(options)
        with QSignalBlocker(self):
            self.clear()
            self.addItems(list(options.values()))
        self.setMinimumContentsLength(min(max(map(len, options.values()), default=6), self._longest) * 4 // 5)
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 480))
        self.show_value(before if before in options else next(iter(options), None))

    def offers(self, value: Any) -> bool:
        return value in self._values

    def show_value(self, value: Any) -> None:
        """Without telling anyone, unlike `choose`."""
        with QSignalBlocker(self):
            self.setCurrentIndex(self._values.index(value) if value in self._values else -1)

    def choose(self, value: Any) -> None:
        self.setCurrentIndex(self._values.index(value))


def _fill[Box: QBoxLayout](box: Box, parts: Iterable[Part], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


def row(*parts: Part, spacing: int = GAP, margin: int = 0) -> QHBoxLayout:
    return _fill(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin)


def form(fields: Mapping[str, QWidget] | None = None) -> QFormLayout:
    layout = QFormLayout()
    layout.setSpacing(GAP)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in (fields or {}).items():
        add_field(layout, name, field)
    return layout


def add_field(layout: QFormLayout, name: str, field: QWidget, tip: str = "") -> None:
    field.setAccessibleName(field.accessibleName() or name)
    if tip:
        field.setToolTip(formats.tip(tip))
    title = label(name, tip=tip)
    if isinstance(field, QLineEdit | QComboBox | QAbstractSpinBox):  # level with the text inside its border
        title.setContentsMargins(0, _FIELD_INSET, 0, _FIELD_INSET)
    layout.addRow(title, field)


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Card(QFrame):
    def __init__(self, *parts: Part, spacing: int = GAP, margin: int = MARGIN) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self.body = column(spacing=spacing, margin=margin)
        self.setLayout(self.body)
        self.add(*parts)

    def add(self, *parts: Part) -> None:
        _fill(self.body, parts, self.body.spacing(), self.body.contentsMargins().left())


def scrolling(layout: QLayout) -> QScrollArea:
    area, content = QScrollArea(), holder(layout)
    content.setProperty("look", "clear")
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def split(*parts: tuple[QWidget, int], vertical: bool = False) -> QSplitter:
    """Each part comes with its size in a 1280x720 window, and they grow in that proportion. A drag is remembered."""
    splitter = QSplitter(Qt.Orientation.Vertical if vertical else Qt.Orientation.Horizontal)
    splitter.setHandleWidth(GAP)
    splitter.setChildrenCollapsible(False)
    for widget, _ in parts:
        splitter.addWidget(widget)
    splitter.setSizes([size * 10 for _, size in parts])
    key = "layout/" + "-".join(f"{type(widget).__name__}{size}" for widget, size in parts)
    if state := QSettings().value(key):
        splitter.restoreState(state)
    splitter.splitterMoved.connect(lambda: QSettings().setValue(key, splitter.saveState()))
    return splitter


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
