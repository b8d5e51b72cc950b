"""Titles and descriptions, as TF-IDF vectors. Two texts differ by the angle between theirs."""

import hashlib
import threading
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import hypot, log
from typing import Any, Self
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd

from engine.errors import InputError, listed, quoted
from engine.features.differences import cosine_differences
from engine.features.feature import FEATURE_KINDS, Difference, Feature, ModelColumns, factorize
from engine.features.history import History
from engine.features.kernel_codes import OWN
from engine.features.words import stem, terms_of, words_of
from engine.runtime.arrays import Floats, Ints, Objects
from engine.runtime.libraries import lazy_import
from engine.runtime.memo import Memo
from engine.tables.labels import as_written

Sparse = Any  # a scipy.sparse matrix, with a row for each text and a column for each term
_OTHER = "?"  # stands for every term that the history lacks
_MOST_TERMS = 24  # that other models than the trend get a column for
_MOST_REMEMBERED = 128  # texts at a time
_COMMON = 0.25  # of the cases; a word that more of them have tells little


class Prose(str):
    """A cell whose type tells estimators to read its words."""

    __slots__ = ()


def as_prose(values: pd.Series) -> pd.Series:
    codes, distinct = factorize(values)
    merged, texts = pd.factorize(np.array([as_written(cell) or None for cell in distinct], dtype=object))
    levels = pd.Index([Prose(text) for text in texts], dtype=object)
    coded = pd.Categorical.from_codes(np.append(merged, -1)[codes], dtype=pd.CategoricalDtype(levels))
    return pd.Series(coded, index=values.index)


def _reads_like_prose(values: pd.Series) -> bool:
    if values.dtype not in (object, "str", "string") or values.nunique() < max(0.5 * values.count(), 10):
        return False
    return bool(np.mean([len(words_of(str(cell))) for cell in values.dropna()[:200]]) >= 2.5)


def with_prose(frame: pd.DataFrame, names: Collection[str] | None) -> pd.DataFrame:
    """Marks these columns as text. Without names, those of strings that mostly differ and have several words."""
    if names is None:
        names = [name for name in frame.columns if _reads_like_prose(frame[name])]
    names = [names] if isinstance(names, str) else list(map(str, names))
    if absent := [quoted(name) for name in names if name not in frame]:
        raise InputError(f"There is no text column {listed(absent)}.")
    return frame.assign(**{name: as_prose(frame[name]) for name in names}) if names else frame


def _in_one_type(starts: Ints, places: Ints, weights: Floats) -> tuple[Ints, Ints, Floats]:
    """scipy chooses the width of its integers, and each would be compiled for."""
    return starts.astype(np.int32, copy=False), places.astype(np.int32, copy=False), weights


@dataclass(frozen=True, eq=False)
class Vectors:
    """A text feature's TF-IDF, as some cases give it."""

    feature: Text
    idf: Floats
    count: int  # of the cases
    uses: Floats  # of each term

    @classmethod
    def learn(cls, feature: Text, codes: Floats) -> Vectors:
        def fit() -> Vectors:
            counts = feature.counts_of(codes)
            weigh = lazy_import("sklearn.feature_extraction.text").TfidfTransformer().fit(counts)
            uses = np.bincount(counts.indices, minlength=counts.shape[1]).astype(float)
            return cls(feature, weigh.idf_, len(codes), uses)

        return feature.learned.get(hashlib.sha256(codes.tobytes()).digest(), fit)

    def _weighed(self, counts: Sparse) -> Sparse:
        """As TfidfTransformer would, whose checks take longer than a whole estimate."""
        weights, lengths = counts.data * self.idf[counts.indices], np.diff(counts.indptr)
        rows = np.repeat(np.arange(len(lengths)), lengths)
        weights /= np.sqrt(np.bincount(rows, weights**2) + 1e-12)[rows]
        return type(counts)((weights, counts.indices, counts.indptr), counts.shape)

    @cached_property
    def of_history(self) -> Sparse:
        return self._weighed(self.feature.counts)

    @cached_property
    def _by_term(self) -> Sparse:
        return self.of_history.T.tocsr()

    @cached_property
    def _latest(self) -> Memo:
        return Memo(8)

    def of(self, codes: Floats) -> Sparse:
        """One estimate asks several times."""
        if len(codes) > _MOST_REMEMBERED:
            return self._weighed(self.feature.counts_of(codes))
        return self._latest.get(codes.tobytes(), lambda: self._weighed(self.feature.counts_of(codes)))

    def __call__(self, ours: Floats, theirs: Floats) -> Floats:
        """How they differ; `theirs` are of the history. Squared, since a cosine of a third is already a close match."""
        rows, columns = ((one.indptr, one.indices, one.data) for one in (self.of(ours), self._by_term))
        return cosine_differences(
            _in_one_type(*rows), _in_one_type(*columns), len(self.feature.texts), theirs.astype(np.int64)
        )

    def shared_words(self, ours: float, theirs: Floats) -> list[dict[str, float]]:
        """For each of theirs: the words that both have, each with its part of the cosine. "The" is not worth naming."""
        words = words_of(self.feature.text_of(ours))
        stop_words = lazy_import("sklearn.feature_extraction.text").ENGLISH_STOP_WORDS
        spelled = {stem(word): word for word in reversed(words) if word not in stop_words}
        own, terms = self.of(np.array([ours])), self.feature.terms
        is_telling = self.uses[own.indices] <= max(_COMMON * self.count, 8)
        places = [n for n in np.flatnonzero(is_telling) if terms[own.indices[n]] in spelled]
        names = [spelled[terms[term]] for term in own.indices[places]]
        parts = self._by_term[own.indices[places]][:, theirs.astype(int)].toarray().T * own.data[places]
        return [{names[n]: row[n] for n in np.flatnonzero(row)} for row in parts]


