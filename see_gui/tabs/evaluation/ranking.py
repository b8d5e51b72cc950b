"""The methods in order, in three plain columns or in every measure, and what to do about it."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QSettings, Signal
from PySide6.QtWidgets import QBoxLayout, QHeaderView

from engine.analyses.adoption import Advice
from engine.analyses.evaluation import STANDING, ranking_table
from engine.evaluation.evaluation import Evaluation
from engine.evaluation.scores import Score
from see_gui.core import formats
from see_gui.core.theme import MARGIN, TIGHT
from see_gui.tabs.evaluation.measures import GAINS, MEASURES, about_method
from see_gui.widgets.basics import STRETCH, Card, button, column, label, row, set_look
from see_gui.widgets.frame_model import DISPLAY, TOOLTIP, FrameModel, Index
from see_gui.widgets.table import TableView

_SETTING = "layout/all measures"
_MISS, _CLOSE = "Average miss", "Within 25%"
_COLUMNS: dict[str, tuple[str, Callable[[Any], str]]] = {
    _MISS: ("How far an estimate was from the actual, on average (MAE). Less is better.", formats.measure),
    _CLOSE: ("The share of estimates within 25% of the actual (Pred(25)). More is better.", formats.percent),
    STANDING: (
        "Whether the best method was closer on enough of the projects to rule out chance. A few large misses raise the "
        "average without settling that.",
        str,
    ),
} | MEASURES
_PLAIN = range(1, 4)  # the places of the plain columns


class _Methods(FrameModel):
    methods: Sequence[str] = ()

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == TOOLTIP and not index.column():
            return formats.tip(about_method(self.methods[self.order[index.row()]]) or self.text(index))
        return super().data(index, role)


class _Gains(FrameModel):
    def text(self, index: Index) -> str:
        if not index.column():
            return super().text(index)
        gain, is_share = self.value(index), self.frame.iat[self.order[index.row()], 0] not in ("MAE", "MSE")
        size = f"{formats.fixed(100 * abs(gain), 1)}%" if is_share else formats.number(abs(gain), 3)
        return ("−" if gain < 0 else "+") * bool(size.strip("0.,%")) + size


def gains_table() -> TableView:
    table = TableView("Ablation", _Gains(tips=GAINS))
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    return table


class Ranking(Card):
    chosen = Signal()
    folded = Signal()

    def __init__(self, adopt: Callable[[], object]) -> None:
        self.shows_all = QSettings().value(_SETTING, False, bool) is True
        self._found: Evaluation | None = None
        self._unit = ""
        self._model = _Methods()
        self.table = TableView("Ranking", self._model)
        self.table.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.more = button("", self._toggle, "The measures and tests that papers report", "link")
        self._title, self.reason = label("What to do", "heading"), label(wrap=True)
        self.use = button("Use this recipe", adopt, "Make it the recipe behind every estimate")
        self._advice = column(self._title, self.reason, row(self.use, STRETCH), STRETCH)
        self._parts = row((self.table, 1), self._advice)
        super().__init__(
            row(label("Ranking", "heading"), STRETCH, self.more), (self._parts, 1), spacing=TIGHT
        )
        self.body.setContentsMargins(12, 8, 12, 8)
        self.table.selectionModel().selectionChanged.connect(self.chosen)
        self.table.source.modelReset.connect(self.chosen)  # sorting drops the selection without a word

    @property
    def selected(self) -> Score | None:
        rows = self.table.selected_block()[0]
        return self._found.scores[rows[0]] if rows and self._found else None

    def show_evaluation(self, found: Evaluation, unit: str) -> None:
        if found is self._found and unit == self._unit:
            return
        self.table.clearSelection()  # its row may now hold another method
        self._found, self._unit = found, unit
        miss, table, model = formats.with_unit(_MISS, unit), ranking_table(found), self._model
        table.insert(1, STANDING, table.pop(STANDING))
        table.insert(1, _CLOSE, table["Pred(25)"])
        table.insert(1, miss, table["MAE"])
        columns = _COLUMNS | {miss: _COLUMNS[_MISS]}
        model.writers = {name: write for name, (_, write) in columns.items()}
        model.tips = {name: tip for name, (tip, _) in columns.items()}
        model.methods = [one.name for one in found.scores]
        model.set_frame(table.dropna(axis=1, how="all"))
        self._fold()

    def show_advice(self, advice: Advice) -> None:
        self.reason.setText(advice.reason)
        self.use.setVisible(advice.recipe is not None)
        self.use.setText(formats.caption(f"Use {advice.name}" + " anyway" * (not advice.is_advised)))
        set_look(self.use, "primary" if advice.is_advised else "")

    def _toggle(self) -> None:
        self.shows_all = not self.shows_all
        QSettings().setValue(_SETTING, self.shows_all)
        self._fold()
        self.folded.emit()

    def _fold(self) -> None:
        self.more.setText("Show fewer measures" if self.shows_all else "Show all measures")
        for place in range(1, self.table.source.columnCount()):
            self.table.setColumnHidden(place, (place in _PLAIN) == self.shows_all)
        self.table.fit_columns()
        # The advice stands beside a narrow table, and in one line below a wide one.
        is_below = self.shows_all or bool(self._found and self._found.gains)
        down, across = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        self._parts.setDirection(down if is_below else across)
        self._parts.setSpacing(TIGHT if is_below else 2 * MARGIN)
        self._parts.setStretch(1, int(not is_below))
        self._advice.setDirection(across if is_below else down)
        self._advice.setStretch(1, int(is_below))
        self._advice.setStretch(3, int(not is_below))
        self._title.setVisible(not is_below)
