"""The number, and any reason not to trust it."""

from PySide6.QtCore import Qt

from engine.errors import counted
from engine.project.results import Estimate
from see_gui import formats
from see_gui.theme import TIGHT
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import STRETCH, Card, label, row


class Headline(Card):
    def __init__(self) -> None:
        self.number, self.basis = label(look="figure"), label(look="muted", wrap=True)
        self.number.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.cautions = Notice()
        super().__init__(row(self.number, STRETCH), self.basis, self.cautions, spacing=TIGHT)

    def show_estimate(self, estimate: Estimate, unit: str) -> None:
        self.number.setText(formats.amount(estimate.effort, unit))
        self.basis.setText(f"From {counted(estimate.analogue_count, 'similar past project')}.")
        self.cautions.say(" ".join(estimate.cautions))
