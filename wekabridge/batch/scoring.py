"""A data set with a model's answers beside it."""

from dataclasses import replace
from functools import partial

import numpy as np

from wekabridge.data.align import inputs_like
from wekabridge.data.dataset import Attribute, Dataset
from wekabridge.errors import InputError, notice
from wekabridge.fitted import Fitted
from wekabridge.learners.model import Prediction
from wekabridge.parallel import pmap

#: Java's copy of so few rows dies young. Copies that outlive a collection or two move to a space
#: that is not cleared until the heap is full, which took 6 GB for a million rows under SMO.
_ROWS_AT_ONCE = 1024


def scored(fitted: Fitted, data: Dataset, prefix: str = "") -> Dataset:
    """Every row and column of the data, then `predicted`, the scores and any risks."""
    classes = fitted.header.classes
    decision = [Attribute(f"{prefix}predicted", "nominal", classes)]
    score, risk = (
        [Attribute(f"{prefix}{kind}_{c}") for c in classes] for kind in ("score", "risk")
    )
    # Stale risks must not pass for this model's, so their names count even if it gives none.
    _check_free(data, decision + score + risk)
    scores, risks = _in_slices(fitted, data)
    # Weka's way of leaving a row unclassified is to score every class 0.
    predicted = np.where(scores.sum(axis=1) > 0, scores.argmax(axis=1), np.nan)
    if risks is None:
        notice(
            "the model is not calibrated, so no risk is written, and its scores are not risks: "
            "`wekabridge train` calibrates by default, and in Weka the scheme is Calibrated"
        )
        risk, risks = [], np.empty((len(data), 0))
    return replace(
        data,
        columns=(*data.columns, *decision, *score, *risk),
        matrix=np.column_stack([data.matrix, predicted, scores, risks]),
    )


def _in_slices(fitted: Fitted, data: Dataset) -> Prediction:
    X = inputs_like(fitted.header, data)
    slices = np.array_split(X, len(X) // _ROWS_AT_ONCE + 1)
    scores, risks = zip(*pmap(partial(fitted.model.predict, fitted.header), slices), strict=True)
    return Prediction(np.concatenate(scores), None if risks[0] is None else np.concatenate(risks))


def _check_free(data: Dataset, added: list[Attribute]) -> None:
    taken = {column.name for column in data.columns}
    if clash := next((column.name for column in added if column.name in taken), None):
        raise InputError(
            f"the data already has a column {clash!r}: "
            "give the new columns other names, as with --prefix new_"
        )
