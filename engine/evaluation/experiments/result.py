"""An experiment's tables and settings as plain values, which a project keeps."""

from msgspec import Struct

from engine.cases.filters import RowFilter
from engine.recipe import Family


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    label: str
    title: str
    figure: str | None
    columns: tuple[str, ...]
    rows: tuple[tuple[float | int | str | None, ...], ...]

    def __post_init__(self) -> None:
        if not self.rows or any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("an experiment's table does not match its columns")


class ExperimentResult(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    input_digests: tuple[str, ...]  # of each data set, with the settings; the project's own comes first
    others: tuple[str, ...]  # the names of the other data sets
    families: tuple[Family, ...]
    similarity: str
    is_standardised: bool
    multiple: int  # of the project's own data set, as is the condition
    train_on: RowFilter | None
    tables: tuple[Table, ...] = ()
    is_finished: bool = False
