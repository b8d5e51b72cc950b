"""What a report is made of. `pages` lays these out for the PDF, and the template for the HTML."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from see_gui.report.sketch import Sketch

WIDTH, GUTTER = 499.0, 19.0  # of the text on an A4 page, in points
HALF = (WIDTH - GUTTER) / 2


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    is_muted: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Callout:
    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Tile:
    caption: str
    figure: str
    detail: str = ""


@dataclass(frozen=True)
class Tiles:
    tiles: Sequence[Tile]
    is_leading: bool = False


@dataclass(frozen=True)
class Figure:
    title: str
    sketch: Sketch


@dataclass(frozen=True)
class Figures:
    """Side by side."""

    figures: Sequence[Figure]


@dataclass(frozen=True)
class Table:
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    is_number: Sequence[bool]  # such a column is aligned to the right, and never wraps
    details: Sequence[str] = ()  # for each row, a line of smaller text under it
    note: str = ""
    lead: int | None = None  # the most rows that the first page shows; those that it does not go to `Rest`

    def part(self, rows: slice) -> Table:
        return replace(self, rows=self.rows[rows], details=self.details[rows], lead=None)

    @classmethod
    def of(
        cls, columns: Mapping[str, Sequence[str]], words: Sequence[str] = (), details: Sequence[str] = ()
    ) -> Table:
        """The first column and those named in `words` are text. Empty columns are left out."""
        kept = {title: cells for title, cells in columns.items() if any(cells)}
        is_number = [place > 0 and title not in words for place, title in enumerate(kept)]
        return cls(list(kept), list(zip(*kept.values(), strict=True)), is_number, details)


@dataclass(frozen=True)
class Rest:
    """Where the table that ends the first page goes on, if it does."""

    heading: str


Block = Rest | Heading | Paragraph | Bullets | Callout | Tiles | Figures | Table


@dataclass(frozen=True)
class Report:
    kind: str
    title: str
    day: str
    summary: Sequence[Block]  # the first page, which can stand alone
    details: Sequence[Block]

    @property
    def last_table(self) -> Table | None:
        last = self.summary[-1]
        return last if isinstance(last, Table) and last.lead else None

    def divided(self, rows: int | None = None) -> Report:
        """With that many rows of the last table on the first page, and the others in place of `Rest`."""
        table, summary, rest = self.last_table, list(self.summary), None
        if table:
            rows = rows or table.lead or 0
            if (more := len(table.rows) - rows) > 0:
                summary[-1] = replace(
                    table.part(slice(rows)), note=f"{table.note} The other {more:,} follow."
                )
                rest = replace(table.part(slice(rows, None)), note="")
        details: list[Block] = []
        for block in self.details:
            details += (
                ([Heading(block.heading), rest] if rest else []) if isinstance(block, Rest) else [block]
            )
        return replace(self, summary=summary, details=details)
