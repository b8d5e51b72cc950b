"""What counts as one item of an export or a timesheet, and which items are finished."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from engine.cases.statuses import finished_statuses
from engine.errors import listed
from engine.importing.draft import Decisions, Destination, Draft
from engine.trackers.hierarchy import Level
from see_gui.core import formats
from see_gui.core.theme import TIGHT, WIDE
from see_gui.widgets.basics import STRETCH, Choice, button, holder, label, row

_LEVELS = {
    Level.SUBTASKS: "Every row by itself",
    Level.STORIES: "A story, with its sub-tasks",
    Level.EPICS: "An epic, with its stories",
}


class ShapingForm(QWidget):
    """It shows only what the table gives a choice about, which for a plain list of projects is nothing."""

    def __init__(self, decide: Callable[..., object], add_file: Callable[[], object]) -> None:
        super().__init__()
        self._decide, self._decisions = decide, Decisions()
        self.level = Choice("One item is", _LEVELS, lambda level: self._reshape(level=level))
        self.sum_by = Choice("Sum the time by", chosen=lambda name: self._reshape(sum_by=name))
        for choice in (self.level, self.sum_by):
            choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.statuses = QMenu()
        self.finished = button(
            "", self.statuses, "Tick the statuses that mean finished. The rest is planned work."
        )
        self.finished.setAccessibleName("Statuses that mean finished")
        self.add_file = button(
            "Add a file…", add_file, "Another part of the export, or a timesheet to join", "link"
        )
        self._key_title = label()
        self._parts = (
            holder(row(label("Finished means"), self.finished, spacing=TIGHT + 2)),
            holder(row(label("One item is"), self.level, spacing=TIGHT + 2)),
            holder(row(self._key_title, self.sum_by, spacing=TIGHT + 2)),
        )
        self.setLayout(row(*self._parts, STRETCH, self.add_file, spacing=WIDE))
        self.hide()

    def _reshape(self, **changes: object) -> None:
        """The columns may be others then."""
        shaping = replace(self._decisions.shaping, **changes)  # type: ignore[arg-type]
        self._decide(shaping=shaping, roles={} if "sum_by" in changes else self._decisions.roles)

    def _tick(self) -> None:
        ticked = tuple(action.data() for action in self.statuses.actions() if action.isChecked())
        self._decide(finished=ticked)

    def show_draft(self, draft: Draft, decisions: Decisions) -> None:
        self._decisions, shape, cases = decisions, draft.shape, draft.project.cases
        is_new, is_history = (
            decisions.destination is Destination.NEW,
            decisions.destination is not Destination.PLANNED,
        )
        statuses = finished_statuses(cases) if is_history else {}
        self.statuses.clear()
        for status, is_finished in sorted(statuses.items()):
            action = self.statuses.addAction(formats.caption(status))
            action.setData(status)
            action.setCheckable(True)
            action.setChecked(is_finished)
            action.triggered.connect(self._tick)
        ticked = sorted(status for status, is_finished in statuses.items() if is_finished)
        self.finished.setText(formats.caption(listed(ticked, 3)[:48] or "No status"))
        self.level.show_value(decisions.shaping.level or Level.STORIES)
        keeps_entries = decisions.shaping.sum_by == ""
        if shape.keys:
            self.sum_by.offer(
                {name: name for name in shape.keys}
                | ({} if shape.is_joined else {"": "Nothing: keep each entry"})
            )
        self.sum_by.show_value("" if keeps_entries else shape.summed_by)
        self._key_title.setText("Join the time by" if shape.is_joined else "Sum the time by")
        shown = (len(statuses) > 1, shape.has_levels and is_new, bool(shape.keys) or keeps_entries)
        for part, is_shown in zip(self._parts, shown, strict=True):
            part.setVisible(is_shown)
        self.setVisible(is_history and (any(shown) or cases.fields.are_of_items or not cases.target_column))
