"""Committed estimates, frozen as they were, and how they turned out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from msgspec import Struct
from msgspec.structs import replace

from engine.cases.casebase import CaseBase
from engine.cases.schema import Role
from engine.cases.targets import DURATION, EFFORT, TARGETS, Target
from engine.project.estimate import Estimate, Range
from engine.project.planned import FinishedProject, PlannedProject, Positive
from engine.recipe import Recipe
from engine.tables.labels import as_text
from engine.tables.options import Kind
from engine.units import effort_label


class Commitment(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    day: date
    planned: PlannedProject
    estimate: Estimate
    unit: str
    recipe: Recipe
    recipe_name: str
    seed: int
    fingerprint: str
    version: str
    override_moved_range: bool = False  # as it did in the first release, whose figures stay as they were
    # These follow the case base; the figures above never change.
    column: str = ""  # the one that was estimated
    case: int | None = None  # the id of the case that the project became
    actual: Positive | None = None
    voided: str = ""  # why it does not count

    @property
    def target(self) -> str:
        return self.estimate.target

    @property
    def is_open(self) -> bool:
        return self.case is None and self.actual is None and not self.voided

    def __post_init__(self) -> None:
        if self.target not in TARGETS:
            raise ValueError(f"there is no target {self.target!r}")
        if self.estimate.range is None:
            raise ValueError("a committed estimate must have a range")

    @property
    def standing(self) -> tuple[float, Range]:
        effort, spread = self.estimate.standing(self.planned.override)
        assert spread is not None
        return effort, spread.scaled(effort / self.estimate.effort) if self.override_moved_range else spread

    @property
    def unit_label(self) -> str:
        return effort_label(self.unit) if self.target == EFFORT.name else self.unit

    @property
    def held(self) -> bool | None:
        spread = self.standing[1]
        return None if self.actual is None else spread.at(0.1) <= self.actual <= spread.at(0.9)


def following(ledger: tuple[Commitment, ...], cases: CaseBase) -> tuple[Commitment, ...]:
    """Each actual as the case base has it now. That of a deleted row or column stays as it last was."""

    def current(entry: Commitment, row: int) -> Commitment:
        if row < 0 or entry.column not in cases.frame:
            return entry
        column = cases.column(entry.column)
        if column.kind is Kind.NUMBER:
            actual = float(cases.frame[entry.column].iloc[row])
        elif column.role is Role.DURATION:  # the date on which it ended
            actual = float(cases.for_target(DURATION).effort[row])
        else:
            return entry
        return replace(entry, actual=actual if 0 < actual < 1e100 else None)

    rows = cases.rows_of([-1 if entry.case is None else entry.case for entry in ledger])
    updated = tuple(map(current, ledger, rows.tolist(), strict=True))
    return ledger if updated == ledger else updated


def ran(ratio: float) -> str:
    """Actual over committed, in words."""
    share = f"{abs(ratio - 1):.0%}"
    return "as committed" if share == "0%" else f"{share} {'over' if ratio > 1 else 'under'}"


@dataclass(frozen=True)
class TrackRecord:
    finished: int
    held: int
    ratio: float  # the typical actual over the committed figure
    typical_error: float


def track_record(ledger: Sequence[Commitment], target: Target = EFFORT) -> TrackRecord | None:
    finished = [
        (one.actual, one.standing[0], bool(one.held))
        for one in ledger
        if one.actual and not one.voided and one.target == target.name
    ]
    if not finished:
        return None
    actual, committed, held = np.array(finished).T
    ratio = np.exp(np.median(np.log(actual / committed)))
    return TrackRecord(
        len(finished), int(held.sum()), float(ratio), float(np.median(np.abs(committed / actual - 1)))
    )


def _inputs(planned: PlannedProject) -> str:
    return "; ".join(f"{name} = {as_text(value)}" for name, value in planned.inputs.items())


def _remarks(planned: PlannedProject, scenarios: Sequence[PlannedProject]) -> dict[str, object]:
    return {
        "Override": planned.override.effort if planned.override else np.nan,
        "Why overridden": planned.override.reason if planned.override else "",
        "Notes": planned.notes,
        "Scenarios": " | ".join(f"{one.name}: {_inputs(one)} {one.notes}".strip() for one in scenarios),
        "Inputs": _inputs(planned),
    }


_COLUMNS = (
    "Project,Of,Committed,Estimate,Override,From,To,Actual,Ran,In range,Voided,Why overridden,"
    "Notes,Scenarios,Unit,Recipe,Inputs"
)


def ledger_table(
    ledger: Sequence[Commitment], finished: Sequence[FinishedProject], cases: CaseBase
) -> pd.DataFrame:
    """A row for each entry, in order; then one for each finished project that was not committed as it ended."""
    ended, rows = {one.case: one for one in finished}, []
    has_durations = any(entry.target == DURATION.name for entry in ledger)
    for entry in ledger:
        end, (effort, spread) = ended.get(-1 if entry.case is None else entry.case), entry.standing
        rows.append(
            {
                "Project": entry.planned.name,
                "Of": TARGETS[entry.target].title if has_durations else "",
                "Committed": pd.Timestamp(entry.day),
                "Estimate": entry.estimate.effort,
                "From": spread.at(0.1),
                "To": spread.at(0.9),
                "Actual": entry.actual or np.nan,
                "Ran": ran(entry.actual / effort) if entry.actual else "",
                "In range": {None: "", True: "yes", False: "no"}[entry.held],
                "Voided": entry.voided,
                "Unit": entry.unit_label,
                "Recipe": entry.recipe_name,
                **_remarks(entry.planned, end.scenarios if end else ()),
                **({"Notes": end.planned.notes} if end and end.planned.notes else {}),
            }
        )
    shown = {(entry.case, entry.planned.override) for entry in ledger}
    for one, row in zip(finished, cases.rows_of([one.case for one in finished]), strict=True):
        is_remarkable = one.planned.notes or one.planned.override or one.scenarios
        if is_remarkable and (one.case, one.planned.override) not in shown:
            column = cases.target_column  # as it was recorded, like the others, whatever the price index
            actual = cases.frame[column.name].iloc[row] if column and row >= 0 else np.nan
            rows.append(
                {
                    "Project": one.planned.name,
                    "Actual": actual,
                    "Unit": cases.unit,
                    **_remarks(one.planned, one.scenarios),
                }
            )
    return pd.DataFrame(rows, columns=_COLUMNS.split(","))
