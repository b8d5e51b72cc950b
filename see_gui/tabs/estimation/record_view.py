"""The track record: committed estimates against what really happened."""

import numpy as np

from engine.project.ledger import Commitment, ledger_table, track_record
from see_gui.charts.actual_estimated import ActualEstimated
from see_gui.core import formats
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.tabs.estimation.view import View
from see_gui.tabs.tab import Context
from see_gui.widgets.basics import Card, column, holder, split
from see_gui.widgets.figures import Figures
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView

_TIPS = {
    "Committed": "Estimates that were frozen in the ledger.",
    "Finished": "Those whose actual effort has been recorded.",
    "Ranges that held": "How often the actual fell in the 80% range. Over many projects it should be 8 in 10.",
    "Bias": "How much more (+) or less (−) the projects typically took than was committed.",
    "Typical error": "Half of the committed figures were closer than this.",
}


class RecordView(View):
    def __init__(self, context: Context, forecasting: Forecasting) -> None:
        self._shown: tuple[Commitment, ...] = ()
        self.figures, self.chart = Figures(_TIPS, "title"), ActualEstimated("Actual against committed")
        writers = dict.fromkeys(("Estimate", "From", "To"), formats.amount) | dict.fromkeys(
            ("Override", "Actual"), formats.measure
        )
        tips = {"From": "The lower end of the 80% range.", "To": "The upper end of the 80% range."}
        self.table = TableCard("Ledger", TableView("Ledger", FrameModel(writers, tips)), context.jobs)
        super().__init__(
            context,
            forecasting,
            holder(column(Card(self.figures), (split((self.table, 620), (self.chart, 330)), 1))),
        )

    def refresh(self) -> None:
        ledger = self.document.project.ledger
        if not ledger:
            self.show_empty(
                "Learn from your own estimates",
                "Commit freezes an estimate with its date, inputs and recipe. When the project is over, record its "
                "actual effort, and this page shows how well your estimates and their ranges hold.",
            )
            return
        self.show_content()
        if ledger is self._shown:
            return
        self._shown, record = ledger, track_record(ledger)
        figures = {"Committed": str(len(ledger)), "Finished": str(record.finished if record else 0)}
        if record:
            figures["Ranges that held"] = f"{record.held} of {record.finished}"
            figures["Bias"] = ("−" if record.bias < 0 else "+") + formats.percent(abs(record.bias))
            figures["Typical error"] = formats.percent(record.typical_error)
        self.figures.show_figures(figures)
        self.table.view.source.set_frame(ledger_table(ledger))
        finished = [one for one in ledger if one.actual]
        actual, committed = (
            np.array([one.actual for one in finished], dtype=float),
            np.array([one.standing[0] for one in finished]),
        )
        self.chart.show_estimates(
            actual, committed, lambda spot: finished[spot].planned.name, ledger[-1].unit
        )
