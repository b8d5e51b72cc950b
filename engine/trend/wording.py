"""What a task's wording says of its effort, as one number for each text feature.

A ridge regression on TF-IDF gives that number. Past cases get theirs from folds that did not see them, so the trend
learns how far it can be trusted. If it tells nothing of cases that it has not seen, it is zero.
"""

from dataclasses import dataclass, replace

import numpy as np

from engine.features.direction import Direction
from engine.features.folds import fold_numbers
from engine.features.history import History
from engine.features.kinds.number import Number
from engine.features.kinds.text import Sparse, Text, Vectors, text_columns
from engine.features.log_scale import LogScale
from engine.runtime.arrays import Bools, Floats, Ints
from engine.runtime.libraries import lazy_import
from engine.runtime.progress import Progress

_FOLDS, _FEWEST_CASES = 5, 20
_PENALTY = 3.0
_LENGTH = 0.3  # a standard deviation of a text's log length counts like a term of this weight
_CLEAR = 1.0  # standard errors by which held-out scores must go with the target
_TAILS = (0.02, 0.98)  # beyond which a case teaches no more


@dataclass(frozen=True)
class Score(Number):
    is_continuous = is_quantity = False


@dataclass(frozen=True, eq=False)
class Reader:
    """Of one text feature."""

    column: int
    vectors: Vectors
    mean_length: float
    length_scale: float
    slopes: Floats | None = None
    centre: float = 0.0

    @classmethod
    def learn(cls, column: int, feature: Text, codes: Floats) -> Reader:
        lengths = feature.lengths(codes)
        mean, spread = float(lengths.mean()), float(lengths.std())
        return cls(column, Vectors.learn(feature, codes), mean, _LENGTH / max(spread, 0.2))

    def lengths(self, codes: Floats) -> Floats:
        return np.asarray((self.vectors.feature.lengths(codes) - self.mean_length) * self.length_scale)

    def matrix(self, codes: Floats) -> Sparse:
        return lazy_import("scipy.sparse").hstack(
            [self.vectors.of(codes), self.lengths(codes)[:, None]], "csr"
        )

    def scores(self, codes: Floats) -> Floats:
        scores, known = np.where(np.isnan(codes), np.nan, 0.0), ~np.isnan(codes)
        if self.slopes is not None and known.any():
            words = self.vectors.of(codes[known]) @ self.slopes[:-1]
            scores[known] = words + self.lengths(codes[known]) * self.slopes[-1] - self.centre
        return scores


@dataclass(frozen=True, eq=False)
class WordedScale(LogScale):
    """Also turns texts into their scores."""

    readers: tuple[Reader, ...]

    def apply(self, values: Floats) -> Floats:
        values = values.copy()
        for reader in self.readers:
            values[..., reader.column] = reader.scores(np.atleast_1d(values[..., reader.column])).reshape(
                values.shape[:-1]
            )
        return super().apply(values)


def _folds(cases: History, seed: int) -> Ints:
    has_groups = cases.groups is not None and len(np.unique(cases.groups)) >= _FOLDS
    return fold_numbers(cases.groups if has_groups else np.arange(len(cases)), _FOLDS, seed)  # type: ignore[arg-type]


def _taught(
    readers: list[Reader], cases: History, target: Floats, seed: int, progress: Progress
) -> tuple[list[Reader], Floats]:
    """One regression on all the texts. Each has its own part of the prediction as its score."""
    blocks = [reader.matrix(np.nan_to_num(cases.values[:, reader.column])) for reader in readers]
    matrix, ends = (
        lazy_import("scipy.sparse").hstack(blocks, "csr"),
        np.cumsum([one.shape[1] for one in blocks]),
    )
    target, folds = target.clip(*np.quantile(target, _TAILS)), _folds(cases, seed)

    def fit(rows: Bools) -> list[Floats]:
        progress.check()
        ridge = lazy_import("sklearn.linear_model").Ridge(_PENALTY, solver="sparse_cg", tol=1e-2)
        return np.split(ridge.fit(matrix[rows], target[rows]).coef_, ends[:-1])

    held_out = np.zeros((len(cases), len(readers)))
    for fold in np.unique(folds):
        scores = np.column_stack(
            [block @ slopes for block, slopes in zip(blocks, fit(folds != fold), strict=True)]
        )
        held_out[folds == fold] = (scores - scores.mean(axis=0))[folds == fold]
    gains = held_out * (target - target.mean())[:, None]
    is_earned = gains.mean(axis=0) * np.sqrt(len(cases)) > _CLEAR * gains.std(axis=0) + 1e-9
    if is_earned.any():
        readers = [
            replace(reader, slopes=slopes, centre=float((block @ slopes).mean())) if earned else reader
            for reader, block, slopes, earned in zip(readers, blocks, fit(folds >= 0), is_earned, strict=True)
        ]
    return readers, held_out * is_earned


def score_wording(
    cases: History, target: Floats, seed: int, progress: Progress
) -> tuple[History, tuple[Reader, ...]]:
    """The cases with scores for texts, and what scores new ones. `target` is what the wording is to explain."""
    columns, values = text_columns(cases), cases.values.copy()
    readers = [
        Reader.learn(column, feature, np.nan_to_num(values[:, column]))
        for column, feature in enumerate(cases.features)
        if isinstance(feature, Text)
    ]
    values[:, columns] = 0
    if len(cases) >= _FEWEST_CASES:
        readers, values[:, columns] = _taught(readers, cases, target, seed, progress)
    features = tuple(Score(one.name) if isinstance(one, Text) else one for one in cases.features)
    # A score has no direction, or it would count as scope, and analogues would not be compared by their words.
    directions = {**cases.directions, **{cases.names[column]: Direction.FREE for column in columns}}
    return replace(cases, features=features, values=values, directions=directions), tuple(readers)
