"""The track record: committed estimates against what really happened."""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.cases.targets import EFFORT, TARGETS
from engine.project.actuals import void
from engine.project.ledger import ledger_table, ran, track_record
from see_gui.charts.actual_estimated import ActualEstimated
from see_gui.core import formats, odds_sentences
from see_gui.core.context import Context
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.view import View
from see_gui.widgets.basics import Card, Choice, button, column, holder, row, split
from see_gui.widgets.figures import Figures
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.prompts import TextDialog
from see_gui.widgets.table import TableCard, TableView

_TIPS = {
    "Committed": "Estimates that were frozen in the ledger.",
    "Finished": "Those whose actual has been recorded.",
    "Ranges that held": "How often the actual fell in the 80% range. Over many projects it should be 8 in 10.",
    "Typically ran": "How much more or less the middle project took than was committed.",
    "Typical error": "Half of the committed figures were closer than this.",
}
_LEADING = (
    "Project",
    "Of",
    "Estimate",
    "Override",
    "Actual",
    "Ran",
    "In range",
    "Voided",
    "From",
    "To",
    "Unit",
)


class RecordView(View):
    is_of_one_project = False

    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        self._shown: object = None
        self.figures, self.chart = Figures(_TIPS, "title"), ActualEstimated("Actual against committed")
        # Three digits, or the share by which an actual ran over would not follow from the figures beside it.
        writers: dict[str, Callable[[float], str]] = {"Override": formats.measure, "Actual": formats.measure}
        writers |= dict.fromkeys(("Estimate", "From", "To"), partial(formats.number, digits=3))
        tips = {"From": "The lower end of the 80% range.", "To": "The upper end of the 80% range."}
        self.void = button(
            "Void…", self._void, "Stop counting the selected entry. It stays in the ledger", "link"
        )
        self.table = TableCard(
            "Ledger", TableView("Ledger", FrameModel(writers, tips), widest=170), context.jobs, self.void
        )
        self.table.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.table.view.selectionModel().selectionChanged.connect(self._enable_void)
        self.target = Choice("Target", {one: one.title for one in TARGETS.values()}, lambda _: self.refresh())
        super().__init__(
            context,
            forecasting,
            holder(
                column(
                    Card(row((self.figures, 1), self.target)),
                    (split((self.table, 670), (self.chart, 280)), 1),
                )
            ),
        )

    @property
    def _selected(self) -> int | None:
        ledger, rows = self.document.project.ledger, self.table.view.selected_block()[0]
        return rows[0] if len(rows) == 1 and rows[0] < len(ledger) and not ledger[rows[0]].voided else None

    def _enable_void(self) -> None:
        self.void.setEnabled(self._selected is not None)

    def _void(self) -> None:
        if (entry := self._selected) is None:
            return

        def take(reason: str) -> None:
            project = void(self.document.project, entry, reason)
            self.document.edit("void a commitment", lambda _: project)

        about = f"The commitment for {self.document.project.ledger[entry].planned.name} will no longer count."
        TextDialog(self, "Void a commitment", "Reason", take, about, "Void").open()

    def refresh(self) -> None:
        project = self.document.project
        ledger, table = project.ledger, ledger_table(project.ledger, project.finished, project.cases)
        if table.empty:
            self.show_empty(
                "Learn from your own estimates",
                "Commit freezes an estimate with its date, inputs and recipe. When the project is over, record its "
                "actual effort, and this page shows how well your estimates and their ranges hold.",
            )
            return
        self.show_content()
        if self._shown == (shown := (ledger, project.finished, project.cases, self.target.value)):
            return
        has_both = len({one.target for one in ledger}) > 1
        target = self.target.value if has_both else EFFORT
        self.target.setVisible(has_both)
        self._shown, record = shown, track_record(ledger, target)
        ledger = tuple(one for one in ledger if one.target == target.name)
        figures = {
            "Committed": str(sum(not one.voided for one in ledger)),
            "Finished": str(record.finished if record else 0),
        }
        if record:
            figures["Ranges that held"] = f"{record.held} of {record.finished}"
            figures["Typically ran"] = ran(record.ratio)
            figures["Typical error"] = formats.percent(record.typical_error)
        self.figures.show_figures(figures)
        quantity = odds_sentences.quantity(project.cases.unit)
        self.target.offer({one: quantity if one == EFFORT else one.title for one in TARGETS.values()})
        table = table[list(dict.fromkeys((*_LEADING, *table)))].replace({"Of": {EFFORT.title: quantity}})
        self.table.view.source.set_frame(table.replace("", None).dropna(axis=1, how="all"))
        self._enable_void()
        finished = [one for one in ledger if one.actual and not one.voided]
        actual, committed = (
            np.array([one.actual for one in finished], dtype=float),
            np.array([one.standing[0] for one in finished]),
        )
        self.chart.show_estimates(
            actual,
            committed,
            lambda spot: finished[spot].planned.name,
            finished[-1].unit_label if finished else project.cases.for_target(target).unit,
        )
