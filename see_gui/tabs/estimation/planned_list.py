"""The planned projects: add, rename, copy, import and delete."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QListView, QWidget

from engine.project.planned import PlannedProject, Terms, free_name
from engine.tables.labels import as_text
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.core.theme import TIGHT
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.widgets.basics import add_action, button, column, label, menu_of, row, shrinkable
from see_gui.widgets.frame_model import DISPLAY, EDIT, Index

_MOST_ROWS, _FEWEST_TO_SEARCH = 5, 13


class _Names(QStringListModel):
    """A key such as "ABC-12" is shown with its title."""

    def __init__(self, rename: Callable[[int, str], object], title: Callable[[int], str]) -> None:
        super().__init__()
        self._rename, self._title = rename, title

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == Qt.ItemDataRole.ToolTipRole:
            return formats.tip(self._title(index.row()))
        value = super().data(index, role)
        return f"{value}  {self._title(index.row())}".strip() if role == DISPLAY else value

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        self._rename(index.row(), as_text(value))
        return True


class PlannedList(QWidget):
    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        super().__init__()
        self._document, self._forecasting = context.document, forecasting
        self._names = _Names(self._rename, self._title)
        self.search = QLineEdit(placeholderText="Find", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a planned project")
        self.search.textChanged.connect(self._find)
        self.view = QListView(uniformItemSizes=True)
        self.view.setAccessibleName("Planned projects")
        self.view.setModel(self._names)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.selectionModel().currentChanged.connect(lambda index, _: self.select(index.row()))
        self.commands: dict[str, Callable[[], object]] = {
            "Rename": lambda: self.view.edit(self.view.currentIndex()),
            "Duplicate": lambda: self.add(forecasting.planned),
            "Add a scenario": self.add_scenario,
            "Delete": lambda: self._document.edit(
                "delete a planned project", lambda p: p.without_planned(forecasting.place)
            ),
            "Import from a file…": context.imports.choose_planned,
            "Paste from a spreadsheet…": lambda: context.imports.import_planned(
                QApplication.clipboard().text()
            ),
        }
        for text, do in self.commands.items():
            add_action(self.view, text, do)
        self.add_button = button(
            "Add", lambda: self.add(PlannedProject("New project")), "Plan another project", "link"
        )
        more = button("More", menu_of(self.commands), look="link")
        self.setLayout(
            column(
                row((shrinkable(label("Planned projects", "heading")), 1), self.add_button, more, spacing=0),
                self.search,
                self.view,
                spacing=TIGHT,
            )
        )

    def refresh(self) -> None:
        names = [one.name for one in self._document.project.planned]
        if names != self._names.stringList():
            self._names.setStringList(names)
            self.view.setFixedHeight(self.view.sizeHintForRow(0) * min(len(names), _MOST_ROWS) + 2)
            self.search.setVisible(len(names) >= _FEWEST_TO_SEARCH or bool(self.search.text()))
            self._find(self.search.text())
        self.view.viewport().update()  # a title may have changed
        self.view.setCurrentIndex(self._names.index(names.index(self._forecasting.planned.name)))

    def _title(self, place: int) -> str:
        project = self._document.project
        return project.title_of(project.planned[place]) if place < len(project.planned) else ""

    def _find(self, text: str) -> None:
        wanted = text.casefold().split()
        for place, name in enumerate(self._names.stringList()):
            is_hidden = bool(wanted) and not all(
                map(f"{name} {self._title(place)}".casefold().__contains__, wanted)
            )
            if is_hidden != self.view.isRowHidden(place):
                self.view.setRowHidden(place, is_hidden)

    def select(self, place: int) -> None:
        if place not in (self._forecasting.place, -1):
            self._forecasting.place = place
            self._forecasting.changed.emit()

    def add(self, like: PlannedProject) -> None:
        taken = {one.name for one in self._document.project.planned}
        new = replace(
            like,
            name=free_name(like.name, taken),
            commitments=(),
            override=None,
            imported=None,
            imported_name="",
            imported_terms=Terms(),
            imported_judgement=None,
        )
        self.search.clear()
        self._document.edit("add a planned project", lambda project: project.with_planned(len(taken), new))
        self.select(len(taken))

    def add_scenario(self) -> None:
        planned = self._forecasting.planned
        base = planned.scenario_of or planned.name
        self.add(replace(planned, name=f"{base}, scenario", scenario_of=base))

    def _rename(self, place: int, name: str) -> None:
        self._document.edit(
            "rename a planned project", lambda p: p.with_planned(place, replace(p.planned[place], name=name))
        )
