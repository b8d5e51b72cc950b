"""Numbers and dates as the user's locale writes them, and users' text made safe for Qt."""

from __future__ import annotations

import html
import math
import re
from collections.abc import Callable, Container
from datetime import date
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QDate, QLocale

from engine.tables.labels import as_text
from engine.tables.options import ReadOptions
from engine.units import parse_unit, rounded, split_heading

if TYPE_CHECKING:
    from engine.project.project import Project

GROUPED_FROM = 10_000  # years and serial numbers look wrong with a thousands mark


def _localised(text: str) -> str:
    locale = QLocale()
    return text.translate({ord(","): locale.groupSeparator(), ord("."): locale.decimalPoint()})


def number(value: float, digits: int = 10, *, grouped: bool = True) -> str:
    if not math.isfinite(value):
        return ""
    value = rounded(value, digits)
    return _localised(f"{value:,.15g}" if grouped else f"{value:.15g}")


def amount(value: float, unit: str = "", digits: int | None = None) -> str:
    """An estimate, to two or three significant digits."""
    return f"{number(rounded(value, digits))} {unit}".strip()


def short(value: float, unit: str = "", digits: int | None = None) -> str:
    """An estimate in little room: 770k and 2.9M, but 4,200 as it is."""
    value = rounded(value, digits)
    for least, size, letter in (
        (1e15, 0, ""),
        (1e12, 1e12, "tn"),
        (1e9, 1e9, "bn"),
        (1e6, 1e6, "M"),
        (1e5, 1e3, "k"),
    ):
        if abs(value) >= least:
            return (
                f"{number(value / size, 3) + letter if size else _localised(f'{value:.3g}')} {unit}".strip()
            )
    return amount(value, unit, digits)


def gap(first: float, second: float, *, is_first_exact: bool = False) -> tuple[float, int | None]:
    """The step between two figures as they are shown, so that a reader's own sum comes out; and their digits.

    They get a third digit where the usual rounding would bend the step by more than a tenth.
    """
    for digits in (None, 3):
        seen = rounded(second, digits) - (first if is_first_exact else rounded(first, digits))
        if abs(seen - (second - first)) <= 0.1 * abs(second - first):
            break
    return seen or second - first, digits


def span(low: float, high: float) -> str:
    """Both ends in the same form: 36k to 290k."""
    return f"{tick(rounded(low)) if rounded(high) >= 1e5 > low >= 1e4 else short(low)} to {short(high)}"


def exact(value: float, unit: str = "") -> str:
    """Somebody's own figure, which is never rounded into another: 2.5M, but 2,534,000."""
    return (
        short(value, unit)
        if rounded(value) == value
        else f"{number(value, 7 if value > 1e3 else 4)} {unit}".strip()
    )


def tick(value: float) -> str:
    """For an axis that reaches into the hundreds of thousands."""
    size, letter = next(
        (one for one in ((1e9, "bn"), (1e6, "M"), (1e3, "k")) if abs(value) >= one[0] * 0.9999), (1, "")
    )
    return number(value / size, 4) + letter


def ticks_for(highest: float) -> Callable[[float], str]:
    return tick if highest >= 1e5 else partial(number, digits=6)


def chance(share: float) -> str:
    """No forecast is sure."""
    return "under 1%" if share < 0.005 else "over 99%" if share > 0.995 else percent(share)


def day(value: date) -> str:
    """With the month's name, which no reader can mistake for the day."""
    return f"{value.day} {QLocale().monthName(value.month, QLocale.FormatType.ShortFormat)} {value.year}"


def fixed(value: float, decimals: int = 2) -> str:
    return _localised(f"{value:z,.{decimals}f}") if math.isfinite(value) else ""


def percent(share: float) -> str:
    return f"{fixed(100 * share, 0)}%" if math.isfinite(share) else ""


def fine_percent(share: float) -> str:
    """For an axis, whose steps can be less than one percent."""
    return f"{number(100 * share, 4)}%"


def measure(value: float) -> str:
    """A figure of any size: whole if large, else to three digits."""
    return fixed(value, 0) if 100 <= abs(value) < 1e12 else number(value, 3)


def cell(value: object) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, float):
        return number(value, grouped=abs(value) >= GROUPED_FROM)
    if isinstance(value, date):
        locale = QLocale()
        pattern = (
            "yyyy-MM-dd"
            if locale.language() == QLocale.Language.C
            else locale.dateFormat(QLocale.FormatType.ShortFormat)
        )
        pattern = pattern if "yyyy" in pattern else pattern.replace("yy", "yyyy")
        return locale.toString(QDate(value.year, value.month, value.day), pattern)
    return str(value)


def money(value: float) -> str:
    """A cell that has cents has both digits of them."""
    return fixed(value) if value % 1 and round(value, 2) == value else cell(value)


def editable(value: object) -> str:
    """Text that reads back as exactly this value."""
    if value is None or value != value:
        return ""
    return number(value, 15, grouped=False) if isinstance(value, float) else as_text(value)


def an_input(value: object) -> str:
    """A planned project's input, for reading: without long decimals, and "unknown" if it is."""
    if isinstance(value, float):
        return fixed(value, 0) if 1e4 <= abs(value) < 1e12 else number(value, 4)
    return "unknown" if value is None else str(value)


def factor(ratio: float) -> str:
    return f"×{fixed(ratio) if 0.1 <= ratio < 100 else number(ratio, 2)}"


def signed(value: float) -> str:
    return ("−" if value < 0 else "+") + number(abs(rounded(value)))


def typing_style() -> ReadOptions:
    """How to read what this user types."""
    locale = QLocale()
    pattern = locale.dateFormat(QLocale.FormatType.ShortFormat)
    return ReadOptions(
        decimal="," if locale.decimalPoint() == "," else ".", day_first=pattern.find("d") < pattern.find("M")
    )


def typing_style_in(project: Project) -> ReadOptions:
    """With the project's own working day, for "100 days"."""
    return project.reading(typing_style())


def readable(name: str) -> str:
    """A column's name for reading: "Functional_size" and "First.estimate" as two words."""
    return name if " " in name else re.sub(r"_+|(?<=[a-z])\.(?=[A-Za-z]{2})", " ", name).strip() or name


def with_readable_names(message: str, names: Container[str]) -> str:
    """The engine quotes columns as their file spells them, which the command line needs."""
    return re.sub(
        r'"([^"]+)"', lambda found: f'"{readable(found[1])}"' if found[1] in names else found[0], message
    )


def with_unit(name: str, unit: str) -> str:
    """Unless the name says it already, in whatever words."""
    named, own = split_heading(name)[1], parse_unit(unit, is_time=True)
    is_said = unit.casefold() in name.casefold() or (named and own and named.name == own.name)
    return readable(name) if is_said else f"{readable(name)} ({unit})"


def tip(text: str) -> str:
    """Tooltips guess whether they hold HTML, so they always get it, with the text escaped."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def caption(text: str) -> str:
    """For buttons and menus, where & would underline the next letter."""
    return text.replace("&", "&&")


def unbroken(text: str) -> str:
    """As HTML that stays on one line."""
    return html.escape(text).replace(" ", "&nbsp;")
