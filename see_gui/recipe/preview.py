"""What a change of recipe would do to the error and to the planned estimates, shown before it is made."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView

from engine.estimation.preview import Preview, preview_recipes
from engine.project.project import Project
from engine.recipe import Recipe
from engine.runtime.memo import Memo
from engine.runtime.progress import Progress
from see_gui.core import formats
from see_gui.core.context import Context
from see_gui.core.live_result import LiveResult
from see_gui.core.theme import colours
from see_gui.widgets.frame_model import ALIGNMENT, DISPLAY, FOREGROUND, TOOLTIP, FrameModel, Index
from see_gui.widgets.table import TableView

UNSEEN, HEADLINE, MEAN = "On unseen cases", "Headline will say", "Mean error"
_TIPS = {
    UNSEEN: "The typical error to expect: measured on cases that took no part in choosing the inputs.",
    HEADLINE: "The typical error that Estimation will state. It flatters inputs that were picked on these cases.",
    MEAN: "How far off your recipe is on average in the headline's test, which estimates a dated history's "
    "later projects from its earlier ones. Evaluation tests every project, so its figure differs. This, too, "
    "flatters picked inputs.",
}
_MOST_PLANNED, _NOTABLE = 200, 0.1
_WAITING = "…"


class Previews:
    """Of the recipe in use and of some others. They follow the project."""

    def __init__(self, context: Context, view: str, changed: Callable[[], object]) -> None:
        self.context, self._known = context, Memo(32)
        self._live: LiveResult[list[Preview]] = LiveResult(
            context.jobs, f"{view} preview", "Trying it on your history", changed
        )

    def work(self, project: Project, recipes: Sequence[Recipe]) -> Callable[[Progress], list[Preview]]:
        return partial(preview_recipes, project, [project.recipe, *recipes], self._known, self.context.memo)

    def of(self, recipes: Sequence[Recipe]) -> list[Preview] | None:
        """None until they are known."""
        project = self.context.document.project
        inputs = (project.input_digest(project.recipe, list(recipes)), project.planned)
        self._live.follow(inputs, self.work(project, recipes))
        return self._live.result

    @property
    def failure(self) -> str | None:
        return self._live.failure


def _amounts(amounts: Sequence[float], ratios: Sequence[float], write: Callable[[float], str]) -> list[str]:
    """The present one, and how the others differ from it. Several side by side have room for that alone."""
    changes = [
        f"{'−' if one < 1 else '+'}{formats.percent(abs(one - 1))}" * (abs(one - 1) >= 0.005)
        for one in ratios
    ]
    if len(amounts) > 2:
        return [write(amounts[0]), *(change or "same" for change in changes[1:])]
    return [write(one) + f" ({change})" * bool(change) for one, change in zip(amounts, changes, strict=True)]


def _rows(previews: Sequence[Preview]) -> Iterator[tuple[list[str], list[bool]]]:
    """Each row's cells, and which of its figures are notable. The planned projects that move most come first."""
    now, compared = previews[0], [one.against(previews[0]) for one in previews]
    yield [HEADLINE, *(formats.percent(one.typical_error) for one in previews)], []
    errors = _amounts([one.after for one in compared], [1 + one.change for one in compared], formats.measure)
    yield [MEAN, *errors], [one.change >= _NOTABLE for one in compared]
    ratios = {name: [one.planned[name] / effort for one in previews] for name, effort in now.planned.items()}
    for name in sorted(ratios, key=lambda name: -max(abs(one - 1) for one in ratios[name]))[:_MOST_PLANNED]:
        efforts = _amounts([one.planned[name] for one in previews], ratios[name], formats.amount)
        yield [name, *efforts], [abs(one - 1) >= _NOTABLE for one in ratios[name]]


class _Cells(FrameModel):
    """Texts that line up as numbers do. A much larger error, and a large move of an estimate, stand out."""

    notable: frozenset[tuple[int, int]] = frozenset()

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT and index.column():
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == FOREGROUND and (index.row(), index.column()) in self.notable:
            return QColor(colours().caution)
        if role == TOOLTIP and not index.column():
            return formats.tip((_TIPS | self.tips).get(self.text(index), self.text(index)))
        return super().data(index, role)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == ALIGNMENT and section:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return super().headerData(section, orientation, role)


class PreviewTable(TableView):
    def __init__(self) -> None:
        self._cells = _Cells()
        super().__init__("What it would change", self._cells)
        self.setSortingEnabled(False)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)

    def show_previews(
        self,
        titles: Sequence[str],
        previews: Sequence[Preview] | None,
        unit: str,
        more: Sequence[Mapping[str, str]] = (),
        failure: str | None = None,
    ) -> None:
        """`previews` and `more` rows are for the recipe in use, and then for each title."""
        waiting = ["–" if failure else _WAITING] * (len(titles) + 1)
        counts = [formats.number(one.inputs) for one in previews] if previews else waiting
        rows = [["Inputs", *counts]] if more else []
        names = dict.fromkeys(name for own in more for name in own)
        rows += [[name, *(own.get(name, "") for own in more)] for name in names]
        notable = set[tuple[int, int]]()
        for cells, flags in (
            _rows(previews) if previews else [([name, *waiting], []) for name in (HEADLINE, MEAN)]
        ):
            notable |= {(len(rows), column) for column, flag in enumerate(flags, start=1) if flag}
            rows.append(cells)
        self.setToolTip(formats.tip(failure or ""))
        self._cells.notable = frozenset(notable)
        self._cells.set_frame(
            pd.DataFrame(rows, columns=[formats.with_unit("Your recipe", unit), "Now", *titles])
        )

    def fit_columns(self) -> None:
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
