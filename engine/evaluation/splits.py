"""Ways to divide cases into those that train and those that test. A group is never divided."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from engine.cases.casebase import CaseBase
from engine.cases.cells import as_numbers
from engine.cases.filters import RowFilter
from engine.cases.schema import Role
from engine.errors import InputError, quoted
from engine.features.folds import fold_numbers
from engine.features.history import FEWEST_CASES
from engine.runtime.arrays import Bools, Floats, Ints
from engine.tables.options import Kind

Scheme = Literal["k-fold", "leave-one-out", "hold-out", "condition", "time"]
MOST_LEFT_OUT = 2_000


class Protocol(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    scheme: Scheme = "k-fold"
    folds: Annotated[int, Meta(ge=2, le=100)] = 5  # in time order: how often the model is refitted
    repeats: Annotated[int, Meta(ge=1, le=100)] = 3
    test_share: Annotated[float, Meta(gt=0, lt=1)] = 0.3  # for hold-out and time order
    train_on: RowFilter | None = None
    order_by: str | None = None  # None takes the date column

    def describe(self) -> str:
        again = f", {self.repeats} times" if self.repeats > 1 else ""
        return {
            "k-fold": f"{self.folds}-fold cross-validation{again}",
            "leave-one-out": "leave-one-out",
            "hold-out": f"{self.test_share:.0%} held out{again}",
            "condition": f"training where {self.train_on.describe() if self.train_on else ''}",
            "time": f"the latest {self.test_share:.0%} by {self.order_by or 'date'}, in {self.folds} steps",
        }[self.scheme]


@dataclass(frozen=True, eq=False)
class Split:
    """Positions among the usable cases."""

    repeat: int
    train: Ints
    test: Ints


def _split(repeat: int, train: Bools, test: Bools, units: Ints) -> Split:
    """A group with cases on both sides is tested only."""
    return Split(repeat, np.flatnonzero(train & ~np.isin(units, units[test])), np.flatnonzero(test))


def _in_time_order(order: Floats, units: Ints, protocol: Protocol) -> list[Split]:
    """Each step trains on what came strictly before it. Cases without a date take no part."""
    known = np.sort(order[~np.isnan(order)])
    if not len(known):
        raise InputError("No case has a value to put it in order of time.")
    starts = np.linspace(1 - protocol.test_share, 1, protocol.folds + 1)[:-1]
    edges = [*np.unique(known[(starts * len(known) + 1e-9).astype(int)]), np.inf]
    return [
        _split(0, order < start, (order >= start) & (order < end), units) for start, end in pairwise(edges)
    ]


def _order_values(cases: CaseBase, protocol: Protocol) -> Floats:
    column = cases.column(protocol.order_by) if protocol.order_by else cases.with_role(Role.DATE)
    if column is None:
        raise InputError("Time order needs a column with the role of date, or another column to order by.")
    if column.kind not in (Kind.DATE, Kind.NUMBER, Kind.ORDERED):
        raise InputError(f"{quoted(column.name)} holds no dates or numbers, so it gives no order.")
    return as_numbers(cases.frame[column.name])[cases.usable]


def make_splits(cases: CaseBase, protocol: Protocol, seed: int) -> list[Split]:
    training = cases.training
    units = (
        np.arange(len(training.effort))
        if training.groups is None
        else np.unique(training.groups, return_inverse=True)[1]
    )
    count = int(units.max()) + 1
    splits = []
    if protocol.scheme == "k-fold":
        for repeat in range(protocol.repeats):
            folds = fold_numbers(units, protocol.folds, seed + repeat)
            splits += [_split(repeat, folds != fold, folds == fold, units) for fold in range(folds.max() + 1)]
    elif protocol.scheme == "leave-one-out":
        if count > MOST_LEFT_OUT:
            raise InputError(
                f"Leave-one-out is limited to {MOST_LEFT_OUT:,} cases; use k-fold for {count:,}."
            )
        splits = [_split(0, units != unit, units == unit, units) for unit in range(count)]
    elif protocol.scheme == "hold-out":
        for repeat in range(protocol.repeats):
            held = np.random.default_rng(seed + repeat).permutation(count)[
                : max(round(count * protocol.test_share), 1)
            ]
            splits.append(_split(repeat, np.ones(len(units), dtype=bool), np.isin(units, held), units))
    elif protocol.scheme == "condition":
        if protocol.train_on is None:
            raise InputError("A fixed split needs a condition that the training cases meet.")
        train = protocol.train_on.passes(cases.columns, cases.frame)[cases.usable]
        splits = [_split(0, train, ~train, units)]
    else:
        splits = _in_time_order(_order_values(cases, protocol), units, protocol)
        splits = [split for split in splits if len(split.train) >= FEWEST_CASES] or splits
    if any(len(split.train) < FEWEST_CASES or not len(split.test) for split in splits):
        raise InputError(
            f"Under {protocol.describe()}, the {len(units):,} usable cases leave fewer than {FEWEST_CASES} to "
            "train on, or none to test."
        )
    return splits


def quick_protocol(cases: CaseBase) -> Protocol:
    """Repeats steady the scores of a small history, and only cost time on a large one."""
    return Protocol(repeats=3 if cases.usable.sum() <= 300 else 1)
