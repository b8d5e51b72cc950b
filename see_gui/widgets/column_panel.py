"""Every column's kind, role, histogram and gaps, and controls that change several at once."""

from typing import Any

import pandas as pd
from PySide6.QtCore import QItemSelectionModel, QRectF, Qt, Signal, SignalInstance
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from engine.cases.casebase import CaseBase
from engine.cases.profile import Profile, profile
from engine.cases.schema import Column, Role
from engine.errors import counted
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.core.wording import DIRECTION_TIP, DIRECTIONS, KINDS, ROLES, SHORT_ROLES
from see_gui.widgets.basics import Card, Choice, Part, button, label, row, show_text, shrinkable
from see_gui.widgets.frame_model import DISPLAY, FOREGROUND, TOOLTIP, FrameModel, Index
from see_gui.widgets.table import TableView

_VALUES, _GAPS = 3, 4
_MOST_WRAPPED = 200  # columns, whose names are measured one by one


class _ColumnModel(FrameModel):
    cases: CaseBase

    def __init__(self) -> None:
        super().__init__(
            tips={"Values": "How the values are spread.", "Gaps": "The share of rows with no value."}
        )
        self._profiles: dict[int, Profile] = {}

    def set_cases(self, cases: CaseBase) -> None:
        self.cases, self._profiles = cases, {}
        rows = [
            (formats.readable(c.name), KINDS[c.kind].split()[0], SHORT_ROLES[c.role], "", 0.0)
            for c in cases.columns
        ]
        self.set_frame(
            pd.DataFrame(rows, columns=["Column", "Kind", "Role", "Values", "Gaps"]), keep_order=True
        )

    def profile_at(self, index: Index) -> Profile:
        """Worked out only for the rows that are on screen."""
        place = int(self.order[index.row()])
        if place not in self._profiles:
            self._profiles[place] = profile(self.cases, self.cases.columns[place])
        return self._profiles[place]

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY and index.column() == _GAPS:
            missing = self.profile_at(index).missing
            return formats.percent(max(missing / len(self.cases), 0.01)) if missing else ""
        if role in (FOREGROUND, TOOLTIP):
            column = self.cases.columns[self.order[index.row()]]
            if role == TOOLTIP:
                return formats.tip(f"{column.name}\n{column.reason}".strip())
            return QColor(colours().faint) if column.role in (Role.AFTERWARDS, Role.IGNORED) else None
        return super().data(index, role)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        if column == _GAPS:
            self.frame["Gaps"] = self.cases.frame.isna().mean().to_numpy()
        super().sort(column, order)


