"""What needs a look, each with its one-click remedy."""

from collections.abc import Callable, Sequence
from functools import partial

from engine.cases.editing import dismiss
from engine.cases.health import Finding
from see_gui.core import formats
from see_gui.core.document import Document
from see_gui.core.theme import TIGHT
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import STRETCH, Card, clear, column, label, scrolling

_MOST_SHOWN = 12


class HealthList(Card):
    def __init__(self, document: Document, show_rows: Callable[[Sequence[int]], None]) -> None:
        self._document, self._show_rows = document, show_rows
        self.heading, self._list = label("Needs a look", "heading"), column(spacing=TIGHT)
        self.notices: list[Notice] = []
        super().__init__(self.heading, (scrolling(column(self._list, STRETCH)), 1))
        self.body.setContentsMargins(12, 10, 12, 8)

    def show_findings(self, findings: list[Finding]) -> None:
        clear(self._list)
        self.notices = [self._notice(finding) for finding in findings[:_MOST_SHOWN]]
        if not findings:
            self._list.addWidget(
                label("No leaks, repeats, outliers or large gaps were found.", "muted", wrap=True)
            )
        for notice in self.notices:
            self._list.addWidget(notice)
        self.heading.setText(f"Needs a look ({len(findings)})" if findings else "Needs a look")
        self.setEnabled(True)

    def _notice(self, finding: Finding) -> Notice:
        edit = self._document.edit_cases
        actions: dict[str, Callable[[], object]] = {}
        if finding.rows:
            actions["Show"] = partial(self._show_rows, finding.rows)
        if finding.keep:
            actions[finding.keep] = partial(
                edit, "answer a finding", lambda cases: dismiss(cases, *finding.keys)
            )
        if finding.remedy:
            actions[finding.remedy.label] = partial(edit, "apply a remedy", finding.remedy.apply)
        message = formats.with_readable_names(finding.message, self._document.cases.frame)
        return Notice(message, "caution" if finding.is_serious else "note", actions)
