"""Every colour and spacing. Light and dark follow the system unless the user picks one."""

from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from resources import ICONS, STYLE_SHEET

TIGHT, GAP, MARGIN, WIDE = 4, 8, 12, 24
CAPTION_GAP = 2  # over a large figure, whose digits reach the top of their line in some fonts
APPEARANCES = ("System", "Light", "Dark")


@dataclass(frozen=True)
class Colours:
    window: str
    surface: str
    rule: str
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    fill: str
    fill_hover: str
    selection: str
    caution: str
    caution_fill: str
    problem: str
    problem_fill: str
    # Okabe and Ito's colours, which stay apart under every common colour blindness.
    series: tuple[str, ...]


LIGHT = Colours(
    window="#f3f5f8",
    surface="#ffffff",
    rule="#edf0f4",
    border="#dde2e9",
    outline="#c3cad4",
    text="#1a1f27",
    muted="#596373",
    faint="#929ba8",
    accent="#0b63ce",
    fill="#0b63ce",
    fill_hover="#0955b2",
    selection="#e2edfc",
    caution="#854d00",
    caution_fill="#fff3d9",
    problem="#b3261e",
    problem_fill="#fde8e6",
    series=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6b6b6b", "#8c8300"),
)
DARK = Colours(
    window="#16181c",
    surface="#202329",
    rule="#2a2e35",
    border="#333841",
    outline="#4a515d",
    text="#e8ebef",
    muted="#a3acb9",
    faint="#727b88",
    accent="#6fb0ff",
    fill="#2470d4",
    fill_hover="#347fe2",
    selection="#24384f",
    caution="#f3c46c",
    caution_fill="#3a2f18",
    problem="#ff9a90",
    problem_fill="#432321",
    series=("#56b4e9", "#f0883e", "#2cc79c", "#dd92bc", "#e9b52f", "#4d8fd6", "#b0b0b0", "#f0e442"),
)


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def _palette(colours: Colours) -> QPalette:
    palette, role = QPalette(QColor(colours.surface), QColor(colours.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), colours.surface),
        ((role.AlternateBase,), colours.window),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), colours.text),
        ((role.PlaceholderText,), colours.faint),
        ((role.Highlight, role.Accent), colours.fill),
        ((role.HighlightedText,), "white"),
        ((role.Link, role.LinkVisited), colours.accent),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(colours.faint))
    return palette


class Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.colours = LIGHT
        self.appearance = str(QSettings().value("appearance", "System"))
        QApplication.styleHints().colorSchemeChanged.connect(self.apply)

    def choose(self, appearance: str) -> None:
        self.appearance = appearance
        QSettings().setValue("appearance", appearance)
        self.apply()

    def apply(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        follows_dark = self.appearance == "System" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.colours = DARK if follows_dark or self.appearance == "Dark" else LIGHT
        app.setPalette(_palette(self.colours))
        self.changed.emit()

    def style_sheet(self) -> str:
        """For the main window. On the application, it would restyle a widget each time that it changes parents."""
        size = QApplication.font().pointSizeF()
        return Template(STYLE_SHEET.read_text(encoding="utf-8")).substitute(
            asdict(self.colours),
            icons=ICONS.as_posix(),
            veil=f"#c0{self.colours.window[1:]}",
            title=size * 1.4,
            figure=size * 2.3,
        )


@cache
def theme() -> Theme:
    return Theme()


def colours() -> Colours:
    return theme().colours
