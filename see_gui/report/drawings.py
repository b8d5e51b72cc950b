"""The reports' charts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date

import numpy as np

from engine.analyses.productivity import Productivity
from engine.estimation.backlog import Backlog
from engine.estimation.outlook import JOINT_LEVEL, Odds, Outlook
from engine.estimation.portfolio import Portfolio
from engine.estimation.what_if import Response
from engine.project.estimate import Estimate, Range
from engine.runtime.arrays import Floats
from see_gui.charts.drivers import driver_effect, driver_name
from see_gui.core import formats, odds_sentences
from see_gui.core.spelling import Spelling
from see_gui.core.theme import LIGHT
from see_gui.report.blocks import HALF, WIDTH, Figure
from see_gui.report.plot import Plot, Scale
from see_gui.report.sketch import SMALL, SMALL_MUTED, Box, Dots, Label, Line, Sketch

_BLUE, _ORANGE, _GREEN, _PINK = LIGHT.series[:4]
_PALE = "#b9d7ea"
_HEIGHT, _DOTS, _MOST_RISKS = 160, 500, 6
_CHANCES = np.arange(2, 97) / 100


def _chance_curve(
    width: float,
    scale: Scale,
    values: Floats,
    write: Callable[[float], str],
    limits: Sequence[tuple[str, float | None]],
) -> Plot:
    """`values` are those at `_CHANCES`. A limit far outside them is left to the text."""
    drawn = [
        (name, limit, colour)
        for (name, limit), colour in zip(limits, (_ORANGE, _PINK), strict=False)
        if limit and values[0] / 4 < limit < values[-1] * 2
    ]
    ends = [scale.low, scale.high, *(limit * factor for _, limit, _ in drawn for factor in (0.95, 1.05))]
    chances = Scale("Chance", 0, 1, write=formats.percent, least_step=0.2)
    plot = Plot.with_axes(
        width,
        _HEIGHT,
        replace(scale, low=min(ends), high=max(ends)),
        chances,
        [(colour, name) for name, _, colour in drawn],
    )
    for _, limit, colour in drawn:
        plot.line([limit] * 2, [0, 1], colour, 1, is_dashed=True)
    plot.line(values, _CHANCES, _BLUE)
    for name, chance in (("50/50", 0.5), ("P80", 0.8)):
        plot.mark(float(np.interp(chance, _CHANCES, values)), chance, f"{name}: {write(chance)}")
    return plot


def budget_curve(
    spread: Range,
    unit: str,
    budget: float | None,
    override: float | None = None,
    width: float = HALF,
    digits: int | None = None,
) -> Figure:
    values = spread.outcomes(_CHANCES)
    scale, limits = (
        Scale.around(formats.with_unit("Budget", unit), values),
        [("Budget", budget), ("Override", override)],
    )
    plot = _chance_curve(
        width, scale, values, lambda chance: formats.short(spread.at(chance), digits=digits), limits
    )
    return Figure("Chance that a budget is enough", plot.sketch)


def finish_curve(backlog: Backlog, due: date | None, width: float = WIDTH) -> Figure:
    due_weeks = (due - backlog.start).days / 7 if due else None
    weeks = np.quantile(backlog.weeks, _CHANCES)
    scale = Scale.around(f"Weeks from {formats.day(backlog.start)}", weeks, may_be_log=False)
    plot = _chance_curve(
        width, scale, weeks, lambda chance: formats.day(backlog.finish(chance)), [("Due date", due_weeks)]
    )
    return Figure("Chance that all of it is done", plot.sketch)


def joint_cloud(outlook: Outlook, odds: Odds, unit: str) -> Figure:
    assert outlook.durations is not None
    ends, frontier, balanced = np.array([0.005, 0.995]), outlook.frontier(), outlook.balanced()
    budget, deadline = (
        balanced if odds.budget is None and odds.deadline is None else (odds.budget, odds.deadline)
    )
    x = Scale.around(formats.with_unit("Duration", outlook.scale.label), outlook.durations.outcomes(ends))
    y = Scale.around(formats.with_unit(odds_sentences.quantity(unit), unit), outlook.efforts.outcomes(ends))
    plot = Plot.with_axes(HALF, _HEIGHT, x, y, [(_GREEN, f"{formats.percent(JOINT_LEVEL)} chance of both")])
    efforts, durations = outlook.outcomes()[:, :_DOTS]
    is_shown = (efforts > y.low) & (efforts < y.high) & (durations > x.low) & (durations < x.high)
    is_inside = (efforts <= (budget or np.inf)) & (durations <= (np.inf if deadline is None else deadline))
    for chosen, colour in ((is_shown & ~is_inside, LIGHT.faint), (is_shown & is_inside, _BLUE)):
        plot.dots(durations[chosen], efforts[chosen], colour, 1.1, 0.6)
    plot.line(frontier[1], frontier[0], _GREEN)
    if budget and y.low < budget < y.high:
        plot.line([x.low, x.high], [budget] * 2, _ORANGE, 1, is_dashed=True)
    if deadline and x.low < deadline < x.high:
        plot.line([deadline] * 2, [y.low, y.high], _ORANGE, 1, is_dashed=True)
    return Figure("Budget and deadline together", plot.sketch)


def drivers(estimate: Estimate, spelling: Spelling, width: float) -> Figure:
    steps, unit = estimate.drivers, spelling.cases.unit
    texts = [
        formats.short(steps[0].before),
        *(driver_effect(one, estimate.drivers_multiply) for one in steps),
        formats.short(steps[-1].after),
    ]
    spans = [(steps[0].before,) * 2, *((one.before, one.after) for one in steps), (steps[-1].after,) * 2]
    scale = Scale.around(
        formats.with_unit(odds_sentences.quantity(unit), unit), spans, may_be_log=estimate.drivers_multiply
    )
    names = ["A typical project", *(driver_name(one, spelling) for one in steps), "This project"]
    plot, rows = Plot.with_rows(
        width, names, scale, (0, max(map(SMALL.width, texts)) + 6), _HEIGHT * (width < WIDTH)
    )
    for place, ((before, after), row, text) in enumerate(zip(spans, rows, texts, strict=True)):
        if place:
            plot.sketch.add(
                Line([(float(plot.x(before)), level) for level in (rows[place - 1], row)], LIGHT.outline)
            )
        if place in (0, len(rows) - 1):
            plot.sketch.add(Dots([(float(plot.x(after)), row)], LIGHT.text))
        else:
            plot.bar(before, after, row, _ORANGE if after > before else _BLUE)
        plot.sketch.add(Label(float(plot.x(max(before, after))) + 6, row, text))
    return Figure("Why this number", plot.sketch)


def tornado(responses: Sequence[Response], effort: float, spelling: Spelling) -> Figure:
    responses = sorted(responses, key=lambda one: one.efforts.min() / one.efforts.max())
    ends = [one.ends for one in responses]
    texts = [
        [SMALL_MUTED.wrap(spelling(one.name, value), 95, 2) for value, _ in one.ends] for one in responses
    ]
    left, right = (max(SMALL.width(line) for pair in texts for line in pair[side]) + 5 for side in (0, 1))
    scale = Scale.around(
        formats.with_unit("Estimate", spelling.cases.unit),
        [effort, *(one for pair in ends for _, one in pair)],
    )
    is_tall = any(len(lines) > 1 for pair in texts for lines in pair)
    plot, rows = Plot.with_rows(
        WIDTH,
        [formats.readable(one.name) for one in responses],
        scale,
        (left, right),
        (29 + 24 * len(ends)) * is_tall,
    )
    for ((_, low), (_, high)), row, pair in zip(ends, rows, texts, strict=True):
        middle = min(max(effort, low), high)
        plot.bar(low, middle, row, _BLUE)
        plot.bar(middle, high, row, _ORANGE)
        for lines, place, align in ((pair[0], plot.x(low) - 4, 1), (pair[1], plot.x(high) + 4, 0)):
            plot.sketch.write(float(place), row - len(lines) * SMALL.leading / 2, lines, SMALL_MUTED, align)
    plot.sketch.add(Line([(float(plot.x(effort)), level) for level in (0, plot.bottom)], LIGHT.text))
    return Figure("What each input could change", plot.sketch)


def risk_shares(portfolio: Portfolio) -> Figure:
    """Each name stands above its bar, where even a long one has room."""
    assert portfolio.totals is not None
    shares, sketch, top = portfolio.totals.risk_shares, Sketch(HALF, _HEIGHT), 0.0
    leading = np.argsort(-shares, kind="stable")[: _MOST_RISKS - (len(shares) > _MOST_RISKS)]
    bars = [(portfolio.counted[place].planned.name, shares[place], _BLUE) for place in leading]
    if len(leading) < len(shares):
        others = f"The other {formats.number(len(shares) - len(leading))} together"
        bars.append((others, 1 - shares[leading].sum(), LIGHT.outline))
    for name, share, colour in bars:
        top = sketch.write(0, top, SMALL.wrap(name, HALF, 3), SMALL)
        length = (HALF - 30) * share / max(one for _, one, _ in bars)
        sketch.add(
            Box(0, top + 1, length, 7, colour, 1),
            Label(length + 4, top + 4.5, formats.percent(share), SMALL_MUTED),
        )
        top += 14
    sketch.height = max(top, _HEIGHT)
    return Figure("Share of the risk in the total", sketch)


def project_ranges(outlooks: Sequence[Outlook], unit: str) -> Figure:
    ends = [(one.efforts.at(0.1), one.efforts.at(0.9)) for one in outlooks]
    texts = [formats.span(low, high) for low, high in ends]
    scale = Scale.around(formats.with_unit(odds_sentences.quantity(unit), unit), ends)
    plot, rows = Plot.with_rows(
        WIDTH, [one.planned.name for one in outlooks], scale, (0, max(map(SMALL.width, texts)) + 6)
    )
    for one, (low, high), row, text in zip(outlooks, ends, rows, texts, strict=True):
        plot.bar(low, high, row, _PALE, 7)
        plot.sketch.add(
            Dots([(float(plot.x(one.estimate.effort)), row)], _BLUE),
            Label(float(plot.x(high)) + 5, row, text, SMALL_MUTED),
        )
    return Figure("Each project's 50/50 figure, within its 80% range", plot.sketch)


def productivity(found: Productivity, unit: str) -> Figure:
    years, low, median, high = np.array(
        [(one.year, one.low, one.median, one.high) for one in found.years], dtype=float
    ).T
    x = Scale("Year", years[0] - 0.5, years[-1] + 0.5, write=lambda year: f"{year:.0f}", least_step=1)
    plot = Plot.with_axes(
        WIDTH,
        140,
        x,
        Scale(unit, 0, 1.05 * high.max()),
        [(_BLUE, "Median"), (_PALE, "Middle half of the projects")],
    )
    for year, first, last in zip(years, low, high, strict=True):
        plot.line([year] * 2, [first, last], _PALE, min(9, 300 / (np.ptp(years) + 1)))
    plot.line(years, median, _BLUE)
    plot.dots(years, median, _BLUE)
    return Figure(odds_sentences.rate_title(found, unit), plot.sketch)
