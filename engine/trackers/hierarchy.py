"""Sub-tasks, stories and epics. Whatever the level, every hour counts once."""

from collections.abc import Callable
from enum import StrEnum

import numpy as np

from engine.cases.statuses import status_meanings
from engine.errors import counted, quoted
from engine.runtime.arrays import Bools, Floats, Ints
from engine.tables.options import Kind, ReadOptions
from engine.trackers.grid import Grid
from engine.vocabulary import cell_meanings

NONE = -1
_DEEPEST = 32  # beyond which parents are taken to go round in a circle
_TIME_FIELDS = ("spent", "spent_total", "estimate", "estimate_total")


class Level(StrEnum):
    """What counts as one piece of work."""

    SUBTASKS = "subtasks"
    STORIES = "stories"
    EPICS = "epics"


def _parents(grid: Grid, *fields: str) -> Ints:
    """The row of each row's parent, if that is in the table. Redmine writes it as "Bug #12: Its title"."""
    parents, row_of = np.full(len(grid), NONE), dict[str, int]()
    names = grid.filled(grid.fields.all(*fields))
    for name in grid.fields.all("key") if names else ():
        row_of = dict(zip(grid.keys(name), range(len(grid)), strict=True)) | row_of
    row_of.pop("", None)
    for name in names:
        keys = (key.partition("#")[2].partition(":")[0] or key for key in grid.keys(name))
        parents = np.where(parents == NONE, [row_of.get(key, NONE) for key in keys], parents)
    return np.where(parents == np.arange(len(grid)), NONE, parents)


def _rows_that_mean(grid: Grid, field: str, meaning: str, meanings: Callable[[str], frozenset[str]]) -> Bools:
    name = grid.fields.first(field)
    texts = grid.texts(name) if name else np.full(len(grid), "")
    found = {text: meaning in meanings(text) for text in set(texts)}
    return np.array([found[text] for text in texts], dtype=bool)


def _tops(parents: Ints) -> Ints:
    tops = np.arange(len(parents))
    for _ in range(_DEEPEST):
        tops = np.where(parents[tops] == NONE, tops, parents[tops])
    return np.where(parents[tops] == NONE, tops, np.arange(len(parents)))


def _summed(numbers: Floats, tops: Ints) -> Floats:
    sums, counts = (
        np.bincount(tops, part, len(tops)) for part in (np.nan_to_num(numbers), ~np.isnan(numbers))
    )
    return np.where(counts > 0, sums, np.nan)


def has_levels(grid: Grid) -> bool:
    return bool((_parents(grid, "parent", "epic") != NONE).any())


def roll_up(grid: Grid, level: Level, options: ReadOptions, *, is_planned: bool) -> dict[str, str]:
    """Returns, by key, where each folded item went. Sub-tasks whose parent is not in the table stay as they are."""
    if level is Level.SUBTASKS:
        return {}
    fields, parents = grid.fields, _parents(grid, "parent", "epic")
    points = {
        name: grid.read(name, Kind.NUMBER, options, asks=False).values.to_numpy()
        for name in grid.filled(fields.all("points", "bare_estimate"))
    }
    spent = [name for name in fields.all("spent", "spent_total") if name in grid.numbers]
    is_folded, is_epic = parents != NONE, _rows_that_mean(grid, "type", "epic", cell_meanings)
    if level is Level.STORIES:
        is_folded &= ~is_epic[parents] & ~_rows_that_mean(grid, "type", "story", cell_meanings)
        if not is_planned and not any((grid.floats(name) > 0).any() for name in spent):
            is_folded &= ~np.any([np.zeros(len(grid)), *(one > 0 for one in points.values())], axis=0)
        # What stands above a story is no story, whatever it is called.
        is_epic[parents[(parents != NONE) & _rows_that_mean(grid, "type", "story", cell_meanings)]] = True
        is_folded &= ~is_epic[parents]
    if is_planned:  # every other row was asked for
        is_folded &= _rows_that_mean(grid, "status", "unfinished", status_meanings)[parents]
    tops = _tops(np.where(is_folded, parents, NONE))
    is_folded = tops != np.arange(len(grid))
    # The tracker's own sum also covers sub-tasks that were not exported. Above a story, it covers the stories too.
    has_own_rows = np.isin(np.arange(len(grid)), tops[parents[(parents != NONE) & ~is_folded]])
    for field in ("spent", "estimate"):
        total = next((name for name in fields.all(f"{field}_total") if name in grid.numbers), None)
        for name in [name for name in fields.all(field) if name in grid.numbers][:1]:
            sums = _summed(grid.floats(name), tops)
            if total and grid.units[total] == grid.units[name]:
                sums = np.where(has_own_rows, sums, np.fmax(sums, grid.floats(total)))
                if (
                    field == "spent"
                    and (more := np.nansum(sums[~is_folded]) - np.nansum(grid.floats(name))) > 0.1
                ):
                    amount = f"{more:,.1f} {grid.units[name]}"
                    grid.notes.append(f"{quoted(total)} adds {amount} from sub-tasks that were not exported.")
            grid.put_numbers(name, sums, grid.units[name])
    others = (
        name for name in grid.numbers.intersection(grid.columns) if name not in fields.all(*_TIME_FIELDS)
    )
    for name in list(others):
        grid.put_numbers(name, _summed(grid.floats(name), tops), grid.units[name])
    for name, own in points.items():
        sums = _summed(own, tops)
        grid.columns[name] = np.where(np.isnan(own) & (sums > 0), sums.astype(object), grid.columns[name])
    keys = map(grid.keys, fields.all("key"))
    went = {
        key: top for own in keys for key, top in zip(own[is_folded], own[tops[is_folded]], strict=True) if key
    }
    if is_folded.any():
        into = "stories" if level is Level.STORIES else "epics"
        grid.notes.append(f"Counted {counted(int(is_folded.sum()), 'item')} in their {into}.")
        grid.keep_rows(~is_folded)
    return went
