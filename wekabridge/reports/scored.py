"""A data set with a model's answers beside it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np

from wekabridge.data.attribute import Attribute
from wekabridge.data.dataset import Dataset
from wekabridge.data.matrix import side_by_side
from wekabridge.evaluation.reasons import Reasons, event_of
from wekabridge.learners.fitted import Fitted
from wekabridge.support.errors import InputError, notice

Bar = Callable[[int, str], AbstractContextManager[Callable[..., object]]]


def scored(fitted: Fitted, data: Dataset, prefix: str, reasons: int, bar: Bar) -> Dataset:
    """Every row and column of the data, then `predicted`, the scores, any risks and reasons."""
    classes = fitted.header.classes
    decision = [Attribute(f"{prefix}predicted", "nominal", classes)]
    score, risk = (
        [Attribute(f"{prefix}{kind}_{c}") for c in classes] for kind in ("score", "risk")
    )
    # Stale risks must not pass for this model's, so their names count even if it gives none.
    count = min(reasons, len(fitted.header.attributes))
    reason = [Attribute(f"{prefix}reason_{j + 1}", "string") for j in range(count)]
    _check_free(data, decision + score + risk + reason)
    fitted, X = fitted.aligned(data)
    scores, risks = fitted.predict_inputs(X)
    # Weka's way of leaving a row unclassified is to score every class 0.
    predicted = np.where(scores.sum(axis=1) > 0, scores.argmax(axis=1), np.nan)
    if risks is None:
        notice(
            "the model is not calibrated, so no risk is written, and its scores are not risks: "
            "`wekabridge train` calibrates by default, and in Weka the scheme is Calibrated"
        )
        risk, risks = [], np.empty((len(data), 0))
    why = np.full((len(data), count), np.nan)
    if count:
        flagged = np.flatnonzero(predicted == event_of(fitted))
        with bar(len(flagged), "row") as step:
            found = Reasons.of(fitted, X, flagged, step)
        texts = [found.raising(i, count) for i in range(len(flagged))]
        for j, column in enumerate(reason):
            given = [i for i, own in enumerate(texts) if len(own) > j]
            values, codes = np.unique([texts[i][j] for i in given], return_inverse=True)
            reason[j], why[flagged[given], j] = (
                replace(column, values=tuple(values.tolist())),
                codes,
            )
    return replace(
        data,
        columns=(*data.columns, *decision, *score, *risk, *reason),
        matrix=side_by_side([data.matrix, predicted, scores, risks, why]),
    )


def _check_free(data: Dataset, added: list[Attribute]) -> None:
    taken = {column.name for column in data.columns}
    if clash := next((column.name for column in added if column.name in taken), None):
        raise InputError(
            f"the data already has a column {clash!r}: "
            "give the new columns other names, as with --prefix new_"
        )
