"""A table that sorts, filters, copies to a spreadsheet and exports."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtCore import QItemSelectionModel, QLocale, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QMenu, QTableView, QWidget

from engine.tables.export import as_delimited, export_tables
from see_gui.core.jobs import JobRunner
from see_gui.core.pending_input import finish_typing
from see_gui.core.theme import TIGHT
from see_gui.widgets.basics import Card, Part, add_action, button, label, row, shrinkable
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.outputs import choose_output

_FORMATS = {"Excel workbook (*.xlsx)": ".xlsx", "CSV (*.csv)": ".csv"}
_MEASURED_ROWS, _MEASURED_COLUMNS, _WIDEST = 12, 30, 260
_FEW_ROWS = 2_000
_TICK = 20  # the width of a check box in a cell


def export_with(parent: QWidget, jobs: JobRunner, name: str, write: Callable[[Path], object]) -> None:
    """`write` runs on the worker."""
    if path := choose_output(parent, "Export", name, _FORMATS):
        jobs.start(
            f"export {path}",
            f"Exporting {path.name}",
            lambda _: write(path),
            lambda _: jobs.remarked.emit(f"Exported {path.name}"),
        )


def export(
    parent: QWidget, jobs: JobRunner, name: str, tables: Callable[[], Mapping[str, pd.DataFrame]]
) -> None:
    """`tables` runs on the worker."""
    export_with(parent, jobs, name, lambda path: export_tables(path, tables()))


class TableView(QTableView):
    def __init__(self, name: str, model: FrameModel, widest: int = _WIDEST) -> None:
        """Words in a column beyond `widest` pixels are cut short, until the user widens it."""
        super().__init__()
        self.source, self._widest = model, widest
        self.search = QLineEdit(self, placeholderText="Find", clearButtonEnabled=True)
        self.search.hide()  # until a card gives it a place
        self.search.setAccessibleName(f"Find in {name}")
        self.search.setFixedWidth(140)
        self.search.textChanged.connect(model.find_text)
        self._fitted: list[str] = []
        model.setParent(self)
        self.setModel(model)
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setMinimumSectionSize(30)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.setSortingEnabled(True)
        for one in (header, self.verticalHeader()):
            # To paint itself, a header asks about every cell of a selected column.
            one.setSelectionModel(QItemSelectionModel(model, self))
        model.modelReset.connect(self._fit_new_columns)
        model.filled.connect(self._widen_for_numbers)

    def sizeHint(self) -> QSize:
        return QSize(200, 100)

    def _fit_new_columns(self) -> None:
        if self.source.names != self._fitted:
            self._fitted = self.source.names if self.source.rowCount() else []
            self.fit_columns()

    def _widen_for_numbers(self) -> None:
        """A word that is cut short can be guessed, and a number cannot. A long table keeps its first widths."""
        frame = self.source.frame
        if 0 < len(frame) <= _FEW_ROWS:
            for column, dtype in enumerate(frame.dtypes.iloc[:_MEASURED_COLUMNS]):
                if dtype.kind in "fiu" and (width := self.width_for(column)) > self.columnWidth(column):
                    self.setColumnWidth(column, width)

    def width_for(self, column: int, *, has_ticks: bool = False) -> int:
        """Of its heading, its first rows and its largest number."""
        model, width = self.source, self.fontMetrics().horizontalAdvance
        heading = str(model.headerData(column, Qt.Orientation.Horizontal)).splitlines()
        cells = (width(text) + _TICK * has_ticks for text in model.sample(column, _MEASURED_ROWS))
        return max((*map(width, heading), *cells), default=0) + 24

    def fit_columns(self) -> None:
        for column in range(min(self.source.columnCount(), _MEASURED_COLUMNS)):
            self.setColumnWidth(column, min(self.width_for(column), self._widest))

    def selected_block(self) -> tuple[list[int], list[int]]:
        """The frame's rows and columns that the selection touches, in the order shown."""
        shown, columns = np.zeros(self.source.rowCount(), dtype=bool), set[int]()
        selection = self.selectionModel().selection()
        for area in (selection.at(place) for place in range(selection.count())):
            shown[area.top() : area.bottom() + 1] = True
            columns.update(range(area.left(), area.right() + 1))
        return self.source.order[shown].tolist(), sorted(columns)

    def copy(self) -> None:
        """Whole columns, and everything when nothing is selected, come with their names."""
        rows, columns = self.selected_block()
        frame = self.source.frame
        block = frame.iloc[rows, columns] if rows else frame.iloc[self.source.order]
        with_names = len(block) == len(self.source.order) and block.size > 1
        QApplication.clipboard().setText(as_delimited(block, "\t", QLocale().decimalPoint(), with_names))

    def find_text(self) -> None:
        if self.search.parent() is not self:
            self.search.show()
            self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def fill_menu(self, menu: QMenu) -> None:
        add_action(menu, "Copy", self.copy)
        if self.search.parent() is not self:
            add_action(menu, "Find", self.find_text)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(event.globalPos())


class TableCard(Card):
    """A titled table. Its search box appears on Find, or when there are many rows."""

    def __init__(self, title: str, view: TableView, jobs: JobRunner, *tools: Part) -> None:
        self.view, self.heading, self._title, self._jobs = (
            view,
            shrinkable(label(title, "heading")),
            title,
            jobs,
        )
        self.export_button = button("Export…", self._export, "Save this table for Excel or as CSV", "link")
        super().__init__(
            row((self.heading, 1), *tools, view.search, self.export_button), (view, 1), spacing=TIGHT
        )
        self.body.setContentsMargins(12, 8, 12, 8)
        view.search.hide()
        view.source.modelReset.connect(self._offer_search)

    def _offer_search(self) -> None:
        search = self.view.search
        search.setVisible(len(self.view.source.frame) > 30 or bool(search.text()) or search.hasFocus())

    def _export(self) -> None:
        if finish_typing(self):
            shown = self.view.source.frame.iloc[self.view.source.order]
            export(self, self._jobs, self._title, lambda: {self._title: shown})
