"""The unit that a column ends up in, and what each unit in its cells is worth in that."""

from collections import Counter
from dataclasses import replace

import numpy as np

from engine.errors import quoted
from engine.runtime.arrays import Bools, Floats
from engine.runtime.memo import cached_property
from engine.tables.column_reader import ColumnReader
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
    def __init__(self, reader: ColumnReader, written: list[Written | None]) -> None:
        self.reader, self.written, self.known, self.options = reader, written, reader.known, reader.options
        named = {} if reader.is_converted else self.options.units
        self.imposed = next((unit for name, unit in named.items() if reader.is_named(name)), "")
        self.spellings = {amount.unit for number in written if number for amount in number.amounts} - {""}

    @cached_property
    def _is_time(self) -> bool:
        """Which settles what "m" and "PT" mean."""
        name, known = self.reader.name, self.known and self.known.unit
        if stated := known or split_heading(self.reader.heading)[1] or parse_unit(self.reader.header_unit):
            return stated.dimension == TIME or (
                stated.base == "points" and mentions(name, "effort") and not known
            )
        units = [unit for unit in map(parse_unit, self.spellings - {"m"}) if unit]
        if units:
            return any(one.dimension == TIME for one in units) or (
                suggests_time(name) and "pt" in self.spellings
            )
        is_capital = "m" in self.spellings and any(text.endswith("M") for text in self.reader.survey.texts)
        return mentions(name, "effort", "time", "duration") or not (
            is_capital or mentions(name, "cost", "size", "count")
        )

    @cached_property
    def _clock(self) -> Clock:
        known = self.known and self.known.unit
        return (known and known.clock) or clock_of(self.reader.heading)

    def _timed(self, unit: Unit) -> Unit:
        return replace(unit, clock=unit.clock or self._clock) if unit.dimension == TIME else unit

    @cached_property
    def stated(self) -> Unit | None:
        """The unit of bare numbers, if anything but the cells says it."""
        reader, known = self.reader, self.known
        spelled = as_unit(self.imposed or reader.header_unit, is_time=self._is_time)
        # The same heading as before says nothing about a unit that the user has since corrected.
        is_same = (
            known is not None
            and known.unit is not None
            and split_heading(reader.heading)[1] == split_heading(known.heading or known.name)[1]
        )
        unit = spelled or (None if is_same else split_heading(reader.heading)[1])
        return unit and self._timed(unit)

    def _unit_of(self, spelled: str, like: Unit | None) -> Unit:
        if spelled == "m" and like and like.base in ("months", "years"):
            spelled = "months"
        return as_unit(spelled, is_time=self._is_time) or Unit("")

    @cached_property
    def _cell_units(self) -> list[Unit | None]:
        """A sum such as "1d 4h" counts as days, and "2h 30m" as hours."""

        def unit(number: Written | None) -> Unit | None:
            spelled = "" if number is None or self._ignores_cells else number.points[-1][0].unit
            found = self._unit_of(spelled, self.stated)
            if number and found.base in ("weeks", "minutes") and len(number.points[-1]) > 1:
                return Unit("days") if found.base == "weeks" else HOURS
            return found if found.base else None

        return list(map(unit, self.written))

    @cached_property
    def _ignores_cells(self) -> bool:
        """A workbook shows its owner's currency by default, so a heading knows better than one format."""
        stated, cells = self.stated or (self.known and self.known.unit), self.reader.survey.distinct
        is_format = len(self.spellings) == 1 and any(isinstance(cell, Formatted) for cell in cells)
        units = [self._unit_of(spelled, None) for spelled in self.spellings]
        if (
            self.imposed and stated
        ):  # the user's word, against cells that conflict with it or only lack its scale
            return any(one.base and one.dimension != stated.dimension for one in units) or units == [
                Unit(stated.base)
            ]
        return bool(stated and is_format and units[0].is_money)

    def _rows(self, cells: list[bool]) -> Bools:
        return np.array(cells, dtype=bool)[self.reader.survey.codes]

    @cached_property
    def _usual(self) -> Unit | None:
        """The commonest unit in the cells; hours if there are any."""
        uses: Counter[Unit] = Counter()
        for unit, count in zip(self._cell_units, self.reader.survey.counts, strict=False):
            if unit:
                uses[Unit(unit.base, unit.scale if unit.base == CODE else 1)] += count
        usual = min(uses, key=lambda one: (one != HOURS, -uses[one], one.name), default=None)
        return usual and self._timed(usual)

    @cached_property
    def target(self) -> Unit | None:
        known, stated, usual = self.known, self.stated, self._usual
        if known and known.holds_fractions and SHARE in {one.dimension for one in (stated, usual) if one}:
            return _FRACTION
        if known and known.unit:
            return known.unit
        if stated and usual and not stated.base:  # "$5" under "Cost (thousands)"
            return replace(usual, scale=stated.scale)
        return stated or usual

    def size(self, spelled: str) -> float:
        """NaN for a unit that does not convert."""
        target, bare = self.target, self.stated or self.target
        unit = bare if not spelled else self._unit_of(spelled, bare)
        if spelled and bare and unit and (not unit.base or self._ignores_cells):
            # "15k" is 15,000 of whatever the column counts, and under "k€" that is euros.
            unit = bare if unit.base else replace(bare, scale=unit.scale)
        if unit is None or target is None:
            return unit.scale if unit else 1.0
        return factor(self._timed(unit), target, self.options.calendar) or np.nan

    def _choice_of(self, unit: Unit) -> tuple[str, ReadOptions]:
        return self.reader.choice(
            f"The numbers are in {unit}", units={**self.options.units, self.reader.heading: unit.name}
        )

    def check(self, figures: Floats) -> None:
        """Asks about whatever converting takes for granted."""
        reader, target, stated = self.reader, self.target, self.stated
        if target is None:
            return
        heading, is_new = quoted(reader.heading), not (self.known and self.known.unit)
        as_it_is = self._choice_of(
            replace(target, clock=None) if np.isnan(self.size("")) else stated or target
        )
        failed = self._rows(
            [
                number is not None and bool(np.isnan(row[1]))
                for number, row in zip(self.written, figures, strict=True)
            ]
        )
        reader.lose(
            failed,
            f"what is not in {target}",
            f"{{}} is not in {target}, and cannot be converted to that.",
            [as_it_is],
        )
        units = [unit or stated for unit in self._cell_units]
        foreign = [
            bool(unit and unit.dimension == target.dimension and unit.name != target.name) for unit in units
        ]
        on_calendar = (
            self._rows([bool(unit and needs_calendar(self._timed(unit), target)) for unit in units]) & ~failed
        )
        if is_new and on_calendar.any() and not self.options.convert_time:
            convert = reader.choice(f"Convert, at {self.options.calendar}", convert_time=True)
            problem = f"{{}} is not in {target} like {'its heading' if stated else 'the rest of the column'}."
            if reader.is_lenient:
                reader.lose(on_calendar, f"what is not in {target}", problem)
                figures[np.unique(reader.survey.codes[on_calendar])] = np.nan
            else:
                meanwhile = f"{heading} was converted to {target}, at {self.options.calendar}."
                reader.ask(on_calendar, problem, [convert, reader.leaving_gaps()], meanwhile)
        elif any(foreign) and target != _FRACTION:
            reader.notes.append(
                f"{heading} was converted to {target}{f', at {self.options.calendar}' * bool(on_calendar.any())}."
            )
        self.check_known_unit()
        self._check_unstated(target, figures)
        self._check_scale(target, as_it_is)

    def check_known_unit(self) -> None:
        """A column without a unit gives nothing to convert to."""
        reader, known, target = self.reader, self.known, self.target
        if (
            known
            and known.kind
            and not known.unit
            and target
            and (target.dimension in (TIME, CODE) or target.scale > 1)
        ):
            problem = f"{quoted(known.name)} has no unit, so nothing can be converted from {target}"
            if reader.is_typed and self.spellings:
                rows = self._rows([unit is not None for unit in self._cell_units])
                reader.ask(rows, f"{problem}. Give the number alone, or give the column a unit.", (), "")
            reader.notes.append(f"{problem}: the numbers were taken as they are.")

    def _check_unstated(self, target: Unit, figures: Floats) -> None:
        """Where only cells give a unit, numbers without one may be in another."""
        reader, known = self.reader, self.known
        if self.stated or (known and known.unit) or self.options.convert_time:
            return
        bare = (
            self._rows([unit is None for unit in self._cell_units])
            & (np.nan_to_num(figures[:, 1]) != 0)[reader.survey.codes]
        )
        is_odd = target.dimension in (TIME, CODE) and target.base != "hours"
        if is_odd and bare.sum() >= self._rows([unit is not None for unit in self._cell_units]).sum():
            other = HOURS if target.dimension == TIME else Unit(CODE, 1e3 / target.scale)
            choices = [self._choice_of(target), self._choice_of(other)]
            meanwhile = f"All of {quoted(reader.heading)} was taken to be in {target}."
            reader.ask(bare, f"{{}} has no unit, while some cells are in {target}.", choices, meanwhile)

    def _check_scale(self, target: Unit, as_it_is: tuple[str, ReadOptions]) -> None:
        """Under "k€", "€632" in every cell is more likely a format than 632 euros."""
        bare, units = self.stated or target, set(filter(None, self._cell_units))
        if (
            self.reader.is_typed
            or self.known
            or bare.scale == 1
            or not bare.is_money
            or units != {Unit(bare.base)}
        ):
            return
        rows = self._rows([unit is not None for unit in self._cell_units])
        plain = self._choice_of(Unit(bare.base))
        if rows.mean() > 0.5:
            meanwhile = f"{quoted(self.reader.heading)} was converted to {bare}."
            self.reader.ask(
                rows, f"{{}} is in {bare.base}, but its heading says {bare}.", (as_it_is, plain), meanwhile
            )
