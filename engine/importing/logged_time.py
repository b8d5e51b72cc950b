"""Time that earlier timesheets brought, and that a newer list of items does not show by itself."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.cases.bookings import Bookings
from engine.cases.casebase import CaseBase
from engine.cases.schema import Role
from engine.importing.keys import keys_of
from engine.tables.options import Kind
from engine.tables.reader import Table
from engine.trackers.joining import booked_hours
from engine.units import HOURS, WorkingCalendar, factor


def with_booked_time(table: Table, cases: CaseBase, booked: Bookings, calendar: WorkingCalendar) -> Table:
    """A list that comes after its timesheets has their sums, as it would have together with them."""
    name, effort = cases.with_role(Role.NAME), cases.target_column
    if not (booked.timesheets and name and effort and name.name in table.frame) or booked.are_cases:
        return table
    keys = keys_of(table.frame, [name.name, *cases.fields.all("key", "title")])
    scale = factor(HOURS, effort.measured_in, calendar) if effort.measured_in else 1.0
    sums = booked_hours(keys, booked) * (scale or np.nan)
    own = table.frame.get(effort.name, pd.Series(np.nan, table.frame.index))
    if own.dtype != float:
        return table
    known = dict(zip(keys_of(cases.frame, [name.name])[0], cases.frame[effort.name].tolist(), strict=True))
    # A gap stays one where the project has as much already.
    is_more = sums > own.fillna(pd.Series([known.get(key, np.nan) for key in keys[0]], own.index)).fillna(0)
    if not is_more.any():
        return table
    return replace(
        table,
        frame=table.frame.assign(**{effort.name: np.where(is_more, sums, own)}),
        kinds={**table.kinds, effort.name: Kind.NUMBER},
        units={effort.name: effort.unit, **table.units},
    )
