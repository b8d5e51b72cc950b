"""One condition on rows, such as "Year is at least 2020"."""

from typing import get_args

from PySide6.QtWidgets import QComboBox, QWidget

from engine.cases.casebase import CaseBase
from engine.cases.cells import plain_value, read_cells
from engine.cases.filters import RowFilter, Test
from engine.cases.profile import profile
from engine.errors import InputError, quoted
from engine.tables.labels import as_text
from engine.tables.options import Kind
from see_gui.core import formats
from see_gui.core.pending_input import document_of
from see_gui.widgets.basics import Choice, row


class ConditionEditor(QWidget):
    _cases: CaseBase

    def __init__(self) -> None:
        super().__init__()
        self.column = Choice("Column", chosen=lambda _: self._offer_values())
        self.test = Choice(
            "Test", {test: test if test.startswith("is") else f"is {test}" for test in get_args(Test)}
        )
        self.values = QComboBox(editable=True)
        self.values.setAccessibleName("Value")
        self.values.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.values.setToolTip(formats.tip("Separate several values with semicolons."))
        self.setLayout(row((self.column, 1), self.test, (self.values, 1)))

    def set_cases(self, cases: CaseBase) -> None:
        self._cases, typed = cases, self.values.currentText()
        self.column.offer({column.name: formats.readable(column.name) for column in cases.columns})
        self._offer_values()
        self.values.setEditText(typed)

    def _offer_values(self) -> None:
        column = self._cases.column(self.column.value)
        self.values.clear()
        self.values.addItems([column.label(level) for level in profile(self._cases, column).choices[:500]])
        self.clear()

    @property
    def is_filled(self) -> bool:
        return bool(self.values.currentText().strip())

    def clear(self) -> None:
        self.values.setEditText("")

    def show_condition(self, condition: RowFilter) -> None:
        self.column.choose(condition.column)
        self.test.choose(condition.test)
        self.values.setEditText("; ".join(condition.values))

    def condition(self) -> RowFilter:
        column = self._cases.column(self.column.value)
        texts = [text for part in self.values.currentText().split(";") if (text := as_text(part))]
        if column.kind in (Kind.NUMBER, Kind.DATE):  # stored in a spelling that no locale changes
            document = document_of(self)
            style = formats.typing_style_in(document.project) if document else formats.typing_style()
            try:
                values = read_cells(column, texts, style=style).dropna()
            except InputError as error:
                raise InputError(
                    f"{quoted(column.name)} can only be compared with a {column.kind}."
                ) from error
            texts = [as_text(plain_value(value)) for value in values]
        return RowFilter(column.name, self.test.value, tuple(texts))
