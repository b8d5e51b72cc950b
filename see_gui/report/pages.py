"""A report's blocks, laid out on A4 pages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from see_gui.core.theme import LIGHT
from see_gui.report.blocks import (
    GUTTER,
    WIDTH,
    Block,
    Bullets,
    Callout,
    Figures,
    Heading,
    Paragraph,
    Report,
    Table,
    Tiles,
)
from see_gui.report.sketch import (
    BODY,
    MUTED,
    SMALL_MUTED,
    STRONG,
    Box,
    Dots,
    Inset,
    Label,
    Line,
    Sketch,
    Style,
)

PAGE_WIDTH, PAGE_HEIGHT = 595.0, 842.0
_LEFT, _TOP, _BOTTOM = (PAGE_WIDTH - WIDTH) / 2, 46.0, 786.0
_HEADING, _CELL, _DETAIL = Style(11, LIGHT.accent, True), Style(8), Style(7, LIGHT.muted)
_PADDING, _CELL_GAP = 10.0, 12.0
_LEAST_FILLED = 0.35  # of the last page


@dataclass(frozen=True)
class _Strip:
    """The least that a page break never divides."""

    sketch: Sketch
    gap: float = 0  # above it, unless it starts a page
    holds_next: bool = False
    header: Sketch | None = None  # repeated above it if it starts a page


def _text(lines: list[str], style: Style, left: float = 0) -> Sketch:
    sketch = Sketch(WIDTH, 0)
    sketch.height = sketch.write(left, 0, lines, style)
    return sketch


def _lines(text: str, style: Style, gap: float, left: float = 0) -> Iterator[_Strip]:
    """No line is left by itself at either side of a break."""
    lines = style.wrap(text, WIDTH - left)
    for place, line in enumerate(lines):
        yield _Strip(
            _text([line], style, left), gap * (not place), len(lines) > 1 and place in (0, len(lines) - 2)
        )


def _title(report: Report) -> _Strip:
    sketch = Sketch(WIDTH, 0)
    sketch.add(
        Label(0, 5, report.kind.upper(), Style(8, LIGHT.accent, True)), Label(WIDTH, 5, report.day, MUTED, 1)
    )
    sketch.add(Line([(0, 15), (WIDTH, 15)], LIGHT.accent, 1.2))
    styles = [Style(size, is_bold=True) for size in (21, 17, 14)]
    style = next((one for one in styles if one.width(report.title) <= WIDTH), styles[-1])
    sketch.height = sketch.write(0, 25, style.wrap(report.title, WIDTH, 4), style)
    return _Strip(sketch)


def _tiles(block: Tiles) -> Sketch:
    """Figures never wrap: all of them shrink until they fit."""
    tiles, room = block.tiles, WIDTH - 2 * _PADDING - _CELL_GAP * (len(block.tiles) - 1)
    size, small = 16.0 if block.is_leading else 12.5, SMALL_MUTED
    while True:
        style = Style(size, is_bold=True)
        widths = [
            max(style.width(one.figure), min(max(map(small.width, (one.caption, one.detail))), 135)) + 0.5
            for one in tiles
        ]
        if sum(widths) <= room or size <= 7:
            break
        size -= 0.5
    even = max(*widths, room / max(len(tiles), 3))
    spare = (room - sum(widths)) / len(tiles)
    widths = [even] * len(tiles) if even * len(tiles) <= room + 0.1 else [width + spare for width in widths]
    sketch, left = Sketch(WIDTH, 0), _PADDING
    for tile, width in zip(tiles, widths, strict=True):
        top = sketch.write(left, _PADDING - 2, small.wrap(tile.caption, width, 1), small)
        top = sketch.write(left, top + 1, style.wrap(tile.figure, width, 1), style)
        top = sketch.write(left, top + 1, small.wrap(tile.detail, width, 2) if tile.detail else [], small)
        sketch.height, left = max(sketch.height, top + _PADDING - 2), left + width + _CELL_GAP
    sketch.marks.insert(
        0, Box(0, 0, WIDTH, sketch.height, LIGHT.selection if block.is_leading else LIGHT.window, 4)
    )
    return sketch


def _callout(block: Callout) -> Sketch:
    sketch, style = Sketch(WIDTH, 0), Style(8)
    top = sketch.write(_PADDING, 6, [block.title], Style(8, LIGHT.caution, True))
    for item in block.items:
        top = sketch.write(_PADDING, top + 1, style.wrap(item, WIDTH - 2 * _PADDING, 4), style)
    sketch.height = top + 7
    sketch.marks.insert(0, Box(0, 0, WIDTH, sketch.height, LIGHT.caution_fill, 4))
    return sketch


def _figures(block: Figures) -> Sketch:
    sketch, left = Sketch(WIDTH, 16 + max(one.sketch.height for one in block.figures)), 0.0
    for one in block.figures:
        sketch.write(left, 0, STRONG.wrap(one.title, one.sketch.width, 1), STRONG)
        sketch.add(Inset(left, 16, one.sketch))
        left += one.sketch.width + GUTTER
    return sketch


def _column_widths(table: Table) -> list[float]:
    """Numbers get what they need. Text shares the rest, the narrowest first."""
    wanted = []
    for place, title in enumerate(table.titles):
        words = [title] if len(title) < 11 or not table.is_number[place] else title.split()
        texts = [*map(SMALL_MUTED.width, words), *(_CELL.width(row[place]) for row in table.rows)]
        least = min(SMALL_MUTED.width(title) * 0.62, 70)  # so that a long title takes two lines
        wanted.append(max(*texts, least) + 1)
    room = WIDTH - _CELL_GAP * (len(wanted) - 1)
    if sum(wanted) <= room:
        spare = room - sum(wanted)
        return [width + spare / len(wanted) for width in wanted]
    texts_at = sorted(
        (place for place, is_number in enumerate(table.is_number) if not is_number), key=wanted.__getitem__
    )
    room -= sum(width for width, is_number in zip(wanted, table.is_number, strict=True) if is_number)
    for done, place in enumerate(texts_at):
        wanted[place] = max(min(wanted[place], room / (len(texts_at) - done)), 40)
        room -= wanted[place]
    return wanted


def _row(
    table: Table, widths: list[float], cells: Sequence[str], detail: str = "", *, is_header: bool = False
) -> Sketch:
    sketch, left, style = Sketch(WIDTH, 0), 0.0, SMALL_MUTED if is_header else _CELL
    wrapped = [style.wrap(cell, width, 6) for cell, width in zip(cells, widths, strict=True)]
    for lines, width, is_number in zip(wrapped, widths, table.is_number, strict=True):
        top = 3 + is_header * (max(map(len, wrapped)) - len(lines)) * style.leading
        bottom = sketch.write(left + width * is_number, top, lines, style, is_number)
        sketch.height, left = max(sketch.height, bottom + 3), left + width + _CELL_GAP
    if detail:
        sketch.height = sketch.write(0, sketch.height - 4, _DETAIL.wrap(detail, WIDTH, 3), _DETAIL) + 3
    sketch.add(
        Line(
            [(0, sketch.height), (WIDTH, sketch.height)],
            LIGHT.outline if is_header else LIGHT.border,
            0.7 if is_header else 0.4,
        )
    )
    return sketch


def _table(table: Table) -> Iterator[_Strip]:
    widths = _column_widths(table)
    header = _row(table, widths, table.titles, is_header=True)
    yield _Strip(header, 3, holds_next=True)
    for place, cells in enumerate(table.rows):
        row = _row(table, widths, cells, table.details[place] if table.details else "")
        yield _Strip(row, 0, len(table.rows) > 1 and place in (0, len(table.rows) - 2), header)
    if table.note:
        yield from _lines(table.note, SMALL_MUTED, 4)


def _strips(block: Block) -> Iterator[_Strip]:
    match block:
        case Heading():
            yield _Strip(_text(_HEADING.wrap(block.text, WIDTH), _HEADING), 16, holds_next=True)
        case Paragraph():
            yield from _lines(block.text, MUTED if block.is_muted else BODY, 8)
        case Bullets():
            for item in block.items:
                first, *others = _lines(item, BODY, 4, left=11)
                first.sketch.add(Dots([(3, BODY.leading / 2 + 0.4)], LIGHT.accent, 1.4))
                yield from (first, *others)
        case Callout():
            yield _Strip(_callout(block), 9)
        case Tiles():
            yield _Strip(_tiles(block), 11 if block.is_leading else 6)
        case Figures():
            yield _Strip(_figures(block), 14)
        case Table():
            yield from _table(block)


def _height(strips: Sequence[_Strip]) -> float:
    return sum(one.gap + one.sketch.height for one in strips)


def _all_strips(blocks: Sequence[Block]) -> list[_Strip]:
    """A sentence stays with the chart or the table that it introduces, and a table with its note."""
    strips: list[_Strip] = []
    for before, block, following in zip([None, *blocks], blocks, [*blocks[1:], None], strict=False):
        introduces = (
            isinstance(before, Heading)
            and isinstance(block, Paragraph)
            and isinstance(following, Figures | Table)
        )
        strips += (replace(one, holds_next=one.holds_next or introduces) for one in _strips(block))
    return strips


def _fitted(report: Report) -> tuple[Report, list[_Strip]]:
    """With as many rows of its last table as the first page holds, and that page's strips."""
    table = report.last_table
    for rows in range(min(table.lead or 1, len(table.rows)) if table else 1, 0, -1):
        divided = report.divided(rows)
        if _height(summary := [_title(report), *_all_strips(divided.summary)]) <= _BOTTOM - _TOP:
            break
    return divided, summary


