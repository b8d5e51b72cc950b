"""Vector drawings as plain values, in points. A page of the PDF is one, and so is each chart in the HTML."""

import threading
from dataclasses import dataclass, field

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QTextLayout, QTextOption

from see_gui.core.theme import LIGHT

FAMILIES = ("Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans")
FINE = 20  # fonts come in whole pixels, so text is measured and painted this many times larger
Point = tuple[float, float]
_own = threading.local()  # Qt's fonts are not to be shared between threads


@dataclass(frozen=True)
class Style:
    size: float = 8.5
    colour: str = LIGHT.text
    is_bold: bool = False

    @property
    def leading(self) -> float:
        return self.size * (1.45 if self.size < 12 else 1.25)

    @property
    def font(self) -> QFont:
        fonts: dict[Style, QFont] = vars(_own).setdefault("fonts", {})
        if self not in fonts:
            font = fonts[self] = QFont(list(FAMILIES))
            font.setPixelSize(round(self.size * FINE))
            font.setWeight(QFont.Weight.DemiBold if self.is_bold else QFont.Weight.Normal)
            font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return fonts[self]

    def width(self, text: str) -> float:
        return QFontMetricsF(self.font).horizontalAdvance(text) / FINE

    def wrap(self, text: str, width: float, most: int | None = None) -> list[str]:
        """By Unicode's rules, so Chinese breaks too. What does not fit in `most` lines ends in an ellipsis."""
        text = " ".join(filter(None, text.replace("\n", " ").replace("\t", " ").split(" ")))
        if self.width(text) <= width:
            return [text]
        option, layout, units = QTextOption(), QTextLayout(text, self.font), text.encode("utf-16-le")
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        lines: list[str] = []
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width * FINE)
            rest = units[2 * line.textStart() :]
            if len(lines) + 1 == most:
                lines.append(
                    QFontMetricsF(self.font).elidedText(
                        rest.decode("utf-16-le"), Qt.TextElideMode.ElideRight, width * FINE
                    )
                )
                break
            lines.append(rest[: 2 * line.textLength()].decode("utf-16-le").rstrip())
        layout.endLayout()
        return lines


BODY, MUTED, STRONG = Style(), Style(colour=LIGHT.muted), Style(is_bold=True)
SMALL, SMALL_MUTED = Style(7.5), Style(7.5, LIGHT.muted)


@dataclass(frozen=True)
class Label:
    x: float
    y: float  # of its middle
    text: str
    style: Style = SMALL
    align: float = 0  # 0 puts its left end at x, 0.5 its centre and 1 its right end

    @property
    def left(self) -> float:
        return self.x - self.align * self.style.width(self.text)

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.style.size


@dataclass(frozen=True)
class Line:
    points: list[Point]
    colour: str
    width: float = 0.5
    is_dashed: bool = False


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str
    radius: float = 0


@dataclass(frozen=True)
class Dots:
    points: list[Point]
    colour: str
    radius: float = 2.5
    opacity: float = 1


@dataclass(frozen=True)
class Inset:
    x: float
    y: float
    sketch: Sketch


Mark = Label | Line | Box | Dots | Inset


@dataclass
class Sketch:
    width: float
    height: float
    marks: list[Mark] = field(default_factory=list)

    def add(self, *marks: Mark) -> None:
        self.marks += marks

    def write(self, x: float, top: float, lines: list[str], style: Style, align: float = 0) -> float:
        """Gives the bottom of the last line."""
        self.add(
            *(
                Label(x, top + (n + 0.5) * style.leading, line, style, align)
                for n, line in enumerate(lines)
                if line
            )
        )
        return top + len(lines) * style.leading
