"""Views within a tab, each built when it is first shown."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from see_gui.core.priority import foreground


class Pages(QStackedWidget):
    """The caller places `bar` where it wants it."""

    shown = Signal()

    def __init__(self, name: str, makers: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._makers = makers
        self.built: dict[str, QWidget] = {}
        self.bar = QTabBar()
        self.bar.setAccessibleName(name)
        self.bar.setExpanding(False)
        self.bar.setUsesScrollButtons(False)
        for title in makers:
            self.bar.addTab(title)
        self.bar.currentChanged.connect(lambda place: self.show_page(self.bar.tabText(place)))

    @property
    def title(self) -> str:
        return self.bar.tabText(self.bar.currentIndex())

    def show_page(self, title: str) -> QWidget:
        with foreground():
            if title not in self.built:
                self.built[title] = self._makers[title]()
                self.addWidget(self.built[title])
            self.bar.setCurrentIndex(list(self._makers).index(title))
            self.setCurrentWidget(self.built[title])
            self.shown.emit()
        return self.built[title]
