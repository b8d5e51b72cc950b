"""What is known about a planned project: a field for each feature, the most influential first."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from engine.cases.casebase import CaseBase
from engine.cases.profile import Profile, profile
from engine.errors import InputError
from engine.project.inputs import read_typed
from engine.project.planned import Input, PlannedProject, Uncertain
from engine.tables.labels import split_labels
from engine.tables.options import Kind
from see_gui.charts.axis import shortened
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.core.spelling import YES_NO
from see_gui.core.theme import GAP
from see_gui.widgets.basics import STRETCH, button, clear, column, label, row, set_look, show_text, shrinkable

_AT_FIRST, _AT_A_TIME, _MOST_CHOICES = 8, 20, 500
_UNKNOWN = "unknown"
_YES_NO = {answer: f"{number:.0f}" for answer, number in YES_NO.items()}


class Field(QWidget):
    typed = Signal(str)

    def __init__(self, about: Profile) -> None:
        super().__init__()
        self.column = about.column
        self.value: Input | None = None
        self.control: QLineEdit | QComboBox
        self.editor = self.control = QLineEdit()
        self.editor.setPlaceholderText(_UNKNOWN)
        span = "" if about.lowest is None else " to ".join(map(_bound, (about.lowest, about.highest)))
        self._answers = _YES_NO if about.is_yes_no else {}
        if self._answers:
            self.control, span = self._choices(list(self._answers)), ""
        elif self.column.kind.has_levels:
            self.control = self._choices(
                [self.column.label(level) for level in about.choices[:_MOST_CHOICES]]
            )
        elif self.column.kind is Kind.NUMBER:
            self.editor.setToolTip(
                formats.tip("If you are unsure, give a span: 300 to 450, or 300 / 350 / 450.")
            )
        self.control.setAccessibleName(self.column.name)
        self.editor.textChanged.connect(
            lambda text: self.typed.emit(self._answers.get(text.capitalize(), text))
        )
        self.problem = label(look="problem", wrap=True)
        self.problem.hide()
        name = formats.with_unit(self.column.name, self.column.unit)
        title = shrinkable(label(shortened(name, 70), wrap=True, tip=name))
        hint = label(span, "muted", tip="The range of this input among the past projects.")
        self.setLayout(column(row((title, 1), hint), self.control, self.problem, spacing=2))

    def _choices(self, choices: list[str]) -> QComboBox:
        box = QComboBox()
        box.setLineEdit(self.editor)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.addItems([_UNKNOWN, *choices])
        box.setCurrentIndex(-1)
        self._typed_by_hand = ""
        self.editor.textEdited.connect(partial(setattr, self, "_typed_by_hand"))
        box.activated.connect(self._picked)
        # Scrolling the form must not change whichever input passes under the pointer.
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.wheelEvent = lambda event: event.ignore()  # type: ignore[method-assign]
        return box

    def _picked(self, place: int) -> None:
        """Picking one of several categories ticks it on or off."""
        text = self.editor.text() if place else ""
        if place and self.column.kind is Kind.SEVERAL:
            before = split_labels(self._typed_by_hand)
            text = "; ".join([one for one in before if one != text] if text in before else [*before, text])
        self._typed_by_hand = text
        self.editor.setText(text)

    def show_problem(self, message: str) -> None:
        set_look(self.control, "problem" if message else "")
        show_text(self.problem, message)

    def show_value(self, value: Input | None) -> None:
        self.value = value
        parts = (value.low, value.likely, value.high) if isinstance(value, Uncertain) else (value,)
        text = self.column.label(" / ".join(map(formats.editable, parts)))
        self._typed_by_hand = next(
            (answer for answer, number in self._answers.items() if number == text), text
        )
        with QSignalBlocker(self):
            self.editor.setText(self._typed_by_hand)
        if self.column.kind is Kind.TEXT:
            self.editor.setCursorPosition(0)
            self.editor.setToolTip(formats.tip(self._typed_by_hand[:600]))
        self.show_problem("")


def _bound(value: object) -> str:
    return formats.number(value, 4) if isinstance(value, float) else str(value)[:10]


class InputForm(QWidget):
    edited = Signal(str, object)  # a feature, and its value or None for unknown

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.fields: dict[str, Field] = {}
        self._list = column()
        self._cases: CaseBase | None = None
        self._planned = PlannedProject("")
        self._order: Sequence[str] = ()
        self._count = _AT_FIRST
        self.more = button("", self.show_more, "Inputs that matter less on this history", "link")
        layout = column(self._list, row(self.more, STRETCH), STRETCH)
        layout.setContentsMargins(0, 0, GAP // 2, 0)
        self.setLayout(layout)
        self.more.hide()

    def set_features(self, cases: CaseBase, order: Sequence[str]) -> None:
        texts = [name for name in order if name in cases.frame and cases.column(name).kind is Kind.TEXT]
        # What an item is comes before what it weighs.
        order = tuple(dict.fromkeys([*sorted(texts, key=lambda name: name != cases.title_column), *order]))
        if cases is not self._cases or order != self._order:
            self._cases, self._order, self.fields = cases, order, {}
            clear(self._list)
            self._add_fields()

    def show_more(self) -> None:
        self._count += _AT_A_TIME
        self._add_fields()

    def _add_fields(self) -> None:
        """An input that has a value is never folded away, unless there are very many."""
        cases = self._cases
        if cases is None:
            return
        filled = [name for name in self._order[self._count :] if name in self._planned.inputs][:_AT_A_TIME]
        for name in (name for name in (*self._order[: self._count], *filled) if name not in self.fields):
            field = self.fields[name] = Field(profile(cases, cases.column(name)))
            field.show_value(self._planned.inputs.get(name))
            field.typed.connect(partial(self._read, name))
            self._list.addWidget(field)
        folded = len(self._order) - len(self.fields)
        self.more.setText(f"Show {folded} more {'input' if folded == 1 else 'inputs'}")
        self.more.setVisible(folded > 0)

    def show_planned(self, planned: PlannedProject) -> None:
        is_another, self._planned = planned.name != self._planned.name, planned
        for name, field in self.fields.items():
            if is_another or field.value != planned.inputs.get(name):  # leave alone what is being typed
                field.show_value(planned.inputs.get(name))
        self._add_fields()

    def _read(self, name: str, text: str) -> None:
        assert self._cases is not None
        field = self.fields[name]
        try:
            field.value = read_typed(self._cases, name, text, formats.typing_style_in(self._document.project))
            field.show_problem("")
        except InputError as error:
            field.value = None
            field.show_problem(formats.with_readable_names(f"{error} It counts as unknown.", [name]))
        self.edited.emit(name, field.value)