def _flow(strips: Sequence[_Strip], bottom: float, spacing: float = 1) -> list[tuple[Sketch, float]]:
    """Each page, and how far down it is filled."""
    pages, top = [(Sketch(PAGE_WIDTH, PAGE_HEIGHT), _TOP)], _TOP
    for place, strip in enumerate(strips):
        last = place
        while strips[last].holds_next and last + 1 < len(strips):
            last += 1
        together = sum(one.gap * spacing + one.sketch.height for one in strips[place : last + 1])
        if top + together > bottom and top > _TOP and not (place and strips[place - 1].holds_next):
            pages.append((Sketch(PAGE_WIDTH, PAGE_HEIGHT), top := _TOP))
            if strip.header:
                pages[-1][0].add(Inset(_LEFT, top, strip.header))
                top += strip.header.height
        top += strip.gap * spacing * (top > _TOP)
        pages[-1][0].add(Inset(_LEFT, top, strip.sketch))
        pages[-1] = pages[-1][0], (top := top + strip.sketch.height)
    return pages


def _balanced(strips: Sequence[_Strip]) -> list[Sketch]:
    """A last page that would be nearly blank is saved by tighter spacing, or else filled from those before."""
    usual = _flow(strips, _BOTTOM)
    tries = [usual, *(_flow(strips, _BOTTOM, spacing) for spacing in (0.8, 0.6))]
    tries += [_flow(strips, _BOTTOM - less) for less in range(40, 281, 40)]
    least = _TOP + _LEAST_FILLED * (_BOTTOM - _TOP)
    best = next((one for one in tries if len(one) <= len(usual) and one[-1][1] >= least), usual)
    return [page for page, _ in best]


def paginate(report: Report) -> list[Sketch]:
    report, summary = _fitted(report)
    details = _all_strips(report.details)
    # A summary that overflows, or leaves half its page free, runs straight on into the details.
    has_own_page = 0.6 < _height(summary) / (_BOTTOM - _TOP) <= 1
    pages = (
        [_flow(summary, _BOTTOM)[0][0], *_balanced(details)]
        if has_own_page
        else _balanced([*summary, *details])
    )
    for number, page in enumerate(pages, start=1):
        name = f"{report.kind}: {report.title}"
        name = name if SMALL_MUTED.width(name) < WIDTH - 70 else f"{report.kind}, {report.day}"
        page.add(
            Line([(_LEFT, 800), (_LEFT + WIDTH, 800)], LIGHT.border),
            Label(_LEFT, 810, name, SMALL_MUTED),
            Label(_LEFT + WIDTH, 810, f"{number} of {len(pages)}", SMALL_MUTED, 1),
        )
    return pages
