"""Printing: JSON, or tables for people."""

import json
import re
from collections.abc import Sequence

import msgspec
import pandas as pd

from engine.cases.casebase import CaseBase
from engine.errors import counted
from engine.tables.labels import as_text
from engine.units import rounded


def as_json(value: object) -> str:
    return json.dumps(msgspec.to_builtins(value, enc_hook=str), indent=2, allow_nan=False)


def amount(value: float, digits: int = 3) -> str:
    return f"{rounded(value, digits):,.12g}"


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Columns of numbers are aligned to the right."""
    lines = [list(map(as_text, row)) for row in (header, *rows)]
    for column in range(len(header)):
        width = max(len(line[column]) for line in lines)
        is_numeric = all(re.fullmatch(r"[-+x]?[\d.,e+-]*%?", line[column]) for line in lines[1:])
        for line in lines:
            line[column] = line[column].rjust(width) if is_numeric else line[column].ljust(width)
    return "\n".join("  ".join(line).rstrip() for line in lines)


def frame_as_text(frame: pd.DataFrame) -> str:
    def written(cell: object) -> str:
        if isinstance(cell, float):
            return "" if pd.isna(cell) else f"{cell:z.3f}" if abs(cell) < 100 else amount(cell, 4)
        return str(cell)

    return table(list(frame.columns), [list(map(written, row)) for row in frame.itertuples(index=False)])


def about_cases(cases: CaseBase, notes: Sequence[str] = ()) -> str:
    origin = " (synthetic example data)" if cases.is_synthetic else ""
    lines = [f"{int(cases.usable.sum()):,} of {counted(len(cases), 'row')} can be used{origin}."]
    lines += [
        f"  {count:,} set aside. {as_text(reason)}." for reason, count in cases.set_aside_counts.items()
    ]
    return "\n".join([*lines, *notes])
