"""A live preview of what was understood, in which every guess can be overridden."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QComboBox

from engine.cases.editing import set_unit
from engine.cases.importing import NO_SHARED_COLUMN, why_no_effort
from engine.cases.schema import Role
from engine.project.project import Project
from engine.tables.options import Kind, ReadOptions
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.core.theme import TIGHT
from see_gui.core.wording import UNITS
from see_gui.importing.reading_form import ReadingForm
from see_gui.importing.source import Decisions, Draft, Source, make_draft
from see_gui.tabs.case_base.model import CaseModel
from see_gui.tabs.estimation.tab import EstimationTab
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    button,
    clear,
    column,
    holder,
    label,
    row,
    show_text,
    shrinkable,
    split,
)
from see_gui.widgets.column_panel import ColumnPanel
from see_gui.widgets.prompts import FormDialog
from see_gui.widgets.table import TableView

if TYPE_CHECKING:
    from see_gui.shell.main_window import MainWindow

_DESTINATIONS = {
    "merge": "Add to this case base",
    "new": "Start a new project",
    "planned": "Add as planned projects",
}
_MOST_NOTES = 4


class ImportDialog(FormDialog):
    def __init__(self, window: MainWindow, source: Source, *, as_planned: bool) -> None:
        self._window, self._source = window, source
        document = window.document
        has_history = document is not None and not document.cases.is_blank
        is_own = has_history and document is not None and not document.cases.is_synthetic
        self._project = document.project if document and has_history else None
        self.decisions = Decisions(
            source.first_options, "planned" if as_planned and has_history else "merge" if is_own else "new"
        )
        self.draft: Draft | None = None
        # A table without the open history's effort column is more likely another history than more of this one.
        self._may_be_unrelated = self.decisions.destination == "merge"
        self.destination = Choice(
            "What to do with the rows", _DESTINATIONS, lambda to: self._decide(destination=to)
        )
        self.destination.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.destination.show_value(self.decisions.destination)
        self.sheet = Choice(
            "Sheet", chosen=lambda name: self._reread(replace(self.decisions.options, sheet=name))
        )
        self.effort = Choice("Effort column", chosen=lambda name: self._decide(effort=name))
        self.effort.setPlaceholderText("Choose a column")
        self.unit = QComboBox(editable=True, minimumContentsLength=8)
        self.unit.setAccessibleName("Unit")
        self.unit.addItems(UNITS)
        self.reading = ReadingForm(self.decisions.options, self._reread)
        self.notices: list[Notice] = []
        self._notices = column(spacing=TIGHT)
        self.preview = CaseModel()
        view = TableView("Preview", self.preview)
        view.setEditTriggers(TableView.EditTrigger.NoEditTriggers)
        self.summary = shrinkable(label("Reading…", "heading"))
        self.columns = ColumnPanel()
        self.columns.kind_chosen.connect(self._set_kind)
        self.columns.role_chosen.connect(self._set_role)
        self._effort_row = holder(row(label("Estimate"), (self.effort, 1), label("in"), self.unit))
        self._effort_row.setMinimumWidth(520)
        self.more = button(
            "Reading options",
            lambda: self.reading.setVisible(self.reading.isHidden()),
            "Separator, number and date formats",
            "link",
        )
        preview = Card(row((self.summary, 1), self.sheet, self.more), self.reading, (view, 1))
        top = row(self._effort_row, STRETCH, self.destination)
        super().__init__(
            window,
            f"Import {source.name}",
            top,
            self._notices,
            (split((preview, 680), (self.columns, 410)), 1),
            verb="Import",
        )
        for widget in (self.reading, self.sheet):
            widget.hide()
        self.destination.setVisible(has_history)
        self.resize(min(1160, window.width() - 40), min(660, window.height() - 40))
        self.finished.connect(lambda: window.jobs.drop("import"))
        self._decide()

    def _decide(self, **changes: Any) -> None:
        self.decisions, self.draft = replace(self.decisions, **changes), None
        self.ok.setEnabled(False)
        self.reading.show_options(self.decisions.options)
        work = partial(make_draft, self._source, self.decisions, self._project)
        self._window.jobs.start(
            "import", "Reading the table", work, self._show, failed=self._fail, cancelled=self.reject
        )

    def _reread(self, options: ReadOptions) -> None:
        self._decide(options=options)

    def _set_kind(self, names: list[str], kind: Kind) -> None:
        options = self.decisions.options
        self._reread(replace(options, kinds={**options.kinds, **dict.fromkeys(names, Kind(kind))}))

    def _set_role(self, names: list[str], role: Role) -> None:
        roles = {name: old for name, old in self.decisions.roles.items() if name not in names}
        if role == Role.EFFORT:
            self._decide(effort=names[0], roles=roles)
        else:
            effort = None if self.decisions.effort in names else self.decisions.effort
            self._decide(effort=effort, roles=roles | dict.fromkeys(names, Role(role)))

    def _fail(self, message: str) -> None:
        if self._may_be_unrelated and message == NO_SHARED_COLUMN:
            self._may_be_unrelated = False
            self.destination.choose("new")
            return
        self._show_notices([])
        self.summary.setText("The table could not be read")
        self.reading.show()
        show_text(self.problem, message)

    def _show_notices(self, notices: list[Notice]) -> None:
        clear(self._notices)
        self.notices = notices
        for notice in notices:
            self._notices.addWidget(notice)

    def _show(self, draft: Draft) -> None:
        if self._may_be_unrelated and not draft.preview.with_role(Role.EFFORT):
            self._may_be_unrelated = False
            self.destination.choose("new")
            return
        self._may_be_unrelated = False
        self.draft, cases, is_new = draft, draft.preview, self.decisions.destination == "new"
        self.problem.hide()
        self.summary.setText(draft.summary)
        self.sheet.offer({name: name for name in draft.sheet_names})
        self.sheet.show_value(draft.table.sheet)
        self.sheet.setVisible(len(draft.sheet_names) > 1)
        self.preview.set_cases(cases)
        self.columns.set_cases(cases)
        self.columns.setVisible(is_new)
        self._effort_row.setVisible(is_new)
        effort = cases.with_role(Role.EFFORT)
        total = formats.number(len(cases))
        self.effort.offer(
            {
                one.name: f"{one.name}  ({formats.number(one.filled)} of {total} rows)"
                for one in draft.candidates
            }
        )
        if (effort and effort.name) != self.effort.property("shown"):  # keep a unit that the user typed
            self.effort.setProperty("shown", effort and effort.name)
            self.unit.setEditText(cases.unit)
        self.effort.show_value(effort and effort.name)
        if editor := self.unit.lineEdit():
            editor.setPlaceholderText("unit")
        self._show_notices(self._what_to_say(draft, needs_effort=is_new and effort is None))
        self.ok.setEnabled(not draft.table.questions and (effort is not None or not is_new))
        if self.ok.isEnabled() and not self.columns.view.hasFocus():
            self.ok.setFocus()

    def _what_to_say(self, draft: Draft, *, needs_effort: bool) -> list[Notice]:
        notices = [
            Notice(
                question.message,
                "caution",
                {text: partial(self._reread, options) for text, options in question.choices},
            )
            for question in draft.table.questions[:1]
        ]
        if needs_effort:
            notices.append(Notice(f"{why_no_effort(draft.preview)} Choose the one to estimate above."))
        if self.decisions.destination == "new" and not needs_effort:
            if aside := draft.preview.set_aside_counts:
                text = ". ".join(f"{why} ({formats.number(count)})" for why, count in aside.items())
                can_keep = (draft.preview.exclusions != "").any()
                keep = {"Keep them all": partial(self._decide, keep_all_rows=True)} if can_keep else {}
                notices.append(Notice(f"Some rows stay in the table but are not used. {text}.", "note", keep))
            if draft.preview.obstacle:
                notices.append(Notice(draft.preview.obstacle))
        if notes := draft.table.notes:
            more = f" And {len(notes) - _MOST_NOTES} more such notes." if len(notes) > _MOST_NOTES else ""
            notices.append(Notice(" ".join(notes[:_MOST_NOTES]) + more, "note"))
            notices[-1].setToolTip(formats.tip("\n".join(notes[:40])))
        return notices

    def accept(self) -> None:
        draft, window = self.draft, self._window
        if draft is None or not self.ok.isEnabled():
            return
        super().accept()
        document, cases = window.document, draft.cases
        if cases is not None and self.decisions.destination == "new":
            cases = set_unit(cases, self.effort.value, self.unit.currentText())
            if document is None or not document.cases.is_blank:
                window.files.show_document(Document(Project(cases), is_saved=False))
                return
        assert document is not None
        if cases is not None:
            document.edit_cases("import", lambda _: cases)
        elif window.workspace and document.edit(
            "import planned projects", lambda project: project.with_more_planned(draft.planned)
        ):
            window.workspace.show_tab(EstimationTab).planned_list.select(
                len(document.project.planned) - len(draft.planned)
            )
