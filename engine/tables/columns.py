"""Decide what each column holds, and convert its cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from engine.errors import counted, listed, quoted
from engine.runtime.arrays import Bools, Floats, Ints
from engine.tables.categories import holds_lists, natural_order, rating_scale, usual_spellings
from engine.tables.dates import EXCEL_EPOCH_DAYS, SECONDS_A_DAY, parse_date
from engine.tables.labels import LabelSet, as_text, match_key, split_labels
from engine.tables.numbers import LOWER_BOUND_FACTOR, UPPER_BOUND_FACTOR
from engine.tables.options import Kind, Question, ReadOptions
from engine.tables.survey import Survey
from engine.tables.vocabulary import (
    COST_WORDS,
    CURRENCIES,
    DATE_WORDS,
    EFFORT_WORDS,
    HOURS_IN,
    TIME_WORDS,
    is_gap,
    mentions,
    names_identifier,
    unit_in_name,
)

_SERIAL_DATES = (25_569, 62_000)  # 1970 to 2069, as a spreadsheet counts days
_MISSING_CODES = (-1, -9, -99, -999, -9999)
_MOST_CODES = 6


@dataclass(frozen=True)
class Conventions:
    """What the rest of the file shows about the way it was written."""

    separator: str = ""
    decimal_marks: frozenset[str] = frozenset()
    day_orders: frozenset[bool] = frozenset()


@dataclass
class ColumnReader:
    """Reads one column. `notes`, `questions`, `unit` and `span_ends` fill up as it goes."""

    name: str
    survey: Survey
    row_numbers: Ints
    options: ReadOptions
    declared: Sequence[str] | None = None
    unit: str = ""
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    span_ends: Floats | None = None

    def guess_kind(self) -> Kind:
        survey = self.survey
        if survey.looks_like_dates and not survey.holds_spans:
            return Kind.DATE
        if survey.looks_like_numbers or survey.holds_spans:
            return self._kind_of_numbers()
        texts = [text for text in survey.texts if text]
        if len(texts) < 20 and rating_scale(self._declared_levels() or list(self._spellings().values())):
            return Kind.ORDERED
        if holds_lists(texts):
            return Kind.SEVERAL
        filled = sum(count for text, count in zip(survey.texts, survey.counts, strict=True) if text)
        all_differ = len(texts) == filled >= 3 and 2 * filled > len(survey.codes)
        all_differ = all_differ and len(set(map(match_key, texts[:100]))) == len(texts[:100])
        is_prose = len(texts) > 20 and (
            len(texts) > 0.7 * filled or np.mean([len(text) for text in texts]) > 45
        )
        return Kind.TEXT if all_differ or is_prose else Kind.CATEGORY

    def _kind_of_numbers(self) -> Kind:
        plain = self.survey.plain_numbers
        if names_identifier(self.name) and self.survey.counts.max() == 1:
            # "007", "4a" and twenty digits are names that no number spells the same way.
            spelled = (text for text in self.survey.distinct if isinstance(text, str))
            if plain is None or any(
                len(text) > 15 or (text[:1] == "0" and text[1:2].isdigit()) for text in spelled
            ):
                return Kind.TEXT
        if plain is None or not len(values := np.unique(plain[~np.isnan(plain)])):
            return Kind.NUMBER
        if self.declared is not None:
            return Kind.CATEGORY if self._declares_codes() else Kind.NUMBER
        is_amount = mentions(self.name, EFFORT_WORDS | COST_WORDS | TIME_WORDS - {"time"})
        if (
            mentions(self.name, DATE_WORDS)
            and not is_amount
            and not np.isnan(_numbers_as_dates(values)).any()
        ):
            return Kind.DATE
        return Kind.NUMBER

    def _declares_codes(self) -> bool:
        """A few consecutive integers declared nominal are categories; anything else is a measurement."""
        try:
            codes = np.unique([float(level) for level in self._declared_levels()])
        except ValueError:
            return False
        return 0 < len(codes) <= 2 * _MOST_CODES and codes[0] % 1 == 0 and bool((np.diff(codes) == 1).all())

    def _declared_levels(self) -> list[str]:
        return [text for text in map(as_text, self.declared or ()) if not is_gap(text)]

    def read(self, kind: Kind, conventions: Conventions) -> pd.Series:
        codes = self.survey.codes
        if kind is Kind.NUMBER:
            return pd.Series(self._numbers(conventions)[codes], dtype=float)
        if kind is Kind.DATE:
            return pd.Series(self._dates(conventions)[codes].astype("datetime64[s]"))
        if kind is Kind.TEXT:
            return pd.Series(
                np.array([text or None for text in self.survey.texts], dtype=object)[codes], dtype="str"
            )
        return self._categories(kind)

    def _numbers(self, conventions: Conventions) -> Floats:
        decimal = self._decimal_mark(conventions)
        plain = self.survey.plain_numbers
        if plain is not None and (decimal == "." or not self.survey.decimal_evidence[1]):
            return self._without_missing_codes(plain)
        written = self.survey.written_numbers
        values = np.array([number.value(decimal) if number else np.nan for number in written], dtype=float)
        self._ask_about_strays(self.survey.strays(values), "a number")
        keeps_spans = self.options.keeps_spans
        if any(one and not one.is_exact and not (keeps_spans and one.parts[1:]) for one in written):
            self.notes.append(
                f"In {quoted(self.name)}, {'' if keeps_spans else 'intervals count as their midpoint, '}"
                f"lower bounds count ×{LOWER_BOUND_FACTOR} and upper bounds ×{UPPER_BOUND_FACTOR}."
            )
        converted = self._in_one_unit(values, [one.unit if one else "" for one in written])
        if keeps_spans:
            ends = np.array([one.ends(decimal) if one else (np.nan, np.nan) for one in written])
            factors = np.divide(converted, values, out=np.ones(len(values)), where=values != 0)
            self.span_ends = (ends * factors[:, None])[self.survey.codes]
        return self._without_missing_codes(converted)

    def _decimal_mark(self, conventions: Conventions) -> str:
        proven, ambiguous = self.survey.decimal_evidence
        if self.options.decimal or not ambiguous:
            return self.options.decimal or "."
        marks = proven or conventions.decimal_marks
        if len(marks) == 1:
            return next(iter(marks))
        # Commas between cells mean decimal points, unless 950 stands beside 12.500 and so suggests otherwise.
        padded = any(text.endswith("0") and "." in text for text in ambiguous)
        padded &= any(text.isdigit() and text != "0" for text in self.survey.texts)
        if not marks and conventions.separator == "," and not padded:
            return "."
        example = ambiguous[0]
        row = self._first_row(
            np.array([example in str(cell) for cell in self.survey.distinct])[self.survey.codes]
        )
        readings = {".": example.replace(",", ""), ",": example.replace(".", "").replace(",", ".")}
        self.questions.append(
            Question(
                f"{self._place(row)}: {quoted(example)} could mean {readings['.']} or {readings[',']}.",
                tuple((f"It means {readings[mark]}", replace(self.options, decimal=mark)) for mark in ".,"),
                "Name the decimal mark with --decimal.",
            )
        )
        return "."

    def _in_one_unit(self, values: Floats, units: list[str]) -> Floats:
        if not HOURS_IN.keys().isdisjoint([self.unit, *units]):
            units = ["minutes" if unit == "m" else unit for unit in units]
        uses: Counter[str] = Counter()
        for unit, count in zip(units, self.survey.counts, strict=True):
            uses[unit] += count
        del uses[""]
        if not uses:
            return values
        bare = (np.array(units) == "") & (np.nan_to_num(values) != 0)
        self.unit = self.unit or self._unit_of_column(uses, bare)
        all_units = {self.unit, *uses}
        odd = np.array([unit not in ("", self.unit) for unit in units])
        if not odd.any():
            return values
        is_time = all_units <= HOURS_IN.keys()
        if is_time and (self.options.convert_time or all_units == {"minutes", "hours"}):
            self.notes.append(f"{quoted(self.name)} was converted to {self.unit}.")
            hours_in = self.options.hours_in
            return np.multiply(values, [hours_in[unit or self.unit] / hours_in[self.unit] for unit in units])
        if not self._is_lenient:
            row = self._first_row(odd[self.survey.codes])
            convert = "Convert, at 8 hours a day, 5 days a week and 20 a month"
            self.questions.append(
                Question(
                    f"{self._place(row)}: {self._cell(row)} is not in {self.unit} like the rest of the column.",
                    ((convert, replace(self.options, convert_time=True)),) * is_time + (self._leave_gaps(),),
                    "Use one unit" + (", or pass --convert-time." if is_time else "."),
                )
            )
        return np.where(odd, np.nan, values)

    def _unit_of_column(self, uses: Counter[str], bare: Bools) -> str:
        """Numbers without a unit are in that of the column's name, or else in the one that other cells give."""
        named, usual = (
            unit_in_name(self.name),
            min(uses, key=lambda unit: (unit != "hours", -uses[unit], unit)),
        )
        if bare.any() and any({named, usual} <= set(alike) for alike in (HOURS_IN, CURRENCIES)):
            return named
        is_exception = (
            usual in HOURS_IN and usual != "hours" and self.survey.counts[bare].sum() >= uses.total()
        )
        if is_exception and not self.options.convert_time:
            row = self._first_row(bare[self.survey.codes])
            self.questions.append(
                Question(
                    f"{self._place(row)}: {self._cell(row)} has no unit, while some cells are in {usual}.",
                    ((f"They are all in {usual}", replace(self.options, convert_time=True)),),
                    f"Put the unit in the column's name, or pass --convert-time if all are in {usual}.",
                )
            )
        return usual

    @property
    def _is_lenient(self) -> bool:
        return match_key(self.name) in map(match_key, self.options.lenient)

    def _without_missing_codes(self, values: Floats) -> Floats:
        negative = np.unique(values[values < 0])
        if len(negative) != 1 or negative[0] not in _MISSING_CODES or not (values >= 0).any():
            return values
        coded = values == negative[0]
        count, highest = int(self.survey.counts[coded].sum()), np.nanmax(values)
        # On a short scale such as -1, 0, 1, 2 it is a rating, unless it is rare.
        if negative[0] == -1 and (highest <= 1 or (highest <= 5 and count > 0.1 * len(self.survey.codes))):
            return values
        self.notes.append(
            f"In {quoted(self.name)}, {negative[0]:g} was read as a gap ({counted(count, 'cell')})."
        )
        return np.where(coded, np.nan, values)

    def _dates(self, conventions: Conventions) -> Floats:
        proven, open_date = self.survey.day_evidence
        orders = proven or conventions.day_orders
        day_first = self.options.day_first
        if day_first is None and open_date and len(orders) != 1:
            row = self._first_row(
                np.array([open_date in text for text in self.survey.texts])[self.survey.codes]
            )
            self.questions.append(
                Question(
                    f"{self._place(row)}: {self._cell(row)} could be day/month or month/day.",
                    (
                        ("The day comes first", replace(self.options, day_first=True)),
                        ("The month comes first", replace(self.options, day_first=False)),
                    ),
                    "Pass --dates day-first or --dates month-first.",
                )
            )
        seconds = self.survey.seconds(False not in orders if day_first is None else day_first)
        for place in np.flatnonzero(np.isnan(seconds)):
            if (text := as_text(self.survey.distinct[place])).replace(".", "", 1).isdecimal():
                seconds[place] = _numbers_as_dates(np.array([float(text)]), years=True)[0]
        strays = self.survey.strays(seconds)
        # Dates only order the cases, so a rare broken one is reported but does not hold up the import.
        self._ask_about_strays(strays, "a date", is_harmless=bool(strays.mean() < 0.01))
        return seconds

    def _spellings(self) -> dict[str, str]:
        counts: Counter[str] = Counter()
        for text, count in zip(self._level_texts(), self.survey.counts, strict=True):
            counts[text] += count
        del counts[""]
        return usual_spellings(counts)

    def _level_texts(self) -> list[str]:
        """A code is the same whether it was written as 2 or as 2.0."""
        return [
            text[:-2] if text.endswith(".0") and text[:-2].isdigit() else text for text in self.survey.texts
        ]

    def _categories(self, kind: Kind) -> pd.Series:
        texts = self._level_texts()
        spelled = _label_sets(texts) if kind is Kind.SEVERAL else self._spellings()
        levels = natural_order(set(spelled.values()))
        if kind is Kind.ORDERED:
            keys = set(map(match_key, levels))
            unused = [level for level in self._declared_levels() if match_key(level) not in keys]
            if scale := rating_scale(levels + unused):
                levels, spelled = scale[0], {text: scale[1][level] for text, level in spelled.items()}
        position = {level: place for place, level in enumerate(levels)}
        codes = np.array(
            [position[spelled[text]] if text in spelled else -1 for text in texts], dtype=np.int32
        )
        return pd.Series(pd.Categorical.from_codes(codes[self.survey.codes], dtype=level_type(levels, kind)))

    def _ask_about_strays(self, strays: Bools, expected: str, is_harmless: bool = False) -> None:
        if not strays.any():
            return
        rows = [f"{number:,}" for number in self.row_numbers[strays][:1000]]
        if is_harmless or self._is_lenient:
            self.notes.append(
                f"In {quoted(self.name)}, what is not {expected} became a gap: row {listed(rows)}."
            )
            return
        row, others = self._first_row(strays), int(strays.sum()) - 1
        as_category = replace(self.options, kinds={**self.options.kinds, self.name: Kind.CATEGORY})
        self.questions.append(
            Question(
                f"{self._place(row)}: {self._cell(row)} is not {expected}"
                + (
                    f", nor {'is' if others == 1 else 'are'} {counted(others, 'more cell')}."
                    if others
                    else "."
                ),
                (self._leave_gaps(), ("Read the column as categories", as_category)),
                "Correct it, or pass --gaps COLUMN or --kind COLUMN=category.",
            )
        )

    def _leave_gaps(self) -> tuple[str, ReadOptions]:
        return "Leave such cells empty", replace(self.options, lenient=self.options.lenient | {self.name})

    @staticmethod
    def _first_row(rows: Bools) -> int:
        return int(np.argmax(rows))

    def _place(self, row: int) -> str:
        return f"Row {self.row_numbers[row]:,}, column {quoted(self.name)}"

    def _cell(self, row: int) -> str:
        return quoted(as_text(self.survey.distinct[self.survey.codes[row]]))


