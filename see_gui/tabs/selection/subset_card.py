"""The subset at hand: its features, its metrics, and the button that adopts it."""

from collections.abc import Callable

from engine.analyses.feature_search import SubsetDetail
from engine.errors import counted, listed
from engine.project.results import FeatureSearch
from see_gui.core.theme import TIGHT
from see_gui.core.wording import METRICS
from see_gui.tabs.selection.front_chart import written_error
from see_gui.widgets.basics import Card, button, label, row, shrinkable
from see_gui.widgets.figures import Figures

_SHOWN = ("mmre", "mdmre", "pred25", "mae", "sa")
_UNSEEN = "Unseen"


class SubsetCard(Card):
    def __init__(self, use: Callable[[], object]) -> None:
        self.title, self.features = shrinkable(label(look="heading")), label(look="muted", wrap=True)
        self.use = button("Use this subset", use, "Make these the features of the recipe", "primary")
        tips = {METRICS[key][0]: METRICS[key][1] for key in _SHOWN}
        tips[_UNSEEN] = (
            "The search's error at this size, on cases that it never saw. Expect this one in practice."
        )
        self.figures = Figures(tips, spacing=10)
        super().__init__(row((self.title, 1), self.use), self.features, self.figures, spacing=TIGHT)

    def show_detail(
        self, features: tuple[str, ...], detail: SubsetDetail | None, found: FeatureSearch | None
    ) -> None:
        """`detail` is None until the subset has been scored."""
        point = (
            next((one for one in found.selection.front if set(one.features) == set(features)), None)
            if found
            else None
        )
        what = (
            "your own"
            if point is None or found is None
            else "suggested"
            if point == found.suggestion
            else "on the front"
        )
        self.title.setText(f"{counted(len(features), 'feature')}, {what}" if features else "No features")
        self.features.setText(listed(list(features), 7) or "Tick at least one feature.")
        self.use.setEnabled(bool(features))
        texts = {
            METRICS[key][0]: METRICS[key][2](getattr(detail.metrics, key)) if detail else "–"
            for key in _SHOWN
        }
        if found and found.nested and point:
            texts[_UNSEEN] = written_error(found.nested.error_of(point), found.selection.objective)
        self.figures.show_figures(texts)
