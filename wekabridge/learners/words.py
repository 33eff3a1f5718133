"""Text columns as counts of their words. The vocabulary comes from the training rows alone."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.matrix import column_of, columns_of, compact, side_by_side
from wekabridge.data.table import Header
from wekabridge.learners.model import Model, OnOtherInputs, Prediction
from wekabridge.learners.sample import Sample
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Matrix

#: Stored models depend on what a word is, so this is not left to scikit-learn's defaults.
_WORDS = {"token_pattern": r"(?u)\b\w\w+\b", "lowercase": True, "strip_accents": "unicode"}
#: A word of one text cannot generalise, and may be a name.
_LEAST_TEXTS = 2
_MOST_WORDS = 50_000


@dataclass(eq=False, repr=False)
class BagOfWords(OnOtherInputs):
    """`model` takes the other columns, and then each text column's count of each of its words."""

    kind = "worded"
    vocabularies: list[list[str]]

    def predict(self, header: Header, X: Matrix) -> Prediction:
        pairs = zip(header.texts, self.vocabularies, strict=True)
        counts = [_counts(header.attributes[j], column_of(X, j), words)[1] for j, words in pairs]
        return self.model.predict(_header(header, self.vocabularies), _inputs(header, X, counts))

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self.predict(header, X).scores

    def describe(self, header: Header) -> str:
        pairs = zip(header.texts, self.vocabularies, strict=True)
        sizes = "\n".join(f"{header.names[j]}: {counted(len(words), 'word')}" for j, words in pairs)
        return f"{sizes}\n\n{self.model.describe(_header(header, self.vocabularies))}"


def train_on_words(train: Callable[[Sample], Model], sample: Sample) -> Model:
    header, X = sample.header, sample.X
    found = [_counts(header.attributes[j], column_of(X, j)) for j in header.texts]
    vocabularies, inputs = [words for words, _ in found], _inputs(header, X, [c for _, c in found])
    worded = sample.with_inputs(_header(header, vocabularies), inputs, sample.w)
    model = BagOfWords(train(replace(worded, reseeds=sample.reseeds)), vocabularies)
    model.rows = sample.origin
    return model


def _counts(
    column: Attribute, cells: Floats, words: list[str] | None = None
) -> tuple[list[str], Any]:
    """The words, which are found if they are not given, and rows by words."""
    from scipy.sparse import csr_array
    from sklearn.feature_extraction.text import CountVectorizer

    codes, places = np.unique(np.nan_to_num(cells, nan=-1).astype(np.intp), return_inverse=True)
    texts = [column.values[code] if code >= 0 else "" for code in codes.tolist()]
    if words is None:
        vectoriser = CountVectorizer(**_WORDS)
        # It refuses texts without any word, and a word in one text is dropped again.
        counts = vectoriser.fit_transform([*texts, "word"])[:-1]
        spread = np.bincount(counts.indices, np.repeat(np.bincount(places), np.diff(counts.indptr)))
        commonest = np.argsort(-spread, kind="stable")[:_MOST_WORDS]
        kept = np.sort(commonest[spread[commonest] >= _LEAST_TEXTS])
        return vectoriser.get_feature_names_out()[kept].tolist(), counts[:, kept][places]
    if not words:
        return words, csr_array((len(cells), 0))
    return words, CountVectorizer(vocabulary=words, **_WORDS).transform(texts)[places]


def _inputs(header: Header, X: Matrix, counts: list[Any]) -> Matrix:
    others = np.setdiff1d(np.arange(X.shape[1]), header.texts)
    return compact(side_by_side([columns_of(X, others), *counts]))


def _header(header: Header, vocabularies: list[list[str]]) -> Header:
    pairs = zip(header.texts, vocabularies, strict=True)
    words = [Attribute(f"{header.names[j]}: {word}") for j, words in pairs for word in words]
    others = [column for column in header.attributes if not column.is_text]
    return replace(header, attributes=(*others, *words))
