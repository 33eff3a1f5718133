"""What training gives. A model's `kind` and field names are part of the stored format."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import ClassVar, NamedTuple, Self

import numpy as np

from wekabridge.data.matrix import as_dense
from wekabridge.data.table import Header
from wekabridge.learners.sample import Sample
from wekabridge.support.errors import InputError
from wekabridge.support.parallel import pmap
from wekabridge.support.randomness import total
from wekabridge.support.types import Floats, Ints, Matrix

#: Rows scored at a time, which bounds the members x rows x classes array of an ensemble.
_CHUNK = 1 << 12


class Prediction(NamedTuple):
    """Rows by classes. The largest score is the decision; only calibrated models give risks."""

    scores: Floats
    risks: Floats | None = None


@dataclass(eq=False, repr=False)
class Model:
    kind: ClassVar[str]
    #: The training rows, as indices into the user's data. They are not stored.
    rows: Ints | None = field(default=None, init=False)

    def scores(self, header: Header, X: Matrix) -> Floats:
        """One row for each row of X, and one column for each declared class.

        X may be dense or sparse, whichever the training rows were.
        """
        if X.shape[0] <= _CHUNK:
            return self._scores(header, X) if X.shape[0] else np.empty((0, header.n_classes))
        starts = range(0, X.shape[0], _CHUNK)
        return np.concatenate(pmap(lambda i: self._scores(header, X[i : i + _CHUNK]), starts))

    def predict(self, header: Header, X: Matrix) -> Prediction:
        return Prediction(self.scores(header, X))

    def describe(self, header: Header) -> str:
        raise NotImplementedError

    def graph(self, header: Header) -> str:
        """A tree in GraphViz's language, as Weka draws it; empty if the model is not one."""
        return ""

    @property
    def parts(self) -> Sequence[Model]:
        """The members or experts."""
        return ()

    def _scores(self, header: Header, X: Matrix) -> Floats:
        raise NotImplementedError

    @classmethod
    def _scores_of(cls, models: Sequence[Self], header: Header, X: Matrix) -> Floats:
        return np.stack(pmap(lambda model: model.scores(header, X), models))


@dataclass(eq=False, repr=False)
class Constant(Model):
    """All that rows of one class, or rows without inputs, can teach."""

    kind = "constant"
    shares: Floats

    @classmethod
    def of(cls, sample: Sample) -> Constant:
        weights = sample.class_weights
        return cls(normalised(weights if weights.any() else np.ones(len(weights))))

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return np.tile(self.shares, (X.shape[0], 1))

    def describe(self, header: Header) -> str:
        return f"Always {header.classes[self.shares.argmax()]}: there was nothing to tell apart."


@dataclass(eq=False, repr=False)
class Wrapping(Model):
    """A model around one other, whose scores it gives unless it says otherwise."""

    model: Model

    @property
    def parts(self) -> Sequence[Model]:
        return [self.model]

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self.model.scores(header, X)


@dataclass(eq=False, repr=False)
class OnOtherInputs(Model):
    """It turns rows into the inputs of `model`. Each of its parts does the same."""

    model: Model

    @property
    def parts(self) -> Sequence[Model]:
        parts = [replace(self, model=part) for part in self.model.parts]
        for part in parts:
            part.rows = part.model.rows
        return parts


def checked_prediction(
    model: Model, header: Header, X: Matrix, rows: Ints | None = None
) -> Prediction:
    """The model's prediction, or a refusal that names the cell which left a row without one.

    `rows` is where X's rows stand in the user's data, if they are only some of it.
    """
    prediction = model.predict(header, X)
    if len(failed := np.flatnonzero(~np.isfinite(prediction.scores).all(axis=1))):
        (cells,) = as_dense(X[failed[:1]])
        column = int(np.nan_to_num(np.abs(cells), posinf=np.inf).argmax())
        row = failed[0] if rows is None else rows[failed[0]]
        raise InputError(
            f"the model gives no score to row {row + 1}, in which {header.names[column]!r} is "
            f"{cells[column]:g}: correct or empty any infinite or extreme cell, here and in "
            "the training data"
        )
    return prediction


def scores_of(models: Sequence[Model], header: Header, X: Matrix) -> Floats:
    """Models by rows by classes. Models of one kind are scored in one batch."""
    kinds = {type(model) for model in models}
    kind = kinds.pop() if len(kinds) == 1 else Model
    return kind._scores_of(models, header, X)


def normalised(scores: Floats) -> Floats:
    sums = total(scores)[..., None]
    return scores / np.where(sums > 0, sums, 1)


def softmax(logits: Floats) -> Floats:
    return normalised(np.exp(logits - reduce(np.maximum, np.moveaxis(logits, -1, 0))[..., None]))


def section(title: str, model: Model, header: Header) -> str:
    """A part's description, indented under a title."""
    return f"{title}\n{textwrap.indent(model.describe(header).strip(), '    ')}"
