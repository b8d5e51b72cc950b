"""Add a column; or rename one, give it a unit, order its values and say what its codes stand for."""

from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from engine.cases import editing
from engine.cases.cells import levels_of
from engine.cases.reasons import CHOSEN_BY_USER
from engine.cases.schema import Column
from engine.tables.labels import as_text
from engine.tables.options import Kind
from see_gui.core.document import Document
from see_gui.core.wording import KINDS
from see_gui.widgets.basics import STRETCH, Choice, Part, button, form, row
from see_gui.widgets.prompts import FormDialog

_MOST_LEVELS = 200


class NewColumnDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self._document, self.name, self.kind = document, QLineEdit(), Choice("Kind", KINDS)
        super().__init__(parent, "Add a column", form({"Name": self.name, "Kind": self.kind}), verb="Add")

    def apply(self) -> None:
        column = Column(self.name.text(), self.kind.value, reason=CHOSEN_BY_USER)
        cases = editing.add_column(self._document.cases, column)
        self._document.edit_cases("add a column", lambda _: cases)


class _LevelList(QTableWidget):
    def __init__(self, column: Column, levels: list[str]) -> None:
        super().__init__(0, 2)
        self.setAccessibleName("Values")
        self.setHorizontalHeaderLabels(
            ["Value, lowest first" if column.kind is Kind.ORDERED else "Value", "Stands for"]
        )
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        for level in levels:
            self._append(level, dict(column.labels).get(level, ""))

    def _append(self, level: str, text: str) -> None:
        place, item = self.rowCount(), QTableWidgetItem(level)
        if level:
            item.setFlags(item.flags() & ~item.flags().ItemIsEditable)
        self.insertRow(place)
        self.setItem(place, 0, item)
        self.setItem(place, 1, QTableWidgetItem(text))

    def add(self) -> None:
        self._append("", "")
        self.setCurrentCell(self.rowCount() - 1, 0)
        self.edit(self.currentIndex())

    def shift(self, step: int) -> None:
        here, there = self.currentRow(), self.currentRow() + step
        if here >= 0 and 0 <= there < self.rowCount():
            for side in (0, 1):
                mine, theirs = self.takeItem(here, side), self.takeItem(there, side)
                self.setItem(there, side, mine)
                self.setItem(here, side, theirs)
            self.setCurrentCell(there, self.currentColumn())

    def entries(self) -> dict[str, str]:
        texts = [
            [str(self.model().index(n, side).data() or "") for side in (0, 1)] for n in range(self.rowCount())
        ]
        return {as_text(level): text for level, text in texts if as_text(level)}


class ColumnDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document, column: Column) -> None:
        self._document, self._column = document, column
        self.name, self.unit = (
            QLineEdit(column.name),
            QLineEdit(column.unit, placeholderText="such as hours or EUR"),
        )
        parts: list[Part] = [
            form({"Name": self.name} | ({"Unit": self.unit} if column.kind is Kind.NUMBER else {}))
        ]
        self.levels: _LevelList | None = None
        values = document.cases.frame[column.name]
        if column.kind in (Kind.ORDERED, Kind.CATEGORY) and len(levels_of(values)) <= _MOST_LEVELS:
            levels = self.levels = _LevelList(column, levels_of(values))
            tools = [button("Add a value", levels.add)]
            if column.kind is Kind.ORDERED:
                tools += [
                    button("Move up", lambda: levels.shift(-1)),
                    button("Move down", lambda: levels.shift(1)),
                ]
            parts += [levels, row(*tools, STRETCH)]
        super().__init__(parent, "Edit the column", *parts)

    def apply(self) -> None:
        project, name = self._document.project, self._column.name
        cases = editing.set_unit(project.cases, name, self.unit.text())
        if self.levels:
            entries = self.levels.entries()
            cases = editing.set_levels(cases, name, list(entries), entries)
        project = project.with_cases(cases).with_column_renamed(name, self.name.text())
        self._document.edit("edit a column", lambda _: project)
