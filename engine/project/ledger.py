"""Committed estimates, frozen as they were, and how they turned out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
from msgspec import Struct

from engine.project.estimate import Estimate, Range
from engine.project.planned import PlannedProject, Positive
from engine.recipe import Recipe
from engine.tables.labels import as_text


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
    actual: Positive | None = None

    def __post_init__(self) -> None:
        if self.estimate.range is None:
            raise ValueError("a committed estimate must have a range")

    @property
    def standing(self) -> tuple[float, Range]:
        effort, spread = self.estimate.standing(self.planned.override)
        assert spread is not None
        return effort, spread

    @property
    def held(self) -> bool | None:
        spread = self.standing[1]
        return None if self.actual is None else spread.at(0.1) <= self.actual <= spread.at(0.9)


@dataclass(frozen=True)
class TrackRecord:
    finished: int
    held: int
    bias: float  # the typical actual over the committed figure, less 1
    typical_error: float


def track_record(ledger: Sequence[Commitment]) -> TrackRecord | None:
    finished = [(one.actual, one.standing[0], bool(one.held)) for one in ledger if one.actual is not None]
    if not finished:
        return None
    actual, committed, held = np.array(finished).T
    bias = np.exp(np.median(np.log(actual / committed))) - 1
    return TrackRecord(
        len(finished), int(held.sum()), float(bias), float(np.median(np.abs(committed / actual - 1)))
    )


def ledger_table(ledger: Sequence[Commitment]) -> pd.DataFrame:
    rows = [
        (
            one.planned.name,
            pd.Timestamp(one.day),
            one.estimate.effort,
            one.planned.override.effort if one.planned.override else np.nan,
            one.standing[1].at(0.1),
            one.standing[1].at(0.9),
            one.actual or np.nan,
            {None: "", True: "yes", False: "no"}[one.held],
            one.unit,
            one.recipe_name,
            "; ".join(f"{name} = {as_text(value)}" for name, value in one.planned.likely_inputs.items()),
        )
        for one in ledger
    ]
    columns = [
        "Project",
        "Committed",
        "Estimate",
        "Override",
        "From",
        "To",
        "Actual",
        "In range",
        "Unit",
        "Recipe",
        "Inputs",
    ]
    return pd.DataFrame(rows, columns=columns)
