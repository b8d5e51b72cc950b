"""What an import changes, line by line, and the ways to overrule it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QComboBox, QCompleter, QWidget

from engine.cases.identity import NEW
from engine.errors import InputError
from engine.importing.changes import Rulings
from engine.importing.review import Fate, Review
from see_gui.core.theme import TIGHT, colours
from see_gui.widgets.basics import STRETCH, button, column, form, label, row
from see_gui.widgets.frame_model import DISPLAY, FOREGROUND, FrameModel, Index
from see_gui.widgets.prompts import FormDialog
from see_gui.widgets.table import TableView

_MATCHED = {Fate.CHANGED, Fate.KEPT, Fate.UNCHANGED}
_MOST_OFFERED = 5_000
_WIDTHS = {"What": 190, "Project": 260, "Title": 230, "Column": 150, "Was": 140, "In the file": 100}


class _Lines(FrameModel):
    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == FOREGROUND and self.frame["What"].iloc[self.order[index.row()]] in (
            Fate.UNCHANGED,
            Fate.MISSING,
        ):
            return QColor(colours().muted)
        if role == Qt.ItemDataRole.TextAlignmentRole:  # numbers and words share a column
            return Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        return super().data(index, role)


class ChangeTable(TableView):
    def __init__(self) -> None:
        super().__init__("Changes", _Lines())
        self.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setStretchLastSection(True)

    def show_lines(self, lines: pd.DataFrame) -> None:
        shown = [name for name in _WIDTHS if name in ("What", "Project") or lines[name].count()]
        self.source.set_frame(lines[shown].astype(object))
        widths = _WIDTHS | {"Project": 120} if "Title" in shown else _WIDTHS
        for place, name in enumerate(shown):
            self.setColumnWidth(place, widths[name])


class PickDialog(FormDialog):
    """One of many names, which can be typed."""

    def __init__(
        self, parent: QWidget, title: str, names: list[str], picked: Callable[[int], object]
    ) -> None:
        self.names, self._picked = QComboBox(editable=True), picked
        self.names.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.names.addItems(names)
        if completer := self.names.completer():
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        super().__init__(parent, title, form({"Project": self.names}))

    def apply(self) -> None:
        names, text = self.names, self.names.currentText()
        place = names.currentIndex() if names.itemText(names.currentIndex()) == text else names.findText(text)
        if place < 0:
            raise InputError("Choose a project from the list.")
        self._picked(place)


class ChangeList(QWidget):
    overruled = Signal(object)  # the new rulings

    def __init__(self) -> None:
        super().__init__()
        self.view, self._lines = ChangeTable(), pd.DataFrame()
        self._review: Review | None = None
        offers: Mapping[str, tuple[set[Fate], Callable[[], object]]] = {
            "Take the file's value": ({Fate.KEPT}, lambda: self._take(True)),
            "Keep my value": ({Fate.CHANGED}, lambda: self._take(False)),
            "It is another project": (_MATCHED, lambda: self._match(same=False)),
            "It is the same project": ({Fate.DOUBTFUL}, lambda: self._match(same=True)),
            "It is the same as…": ({Fate.ADDED}, self._pick_known),
            "It ends a planned project…": (
                {Fate.ADDED, Fate.CHANGED, Fate.DOUBTFUL, Fate.UNCHANGED},
                self._pick_planned,
            ),
            "Keep it planned": ({Fate.FINISHED}, self._keep_planned),
            "Bring it back": ({Fate.LEFT_OUT}, lambda: self._match(same=False)),
            "Remove it": ({Fate.MISSING}, self._toggle_removal),
            "Keep it": ({Fate.REMOVED}, self._toggle_removal),
        }
        self._fates = {text: fates for text, (fates, _) in offers.items()}
        self.buttons = {text: button(text, do, look="link") for text, (_, do) in offers.items()}
        self._hint = label("Select a line to overrule it.", "muted")
        self._hint.setMinimumHeight(self.buttons["Keep it"].sizeHint().height())
        self.setLayout(
            column((self.view, 1), row(self._hint, *self.buttons.values(), STRETCH), spacing=TIGHT)
        )
        self.view.selectionModel().selectionChanged.connect(self._offer)

    def show_review(self, review: Review, lines: pd.DataFrame) -> None:
        self._review, self._lines = review, lines
        self.view.show_lines(lines)
        self.view.clearSelection()
        self._offer()

    @property
    def _selected(self) -> pd.DataFrame:
        return self._lines.iloc[self.view.selected_block()[0]]

    def _offer(self) -> None:
        lines, has_planned = self._selected, bool(self._review and self._review.awaiting)
        fates = set(lines["What"]) if len(lines) else set()
        for text, action in self.buttons.items():
            is_possible = not text.endswith("…") or (
                len(lines) == 1 and (has_planned or "planned" not in text)
            )
            action.setVisible(bool(fates) and fates <= self._fates[text] and is_possible)
        self._hint.setVisible(all(action.isHidden() for action in self.buttons.values()))

    def _rule(self, **more: Any) -> None:
        rulings = self._review.rulings if self._review else Rulings()
        merged: dict[str, Any] = {name: {**getattr(rulings, name), **part} for name, part in more.items()}
        self.overruled.emit(replace(rulings, **merged))

    def _take(self, is_taken: bool) -> None:
        self._rule(
            takes=dict.fromkeys(zip(self._selected["row"], self._selected["Column"], strict=True), is_taken)
        )

    def _match(self, *, same: bool) -> None:
        lines = self._selected
        self._rule(
            matches=dict(zip(lines["row"], lines["known"] if same else [NEW] * len(lines), strict=True))
        )

    def same_as_doubted(self) -> None:
        if self._review:
            self._rule(matches=self._review.changes.doubts)

    def take_older(self) -> None:
        if review := self._review:
            self.overruled.emit(replace(review.rulings, takes_older=True))

    def remove_vanished(self) -> None:
        if review := self._review:
            self.overruled.emit(
                replace(review.rulings, removed=review.rulings.removed.union(review.vanished))
            )

    def _keep_planned(self) -> None:
        self._rule(finishes=dict.fromkeys(self._selected["row"]))

    def _toggle_removal(self) -> None:
        if review := self._review:
            self.overruled.emit(
                replace(review.rulings, removed=review.rulings.removed ^ set(self._selected["known"]))
            )

    def _pick_known(self) -> None:
        assert self._review is not None
        changes, chosen = self._review.changes, int(self._selected["row"].iloc[0])
        known = np.concatenate([changes.missing, changes.known_of[changes.known_of != NEW]])[:_MOST_OFFERED]
        names = self._review.names(changes.known, known)
        PickDialog(
            self, "It is the same as", names, lambda place: self._rule(matches={chosen: int(known[place])})
        ).open()

    def _pick_planned(self) -> None:
        assert self._review is not None
        names, chosen = list(self._review.awaiting), int(self._selected["row"].iloc[0])
        PickDialog(self, "It ends", names, lambda place: self._rule(finishes={chosen: names[place]})).open()
