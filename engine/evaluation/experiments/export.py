"""An experiment's exhibits as a workbook or a CSV file."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from engine.evaluation.experiments.experiment import Exhibit
from engine.tables.export import export_tables


def export_exhibits(path: Path, exhibits: Sequence[Exhibit]) -> None:
    """A sheet's name is too short for a caption, so the first table lists them. A workbook draws the figures."""
    sheets = {f"{number} {one.label or one.title}"[:31]: one for number, one in enumerate(exhibits, start=1)}
    contents = pd.DataFrame({"Table": list(sheets), "Holds": [one.caption for one in exhibits]})
    figures = {name: (one.figure, one.caption) for name, one in sheets.items() if one.figure}
    export_tables(path, {"Contents": contents} | {name: one.table for name, one in sheets.items()}, figures)
