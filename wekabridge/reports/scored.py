"""A data set with a model's answers beside it."""

from dataclasses import replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.learners.fitted import Fitted
from wekabridge.support.errors import InputError, notice


def scored(fitted: Fitted, data: Dataset, prefix: str = "") -> Dataset:
    """Every row and column of the data, then `predicted`, the scores and any risks."""
    classes = fitted.header.classes
    decision = [Attribute(f"{prefix}predicted", "nominal", classes)]
    score, risk = (
        [Attribute(f"{prefix}{kind}_{c}") for c in classes] for kind in ("score", "risk")
    )
    # Stale risks must not pass for this model's, so their names count even if it gives none.
    _check_free(data, decision + score + risk)
    scores, risks = fitted.predict(data)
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


def _check_free(data: Dataset, added: list[Attribute]) -> None:
    taken = {column.name for column in data.columns}
    if clash := next((column.name for column in added if column.name in taken), None):
        raise InputError(
            f"the data already has a column {clash!r}: "
            "give the new columns other names, as with --prefix new_"
        )
