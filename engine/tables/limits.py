"""The largest tables that Precedent reads."""

from pathlib import Path

from engine.errors import InputError
from engine.runtime.saving import cause_of

MAX_FILE_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 1024 * 2**20
MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 20_000_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError("This is a folder, not a file.")
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise InputError(
                f"The file has {size / 2**20:,.0f} MiB; the limit is {MAX_FILE_BYTES >> 20} MiB."
            )
        with path.open("rb") as stream:
            # A pipe reports no size, so it is read only up to the limit.
            data = stream.read((size or MAX_FILE_BYTES) + 1)
    except OSError as error:
        raise InputError(f"The file cannot be read: {cause_of(error)}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"The file is over the limit of {MAX_FILE_BYTES >> 20} MiB.")
    if not data.strip():
        raise InputError("The file is empty.")
    return data


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to {size / 2**20:,.0f} MiB; the limit is {MAX_UNPACKED_BYTES >> 20:,} MiB."
        )


def check_shape(rows: int, columns: int, margin: float = 0.0) -> None:
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if count > limit * (1 + margin):
            raise InputError(f"The table spans at least {count:,} {what}; the limit is {limit:,}.")


def check_extent(rows: int, columns: int) -> None:
    """Before the table is found. The limits are on its data, so titles, the header and margins come on top."""
    check_shape(rows, columns, margin=0.1)
