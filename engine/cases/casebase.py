"""The table of past projects, as an immutable value. Edits are in `editing`."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import msgspec
import numpy as np
import pandas as pd

from engine.cases.cells import as_numbers, levels_of
from engine.cases.counters import serial_numbers
from engine.cases.durations import as_durations, duration_label
from engine.cases.filters import RowFilter
from engine.cases.own_estimate import find_own_estimate
from engine.cases.provenance import Provenance
from engine.cases.reasons import Reason
from engine.cases.schema import Column, Role
from engine.cases.targets import EFFORT, Target
from engine.errors import InputError, counted, quoted
from engine.features.direction import Direction
from engine.features.history import FEWEST_CASES, History, Work
from engine.features.kinds.text import with_prose
from engine.runtime.arrays import Bools, Floats, Ints, Objects
from engine.tables.labels import as_text, as_title
from engine.tables.options import Kind
from engine.units import effort_label, is_time
from engine.vocabulary.fields import WORDING, Fields

NO_EFFORT = "No effort, or not above zero"
NOTHING_FINISHED = "Nothing is finished, so there is nothing to learn from. Export the finished items too."


@dataclass(frozen=True, eq=False)
class Training:
    """The cases that estimates are made from."""

    features: pd.DataFrame
    effort: Floats
    groups: Ints | None
    rows: Ints  # where each case stands in the case base


@dataclass(frozen=True, eq=False)
class CaseBase:
    columns: tuple[Column, ...]
    frame: pd.DataFrame
    exclusions: Objects  # for each row, why the user or the import excluded it; "" if nobody did
    ids: Ints  # a number for each row that stays the same when other rows are deleted
    filters: tuple[RowFilter, ...] = ()
    source: str = ""
    is_synthetic: bool = False
    dismissed: frozenset[str] = frozenset()  # health findings that the user has answered
    prices: tuple[
        tuple[int, float], ...
    ] = ()  # a yearly index, which brings money to the latest year's prices
    provenance: Provenance = field(default_factory=Provenance)
    target: Target = EFFORT  # what `effort`, `unit`, `usable`, `training` and `history` are of

    def __len__(self) -> int:
        return len(self.frame)

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, name: str) -> Column:
        if name not in self._by_name:
            raise InputError(f"There is no column {quoted(name)}.")
        return self._by_name[name]

    def with_role(self, role: Role) -> Column | None:
        return next((column for column in self.columns if column.role is role), None)

    @cached_property
    def fields(self) -> Fields:
        """Which of a tracker's fields the columns are."""
        return Fields({column.name: column.heading or column.name for column in self.columns})

    @property
    def is_all_unfinished(self) -> bool:
        return bool(len(self)) and all(
            Reason.of(why).code in ("unfinished", "incomplete") for why in self.exclusions
        )

    @property
    def target_column(self) -> Column | None:
        return self.with_role(self.target.role)

    def for_target(self, target: Target) -> CaseBase:
        """The same cases, as the training set of another target."""
        if target == self.target:
            return self
        if target not in self._for_targets:
            self._for_targets[target] = replace(self, target=target)
        return self._for_targets[target]

    @cached_property
    def _for_targets(self) -> dict[Target, CaseBase]:
        return {}

    @cached_property
    def features(self) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is Role.FEATURE)

    @property
    def unit_name(self) -> str:
        """The effort's unit as it is stored, and as programs get it."""
        effort = self.target_column
        if effort and effort.kind is Kind.DATE:
            return "days"
        return effort.unit if effort else ""

    @property
    def unit(self) -> str:
        """The effort's unit for people."""
        return effort_label(self.unit_name) if self.target == EFFORT else duration_label(self.target_column)

    @property
    def next_id(self) -> int:
        """No id is used twice, so that nothing that points to a deleted row finds another."""
        return max(self.provenance.next_id, int(self.ids.max(initial=-1)) + 1)

    def rows_of(self, ids: Sequence[int] | Ints) -> Ints:
        """-1 for an id that no row has."""
        return self._row_by_id.get_indexer(pd.Index(ids, dtype=np.int64))

    @cached_property
    def _row_by_id(self) -> pd.Index:
        return pd.Index(self.ids)

    @cached_property
    def effort(self) -> Floats:
        """At the latest prices, if there is an index."""
        effort = self.target_column
        if effort and self.target != EFFORT:
            return as_durations(self.columns, self.frame, effort)
        return (
            self.frame[effort.name].to_numpy(dtype=float) * self._price_factors
            if effort
            else np.full(len(self), np.nan)
        )

    @cached_property
    def years(self) -> Floats:
        date = self.with_role(Role.DATE)
        if date is None:
            return np.full(len(self), np.nan)
        values = self.frame[date.name]
        years = (values.dt.year if date.kind is Kind.DATE else values).to_numpy(dtype=float)
        return np.where(years < 100, years + np.where(years < 50, 2000, 1900), years)

    @property
    def is_in_money(self) -> bool:
        effort = self.with_role(Role.EFFORT)
        return bool(effort and effort.measured_in and effort.measured_in.is_money)

    @property
    def may_be_priced(self) -> bool:
        """A price index rests while there are no dates, or while the effort is time and not money."""
        return self.with_role(Role.DATE) is not None and not is_time(self.unit)

    @property
    def price_year(self) -> int | None:
        """The year to whose prices amounts are brought, if they are."""
        return max(self.prices)[0] if self.prices and self.may_be_priced else None

    @cached_property
    def _price_factors(self) -> Floats:
        if not self.price_year:
            return np.ones(len(self))
        years, index = np.array(sorted(self.prices)).T
        return np.asarray(index[-1] / np.interp(self.years, years, index, left=np.nan, right=index[-1]))

    def at_latest_prices(self, table: pd.DataFrame) -> pd.DataFrame:
        """Columns of the usable rows. Own estimates and other amounts are money of their year, like the effort."""
        own = self.for_target(EFFORT)
        if not own.price_year:
            return table
        factors = own._price_factors[self.usable]
        numbers = (one for one in self.columns if one.kind is Kind.NUMBER and one.name in table)
        names = {one.name for one in numbers if one.measured_in and one.measured_in.is_money}
        names.update(
            filter(
                None, [find_own_estimate(table, own.effort[self.usable] / factors, in_money=self.is_in_money)]
            )
        )
        return table.assign(**{name: table[name] * factors for name in names})

    @cached_property
    def set_aside(self) -> Objects:
        """For each row, the first reason why it takes no part in estimates; "" if it does."""
        if self.target != EFFORT:  # work that has no effort yet is not over
            reasons = self.for_target(EFFORT).set_aside.copy()
            reasons[~(self.effort > 0) & (reasons == "")] = f"No {self.target.name}, or not above zero"
            return reasons
        reasons = self.exclusions.copy()
        for row_filter in self.filters:
            fails = ~row_filter.passes(self.columns, self.frame)
            reasons[fails & (reasons == "")] = f"Outside the filter: {row_filter.describe()}"
        reasons[np.isnan(self._price_factors) & (reasons == "")] = "No price index for its year"
        reasons[~(self.effort > 0) & (reasons == "")] = (
            NO_EFFORT if self.target_column else "No effort column"
        )
        return reasons

    def left_after_each_filter(self) -> list[int]:
        """The number of rows before any filter, and after each in turn."""
        passes = [
            np.ones(len(self), dtype=bool),
            *(test.passes(self.columns, self.frame) for test in self.filters),
        ]
        return list(map(int, np.logical_and.accumulate(passes).sum(axis=1)))

    @cached_property
    def is_blank(self) -> bool:
        return not self.usable.any() and not self.frame.notna().any(axis=None)

    @cached_property
    def usable(self) -> Bools:
        return np.asarray(self.set_aside == "")

    @cached_property
    def set_aside_counts(self) -> dict[str, int]:
        codes, reasons = pd.factorize(self.set_aside[~self.usable])
        return dict(zip(reasons, np.bincount(codes).tolist(), strict=True))

    @cached_property
    def _names(self) -> Objects:
        column = self.with_role(Role.NAME)
        return self.frame[column.name].to_numpy(dtype=object) if column else np.full(len(self), None)

    def name_of(self, row: int) -> str:
        name = self._names[row]
        return f"Row {row + 1}" if pd.isna(name) else as_text(name)

    @cached_property
    def title_column(self) -> str | None:
        """The text feature that says in a line what a case is, unless its name does."""
        texts = [one.name for one in self.features if one.kind is Kind.TEXT and one.name != WORDING]
        return next((name for name in (*self.fields.all("title", "name"), *texts) if name in texts), None)

    def title_of(self, row: int) -> str:
        return as_title(self._titles[row]) if self.title_column else ""

    @cached_property
    def _titles(self) -> Objects:
        return self.frame[self.title_column].to_numpy(dtype=object)

    @property
    def obstacle(self) -> str | None:
        """What stands in the way of any estimate."""
        effort = self.target_column
        if self.is_all_unfinished:
            return NOTHING_FINISHED
        if effort is None:
            return f"No column has the role of {self.target.name}, so there is nothing to estimate."
        if (usable := int(self.usable.sum())) < FEWEST_CASES:
            return (
                f"An estimate needs at least {FEWEST_CASES} past projects with {quoted(effort.name)} above zero; "
                f"{usable} of the {counted(len(self), 'row')} can be used."
            )
        if not self.features:
            return "No column is a feature, so there is nothing to compare projects by."
        return None

    @cached_property
    def training(self) -> Training:
        if self.obstacle:
            raise InputError(self.obstacle)
        rows = np.flatnonzero(self.usable)
        group = self.with_role(Role.GROUP)
        groups = None
        if group:
            groups = pd.factorize(self.frame[group.name].iloc[rows], sort=True)[0]
            groups = np.where(groups < 0, groups.max() + 1 + np.arange(len(rows)), groups)  # a gap is alone
        features = self.at_latest_prices(self.frame[[column.name for column in self.features]].iloc[rows])
        features = with_prose(features, [column.name for column in self.features if column.kind is Kind.TEXT])
        return Training(features.reset_index(drop=True), self.effort[rows], groups, rows)

    @cached_property
    def directions(self) -> dict[str, Direction]:
        """Those that the user has set. One rests while its column is no ordered feature."""
        columns = (column for column in self.columns if column.may_have_direction)
        return {column.name: column.direction for column in columns if column.direction is not Direction.AUTO}

    @cached_property
    def _order_of_keys(self) -> Floats | None:
        """A tracker numbers its items as they are created, so without dates their keys give the order of time."""
        name = self.with_role(Role.NAME)
        if (
            name is None
            or self.with_role(Role.DATE)
            or not self.fields.are_of_items
            or name.name not in self.fields.all("key")
        ):
            return None
        keys = self.frame[name.name][self.usable]
        return None if keys.isna().any() else serial_numbers(keys)

    @cached_property
    def history(self) -> History:
        training, date = self.training, self.with_role(Role.DATE)
        own = self.for_target(EFFORT)
        efforts = own.effort[training.rows]
        work = Work(
            efforts, self.directions, find_own_estimate(training.features, efforts, in_money=self.is_in_money)
        )
        dates = self.frame[date.name].iloc[training.rows] if date else None
        if own is not self:
            return replace(
                History.of(training.features, training.effort, training.groups, dates=dates), work=work
            )
        return History.of(
            training.features,
            training.effort,
            training.groups,
            dates=self._order_of_keys if dates is None else dates,
            directions=work.directions,
            own_estimate=work.own_estimate,
        )

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever anything changes that a result could depend on, and only then."""
        digest = hashlib.sha256(self.usable.tobytes() + self.effort[self.usable].tobytes())
        for column in self.columns:
            if column.role in (Role.FEATURE, Role.DATE, Role.GROUP):
                digest.update(msgspec.json.encode([column.name, column.kind, column.role]))
                digest.update(self.digest_of(column.name))
        if self.target != EFFORT:  # durations are learned with the help of effort
            digest.update(self.for_target(EFFORT).fingerprint.encode())
        if self._order_of_keys is not None:
            digest.update(self._order_of_keys.tobytes())
        if self.directions:
            digest.update(msgspec.json.encode(self.directions))
        return digest.hexdigest()[:16]

    def prepare(self) -> None:
        """Works out now what every view asks for first, so that a worker can spare the window the wait."""
        _ = self.obstacle or self.fingerprint

    def digest_of(self, name: str) -> bytes:
        values = self.frame[name]
        if values.dtype == "str":
            values = values.astype("category")
        is_coded = isinstance(values.dtype, pd.CategoricalDtype)
        levels = levels_of(values) if is_coded else []
        numbers = np.fmin(as_numbers(values), np.inf)  # turns NaN, which has many bit patterns, into infinity
        return hashlib.sha256("\n".join(levels).encode() + numbers.astype("<f8").tobytes()).digest()


def included(count: int) -> Objects:
    return np.full(count, "", dtype=object)
