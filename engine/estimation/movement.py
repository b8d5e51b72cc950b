"""How an import moved the estimates of planned projects."""

from dataclasses import dataclass

import pandas as pd

from engine.errors import counted, listed, quoted
from engine.estimation.forecaster import Forecaster
from engine.project.project import Project
from engine.runtime.memo import Memo
from engine.runtime.progress import SILENT, Progress
from engine.units import rounded

_NOTICEABLE, _HUGE = 0.005, 2.0


@dataclass(frozen=True)
class Movement:
    name: str
    before: float | None
    after: float
    committed: float | None  # the recipe's figure when the project was last committed

    def since(self, earlier: float | None) -> float | None:
        return self.after / earlier - 1 if earlier else None

    @property
    def has_moved(self) -> bool:
        return abs(self.since(self.before) or 0) >= _NOTICEABLE


def _estimates(project: Project, progress: Progress, memo: Memo) -> dict[str, float]:
    planned = [one for one in project.planned if (one.inputs or one.commitments) and not one.judgement]
    if project.cases.obstacle or not planned:
        return {}
    stored = {one.name: estimate.effort for one in planned if (estimate := project.current_estimate(one))}
    if len(stored) == len(planned):
        return stored
    forecaster = Forecaster.without_ranges(project, progress.part(0, 1), memo)
    return dict(
        zip((one.name for one in planned), forecaster.efforts(project, planned, progress), strict=True)
    )


def movements(before: Project, after: Project, progress: Progress = SILENT) -> list[Movement]:
    """Of the projects that are planned both before and after; the largest move first."""
    if not {one.name for one in before.planned if one.inputs or one.commitments} & {
        one.name for one in after.planned
    }:
        return []
    memo = Memo()  # an import often leaves the history as it was
    old, new = _estimates(before, progress.part(0, 0.5), memo), _estimates(after, progress.part(0.5, 1), memo)
    found = [
        Movement(
            one.name,
            old.get(one.name),
            new[one.name],
            entry.estimate.effort if (entry := after.last_commitment(one)) else None,
        )
        for one in after.planned
        if one.name in new and (one.name in old or one.commitments)
    ]
    return sorted(found, key=lambda one: -abs(one.since(one.before) or 0))


def _in_words(change: float) -> str:
    if change >= _HUGE:
        return f"up {rounded(1 + change, 2):,.15g} times"
    return "unchanged" if abs(change) < _NOTICEABLE else f"{'up' if change > 0 else 'down'} {abs(change):.0%}"


def _move(one: Movement) -> str:
    moved, change = _in_words(one.since(one.before) or 0), one.since(one.committed)
    committed = "" if change is None else _in_words(change)
    if committed == moved:
        return f"{quoted(one.name)} is {moved} since its commitment"
    return f"{quoted(one.name)} is {moved}" + f" ({committed} since its commitment)" * bool(committed)


def describe(found: list[Movement], most: int = 3) -> str:
    moved = [_move(one) for one in found if one.has_moved]
    if not moved:
        return "No planned estimate moved." if found else ""
    return f"{counted(len(moved), 'estimate')} moved: {listed(moved, most)}."


def movements_table(found: list[Movement]) -> pd.DataFrame:
    rows = [
        (one.name, one.before, one.after, one.since(one.before), one.committed, one.since(one.committed))
        for one in found
    ]
    table = pd.DataFrame(rows, columns=["Project", "Before", "Now", "Change", "Committed", "Since committed"])
    return table.astype(dict.fromkeys(table.columns[1:], float))
