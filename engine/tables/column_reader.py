"""What reading one column needs, whatever its kind: its cells, its place, and a way to ask."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from engine.errors import counted, listed, quoted
from engine.runtime.arrays import Bools, Ints
from engine.tables.labels import as_text, match_key
from engine.tables.options import KnownColumn, Question, ReadOptions
from engine.tables.survey import Survey


@dataclass(frozen=True)
class Conventions:
    """What the rest of the file shows about the way it was written."""

    separator: str = ""
    decimal_marks: frozenset[str] = frozenset()
    day_orders: frozenset[bool] = frozenset()


@dataclass
class ColumnReader:
    """`notes`, `questions` and `lost_rows` fill up as it is read."""

    heading: str
    survey: Survey
    row_numbers: Ints
    options: ReadOptions
    known: KnownColumn | None = None
    declared: Sequence[str] | None = None
    header_unit: str = ""  # from a row of units below the names
    is_converted: bool = False  # to `header_unit`, so the unit that the user named has been applied
    is_typed: bool = False  # the user is at hand, so nothing becomes a gap unasked
    notes: list[str] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    lost_rows: list[int] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.known.name if self.known else self.heading

    def is_named(self, name: str) -> bool:
        return match_key(name) in (match_key(self.heading), match_key(self.name))

    @property
    def is_lenient(self) -> bool:
        return any(map(self.is_named, self.options.lenient))

    def choice(self, label: str, **options: Any) -> tuple[str, ReadOptions]:
        return label, replace(self.options, **options)

    def leaving_gaps(self) -> tuple[str, ReadOptions]:
        return self.choice("Leave such cells empty", lenient=self.options.lenient | {self.heading})

    def ask(
        self, rows: Bools, problem: str, choices: Sequence[tuple[str, ReadOptions]], meanwhile: str
    ) -> None:
        """About the first of these rows. `problem` has {} where that cell goes."""
        row = int(np.argmax(rows))
        cell = quoted(as_text(self.survey.distinct[self.survey.codes[row]]))
        message = (
            f"Row {self.row_numbers[row]:,}, column {quoted(self.heading)}: {problem.replace('{}', cell, 1)}"
        )
        self.questions.append(Question(self.name, message, tuple(choices), meanwhile))

    def lose(
        self,
        rows: Bools,
        what: str,
        problem: str,
        choices: Sequence[tuple[str, ReadOptions]] = (),
        *,
        matters: bool = True,
    ) -> None:
        """These rows become gaps. Where that matters, the user is asked first."""
        if not rows.any():
            return
        self.lost_rows += np.flatnonzero(rows).tolist()
        numbers = listed([f"{number:,}" for number in self.row_numbers[rows][:1000]])
        note = f"In {quoted(self.heading)}, {what} became a gap: row {numbers}."
        if self.is_typed or (matters and not self.is_lenient):
            others = int(rows.sum()) - 1
            more = f" The same goes for {counted(others, 'more cell')}." if others else ""
            self.ask(rows, problem + more, (*choices, self.leaving_gaps()), note)
        else:
            self.notes.append(note)
