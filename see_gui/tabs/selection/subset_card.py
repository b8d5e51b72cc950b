"""The subset at hand: its features, what it would change, and the button that adopts it."""

from collections.abc import Callable, Iterable

from PySide6.QtWidgets import QWidget

from engine.errors import listed
from see_gui.core import formats
from see_gui.core.theme import TIGHT
from see_gui.recipe.preview import PreviewTable
from see_gui.widgets.basics import Card, button, label, row, show_text, shrinkable


def named(features: Iterable[str], most: int) -> str:
    return listed(list(map(formats.readable, features)), most)


class SubsetCard(Card):
    def __init__(self, use: Callable[[], object], hold: Callable[[], object], *figures: QWidget) -> None:
        self.title, self.features = (
            shrinkable(label(look="heading", wrap=True)),
            label(look="muted", wrap=True),
        )
        self.use = button("Use this subset", use, "Make these the features of the recipe", "primary")
        self.hold = button("Compare", hold, "Keep this subset beside the next one that you choose", "link")
        self.difference, self.table = label(look="muted", wrap=True), PreviewTable()
        top = row((self.title, 1), self.hold, self.use, spacing=TIGHT)
        super().__init__(top, self.features, self.difference, *figures, (self.table, 1), spacing=TIGHT)

    def show_subset(
        self, title: str, features: tuple[str, ...], held: tuple[str, ...] | None, hint: str
    ) -> None:
        self.title.setText(f"B: {title}" if held and features and held != features else title)
        self.features.setText(named(features, 7) or hint)
        self.features.setToolTip(formats.tip(named(features, 200)))
        self.hold.setText("Compare" if held is None else "Stop comparing")
        self.hold.setEnabled(bool(features) or held is not None)
        sides = {"A": (held or (), features), "B": (features, held or ())} if held and features else {}
        only = {side: [name for name in own if name not in other] for side, (own, other) in sides.items()}
        said = " ".join(f"Only in {side}: {named(names, 5)}." for side, names in only.items() if names)
        show_text(self.difference, said or ("Now choose another point." if held else ""))
        self.features.setVisible(not said)
