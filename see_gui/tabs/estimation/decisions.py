"""Dialogs for what the estimator adds: an override, notes, conversions, prices and the actual."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from msgspec.structs import astuple
from msgspec.structs import replace as changed
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPlainTextEdit, QWidget

from engine.cases import editing
from engine.cases.cells import read_cells
from engine.cases.schema import Column, Role
from engine.cases.targets import DURATION
from engine.errors import InputError, counted, quoted
from engine.project.actuals import day_of_case, record_actual
from engine.project.inputs import read_effort
from engine.project.planned import Judgement, Override, ThreePoint
from engine.project.project import Project
from engine.project.terms import read_budget, read_duration
from engine.project.timescale import Timescale
from engine.tables.labels import as_text
from engine.tables.options import Kind, ReadOptions
from engine.units import is_time
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.core.pending_input import finish_typing
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.widgets.basics import column, form, holder, label
from see_gui.widgets.prompts import FormDialog
from see_gui.widgets.settings_form import Setting, SettingsForm, Span

_POINTS = ("Low", "Likely", "High")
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
            "Both numbers are kept. The range stays the history's, and says what chance your figure has. "
            "Leave it empty to go back to the recipe's.",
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
        # A rate turns time into money, and money over a duration into a team.
        needs_rate = (
            is_time(project.cases.unit) or project.cases.for_target(DURATION).target_column is not None
        )
        self.form, self.currency = (
            SettingsForm([one for one in _CONVERSIONS if one.path != "hourly_rate" or needs_rate]),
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
        about = "A year and its index on each line, to bring past amounts to the prices of the last year."
        if not project.cases.may_be_priced:
            about = "This needs the year of each past project: in the case base, give a column the role Date."
            self.prices.setHidden(not project.cases.prices)
        super().__init__(
            parent,
            "Units and cost",
            self.form,
            prices := holder(
                column(label("Price index", "heading"), label(about, "muted", wrap=True), self.prices)
            ),
        )
        self.form.fields.setRowVisible(self.currency, is_time(project.cases.unit))
        prices.setHidden(is_time(project.cases.unit))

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
        project = before = self._document.project
        if tuple(sorted(prices.items())) != project.cases.prices:
            project = project.with_cases(editing.set_prices(project.cases, prices))
        project = replace(
            project, conversions=changed(self.form.value, currency=as_text(self.currency.text()))
        )
        self._document.edit("change the units", lambda _: project)
        if lost := int((before.cases.usable & ~project.cases.usable).sum()):
            self._document.announced.emit(
                f"Estimates now leave out {counted(lost, 'past project')} without a year, or from before "
                f"{min(prices)}, where the index starts. Add earlier years to bring them back."
            )


class JudgementDialog(FormDialog):
    def __init__(self, parent: QWidget, forecasting: Forecasting, project: Project) -> None:
        self._forecasting, self._project, old = forecasting, project, forecasting.planned.judgement
        scale, grid = Timescale.of(project.cases, project.conversions), QGridLayout()
        for place, title in enumerate(_POINTS, start=1):
            grid.addWidget(label(title, "muted"), 0, place)

        def fields(name: str, figures: ThreePoint | None) -> list[QLineEdit]:
            line, values = grid.rowCount(), astuple(figures) if figures else (None,) * 3
            made = [QLineEdit(formats.editable(value)) for value in values]
            for field, title in zip(made, _POINTS, strict=True):
                field.setAccessibleName(f"{name}: {title}")
            for place, widget in enumerate((label(name), *made)):
                grid.addWidget(widget, line, place)
            return made

        self.efforts = fields(formats.with_unit("Effort", project.cases.unit), old.effort if old else None)
        self.durations = fields(formats.with_unit("Duration", scale.label), old.duration if old else None)
        self.reason = QLineEdit(old.reason if old else "", placeholderText="Who judged it, and from what")
        about = (
            "For work that the history cannot speak for. One outcome in ten should be below your low figure, half "
            "below the likely one, and one in ten above the high one. Most people's ranges are too narrow. The "
            "duration is optional. Empty every figure to go back to the history."
        )
        super().__init__(
            parent,
            "Three-point judgement",
            label(about, "muted", wrap=True),
            grid,
            form({"Basis": self.reason}),
        )

    def _read(
        self, fields: list[QLineEdit], read: Callable[[Project, str, ReadOptions], float]
    ) -> ThreePoint | None:
        texts, style = [field.text().strip() for field in fields], formats.typing_style_in(self._project)
        if any(texts) and not all(texts):
            raise InputError("Give all three figures.")
        return ThreePoint(*(read(self._project, text, style) for text in texts)) if all(texts) else None

    def apply(self) -> None:
        effort, duration = self._read(self.efforts, read_budget), self._read(self.durations, read_duration)
        if duration and not effort:
            raise InputError("Give the three figures for effort too.")
        judgement = effort and Judgement(effort, duration, as_text(self.reason.text()).rstrip("."))
        self._forecasting.edit("judge a project", changed(self._forecasting.planned, judgement=judgement))


class ActualDialog(FormDialog):
    def __init__(self, parent: QWidget, document: Document, forecasting: Forecasting) -> None:
        self._document, self._forecasting, cases = document, forecasting, document.cases
        self.text, self.duration = QLineEdit(), QLineEdit(placeholderText="if you know it")
        about = (
            f"{forecasting.planned.name} becomes a past project, with the inputs that it has now. "
            "Correct them first if they changed."
        )
        if when := cases.with_role(Role.DATE):
            day = formats.cell(day_of_case(document.project, forecasting.place, date.today()))
            about += f" Its {quoted(when.name)} is taken from {day}; you can change that in the case base."
        fields: dict[str, QWidget] = {formats.with_unit("Actual effort", cases.unit): self.text}
        if cases.with_role(Role.DURATION):
            fields[formats.with_unit("Actual duration", cases.for_target(DURATION).unit)] = self.duration
        super().__init__(parent, "Record the actual", label(about, wrap=True), form(fields), verb="Record")

    def apply(self) -> None:
        before, name, typed = (
            self._document.project,
            self._forecasting.planned.name,
            self.duration.text().strip(),
        )
        duration = read_duration(before, typed, formats.typing_style_in(before)) if typed else None
        project = record_actual(
            before, self._forecasting.place, _effort(self.text.text(), before), date.today(), duration
        )
        self._document.edit("record an actual", lambda _: project)
        self._document.announced.emit(f"{name} is now a past project, and later estimates learn from it.")


def ask_for_actual(parent: QWidget, document: Document, forecasting: Forecasting) -> None:
    if finish_typing(parent):
        ActualDialog(parent, document, forecasting).open()
