"""The table of past projects, edited in place."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QCompleter,
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from engine.cases import editing
from engine.cases.casebase import CaseBase
from engine.cases.pasting import is_table_with_names, paste_cells
from engine.cases.profile import profile
from engine.cases.reasons import Reason
from engine.cases.schema import Role
from see_gui.core.context import Context
from see_gui.core.formats import typing_style_in
from see_gui.widgets.basics import add_action
from see_gui.widgets.case_model import CaseModel
from see_gui.widgets.frame_model import Index
from see_gui.widgets.pinned_columns import PinnedColumns
from see_gui.widgets.table import TableView


class _CellEditor(QStyledItemDelegate):
    """A line edit that suggests the values that the column already has."""

    def __init__(self, table: CaseTable) -> None:
        super().__init__(table)
        self._table = table

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor, cases = QLineEdit(parent), self._table.document.cases
        column = cases.columns[index.column()]
        editor.setAccessibleName(column.name)
        if column.kind.has_levels:
            completer = QCompleter([column.label(level) for level in profile(cases, column).choices], editor)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            editor.setCompleter(completer)
        return editor


class CaseTable(TableView):
    def __init__(self, context: Context) -> None:
        self.cases_model = CaseModel()
        super().__init__("Past projects", self.cases_model)
        self.document, self._imports = context.document, context.imports
        self.setShowGrid(True)
        self.verticalHeader().show()
        self.setItemDelegate(_CellEditor(self))
        self.pinned = PinnedColumns(self, 2)
        self.cases_model.typed.connect(
            lambda row, name, text: self._set_cells("edit a cell", [row], {name: [text]})
        )

    def show_cases(self, cases: CaseBase) -> None:
        self.cases_model.set_cases(cases)
        kept = (Role.NAME, cases.target.role)
        self.pinned.pin([place for place, column in enumerate(cases.columns) if column.role in kept])

    def scrollTo(self, index: Index, hint: TableView.ScrollHint = TableView.ScrollHint.EnsureVisible) -> None:
        super().scrollTo(index, hint)
        if index.isValid():
            self.pinned.reveal(index.column())

    def _set_cells(self, label: str, rows: Sequence[int], cells: Mapping[str, Sequence[object]]) -> None:
        style = typing_style_in(self.document.project)
        self.document.edit_cases(label, lambda cases: editing.set_cells(cases, rows, cells, style))

    def _edit_rows(self, label: str, change: Callable[[CaseBase, Sequence[int]], CaseBase]) -> None:
        if rows := self.selected_block()[0]:
            self.document.edit_cases(label, lambda cases: change(cases, rows))

    def add_row(self) -> None:
        self.search.clear()
        if self.document.edit_cases("add a row", partial(editing.add_rows, count=1)):
            self.show_rows([len(self.document.cases) - 1])
            self.setCurrentIndex(self.currentIndex())

    def delete_rows(self) -> None:
        self._edit_rows("delete rows", editing.delete_rows)

    @property
    def selection_is_excluded(self) -> bool:
        rows = self.selected_block()[0]
        return bool(rows) and bool((self.document.cases.exclusions[rows] != "").all())

    def toggle_exclusion(self) -> None:
        reason = "" if self.selection_is_excluded else Reason("excluded")
        self._edit_rows(
            "exclude rows" if reason else "include rows",
            lambda cases, rows: editing.exclude_rows(cases, rows, reason),
        )

    def clear_cells(self) -> None:
        selection, model = self.selectionModel().selection(), self.source
        areas = [
            (
                model.order[area.top() : area.bottom() + 1].tolist(),
                model.names[area.left() : area.right() + 1],
            )
            for area in (selection.at(place) for place in range(selection.count()))
        ]

        def emptied(cases: CaseBase) -> CaseBase:
            for rows, names in areas:
                cases = editing.set_cells(cases, rows, {name: [""] * len(rows) for name in names})
            return cases

        self.document.edit_cases("clear cells", emptied)

    def cut(self) -> None:
        self.copy()
        self.clear_cells()

    def paste(self) -> None:
        text, cases = QApplication.clipboard().text(), self.document.cases
        if not text.strip():
            return
        if is_table_with_names(cases, text):
            self._imports.import_cases(text)
            return
        rows, columns = self.selected_block()
        shown = self.source.order.tolist()
        below = shown[shown.index(rows[0]) :] if rows else shown
        change = partial(
            paste_cells,
            text=text,
            rows=below,
            columns=columns or [0],
            selected=len(rows),
            style=typing_style_in(self.document.project),
        )
        self.document.edit_cases("paste", change)

    def show_rows(self, rows: Sequence[int]) -> None:
        self.search.clear()
        model, wanted, selection = self.source, set(rows[:500]), QItemSelection()
        places = [place for place, row in enumerate(model.order.tolist()) if row in wanted]
        for place in places:
            selection.select(model.index(place, 0), model.index(place, model.columnCount() - 1))
        self.setCurrentIndex(model.index(places[0], 0) if places else QModelIndex())
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.clear_cells()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # down a row, as in a spreadsheet
            if self.state() != TableView.State.EditingState:
                self.setCurrentIndex(
                    self.moveCursor(TableView.CursorAction.MoveDown, Qt.KeyboardModifier.NoModifier)
                )
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QStyledItemDelegate.EndEditHint.SubmitModelCache:
            self.setCurrentIndex(
                self.moveCursor(TableView.CursorAction.MoveDown, Qt.KeyboardModifier.NoModifier)
            )

    def fill_menu(self, menu: QMenu) -> None:
        super().fill_menu(menu)
        add_action(menu, "Paste", self.paste)
        add_action(menu, "Clear cells", self.clear_cells)
        menu.addSeparator()
        add_action(
            menu, "Include rows" if self.selection_is_excluded else "Exclude rows", self.toggle_exclusion
        )
        add_action(menu, "Delete rows", self.delete_rows)
