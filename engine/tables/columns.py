"""Decide what each column holds, and convert its cells."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.errors import quoted
from engine.runtime.arrays import Floats
from engine.tables.categories import holds_lists, natural_order, rating_scale, usual_spellings
from engine.tables.column_reader import ColumnReader, Conventions
from engine.tables.dates import EXCEL_EPOCH_DAYS, SECONDS_A_DAY, parse_date
from engine.tables.gaps import is_gap
from engine.tables.labels import LabelSet, as_text, as_written, match_key, split_labels
from engine.tables.options import Kind
from engine.tables.quantities import is_named_as_amount, is_plainly_an_amount, read_quantities
from engine.tables.sheet import UNCALCULATED
from engine.units import TIME, split_heading
from engine.vocabulary import ends_with, mentions, names_identifier, says_only

_SERIAL_DATES = (25_569, 62_000)  # 1970 to 2069, as a spreadsheet counts days
_MOST_CODES = 6
_LETTER_CODE = re.compile("[1-4][DHSW]")  # "3D" is no three days, nor "2H" two hours


@dataclass(frozen=True, eq=False)
class Reading:
    values: pd.Series
    unit: str = ""
    span_ends: Floats | None = None  # rows x (low, high), if the options keep spans
    decimal: str | None = None
    day_first: bool | None = None


def guess_kind(reader: ColumnReader) -> Kind:
    survey = reader.survey
    if survey.looks_like_dates and not survey.holds_spans:
        return Kind.DATE
    if survey.looks_like_numbers or survey.holds_spans:
        return _kind_of_numbers(reader)
    texts = [text for text in survey.texts if text]
    if len(texts) < 20 and rating_scale(_declared_levels(reader) or list(_spellings(reader).values())):
        return Kind.ORDERED
    if holds_lists(texts):
        return Kind.SEVERAL
    filled = sum(count for text, count in zip(survey.texts, survey.counts, strict=True) if text)
    all_differ = len(texts) == filled >= 3 and 2 * filled > len(survey.codes)
    all_differ = all_differ and len(set(map(match_key, texts[:100]))) == len(texts[:100])
    is_prose = len(texts) > 20 and (len(texts) > 0.7 * filled or np.mean([len(text) for text in texts]) > 45)
    return Kind.TEXT if all_differ or is_prose else Kind.CATEGORY


def _names_code(name: str) -> bool:
    """ "Fix version" and "Sprint no.", but not "Hours per sprint" or "Sprint length"."""
    is_code = ends_with(name, "code") or (mentions(name, "code") and says_only(name, "code", "identifier"))
    return is_code and not mentions(name, "rate", "count", "size", "effort", "cost", "duration", "year")


def _kind_of_numbers(reader: ColumnReader) -> Kind:
    name, survey, plain = reader.heading, reader.survey, reader.survey.plain_numbers
    if names_identifier(name) and survey.counts.max() == 1:
        # "007", "4a" and twenty digits are names that no number spells the same way.
        spelled = (text for text in survey.distinct if isinstance(text, str))
        if plain is None or any(
            len(text) > 15 or (text[:1] == "0" and text[1:2].isdigit()) for text in spelled
        ):
            return Kind.TEXT
    if _names_code(name) and set(survey.texts) - {"", "0", "1"}:  # "Major release" may be a yes or a no
        return Kind.CATEGORY
    if plain is None:
        is_amount = is_named_as_amount(reader) or mentions(name, "length", "calendar", "rate")
        if not is_amount and all(map(_LETTER_CODE.fullmatch, filter(None, survey.texts))):
            return Kind.CATEGORY if any(survey.texts) else Kind.NUMBER
        has_strays = survey.strays(
            np.array([np.nan if one is None else 0 for one in survey.written_numbers])
        ).any()
        return (
            Kind.CATEGORY
            if has_strays and not reader.is_lenient and not is_plainly_an_amount(reader)
            else Kind.NUMBER
        )
    if not len(values := np.unique(plain[~np.isnan(plain)])):
        return Kind.NUMBER
    if reader.declared is not None:
        return Kind.CATEGORY if _declares_codes(reader) else Kind.NUMBER
    unit = split_heading(name)[1]
    is_amount = mentions(name, "effort", "cost", "size") or (unit is not None and unit.dimension == TIME)
    is_date = mentions(name, "date") and not is_amount and not np.isnan(_numbers_as_dates(values)).any()
    return Kind.DATE if is_date else Kind.NUMBER


def _declares_codes(reader: ColumnReader) -> bool:
    """A few consecutive integers declared nominal are categories; anything else is a measurement."""
    try:
        codes = np.unique([float(level) for level in _declared_levels(reader)])
    except ValueError:
        return False
    return 0 < len(codes) <= 2 * _MOST_CODES and codes[0] % 1 == 0 and bool((np.diff(codes) == 1).all())


def _declared_levels(reader: ColumnReader) -> list[str]:
    return [text for text in map(as_text, reader.declared or ()) if not is_gap(text)]


def read_column(reader: ColumnReader, kind: Kind, conventions: Conventions) -> Reading:
    survey = reader.survey
    if UNCALCULATED in survey.distinct:
        problem = "its formula has no saved value. Open the workbook in a spreadsheet, and save it again."
        reader.lose(survey.rows_with(UNCALCULATED), "a formula without a saved value", problem)
    if kind is Kind.NUMBER:
        found = read_quantities(reader, conventions)
        ends = found.figures[:, ::2][survey.codes] if reader.options.keeps_spans else None
        return Reading(pd.Series(found.figures[:, 1][survey.codes]), found.unit, ends, found.decimal)
    if kind is Kind.DATE:
        return _dates(reader, conventions)
    if kind is Kind.TEXT:
        texts = [
            as_written(cell) if text else None
            for cell, text in zip(survey.distinct, survey.texts, strict=True)
        ]
        return Reading(pd.Series(np.array(texts, dtype=object)[survey.codes], dtype="str"))
    return Reading(_categories(reader, kind))


def _dates(reader: ColumnReader, conventions: Conventions) -> Reading:
    survey, day_first = reader.survey, reader.options.day_first
    proven, open_date = survey.day_evidence
    orders = proven or conventions.day_orders
    if day_first is None:
        day_first = (
            next(iter(orders)) if len(orders) == 1 else None if orders else reader.options.usual.day_first
        )
    if day_first is None and open_date:
        reader.ask(
            survey.rows_with(open_date),
            "{} could be day/month or month/day.",
            [reader.choice(f"The {part} comes first", day_first=part == "day") for part in ("day", "month")],
            f"In {quoted(reader.heading)}, {quoted(open_date)} was read with the day first.",
        )
    seconds = survey.seconds(day_first is not False)
    for place in np.flatnonzero(np.isnan(seconds)):
        if (text := as_text(survey.distinct[place])).replace(".", "", 1).isdecimal():
            seconds[place] = _numbers_as_dates(np.array([float(text)]), years=True)[0]
    # Dates only order the cases, so a few broken ones are reported but do not hold up the import.
    strays = survey.strays(seconds)
    reader.lose(
        strays,
        "what is not a date",
        "{} is not a date.",
        matters=bool(strays.sum() > max(len(strays) / 2, 2)),
    )
    return Reading(pd.Series(seconds[survey.codes].astype("datetime64[s]")), day_first=day_first)


def _level_texts(reader: ColumnReader) -> list[str]:
    """A code is the same whether it was written as 2 or as 2.0. Beside 2.1, though, 2.0 is a version."""
    texts = reader.survey.texts
    if not any("." in text for text in texts):
        return texts
    wholes = [text.removesuffix(".0") if re.fullmatch(r"\d+\.0", text) else text for text in texts]
    return (
        texts
        if any(re.fullmatch(r"\d+\.[\d.]+", text) for text in wholes) and len(set(wholes)) == len(set(texts))
        else wholes
    )


def _spellings(reader: ColumnReader) -> dict[str, str]:
    counts: Counter[str] = Counter()
    for text, count in zip(_level_texts(reader), reader.survey.counts, strict=True):
        counts[text] += int(count)
    del counts[""]
    return usual_spellings(counts)


def _categories(reader: ColumnReader, kind: Kind) -> pd.Series:
    texts = _level_texts(reader)
    spelled = _label_sets(texts) if kind is Kind.SEVERAL else _spellings(reader)
    levels = natural_order(set(spelled.values()))
    if kind is Kind.ORDERED:
        keys = set(map(match_key, levels))
        unused = [level for level in _declared_levels(reader) if match_key(level) not in keys]
        if scale := rating_scale(levels + unused):
            levels, spelled = scale[0], {text: scale[1][level] for text, level in spelled.items()}
    position = {level: place for place, level in enumerate(levels)}
    codes = np.array([position[spelled[text]] if text in spelled else -1 for text in texts], dtype=np.int32)
    return pd.Series(pd.Categorical.from_codes(codes[reader.survey.codes], dtype=level_type(levels, kind)))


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
