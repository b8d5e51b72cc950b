"""Row filters, with the number of rows left after each."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.cases import editing
from engine.cases.filters import RowFilter, isbsg_presets
from engine.errors import InputError
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.widgets.basics import STRETCH, button, clear, column, holder, label, row, show_text
from see_gui.widgets.condition import ConditionEditor
from see_gui.widgets.prompts import FormDialog


class FilterDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self._document, cases = document, document.cases
        self.filters = list(cases.filters)
        self.condition, self._steps = ConditionEditor(), column(spacing=0)
        self.condition.set_cases(cases)
        self.add_button = button("Add", self._add)
        self.presets = {
            name: button(name, partial(self._show, list(steps)), "The five filters of the SHAP-Mixup paper")
            for name, steps in isbsg_presets([one.name for one in cases.columns]).items()
        }
        super().__init__(
            parent,
            "Use only some rows",
            label(
                "Rows that fail a filter stay in the table, but take no part in estimates.",
                "muted",
                wrap=True,
            ),
            self._steps,
            row((self.condition, 1), self.add_button),
            row(*self.presets.values(), STRETCH),
            STRETCH,
        )
        self.setMinimumWidth(620)
        self._show(self.filters)

    def _add(self) -> None:
        try:
            self._take_condition()
        except InputError as error:
            show_text(self.problem, str(error))

    def _take_condition(self) -> None:
        self._show([*self.filters, self.condition.condition()])
        self.condition.clear()

    def _show(self, filters: list[RowFilter]) -> None:
        counts = editing.set_filters(self._document.cases, filters).left_after_each_filter()
        self.filters, self.counts = filters, counts
        clear(self._steps)
        self.problem.hide()
        for place, text in enumerate(["All rows", *(test.describe() for test in filters)]):
            remove = button(
                "Remove", partial(self._show, filters[: place - 1] + filters[place:]), look="link"
            )
            remove.setEnabled(place > 0)
            left = label(f"{formats.number(counts[place])} left", "muted")
            self._steps.addWidget(holder(row((label(text, wrap=True), 1), left, remove)))

    def apply(self) -> None:
        if self.condition.is_filled:
            self._take_condition()
        self._document.edit_cases("filter rows", partial(editing.set_filters, filters=self.filters))
