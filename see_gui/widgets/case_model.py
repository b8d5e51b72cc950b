"""The case base as a table model."""

from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor

from engine.cases.casebase import CaseBase
from engine.cases.naming import is_identifier
from engine.cases.schema import Role
from engine.tables.options import Kind
from see_gui.core import formats
from see_gui.core.theme import colours
from see_gui.core.wording import KINDS, ROLES
from see_gui.widgets.frame_model import BACKGROUND, DISPLAY, EDIT, FOREGROUND, TOOLTIP, FrameModel, Index

_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class CaseModel(FrameModel):
    """What takes no part in estimates is greyed, and says why in its tooltip."""

    typed = Signal(int, str, str)  # row, column, text

    def __init__(self) -> None:
        super().__init__()
        self.cases: CaseBase | None = None
        self._is_unused: list[bool] = []
        self._has_effort = False

    def set_cases(self, cases: CaseBase) -> None:
        self.cases = cases
        self.writers = {column.name: column.label for column in cases.columns if column.labels}
        for column in cases.columns:  # a number that names a row is no amount, and has no thousands mark
            if column.kind is Kind.NUMBER and (column.role is Role.NAME or is_identifier(column.name)):
                self.writers[column.name] = formats.editable
        if (effort := cases.target_column) and effort.measured_in and effort.measured_in.is_money:
            self.writers[effort.name] = formats.money
        self.tips = {c.name: f"{KINDS[c.kind]}. {ROLES[c.role]}. {c.reason}".strip() for c in cases.columns}
        self._is_unused = [column.role in (Role.AFTERWARDS, Role.IGNORED) for column in cases.columns]
        self._has_effort = bool((cases.effort > 0).any())
        self.set_frame(cases.frame, keep_order=True)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        cases = self.cases
        if cases is None:
            return None
        if role == FOREGROUND:
            is_used = not self._is_unused[index.column()] and (
                not self._has_effort or cases.usable[self.order[index.row()]]
            )
            return None if is_used else QColor(colours().faint)
        if role == BACKGROUND:
            return QColor(colours().window) if cases.columns[index.column()].role.is_target else None
        if role == EDIT:
            return (
                self.text(index)
                if cases.columns[index.column()].labels
                else formats.editable(self.value(index))
            )
        if role == TOOLTIP and (reason := cases.set_aside[self.order[index.row()]]):
            return formats.tip(f"Not used. {reason}.")
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if (
            role == DISPLAY
            and orientation == Qt.Orientation.Horizontal
            and self.cases
            and section < len(self.names)
        ):
            return formats.with_unit(self.names[section], self.cases.columns[section].unit)
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        if value != self.data(index, EDIT):
            self.typed.emit(int(self.order[index.row()]), self.names[index.column()], str(value))
        return True
