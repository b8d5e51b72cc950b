"""Dialogs for what the estimator adds: an override, notes, conversions, prices and the actual."""

from dataclasses import replace
from datetime import date

from msgspec.structs import replace as changed
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from engine.cases import editing
from engine.cases.cells import read_cells
from engine.cases.schema import Column, Role
from engine.errors import InputError, quoted
from engine.project.actuals import day_of_case, record_actual
from engine.project.inputs import read_effort
from engine.project.planned import Override
from engine.project.project import Project
from engine.tables.labels import as_text
from engine.tables.options import Kind
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.core.pending_input import finish_typing
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.widgets.basics import form, label
from see_gui.widgets.prompts import FormDialog, TextDialog
from see_gui.widgets.settings_form import Setting, SettingsForm, Span

_CONVERSIONS = (
    Setting("hours_a_day", "Hours a day", "Working hours in a person-day.", Span(1, 24, 1, 0.5)),
    Setting("days_a_month", "Days a month", "Working days in a person-month.", Span(1, 31, 1, 0.5)),
    Setting("hourly_rate", "Cost of an hour", "Turns effort into cost.", Span(0, 10**7, 2, 5, "No rate")),
)


def _positive(text: str) -> float:
    try:
        value = float(read_cells(Column("", Kind.NUMBER), [text], style=formats.typing_style()).iloc[0])
    except InputError:
        value = 0
    if not 0 < value < 1e100:
        raise InputError(f"{quoted(text)} is not a number above zero." if text.strip() else "Enter a number.")
    return value


def _effort(text: str, project: Project) -> float:
    return read_effort(project.cases, text, formats.typing_style_in(project))


class OverrideDialog(FormDialog):
    def __init__(self, parent: QWidget, forecasting: Forecasting, project: Project) -> None:
        self._forecasting, self._project, old = forecasting, project, forecasting.planned.override
        self.effort, self.reason = (
            QLineEdit(formats.editable(old and old.effort)),
            QLineEdit(old.reason if old else ""),
        )
        about = label(
            "Both numbers are kept, and the range moves with yours. Leave it empty to go back to the recipe's.",
            "muted",
            wrap=True,
        )
        super().__init__(
            parent,
            "Override the estimate",
            about,
            form({formats.with_unit("Your figure", project.cases.unit): self.effort, "Reason": self.reason}),
        )

    def apply(self) -> None:
        override = None
        if self.effort.text().strip():
            override = Override(
                _effort(self.effort.text(), self._project), as_text(self.reason.text()).rstrip(".")
            )
            if not override.reason:
                raise InputError("Give a reason; it goes into the report.")
        self._forecasting.edit("override the estimate", changed(self._forecasting.planned, override=override))


class NotesDialog(FormDialog):
    def __init__(self, parent: QWidget, forecasting: Forecasting) -> None:
        self._forecasting, self.notes = forecasting, QPlainTextEdit(forecasting.planned.notes)
        self.notes.setAccessibleName("Assumptions and notes")
        self.notes.setTabChangesFocus(True)
        super().__init__(
            parent,
            "Assumptions and notes",
            label("What the estimate assumes, and what it leaves out. This goes into the report.", "muted"),
            self.notes,
        )

    def apply(self) -> None:
        self._forecasting.edit(
            "change the notes", changed(self._forecasting.planned, notes=self.notes.toPlainText().strip())
        )


class UnitsDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        self._document, project = document, document.project
        self.form, self.currency = (
            SettingsForm(_CONVERSIONS),
            QLineEdit(project.conversions.currency, placeholderText="such as EUR"),
        )
        self.form.show_value(project.conversions)
        self.currency.setAccessibleName("Currency")
        self.form.fields.addRow(label("Currency"), self.currency)
        self.prices = QPlainTextEdit(
            "\n".join(f"{year}\t{formats.editable(index)}" for year, index in project.cases.prices)
        )
        self.prices.setPlaceholderText("2022  100\n2023  106\n2024  109")
        self.prices.setAccessibleName("Price index")
        self.prices.setTabChangesFocus(True)
        about = "For a history in money: a year and its index on each line, to bring past amounts to today's prices."
        super().__init__(
            parent,
            "Units and cost",
            self.form,
            label("Price index", "heading"),
            label(about, "muted", wrap=True),
            self.prices,
        )

    def apply(self) -> None:
        prices = {}
        for parts in filter(
            None,
            (
                line.replace(";", " ").replace(":", " ").split()
                for line in self.prices.toPlainText().splitlines()
            ),
        ):
            year = parts[0].rstrip(",")
            if len(parts) != 2 or not (year.isdecimal() and len(year) == 4):
                raise InputError(f"{quoted(' '.join(parts))} is not a year and an index.")
            prices[int(year)] = _positive(parts[1])
        project = self._document.project
        if tuple(sorted(prices.items())) != project.cases.prices:
            project = project.with_cases(editing.set_prices(project.cases, prices))
        project = replace(
            project, conversions=changed(self.form.value, currency=as_text(self.currency.text()))
        )
        self._document.edit("change the units", lambda _: project)


def ask_for_actual(parent: QWidget, document: Document, forecasting: Forecasting) -> None:
    if not finish_typing(parent):
        return
    name, unit = forecasting.planned.name, document.cases.unit

    def record(text: str) -> None:
        project = record_actual(
            document.project, forecasting.place, _effort(text, document.project), date.today()
        )
        document.edit("record an actual", lambda _: project)
        document.announced.emit(f"{name} is now a past project, and later estimates learn from it.")

    about = (
        f"{name} becomes a past project, with the inputs that it has now. Correct them first if they changed."
    )
    if when := document.cases.with_role(Role.DATE):
        day = formats.cell(day_of_case(document.project, forecasting.place, date.today()))
        about += f" Its {quoted(when.name)} is taken from {day}; you can change that in the case base."
    TextDialog(
        parent, "Record the actual", formats.with_unit("Actual effort", unit), record, about, "Record"
    ).open()
