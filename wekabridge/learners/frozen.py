"""A classifier that was fitted elsewhere, inside scikit-learn's FrozenEstimator.

It knows the user's columns and labels, not our codes, so both are matched by name.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.align import inputs_like
from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import each_column, in_dense_blocks
from wekabridge.data.table import Header
from wekabridge.learners.model import Model, Wrapping
from wekabridge.support.errors import InputError
from wekabridge.support.text import listed
from wekabridge.support.types import Floats, Ints, Matrix


@dataclass(eq=False, repr=False)
class FrozenOurs(Wrapping):
    """`columns` is its own header, class last. `codes` is where each of its classes stands here."""

    kind = "frozen"
    columns: list[list[Any]]
    codes: Ints

    def _scores(self, header: Header, X: Matrix) -> Floats:
        own, out = self._header(), np.zeros((X.shape[0], header.n_classes))
        rows = Dataset(header.attributes, X, np.ones(X.shape[0]))
        scores, risks = self.model.predict(own, inputs_like(own, rows))
        out[:, self.codes] = scores if risks is None else risks
        return out

    def describe(self, header: Header) -> str:
        return self.model.describe(self._header())

    def _header(self) -> Header:
        *inputs, target = (Attribute(a, b, tuple(c), d) for a, b, c, d in self.columns)
        return Header(tuple(inputs), target)


@dataclass(eq=False, repr=False)
class FrozenScikit(Model):
    kind = "frozen-scikit-learn"
    estimator: Any
    codes: Ints

    def _scores(self, header: Header, X: Matrix) -> Floats:
        out, names = np.zeros((X.shape[0], header.n_classes)), _names(self.estimator)

        def predict(rows: Matrix) -> Floats:
            given = rows if names is None else _frame(header, rows)[names]
            return np.asarray(self.estimator.predict_proba(given))

        # A support vector machine that was fitted on dense rows takes no others.
        out[:, self.codes] = in_dense_blocks(predict, X)
        return out

    def describe(self, header: Header) -> str:
        return repr(self.estimator)


def frozen_model(estimator: Any, header: Header) -> Model:
    codes = [header.target.label_like(label) for label in estimator.classes_]
    if None in codes:
        raise InputError(
            f"the frozen model's classes are {listed(list(map(str, estimator.classes_)))}, and "
            f"the data's are {listed(header.classes)}"
        )
    places = np.array([header.classes.index(str(label)) for label in codes])
    if hasattr(estimator, "fitted_"):
        own = estimator.fitted_.header
        columns = [
            [a.name, a.type, list(a.values), a.format] for a in (*own.attributes, own.target)
        ]
        return FrozenOurs(estimator.fitted_.model, columns, places)
    if not hasattr(estimator, "predict_proba"):
        raise InputError(f"a frozen {type(estimator).__name__} needs predict_proba")
    names = _names(estimator)
    if absent := [name for name in names or () if name not in header.names]:
        raise InputError(f"the frozen model needs {absent[0]!r}, which is not among the inputs")
    if names is None and header.label_counts.any():
        raise InputError("the frozen model was fitted on an array, so it takes no column of labels")
    return FrozenScikit(estimator, places)


def _names(estimator: Any) -> list[str] | None:
    return list(estimator.feature_names_in_) if hasattr(estimator, "feature_names_in_") else None


def _frame(header: Header, X: Matrix) -> Any:
    import pandas as pd

    from wekabridge.data.columns.cells import as_arrow

    def cells(column: Attribute, values: Floats) -> Any:
        if column.values == ("False", "True"):
            return values
        return as_arrow(column, values).to_pandas(date_as_object=False)

    return pd.DataFrame(
        {a.name: cells(a, x) for a, x in zip(header.attributes, each_column(X), strict=True)}
    )