def level_type(levels: Iterable[str], kind: Kind) -> pd.CategoricalDtype:
    if kind is Kind.SEVERAL:
        return pd.CategoricalDtype(pd.Index([LabelSet(level) for level in levels], dtype=object))
    return pd.CategoricalDtype(pd.Index(list(levels), dtype="str"), ordered=kind is Kind.ORDERED)


def _label_sets(texts: list[str]) -> dict[str, str]:
    cells = {text: split_labels(text) for text in texts}
    usual = usual_spellings(Counter(label for labels in cells.values() for label in labels))
    return {text: LabelSet.of(usual[label] for label in labels) for text, labels in cells.items() if labels}


def _numbers_as_dates(values: Floats, years: bool = False) -> Floats:
    """Seconds for a spreadsheet's serial numbers, for 20240131 and, if asked, for bare years; else NaN."""
    seconds = np.round((values - EXCEL_EPOCH_DAYS) * SECONDS_A_DAY)
    seconds[(values < _SERIAL_DATES[0]) | (values > _SERIAL_DATES[1])] = np.nan
    compact, bare = (values > 19e6) & (values < 21e6), years & (values >= 1900) & (values < 2100)
    for place in np.flatnonzero(compact | bare):
        digits = f"{values[place]:.0f}0101"
        seconds[place] = parse_date(f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}") or np.nan
    return seconds
