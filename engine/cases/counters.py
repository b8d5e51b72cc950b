"""Columns that only count rows. They look like identifiers, but the same number soon means another project."""

import re

import numpy as np
import pandas as pd

from engine.runtime.arrays import Floats


def serial_numbers(values: pd.Series) -> Floats | None:
    """Of 1, 2, 3, of 1., 2., 3. and of P-01, P-02, P-03; None for anything else."""
    values = values.dropna()
    if values.dtype == float:
        return values.to_numpy() if len(values) and not (values % 1).any() else None
    if not len(values) or values.dtype.kind == "M" or not str(values.iloc[0]).rstrip(".)")[-1:].isdigit():
        return None
    texts = values.astype("str").tolist()
    prefix = re.split(r"\d", texts[0], maxsplit=1)[0]
    if not all(map(re.compile(rf"{re.escape(prefix)}[0-9]{{1,9}}[.)]?").fullmatch, texts)):
        return None
    return np.array([float(text[len(prefix) :].rstrip(".)")) for text in texts])


def is_counter(values: pd.Series) -> bool:
    """From 0 or 1, or in tens, or as a spreadsheet numbers the rows under a header; in any order, and few missing."""
    numbers = serial_numbers(values)
    if numbers is None:
        return False
    numbers = np.unique(numbers)
    if len(numbers) > 2 and not (numbers % 10).any():
        numbers = numbers / 10
    is_unbroken = len(numbers) > 4 and len(numbers) == np.ptp(numbers) + 1
    return bool(0 <= numbers[0] <= 1 + is_unbroken and len(numbers) >= 0.8 * numbers[-1])


def start_alike(first: pd.Series, second: pd.Series) -> bool:
    """Whether both count up from the same number, such as 1001, with few missing."""
    runs = [np.unique(numbers) for one in (first, second) if (numbers := serial_numbers(one)) is not None]
    are_dense = all(len(run) >= max(0.8 * float(np.ptp(run) + 1), 3) for run in runs)
    return len(runs) == 2 and are_dense and runs[0][0] == runs[1][0]


def restarts(values: pd.Series, sources: list[pd.Series]) -> int:
    """If it counts from the start again for each source: how far it typically gets. Otherwise 0.

    The sources are runs of rows, or the values of another column.
    """
    numbers = None if values.is_unique else serial_numbers(values)
    if numbers is None or len(numbers) < len(values) or numbers.min() > 1 or not is_counter(values):
        return 0
    runs = pd.Series(np.cumsum(np.diff(numbers, prepend=np.inf) <= 0))
    for source in (runs, *sources):
        codes = pd.factorize(source, use_na_sentinel=False)[0]
        counts, highest = np.bincount(codes), np.zeros(codes.max() + 1)
        np.maximum.at(highest, codes, numbers - numbers.min() + 1)
        is_dense = (counts >= 0.8 * highest).all() and (counts <= highest).all()
        if is_dense and len(np.unique(codes * (numbers.max() + 1) + numbers)) == len(numbers):
            return int(np.median(counts))
    return 0
