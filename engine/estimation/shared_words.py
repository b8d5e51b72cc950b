"""The words that a task has in common with its analogues."""

from collections import Counter

import numpy as np

from engine.analogy.pipeline import Pipeline
from engine.features.kinds.text import Vectors
from engine.runtime.arrays import Floats, Ints

_MOST_WORDS = 5


def shared_words(pipeline: Pipeline, values: Floats, cases: Ints) -> list[tuple[str, ...]]:
    """For each of these cases, the most telling first."""
    found = [Counter[str]() for _ in cases]
    for column, vectors in pipeline.space.own.items():
        if isinstance(vectors, Vectors) and not np.isnan(values[column]):
            theirs = pipeline.cases.values[cases, column]
            for words, more in zip(found, vectors.shared_words(values[column], theirs), strict=True):
                words.update(more)
    return [tuple(word for word, _ in words.most_common(_MOST_WORDS)) for words in found]
