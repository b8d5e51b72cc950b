"""The number, its range, and any reason not to trust them."""

from PySide6.QtCore import Qt

from engine.project.estimate import Estimate, Range
from engine.project.planned import Override
from engine.project.project import Project
from see_gui.core import formats, sentences
from see_gui.core.theme import CAPTION_GAP, TIGHT, WIDE
from see_gui.tabs.estimation.schedule_figures import ScheduleFigures
from see_gui.widgets.banner import Notice
from see_gui.widgets.basics import Card, column, label, row, set_look, show_text
from see_gui.widgets.figures import Figures

_MOST_OF_A_KIND = 4  # of cautions


class Headline(Card):
    def __init__(self) -> None:
        self.kind = label(
            look="muted", tip="The real effort is as likely to be above this figure as below it."
        )
        self.number, self.basis = label(look="figure"), label(look="muted", wrap=True)
        self.number.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.figures = Figures(sentences.RANGE_TIPS, "title")
        self.warning, self.cautions = label(look="title"), Notice()
        top = row(column(self.kind, self.number, spacing=CAPTION_GAP), (self.figures, 1), spacing=WIDE + 12)
        self.schedule = ScheduleFigures()
        super().__init__(self.warning, top, self.schedule, self.basis, self.cautions, spacing=TIGHT)
        self.body.setContentsMargins(16, 8, 16, 10)

    def show_estimate(
        self, estimate: Estimate, override: Override | None, project: Project, rough: Range | None = None
    ) -> None:
        unit, conversions = project.cases.unit, project.conversions
        effort, spread = estimate.standing(override)
        show_text(self.warning, "" if estimate.is_supported else sentences.UNSUPPORTED)
        self.kind.setText(
            "Your override"
            if override
            else "Your judgement (50/50)"
            if estimate.is_judgement
            else "Estimate (50/50)"
            if estimate.is_supported
            else "No better than a guess"
        )
        self.number.setText(
            f"{formats.number(effort)} {unit}".strip() if override else formats.amount(effort, unit)
        )
        set_look(self.number, "figure" if estimate.is_supported else "muted")
        about = "about " if rough and not spread else ""
        self.figures.show_figures(
            {title: about + figure for title, figure in sentences.range_figures(spread or rough).items()}
        )
        overridden = sentences.overridden(estimate, override, unit) if override else ""
        self.basis.setText(
            " ".join(
                filter(
                    None,
                    [
                        overridden,
                        sentences.accuracy(estimate),
                        *estimate.findings,
                        "" if estimate.is_judgement else sentences.prices(project.cases),
                        sentences.equivalents(effort, unit, conversions),
                    ],
                )
            )
        )
        cautions = " ".join(
            [*estimate.own_cautions[:_MOST_OF_A_KIND], *estimate.history_cautions[:_MOST_OF_A_KIND]]
        )
        self.cautions.say(formats.with_readable_names(cautions, project.cases.frame))