class _Histogram(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        model = index.model()
        assert isinstance(model, _ColumnModel)
        bars, area = model.profile_at(index).bars, QRectF(option.rect).adjusted(5, 5, -5, -5)
        area.setTop(max(area.top(), area.center().y() - 7))  # as tall in a row of two lines
        area.setHeight(min(area.height(), 14))
        width = area.width() / max(len(bars), 5)
        for place, height in enumerate(bars):
            tall = max(height * area.height(), 1 if height else 0)
            painter.fillRect(
                QRectF(area.left() + place * width, area.bottom() - tall, width - 1, tall),
                QColor(colours().series[0]),
            )


class ColumnPanel(Card):
    kind_chosen = Signal(list, object)
    role_chosen = Signal(list, object)
    direction_chosen = Signal(list, object)
    selection_changed = Signal()

    def __init__(self, *tools: Part, offers_direction: bool = False) -> None:
        self._offers_direction = offers_direction
        self._model = _ColumnModel()
        self.view = TableView("Columns", self._model)
        self.kind = Choice("Kind", KINDS, lambda kind: self._choose(self.kind_chosen, kind))
        self.role = Choice("Role", ROLES, lambda role: self._choose(self.role_chosen, role))
        self.kind.setToolTip(formats.tip("What sort of values the column holds."))
        self.role.setToolTip(
            formats.tip("What the column is used for. Only features are compared between projects.")
        )
        self.direction = Choice(
            "Direction", DIRECTIONS, lambda direction: self._choose(self.direction_chosen, direction)
        )
        self.direction.setToolTip(formats.tip(DIRECTION_TIP))
        self.direction.setPlaceholderText("Direction")
        self.kind.setPlaceholderText("Kind")
        self.role.setPlaceholderText("Role")
        self.reason = label(look="muted", wrap=True)
        self.overrule = button(
            "Use it anyway", lambda: self.role.choose(Role.FEATURE), "Make this column a feature", "link"
        )
        super().__init__(
            row((shrinkable(label("Columns", "heading")), 1), self.view.search, *tools, spacing=0),
            (self.view, 1),
            row((self.kind, 1), (self.role, 1)),
            self.direction,
            row((self.reason, 1), self.overrule),
        )
        self.body.setContentsMargins(12, 8, 12, 12)
        self.view.search.hide()
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.setItemDelegateForColumn(_VALUES, _Histogram(self.view))
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.selectionModel().selectionChanged.connect(self._show_selection)
        self.view.setWordWrap(True)
        self.view.horizontalHeader().sectionResized.connect(self._fit_names)
        self._model.modelReset.connect(self._wrap_names)
        # Sorting drops the selection without a word.
        self._model.modelReset.connect(self._show_selection)
        self._model.filled.connect(self._wrap_names)
        self._show_selection()

    @property
    def selected(self) -> list[Column]:
        return [self._model.cases.columns[place] for place in self.view.selected_block()[0]]

    @property
    def selected_names(self) -> list[str]:
        return [column.name for column in self.selected]

    def _choose(self, chosen: SignalInstance, value: object) -> None:
        """A list can still be open when a new reading of the table takes the selection away."""
        if names := self.selected_names:
            chosen.emit(names, value)

    def set_cases(self, cases: CaseBase) -> None:
        self._model.set_cases(cases)
        self.view.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for place, widest in enumerate(("Category", "Afterwards", "Values..", "100%"), start=1):
            self.view.setColumnWidth(place, self.fontMetrics().horizontalAdvance(widest) + 19)
        if len(cases.columns) > 40:
            self.view.search.show()
        self._show_selection()

    def _fit_names(self, resized: int, _old_width: int, width: int) -> None:
        if resized == 0:  # a stretched column still reports its old width at this point
            self._wrap_names(width)

    def _wrap_names(self, width: int = 0) -> None:
        """Names often differ only in their last word, so a long one gets a second line."""
        model, metrics, usual = (
            self._model,
            self.fontMetrics(),
            self.view.verticalHeader().defaultSectionSize(),
        )
        room = (width or self.view.columnWidth(0)) - 18
        for place in range(min(model.rowCount(), _MOST_WRAPPED)):
            is_long = metrics.horizontalAdvance(model.text(model.index(place, 0))) > room
            self.view.setRowHeight(place, usual + metrics.height() * is_long)

    def select(self, *names: str) -> None:
        self.view.clearSelection()
        flags = QItemSelectionModel.SelectionFlag.Select | QItemSelectionModel.SelectionFlag.Rows
        for place, position in enumerate(self._model.order):
            if self._model.cases.columns[position].name in names:
                self.view.selectionModel().setCurrentIndex(self._model.index(place, 0), flags)

    def _show_selection(self) -> None:
        columns = self.selected
        for choice, values in (
            (self.kind, {c.kind for c in columns}),
            (self.role, {c.role for c in columns}),
            (self.direction, {c.direction for c in columns}),
        ):
            choice.setEnabled(bool(columns))
            choice.show_value(values.pop() if len(values) == 1 else None)
        self.direction.setVisible(
            self._offers_direction and {c.may_have_direction for c in columns} == {True}
        )
        many = (
            f"{counted(len(columns), 'column')} selected."
            if columns
            else "Select one or more columns to change them."
        )
        is_one = len(columns) == 1
        show_text(
            self.reason,
            formats.with_readable_names(columns[0].reason, self._model.cases.frame) if is_one else many,
        )
        self.overrule.setVisible(is_one and columns[0].role in (Role.AFTERWARDS, Role.IGNORED))
        self.selection_changed.emit()
