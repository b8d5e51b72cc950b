"""The files that a project was imported from, and how each was read."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace as changed

from engine.tables.options import Kind, ReadOptions, Style
from engine.trackers.hierarchy import Level


class Holds(StrEnum):
    HISTORY = "history"
    PLANNED = "planned"


class Source(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    path: str
    holds: Holds
    headings: tuple[str, ...] = ()  # so that a column that the user deleted does not come back
    style: Style = Style()
    # The user's answers
    separator: str | None = None
    header_row: Annotated[int, Meta(ge=0)] | None = None
    kinds: dict[str, Kind] = {}
    units: dict[str, str] = {}
    lenient: tuple[str, ...] = ()
    convert_time: bool = False
    keeps_all_rows: bool = False
    parts: tuple[str, ...] = ()  # other files that were read with it, as one table
    level: Level | None = None
    sum_by: str | None = None
    is_summed: bool = False  # its rows are sums of time entries
    is_timesheet: bool = False  # it holds only time entries, without a list of the work

    @property
    def name(self) -> str:
        return PureWindowsPath(self.path).name  # which takes either slash

    @property
    def files(self) -> list[Source]:
        """Itself, and each of its parts."""
        return [changed(self, path=path, parts=()) for path in (self.path, *self.parts)]

    def locate(self, project_file: Path | None) -> Path | None:
        """Where it was, or else beside the project, with which it may have been moved."""
        places = [Path(self.path)] * Path(self.path).is_absolute() + (
            [project_file.with_name(self.name)] if project_file else []
        )
        return next((place for place in places if place.is_file()), None)

    def is_at(self, path: Path, project_file: Path | None) -> bool:
        """Of a file whose folder is not known, any that has its name may be it."""
        if (own := self.locate(project_file)) is None:
            return path.is_file() and path.name.casefold() == self.name.casefold()
        return path.is_file() and own.samefile(path)

    def answering(self, options: ReadOptions, *, is_same_file: bool) -> ReadOptions:
        """What is given now goes first. Another file may be laid out and encoded differently."""
        if is_same_file:
            header_row = self.header_row if options.header_row is None else options.header_row
            options = replace(options, separator=options.separator or self.separator, header_row=header_row)
        return replace(
            options,
            usual=self.style if is_same_file else replace(self.style, encoding=None),
            kinds={**self.kinds, **options.kinds},
            units={**self.units, **options.units},
            lenient=options.lenient.union(self.lenient),
            convert_time=options.convert_time or self.convert_time,
        )
