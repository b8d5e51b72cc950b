"""The unit that a column ends up in, and what each unit in its cells is worth in that."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from engine.errors import quoted
from engine.runtime.arrays import Bools, Floats
from engine.tables.column_reader import ColumnReader
from engine.tables.labels import match_key
from engine.tables.numbers import Written
from engine.tables.options import ReadOptions
from engine.tables.sheet import Formatted
from engine.units import (
    CODE,
    HOURS,
    SHARE,
    TIME,
    Clock,
    Unit,
    as_unit,
    clock_of,
    factor,
    needs_calendar,
    parse_unit,
    split_heading,
    suggests_time,
)
from engine.vocabulary import mentions

_FRACTION = Unit("fraction")


class Conversion:
    """A number is in the unit that its cell spells, or else the `stated` one. It is converted to `target`."""

    def __init__(self, reader: ColumnReader, written: list[Written | None]) -> None:
        self.reader, self.written, self.known, self.options = reader, written, reader.known, reader.options
        self.known_unit = self.known.unit if self.known else None
        self.heading_unit = split_heading(reader.heading)[1]
        self.spellings = {amount.unit for number in written if number for amount in number.amounts} - {""}

    @cached_property
    def imposed(self) -> str:
        """The unit that the user named. Said of another heading, it gives way to this heading's own."""
        reader = self.reader
        for name, unit in () if reader.is_converted else self.options.units.items():
            is_this_heading = match_key(name) == match_key(reader.heading)
            if is_this_heading or (reader.is_named(name) and not self.heading_unit):
                return unit
        return ""

    @cached_property
    def _is_time(self) -> bool:
        """Which settles what "m" and "PT" mean."""
        name = self.reader.name
        if self.known_unit:
            return self.known_unit.dimension == TIME
        if stated := self.heading_unit or parse_unit(self.reader.header_unit):
            return stated.dimension == TIME or (stated.base == "points" and mentions(name, "effort"))
        if units := [unit for unit in map(parse_unit, self.spellings - {"m"}) if unit]:
            is_person_days = suggests_time(name) and "pt" in self.spellings
            return is_person_days or any(unit.dimension == TIME for unit in units)
        if mentions(name, "effort", "time", "duration"):
            return True
        is_capital = "m" in self.spellings and any(text.endswith("M") for text in self.reader.survey.texts)
        return not is_capital and not mentions(name, "cost", "size", "count")

    def _timed(self, unit: Unit) -> Unit:
        """Time on the column's clock, unless it names its own."""
        if unit.dimension != TIME or unit.clock:
            return unit
        return replace(unit, clock=self._clock)

    @cached_property
    def _clock(self) -> Clock:
        """A duration passes on the calendar, unless its cells say that it counts working days."""
        if self.known_unit and self.known_unit.clock:
            return self.known_unit.clock
        spelled = {self._unit_of(one, None).clock for one in self.spellings} - {None}
        is_open = not self.heading_unit or not self.heading_unit.clock
        return Clock.WORK if is_open and spelled == {Clock.WORK} else clock_of(self.reader.heading)

    @property
    def stored_unit(self) -> str:
        """The target's spelling, with its clock where the heading would suggest the other."""
        if self.target is None:
            return ""
        is_unusual = self.target.clock is Clock.WORK and clock_of(self.reader.name) is Clock.CALENDAR
        return str(self.target) if is_unusual and not self.known_unit else self.target.name

    @cached_property
    def stated(self) -> Unit | None:
        """The unit of bare numbers, if anything but the cells says it."""
        unit, known = as_unit(self.imposed or self.reader.header_unit, is_time=self._is_time), self.known
        # The same heading as before says nothing about a unit that the user has since corrected.
        is_same = known and known.unit and self.heading_unit == split_heading(known.heading or known.name)[1]
        unit = unit or (None if is_same else self.heading_unit)
        return unit and self._timed(unit)

    def _unit_of(self, spelled: str, like: Unit | None) -> Unit:
        if spelled == "m" and like and like.base in ("months", "years"):
            spelled = "months"
        return as_unit(spelled, is_time=self._is_time) or Unit("")

    @cached_property
    def _is_formatted(self) -> bool:
        """Whether the cells' unit comes from one number format of a workbook."""
        cells = self.reader.survey.distinct
        return len(self.spellings) == 1 and any(isinstance(cell, Formatted) for cell in cells)

    @cached_property
    def _ignores_cells(self) -> bool:
        stated = self.stated or self.known_unit
        if stated is None:
            return False
        units = [self._unit_of(spelled, None) for spelled in self.spellings]
        if self.imposed:  # the user's word, against cells that conflict with it or only lack its scale
            conflicts = any(unit.base and unit.dimension != stated.dimension for unit in units)
            return conflicts or units == [Unit(stated.base)]
        # A workbook shows its owner's currency by default, so a heading knows better than one format.
        return self._is_formatted and units[0].is_money and (units[0].scale == 1 or bool(self.stated))

    def _cell_unit(self, number: Written | None) -> Unit | None:
        """A sum such as "1w 2d" counts as days, and "30m 10s" as hours."""
        if number is None or self._ignores_cells:
            return None
        amounts = number.points[-1]
        unit = self._unit_of(amounts[0].unit, self.stated)
        if len(amounts) > 1:
            unit = {"weeks": Unit("days"), "minutes": HOURS}.get(unit.base, unit)
        return unit if unit.base else None

    @cached_property
    def _cell_units(self) -> list[Unit | None]:
        return list(map(self._cell_unit, self.written))

    def _rows(self, cells: Iterable[object]) -> Bools:
        """From a yes or no for each distinct cell."""
        return np.array(list(map(bool, cells)), dtype=bool)[self.reader.survey.codes]

    @cached_property
    def _usual(self) -> Unit | None:
        """The commonest unit in the cells; hours if there are any. "$1.5k" is just a way to write 1,500."""
        uses: Counter[Unit] = Counter()
        for unit, count in zip(self._cell_units, self.reader.survey.counts, strict=False):
            if unit:
                scale = unit.scale if unit.base == CODE or self._is_formatted else 1
                uses[Unit(unit.base, scale)] += int(count)
        usual = min(uses, key=lambda one: (one != HOURS, -uses[one], one.name), default=None)
        return usual and self._timed(usual)

    @cached_property
    def target(self) -> Unit | None:
        stated, usual = self.stated, self._usual
        is_share = any(unit and unit.dimension == SHARE for unit in (stated, usual))
        if self.known and self.known.holds_fractions and is_share:
            return _FRACTION
        if self.known_unit:
            return self.known_unit
        if stated and usual and not stated.base:  # "$5" under "Cost (thousands)"
            return replace(usual, scale=stated.scale)
        return stated or usual

    @cached_property
    def _bare_unit(self) -> Unit | None:
        """Among a workbook's percentages, a cell that only lacks their format shows 30% as 0.3."""
        if self._is_formatted and self.spellings == {"%"}:
            bare = [abs(cell) for cell in self.reader.survey.distinct if type(cell) is float]
            if 0 < max(bare, default=0) <= 1:
                return _FRACTION
        return self.stated or self.target

    def size(self, spelled: str) -> float:
        """What one of this unit is worth in the target; NaN if it does not convert."""
        bare = unit = self._bare_unit
        if spelled:
            unit = self._unit_of(spelled, bare)
            if bare and not unit.base:  # "15k" is 15,000 of what the column counts; under "k€", of euros
                unit = replace(bare, scale=unit.scale)
            elif bare and self._ignores_cells:
                unit = bare
        if unit is None or self.target is None:
            return unit.scale if unit else 1.0
        return factor(self._timed(unit), self.target, self.options.calendar) or np.nan

    def _choice_of(self, unit: Unit) -> tuple[str, ReadOptions]:
        units = {**self.options.units, self.reader.heading: unit.name}
        return self.reader.choice(f"The numbers are in {unit}", units=units)

    def check(self, figures: Floats) -> None:
        """Asks about whatever converting takes for granted."""
        if (target := self.target) is None:
            return
        converts = not np.isnan(self.size(""))
        as_it_is = self._choice_of((self.stated or target) if converts else replace(target, clock=None))
        failed = self._rows(self.written) & self._rows(np.isnan(figures[:, 1]))
        problem = f"{{}} is not in {target}, and cannot be converted to that."
        self.reader.lose(failed, f"what is not in {target}", problem, [as_it_is])
        self._check_converted(target, figures, failed)
        self.check_known_unit()
        self._check_unstated(target, figures)
        self._check_scale(target)

    def _check_converted(self, target: Unit, figures: Floats, failed: Bools) -> None:
        """A conversion is noted. On a first import, one that depends on the working day is asked about."""
        reader, calendar = self.reader, self.options.calendar
        units = [unit or self.stated for unit in self._cell_units]
        on_calendar = (
            self._rows(unit and needs_calendar(self._timed(unit), target) for unit in units) & ~failed
        )
        note = f"{quoted(reader.heading)} was converted to {target}{f', at {calendar}' if on_calendar.any() else ''}."
        if on_calendar.any() and not self.known_unit and not self.options.convert_time:
            like = "its heading" if self.stated else "the rest of the column"
            problem = f"{{}} is not in {target} like {like}."
            if reader.is_lenient:
                reader.lose(on_calendar, f"what is not in {target}", problem)
                figures[np.unique(reader.survey.codes[on_calendar])] = np.nan
            else:
                convert = reader.choice(f"Convert, at {calendar}", convert_time=True)
                reader.ask(on_calendar, problem, [convert, reader.leaving_gaps()], note)
        elif target != _FRACTION and any(
            unit and unit.dimension == target.dimension and unit.name != target.name for unit in set(units)
        ):
            reader.notes.append(note)

    def check_known_unit(self) -> None:
        """A column without a unit gives nothing to convert to."""
        reader, known, target = self.reader, self.known, self.target
        if not known or not known.kind or known.unit or not target:
            return
        if target.dimension in (TIME, CODE) or target.scale > 1:
            problem = f"{quoted(known.name)} has no unit, so nothing can be converted from {target}"
            if reader.is_typed and self.spellings:
                advice = "Give the number alone, or give the column a unit."
                reader.ask(self._rows(self._cell_units), f"{problem}. {advice}", (), "")
            reader.notes.append(f"{problem}: the numbers were taken as they are.")

    def _check_unstated(self, target: Unit, figures: Floats) -> None:
        """Where only cells give a unit, numbers without one may be in another."""
        if self.stated or self.known_unit or self.options.convert_time:
            return
        has_unit = self._rows(self._cell_units)
        bare = ~has_unit & self._rows(np.nan_to_num(figures[:, 1]))
        if target.dimension in (TIME, CODE) and target.base != "hours" and bare.sum() >= has_unit.sum():
            other = HOURS if target.dimension == TIME else Unit(CODE, 1e3 / target.scale)
            choices = [self._choice_of(target), self._choice_of(other)]
            meanwhile = f"All of {quoted(self.reader.heading)} was taken to be in {target}."
            self.reader.ask(bare, f"{{}} has no unit, while some cells are in {target}.", choices, meanwhile)

    def _check_scale(self, target: Unit) -> None:
        """Under "k€" or "thousands", "€632" in every cell is more likely a format than 632 euros."""
        reader, stated = self.reader, self.stated
        if reader.is_typed or self.known or not stated or stated.scale == 1 or stated.base == CODE:
            return
        rows, plain = self._rows(self._cell_units), Unit(target.base)
        if {Unit(unit.base, unit.scale) for unit in self._cell_units if unit} == {
            plain
        } and rows.mean() > 0.5:
            problem = f"{{}} is in {plain}, but its heading says {target}."
            meanwhile = f"{quoted(reader.heading)} was converted to {target}."
            reader.ask(rows, problem, (self._choice_of(target), self._choice_of(plain)), meanwhile)