@dataclass(frozen=True, eq=False)
class TermColumns(ModelColumns):
    """A text's length, and the weights of the commonest terms."""

    vectors: Objects
    terms: Ints  # -1 for the length

    @classmethod
    def learn(cls, features: Sequence[Feature], values: Floats, own: Ints) -> Self:
        learned, terms = [], []
        for column in own.tolist():
            feature = features[column]
            assert isinstance(feature, Text)
            learned.append(Vectors.learn(feature, values[:, column]))
            spread = learned[-1].uses * (len(values) - learned[-1].uses) * (learned[-1].uses > 1)
            terms.append(
                np.append(
                    -1, np.argsort(-spread, kind="stable")[: min(_MOST_TERMS, np.count_nonzero(spread))]
                )
            )
        widths = list(map(len, terms))
        return cls(np.repeat(own, widths), np.repeat(np.array(learned), widths), np.concatenate(terms))

    def matrix(self, values: Floats) -> Floats:
        matrix = np.empty((len(values), len(self.owners)))
        for owner in np.unique(self.owners):
            places, codes = np.flatnonzero(self.owners == owner), np.nan_to_num(values[:, owner])
            vectors, terms = self.vectors[places[0]], self.terms[places]
            rows = vectors.of(codes)
            matrix[:, places] = np.where(
                terms < 0, vectors.feature.lengths(codes)[:, None] / 3, rows[:, terms.clip(0)].toarray()
            )
        return matrix


@dataclass(frozen=True)
class Text(Feature):
    """A text of the history goes by its place among them, and any other by a hash, under which it is remembered."""

    digest: str
    texts: tuple[str, ...] = field(repr=False, compare=False)  # the first is empty
    others: dict[float, str] = field(default_factory=dict, repr=False, compare=False)

    difference, model_columns = OWN, TermColumns

    @classmethod
    def learn(cls, name: str, values: pd.Series) -> Text | None:
        if not isinstance(values.dtype, pd.CategoricalDtype) or not any(
            isinstance(level, Prose) for level in values.cat.categories[:1]
        ):
            return None
        texts = ("", *sorted(map(str, factorize(values)[1])))
        digest = hashlib.sha256("\0".join(texts).encode()).hexdigest()
        with _LOCK:
            return _IN_USE.setdefault((name, digest), cls(name, digest, texts))

    def __getstate__(self) -> dict[str, Any]:
        """A saved estimator must not give away what it has been asked."""
        return vars(self) | {"others": {}}

    @cached_property
    def _codes(self) -> dict[str, int]:
        return {text: code for code, text in enumerate(self.texts)}

    @cached_property
    def learned(self) -> Memo:
        return Memo(8)

    @cached_property
    def _counted(self) -> tuple[dict[str, int], Sparse]:
        counter = lazy_import("sklearn.feature_extraction.text").CountVectorizer(
            analyzer=lambda text: [_OTHER] if text is None else terms_of(text), dtype=float
        )
        counts = counter.fit_transform([*self.texts, None])[:-1]
        counts.data = 1 + np.log(counts.data)
        return counter.vocabulary_, counts

    @property
    def counts(self) -> Sparse:
        """Damped, so that the tenth use of a term adds little."""
        return self._counted[1]

    @cached_property
    def terms(self) -> list[str]:
        return sorted(self._counted[0], key=self._counted[0].__getitem__)

    def text_of(self, code: float) -> str:
        return self.texts[int(code)] if code < len(self.texts) else self.others[code]

    def counts_of(self, codes: Floats) -> Sparse:
        if (codes < len(self.texts)).all():
            return self.counts[codes.astype(int)]
        rows = [self._count(self.text_of(code)) for code in codes.tolist()]
        parts = ([n for row in rows for n in row.values()], [term for row in rows for term in row])
        starts = np.cumsum([0, *map(len, rows)])
        return lazy_import("scipy.sparse").csr_matrix((*parts, starts), (len(rows), self.counts.shape[1]))

    def _count(self, text: str) -> dict[int, float]:
        """New terms keep their part of the vector's length. Or a new text would seem surer than a held-out one."""
        places, counts = self._counted[0], {term: 1 + log(n) for term, n in Counter(terms_of(text)).items()}
        known = {places[term]: count for term, count in counts.items() if term in places}
        return known | {
            places[_OTHER]: hypot(*(count for term, count in counts.items() if term not in places))
        }

    def lengths(self, codes: Floats) -> Floats:
        """On a log scale."""
        return np.array([log(1 + len(self.text_of(code)) / 10) for code in codes.tolist()])

    def _encode(self, value: Any) -> float:
        if (code := self._codes.get(value if isinstance(value, Prose) else as_written(value))) is not None:
            return float(code) or np.nan
        text = as_written(value)
        hashed = float(len(self.texts) + int.from_bytes(hashlib.sha256(text.encode()).digest()[:6]))
        self.others[hashed] = text
        return hashed

    def _decode(self, value: float) -> str | None:
        return self.text_of(value) or None

    def fill_value(self, known: Floats) -> float:
        return 0.0

    def learn_difference(self, values: Floats) -> Difference:
        return Vectors.learn(self, values)


# Equal features are one object. What was fitted with one may be reused for the other, and must know its new texts.
_IN_USE: WeakValueDictionary[tuple[str, str], Text] = WeakValueDictionary()
_LOCK = threading.Lock()


def text_columns(cases: History) -> Ints:
    return np.flatnonzero([isinstance(feature, Text) for feature in cases.features])


FEATURE_KINDS.add("text", Text, position=0)
