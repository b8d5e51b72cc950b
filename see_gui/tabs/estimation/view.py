"""What the views of the Estimation tab share."""

from PySide6.QtWidgets import QWidget

from see_gui.core.context import Context
from see_gui.core.spelling import Spelling
from see_gui.tabs.estimation.forecasting import Forecasting
from see_gui.widgets.empty_state import OrEmpty


class View(OrEmpty):
    is_of_one_project = True

    def __init__(self, context: Context, forecasting: Forecasting, content: QWidget) -> None:
        super().__init__(content)
        self.context, self.document, self.forecasting = context, context.document, forecasting
        self._spelling = Spelling(self.document.cases)
        self.show_empty("Learning from your history…", "")

    @property
    def spelling(self) -> Spelling:
        """Kept while the cases stay the same, since looking through a column at each keystroke would be slow."""
        if self._spelling.cases is not self.document.cases:
            self._spelling = Spelling(self.document.cases)
        return self._spelling

    def refresh(self) -> None:
        raise NotImplementedError

    def can_show(self, is_ready: bool, failure: str | None = None) -> bool:
        if is_ready:
            self.show_content()
        elif failure := failure or self.forecasting.failure:
            self.show_empty("No estimate", failure, "Try again", self.forecasting.retry)
        elif self.is_empty:
            self.show_empty("Learning from your history…", "")
        self.set_stale(not is_ready)
        return is_ready
