"""Columns of words that say nothing of their own: they spell out the effort, or repeat another column."""

import re

import numpy as np
import pandas as pd

from engine.runtime.arrays import Floats
from engine.vocabulary import mentions, words

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_SAMPLE, _FEWEST = 300, 6
_SCALES = np.array([1, 60, 3600])  # a log may give minutes or seconds for the table's hours


def spells_out(values: pd.Series, effort: Floats) -> bool:
    """Whether its cells hold their own row's effort far more often than another row's."""
    rows = np.flatnonzero(values.notna().to_numpy() & (effort > 0))
    rows = rows[np.argsort(effort[rows], kind="stable")][:: len(rows) // _SAMPLE + 1]
    if len(rows) < _FEWEST:
        return False
    efforts, found = effort[rows, None] * _SCALES, np.zeros((len(rows), len(rows)), dtype=bool)
    for place, cell in enumerate(values.iloc[rows].tolist()):
        if numbers := [float(text.replace(",", ".")) for text in _NUMBER.findall(str(cell)[-500:])]:
            found[place] = (np.abs(efforts[..., None] - numbers) <= 0.003 * efforts[..., None]).any(
                axis=(1, 2)
            )
    own = found.diagonal().mean()
    return bool(own - found.mean() >= 0.3 and own * len(rows) >= _FEWEST - 1)


def _determines(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether the first's value tells the second's, in all but a few rows."""
    pairs, counts = np.unique(np.column_stack([first, second]), axis=0, return_counts=True)
    best = np.zeros(first.max() + 1)
    np.maximum.at(best, pairs[:, 0], counts)
    return bool(best.sum() >= 0.99 * len(first))


def repeated_columns(categories: pd.DataFrame) -> dict[str, str]:
    """Each column that only repeats another, and that other: a project's key, lead and address repeat its name."""
    sample = categories.iloc[:: len(categories) // 2_000 + 1]
    codes = {str(name): pd.factorize(values, use_na_sentinel=False)[0] for name, values in sample.items()}
    kept: list[str] = []
    repeats: dict[str, str] = {}
    for name in sorted(
        codes,
        key=lambda name: (
            -codes[name].max(),
            mentions(name, "identifier"),
            "name" not in words(name),
            len(name),
            name,
        ),
    ):
        for other in kept:
            # Among few rows, unrelated columns agree by chance.
            is_telling = len(sample) >= max(4 * (int(codes[other].max()) + 1), 20)
            are_akin = bool(
                {*words(name)} & {*words(other)} - {"custom", "field", "id", "s", "type", "issue"}
            )
            is_equal = (sample[name].astype(object) == sample[other].astype(object)).mean() >= 0.9
            if is_equal or (
                (are_akin or (is_telling and _determines(codes[name], codes[other])))
                and _determines(codes[other], codes[name])
            ):
                repeats[name] = other
                break
        else:
            kept.append(name)
    return repeats
