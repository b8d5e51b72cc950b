"""Which of a table's columns are columns that exist already."""

import re
from collections.abc import Callable, Hashable, Sequence

from engine.tables.labels import match_key
from engine.tables.options import KnownColumn, ReadOptions
from engine.units import TIME, Clock, Unit, clock_of, split_heading
from engine.vocabulary import mentions, says_only, terms

_BRACKETED = re.compile(r"\(.*\)|\[.*\]")


def expected_headings(options: ReadOptions) -> list[str]:
    return [*options.kinds, *(name for one in options.known for name in (one.name, one.heading) if name)]


def _without_brackets(name: str) -> str:
    return match_key(_BRACKETED.sub("", name) or name)


def _apart_from_unit(name: str) -> Hashable:
    """ "Effort (days)" and "effort_hours" are one thing, and so are "KLOC" and "LOC"."""
    subject, unit = split_heading(name)
    return subject or (unit and (unit.dimension, clock_of(name))) or name


def _measure_the_same(name: str, other: str) -> bool:
    """ "Size (FP)" is "Size" but not "Size (KLOC)", and "Size (new)" is not "Size (changed)"."""
    units: list[Unit | None] = [split_heading(one)[1] for one in (name, other)]
    if units[0] and units[1]:
        is_alike = units[0].dimension == units[1].dimension or not (units[0].base and units[1].base)
        return is_alike and _apart_from_unit(name) == _apart_from_unit(other)
    is_bare = _without_brackets(name) in (match_key(name), match_key(other))
    return is_bare or (any(units) and _apart_from_unit(name) == _apart_from_unit(other))


def _succeeds(heading: str, column: KnownColumn) -> bool:
    """Rows are of no use without their name or effort, so "Actual hours" may stand in for "Effort (h)"."""
    if column.is_name:
        names = (heading, column.heading or column.name)
        return all(terms(name) and says_only(name, "title", "thing") for name in names) and any(
            mentions(name, "title") for name in names
        )
    subject, unit = split_heading(heading)
    if not (column.is_effort and unit and column.unit and unit.dimension == column.unit.dimension == TIME):
        return False
    is_work = mentions(heading, "effort") or unit.base == "hours" or unit.clock is Clock.WORK
    return is_work and says_only(" ".join(subject), "effort", "actual", "recorded", "total", "thing")


def match_columns(headings: Sequence[str], known: Sequence[KnownColumn]) -> dict[str, KnownColumn]:
    """By heading, whatever its case, position or unit. A renamed column also goes by the heading that it had."""
    matched: dict[str, KnownColumn] = {}
    keys: tuple[Callable[[str], Hashable], ...] = (str, match_key, _apart_from_unit, _without_brackets)
    for key in keys if known else ():
        for attribute in ("heading", "name"):
            theirs = {key(heading): heading for heading in reversed(headings) if heading not in matched}
            taken = {one.name for one in matched.values()}
            for column in (one for one in known if one.name not in taken and getattr(one, attribute)):
                name = getattr(column, attribute)
                heading = theirs.get(key(name))
                if heading and (key in (str, match_key) or _measure_the_same(name, heading)):
                    matched[theirs.pop(key(name))] = column
    taken = {one.name for one in matched.values()}
    for column in (one for one in known if matched and one.name not in taken):
        successors = [
            heading for heading in headings if heading not in matched and _succeeds(heading, column)
        ]
        if len(successors) == 1:
            matched[successors[0]] = column
    return matched


def is_reworded(heading: str, column: KnownColumn) -> bool:
    """Whether a heading matched this column only by what it means."""
    keys = (match_key, _apart_from_unit, _without_brackets)
    return all(key(heading) != key(name) for key in keys for name in (column.name, column.heading) if name)


def namesake(heading: str, known: Sequence[KnownColumn]) -> KnownColumn | None:
    """The column that an unmatched heading would be, but for a unit that cannot be converted."""
    subject, unit = split_heading(heading)
    return next(
        (one for one in known if subject and unit and one.unit and split_heading(one.name)[0] == subject),
        None,
    )
