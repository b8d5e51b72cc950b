"""What tells a reader which past project is meant, where its name is only "221"."""

from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from engine.cases import naming
from engine.cases.casebase import CaseBase
from engine.cases.leaks import rank_correlation
from engine.cases.schema import Column, Role
from engine.cases.targets import DURATION
from engine.tables.labels import as_text
from engine.tables.options import Kind
from engine.units import split_heading
from engine.vocabulary import mentions
from engine.vocabulary.fields import WORDING

_SAMPLE, _LONGEST = 2_000, 300
_NOUNS = {"FP": "function points", "LOC": "lines of code"}
_SIZES: WeakKeyDictionary[CaseBase, list[Column]] = WeakKeyDictionary()


def size_columns(cases: CaseBase) -> list[Column]:
    """Features that measure the amount of work, the best first. A team's size and its estimates are none."""
    if cases not in _SIZES:
        _SIZES[cases] = _find_sizes(cases)
    return _SIZES[cases]


def _find_sizes(cases: CaseBase) -> list[Column]:
    rows, scored = np.flatnonzero(cases.usable), []
    rows = rows[:: -(-len(rows) // _SAMPLE) or 1]
    for column in cases.features:
        name, is_named = column.name, naming.is_size(column.name)
        if column.kind is not Kind.NUMBER or mentions(name, "team", "capacity", "rating", "rate"):
            continue
        values = cases.frame[name].to_numpy(dtype=float)[rows]
        known = values[values > 0]
        if len(known) < 3 or not np.ptp(known):
            continue
        if not is_named and (
            naming.is_forecast(name) or np.log(known).std() < 0.4 or len(np.unique(known)) < 6
        ):
            continue
        strength = rank_correlation(values, cases.effort[rows]) * len(known) / len(rows)
        if is_named or strength > 0.25:
            scored.append((strength + 0.3 * is_named, column))
    return [column for _, column in sorted(scored, key=lambda one: (-one[0], one[1].name))]


def size_noun(column: Column) -> str:
    """What it counts, as in "310 function points"; "" if only its heading could say."""
    unit = column.measured_in or split_heading(column.name)[1]
    return _NOUNS.get(unit.name, unit.name) if unit and unit.base else ""


@dataclass(frozen=True)
class Description:
    text: str = ""
    year: int | None = None
    size: float | None = None
    duration: float | None = None


@dataclass(frozen=True, eq=False)
class Describer:
    cases: CaseBase
    words: tuple[Column, ...]  # a column of prose, or else some categories
    size: Column | None
    _known: dict[int | None, Description] = field(default_factory=dict)

    @classmethod
    def of(cls, cases: CaseBase) -> Describer:
        """A name in words says enough by itself, unless the history has prose too."""
        texts = [
            one
            for one in cases.columns
            if one.kind is Kind.TEXT
            and one.role is not Role.NAME
            and one.name != WORDING
            and (mentions(one.name, "description", "title") or one.role is not Role.AFTERWARDS)
            and not naming.is_identifier(one.name)
            and cases.frame[one.name].count() > len(cases) / 4
        ]
        texts.sort(
            key=lambda one: (one.name != cases.title_column, not mentions(one.name, "description", "title"))
        )
        name, kinds = cases.with_role(Role.NAME), []
        if name is None or name.kind is Kind.NUMBER or naming.is_identifier(name.name):
            kinds = [
                one
                for one in cases.features
                if one.kind is Kind.CATEGORY
                and any(
                    len(one.label(str(level))) > 2 and not one.label(str(level)).isdecimal()
                    for level in cases.frame[one.name].cat.categories[:20]
                )
            ]
        return cls(cases, tuple(texts[:1] or kinds[:3]), next(iter(size_columns(cases)), None))

    def describe(self, case: int | None) -> Description:
        """By the case's id. There is nothing to say of a synthetic or a deleted one."""
        if case not in self._known:
            self._known[case] = self._look_up(case)
        return self._known[case]

    def _look_up(self, case: int | None) -> Description:
        cases = self.cases
        if case is None or (row := int(cases.rows_of([case])[0])) < 0:
            return Description()
        cells = ((one, cases.frame[one.name].iat[row]) for one in self.words)
        text = ", ".join(one.label(as_text(cell)) for one, cell in cells if not pd.isna(cell))
        size = cases.frame[self.size.name].iat[row] if self.size else np.nan
        year, size, duration = (
            None if np.isnan(one) else float(one)
            for one in (cases.years[row], size, cases.for_target(DURATION).effort[row])
        )
        return Description(text[:_LONGEST], None if year is None else int(year), size, duration)
