"""A live preview of what was understood, in which every guess can be overridden."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from engine.cases.editing import set_unit
from engine.cases.importing import why_no_effort
from engine.cases.roles import effort_candidates
from engine.cases.schema import Role
from engine.importing.backlog import backlog_rows, set_aside_for_good
from engine.importing.changes import Rulings
from engine.importing.draft import Decisions, Destination, Draft, Origin, make_draft
from engine.importing.history import NO_SHARED_COLUMN
from engine.project.project import Project
from engine.runtime.file_types import TABLES
from engine.runtime.progress import Progress
from engine.tables.options import Kind, ReadOptions
from engine.trackers.joining import NOTHING_JOINS
from see_gui.core import formats
from see_gui.core.jobs import JobRunner
from see_gui.core.pending_input import finish_typing
from see_gui.core.theme import TIGHT
from see_gui.core.wording import UNITS
from see_gui.importing.change_list import ChangeList
from see_gui.importing.reading_form import ReadingForm
from see_gui.importing.shaping_form import ShapingForm
from see_gui.widgets import prompts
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
from see_gui.widgets.case_model import CaseModel
from see_gui.widgets.column_panel import ColumnPanel
from see_gui.widgets.pinned_columns import PinnedColumns
from see_gui.widgets.prompts import FormDialog
from see_gui.widgets.table import TableView

_DESTINATIONS = {
    Destination.HISTORY: "Add to this case base",
    Destination.NEW: "Start a new project",
    Destination.PLANNED: "Add as planned projects",
}
_MOST_NOTES, _WIDEST_PINNED = 4, 180


def _layout(options: ReadOptions) -> tuple[object, ...]:
    return options.sheet, options.header_row, options.separator, options.encoding


def _draft(
    origin: Origin, decisions: Decisions, project: Project | None, progress: Progress
) -> tuple[Draft, pd.DataFrame | None]:
    draft = make_draft(origin, decisions, project, progress)
    draft.project.cases.prepare()
    return draft, draft.review.lines() if draft.review else None


class ImportDialog(FormDialog):
    imported = Signal(object)  # the draft

    def __init__(
        self,
        window: QWidget,
        jobs: JobRunner,
        project: Project | None,
        origin: Origin,
        destination: Destination,
    ) -> None:
        self._jobs, self.origin = jobs, origin
        has_history = project is not None and not project.cases.is_blank
        self._project = project if has_history else None
        if not has_history or (project and project.cases.is_synthetic and destination is Destination.HISTORY):
            destination = Destination.NEW
        # Pasted cells come from this user's own spreadsheet, so they are in this user's locale.
        options = ReadOptions() if origin.path else replace(formats.typing_style(), decimal=None)
        self.decisions = Decisions(project.reading(options) if project else options, destination)
        self.draft: Draft | None = None
        # A table without the open history's effort column is more likely another history than more of this one.
        self._may_be_unrelated = destination is Destination.HISTORY
        self.destination = Choice(
            "What to do with the rows",
            _DESTINATIONS,
            lambda to: self._decide(destination=to, rulings=Rulings()),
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
        self.shaping = ShapingForm(partial(self._decide, rulings=Rulings()), self._choose_file)
        self.notices: list[Notice] = []
        self._notices = column(spacing=TIGHT)
        self.preview = CaseModel()
        self.changes = ChangeList()
        self.changes.overruled.connect(lambda rulings: self._decide(rulings=rulings))
        self.switch = button(
            "Show the table", self._switch, "The table as it was read, or what it changes", "link"
        )
        view = self._table = TableView("Preview", self.preview)
        view.setEditTriggers(TableView.EditTrigger.NoEditTriggers)
        self._pinned = PinnedColumns(view, 2)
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
        preview = Card(
            row((self.summary, 1), self.sheet, self.switch, self.more),
            self.reading,
            (view, 1),
            (self.changes, 1),
        )
        top = row(self._effort_row, STRETCH, self.destination)
        super().__init__(
            window,
            f"Import {origin.name}",
            top,
            self.shaping,
            self._notices,
            (split((preview, 620), (self.columns, 470)), 1),
            verb="Import",
        )
        for widget in (self.reading, self.sheet, self.switch, self.changes):
            widget.hide()
        self.destination.setVisible(has_history)
        self.resize(min(1160, window.width() - 40), min(660, window.height() - 40))
        self.finished.connect(lambda: jobs.drop("import"))
        jobs.changed.connect(self._show_progress)
        self._decide()

    def _show_progress(self) -> None:
        """The window's own progress bar is behind this dialog."""
        if (job := self._jobs.current.get("import")) and job.is_worth_showing and job.news[0] is not None:
            self.summary.setText(f"{job.news[1]}… {formats.percent(job.news[0])}")

    def _decide(self, **changes: Any) -> None:
        self.decisions, self.draft = replace(self.decisions, **changes), None
        self.ok.setEnabled(False)
        self.reading.show_options(self.decisions.options)
        work = partial(_draft, self.origin, self.decisions, self._project)
        self._jobs.start(
            "import", "Reading the table", work, self._show, failed=self._fail, cancelled=self.reject
        )

    def _reread(self, options: ReadOptions) -> None:
        """Rulings name rows, which another reading may number differently."""
        if _layout(options) != _layout(self.decisions.options):
            self.decisions = replace(self.decisions, effort=None, roles={})  # the columns will be others
        self._decide(options=replace(options, known=()), rulings=Rulings())

    def _choose_file(self) -> None:
        if path := prompts.file_to_open(self, "Add a file", TABLES):
            self.add_file(path)

    def add_file(self, path: Path) -> None:
        def take(origin: Origin) -> None:
            self.origin = origin
            self.setWindowTitle(f"Import {origin.name}")
            self._decide(rulings=Rulings())

        work = partial(self.origin.with_file, path, self.decisions.options)
        self._jobs.start("import", "Reading the table", work, take, failed=partial(show_text, self.problem))

    def _switch(self) -> None:
        self._show_changes(self.changes.isHidden())

    def _show_changes(self, is_shown: bool) -> None:
        self.changes.setVisible(is_shown)
        self._table.setVisible(not is_shown)
        self.switch.setText("Show the table" if is_shown else "Show the changes")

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
        if self._may_be_unrelated and message in (NO_SHARED_COLUMN, NOTHING_JOINS):
            self._may_be_unrelated = False
            self.destination.choose(Destination.NEW)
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

    def _show(self, found: tuple[Draft, pd.DataFrame | None]) -> None:
        draft, lines = found
        if self._may_be_unrelated and draft.lacks_effort:
            self._may_be_unrelated = False
            self.destination.choose(Destination.NEW)
            return
        self._may_be_unrelated = False
        self.draft, cases, is_new = draft, draft.preview, self.decisions.destination is Destination.NEW
        self.problem.hide()
        self.summary.setText(draft.summary)
        self.sheet.offer({name: name for name in draft.sheet_names})
        self.sheet.show_value(draft.table.style.sheet)
        self.sheet.setVisible(len(draft.sheet_names) > 1)
        self.shaping.show_draft(draft, self.decisions)
        self.preview.set_cases(cases)
        kept = [n for n, one in enumerate(cases.columns) if one.role in (Role.NAME, Role.EFFORT)]
        for place in kept:
            self._table.setColumnWidth(place, min(self._table.width_for(place), _WIDEST_PINNED))
        self._pinned.pin(kept)
        self.columns.set_cases(cases)
        self.columns.setVisible(is_new)
        self.reading.hours_a_day.setEnabled(is_new)  # a project's own is set under Units
        if self.switch.isHidden() or is_new:
            self._show_changes(not is_new)
        self.switch.setVisible(not is_new)
        if draft.review and lines is not None:
            self.changes.show_review(draft.review, lines)
        self._effort_row.setVisible(is_new)
        effort = cases.target_column
        total = formats.number(len(cases))
        self.effort.offer(
            {
                one.name: f"{formats.readable(one.name)}  ({formats.number(one.filled)} of {total} rows)"
                for one in (effort_candidates(cases) if is_new else ())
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
        if draft.review and draft.review.outdated:
            notices.append(
                Notice(str(draft.review.outdated), "caution", {"Apply it anyway": self.changes.take_older})
            )
        if draft.review and draft.review.doubt:
            notices.append(
                Notice(draft.review.doubt, "caution", {"They are the same": self.changes.same_as_doubted})
            )
        if draft.review and draft.review.vanished:
            remove = {
                "Remove it"
                if len(draft.review.vanished) == 1
                else "Remove them": self.changes.remove_vanished
            }
            notices.append(Notice(draft.review.about_vanished, "caution", remove))
        if needs_effort:
            remedy = " Choose the one to estimate above, or add a timesheet." * (
                not draft.preview.is_all_unfinished
            )
            notices.append(
                Notice(
                    formats.with_readable_names(why_no_effort(draft.preview), draft.preview.frame) + remedy
                )
            )
        if self.decisions.destination is Destination.NEW and not needs_effort:
            if aside := set_aside_for_good(draft.preview):
                can_keep = (draft.preview.exclusions != "").any() and not len(backlog_rows(draft.preview))
                keep = {"Keep them all": partial(self._decide, keeps_all_rows=True)} if can_keep else {}
                notices.append(
                    Notice(" ".join(["Some rows stay in the table but are not used.", *aside]), "note", keep)
                )
            if draft.preview.obstacle:
                notices.append(Notice(draft.preview.obstacle))
        if notes := draft.notes:
            more = f" And {len(notes) - _MOST_NOTES} more such notes." if len(notes) > _MOST_NOTES else ""
            notices.append(Notice(" ".join(notes[:_MOST_NOTES]) + more, "note"))
            notices[-1].setToolTip(formats.tip("\n".join(notes[:40])))
        return notices

    def accept(self) -> None:
        finish_typing(self)
        if (draft := self.draft) is None or not self.ok.isEnabled():
            return
        super().accept()
        if draft.review is None:
            cases = set_unit(draft.project.cases, self.effort.value, self.unit.currentText())
            draft = replace(draft, project=replace(draft.project, cases=cases))
        self.imported.emit(draft)
