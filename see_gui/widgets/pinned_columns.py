"""Keeps some columns of a table in view while the rest scroll."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QItemSelectionModel, QObject, QRect, Qt
from PySide6.QtWidgets import QHeaderView, QTableView


class _Copy(QTableView):
    """One column of a table, with its selection. A click selects the real cell, which scrolls into this place."""

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self.setProperty("look", "pinned")
        self.setModel(table.model())
        self.setSelectionModel(table.selectionModel())
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.pressed.connect(lambda: table.setFocus())
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setWordWrap(False)
        self.setAutoScroll(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(table.verticalHeader().defaultSectionSize())
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        for one in (header, self.verticalHeader()):  # as in TableView: a shared selection makes headers slow
            one.setSelectionModel(QItemSelectionModel(table.model(), self))
        self.doubleClicked.connect(table.edit)
        self.verticalScrollBar().valueChanged.connect(
            lambda row: table.verticalScrollBar().setValue(row) if self.underMouse() else None
        )
        self.hide()

    def show_column(self, table: QTableView, column: int, left: int) -> None:
        width, area, header = table.columnWidth(column), table.viewport().geometry(), table.horizontalHeader()
        self.horizontalHeader().setFixedHeight(header.height())
        self.horizontalHeader().setDefaultSectionSize(width)
        self.setGeometry(QRect(area.left() + left, header.y(), width, header.height() + area.height()))
        self.show()
        self.updateGeometries()
        self.horizontalScrollBar().setValue(column * width)
        self.verticalScrollBar().setValue(table.verticalScrollBar().value())


class PinnedColumns(QObject):
    """A pinned column that would scroll out of view stays at that edge instead."""

    def __init__(self, table: QTableView, most: int) -> None:
        super().__init__(table)
        self._table, self._columns = table, list[int]()
        self.copies = [_Copy(table) for _ in range(most)]
        self.margins = (0, 0)  # how much of the table they cover, on the left and on the right
        for signal in (
            table.horizontalScrollBar().valueChanged,
            table.verticalScrollBar().valueChanged,
            table.horizontalHeader().sectionResized,
            table.horizontalHeader().geometriesChanged,
            table.model().modelReset,
        ):
            signal.connect(self._place)
        table.viewport().installEventFilter(self)

    def pin(self, columns: Sequence[int]) -> None:
        self._columns = sorted(columns)
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self, *_: object) -> None:
        table, room, places = self._table, self._table.viewport().width(), dict[int, int]()
        columns = [column for column in self._columns if column < table.model().columnCount()]
        if sum(map(table.columnWidth, columns)) > 0.6 * room:  # too little would be left to scroll
            columns = []
        left = right = 0
        for column in columns:
            if table.columnViewportPosition(column) < left:
                places[column], left = left, left + table.columnWidth(column)
        for column in reversed(columns):
            if table.columnViewportPosition(column) + table.columnWidth(column) > room - right:
                right += table.columnWidth(column)
                places[column] = room - right
        self.margins = left, right
        for copy, (column, place) in zip(self.copies, places.items(), strict=False):
            copy.show_column(table, column, place)
        for copy in self.copies[len(places) :]:
            copy.hide()

    def reveal(self, column: int) -> None:
        """Scrolls a column out from under the pinned ones."""
        table, bar = self._table, self._table.horizontalScrollBar()
        if column not in self._columns:
            start = table.columnViewportPosition(column)
            beyond = start + table.columnWidth(column) - (table.viewport().width() - self.margins[1])
            bar.setValue(bar.value() + min(start - self.margins[0], max(beyond, 0)))
            # Half a number reads as another number, so the column at the edge goes under whole.
            edge = table.columnAt(self.margins[0])
            if beyond > 0 and 0 <= edge < column and table.columnViewportPosition(edge) < self.margins[0]:
                shown = table.columnViewportPosition(edge) + table.columnWidth(edge) - self.margins[0]
                bar.setValue(bar.value() + shown)
