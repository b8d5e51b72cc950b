"""The past projects behind an estimate."""

import pandas as pd

from engine.project.results import Estimate
from see_gui import formats
from see_gui.jobs import JobRunner
from see_gui.widgets.frame_model import FrameModel
from see_gui.widgets.table import TableCard, TableView

_TIPS = {
    "Analogue": "A past project that resembles this one.",
    "Similarity": "100% means the same in everything that is known.",
    "Actual": "The effort that it really took.",
    "Adjusted": "Its effort, corrected for the ways in which this project differs.",
    "Weight": "How much it counts towards the estimate.",
    "Differs in": "The inputs in which it differs most.",
}
_WRITERS = {
    "Similarity": formats.percent,
    "Weight": formats.percent,
    "Actual": formats.measure,
    "Adjusted": formats.measure,
}


class AnalogueTable(TableCard):
    def __init__(self, jobs: JobRunner) -> None:
        super().__init__("Analogues", TableView("Analogues", FrameModel(_WRITERS, _TIPS)), jobs)
        self.view.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.view.horizontalHeader().setStretchLastSection(True)

    def show_estimate(self, estimate: Estimate) -> None:
        rows = [
            (one.name, one.similarity, one.effort, one.adjusted_effort, one.weight, ", ".join(one.differs_in))
            for one in estimate.analogues
        ]
        self.view.source.set_frame(pd.DataFrame(rows, columns=list(_TIPS)))
        self.view.setColumnWidth(0, 200)
        listed = (
            f" ({len(rows)} of {formats.number(estimate.analogue_count)})"
            if len(rows) < estimate.analogue_count
            else ""
        )
        self.heading.setText("Past projects behind it" + listed)
