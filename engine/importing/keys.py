"""The keys by which a tracker's items name themselves and each other."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from engine.runtime.arrays import Bools, Objects
from engine.tables.labels import as_text
from engine.trackers.grid import as_key


def keys_of(frame: pd.DataFrame, names: Iterable[str]) -> list[Objects]:
    """For each of these columns that the frame has."""
    return [
        np.array(
            [as_key(as_text(cell)) if pd.notna(cell) else "" for cell in frame[name].tolist()], dtype=object
        )
        for name in names
        if name in frame
    ]


def among(keys: Sequence[Iterable[str]], others: Sequence[Iterable[str]], count: int) -> Bools:
    """The rows that have one of the others' keys in any of their columns."""
    wanted = {key for column in others for key in column} - {""}
    found = np.array([[key in wanted for key in column] for column in keys], dtype=bool)
    return np.asarray(found.reshape(len(keys), count).any(axis=0))
