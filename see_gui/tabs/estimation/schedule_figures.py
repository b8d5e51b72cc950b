"""The headline's second line: how long, how many people, and until when."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from engine.estimation.outlook import Outlook
from see_gui.core import odds_sentences
from see_gui.core.theme import GAP, WIDE
from see_gui.widgets.basics import STRETCH, holder, label, row

_TIPS = {
    "Duration": "On the calendar, 50/50, with its 80% range.",
    "Average team": "Effort over duration, in full-time people, with its 80% range. "
    "Units are set in the case base, and the cost of an hour under Revise.",
    "Finish": "From the start date under Odds, 50/50, with its 80% range.",
}
_GRACE_MS = 200


class ScheduleFigures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.values = {name: label(look="heading", tip=tip) for name, tip in _TIPS.items()}
        self.ranges = {name: label(look="muted", tip=tip) for name, tip in _TIPS.items()}
        self._cells = {
            name: holder(
                row(label(name, "muted", tip=tip), self.values[name], self.ranges[name], spacing=GAP - 2)
            )
            for name, tip in _TIPS.items()
        }
        for name, value in self.values.items():
            value.setAccessibleDescription(name)
        self.setLayout(row(*self._cells.values(), STRETCH, spacing=WIDE))
        # A duration that arrives at once replaces the last without a flicker.
        self._grace = QTimer(self, singleShot=True, interval=_GRACE_MS)
        self._grace.timeout.connect(self._wait)
        self.setMinimumWidth(1)  # long dates are cut off, instead of widening the window
        self._wait()
        self.hide()

    def _show(self, figures: dict[str, tuple[str, str]]) -> None:
        for name, cell in self._cells.items():
            value, span = figures.get(name, ("", ""))
            self.values[name].setText(value)
            self.ranges[name].setText(f"({span})" if value and span else span)
            self.values[name].setVisible(bool(value))
            cell.setVisible(bool(value or span))

    def _wait(self) -> None:
        self._show({"Duration": ("…", "")})

    def show_outlook(self, outlook: Outlook | None, unit: str, *, is_expected: bool) -> None:
        self.setVisible(is_expected)
        if outlook:
            self._grace.stop()
            lacking = odds_sentences.lacking_for_team(outlook, unit)
            self._show({"Average team": ("", lacking)} | odds_sentences.schedule_figures(outlook))
        elif not self._grace.isActive():
            self._grace.start()
