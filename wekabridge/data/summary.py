"""What a model remembers of its training data, and what that says of new rows."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from wekabridge.data.table import Header, Table, usable
from wekabridge.support.errors import notice
from wekabridge.support.text import counted
from wekabridge.support.types import Floats

Bound = float | None
#: An explanation's time grows with their number.
_REFERENCES = 12
_ROWS_SORTED = 10_000


class Summary(NamedTuple):
    """The rows of each class, and each input's least and greatest value; None if it has none.

    `references` is what `reference_rows` gives, with None for a missing cell.
    """

    class_rows: list[int]
    low: list[Bound]
    high: list[Bound]
    references: list[list[Bound]] | None = None

    @classmethod
    def of(cls, table: Table) -> Summary:
        y = table.y[usable(table.y, table.weights)]
        low = np.fmin.reduce(table.X, initial=np.inf).tolist()
        high = np.fmax.reduce(table.X, initial=-np.inf).tolist()
        measured = table.header.label_counts == 0
        low, high = (
            [b if own and np.isfinite(b) else None for b, own in zip(side, measured, strict=True)]
            for side in (low, high)
        )
        rows = reference_rows(table.X)
        references = np.where(np.isfinite(rows), rows.astype(object), np.array(None)).tolist()
        return cls(np.bincount(y, minlength=table.header.n_classes).tolist(), low, high, references)

    def notice_far_rows(self, header: Header, X: Floats) -> None:
        """A value is far if it lies beyond the training range by more than that range's width."""
        low, high = (np.array(side, dtype=float) for side in (self.low, self.high))
        with np.errstate(over="ignore"):
            width = np.where(high > low, high - low, np.nan)
            far = (low - width > X) | (high + width < X)
        if len(rows := np.flatnonzero(far.any(axis=1))):
            j = int(far[rows[0]].argmax())
            column = header.attributes[j]
            value, least, most = map(column.shown, (X[rows[0], j], low[j], high[j]))
            notice(
                f"a value lies far outside the training range in {counted(len(rows), 'row')}: "
                f"in row {rows[0] + 1}, {column.name!r} is {value}, and the model has seen "
                f"{least} to {most}"
            )


def reference_rows(X: Floats) -> Floats:
    """Made-up rows that stand for the data: each column's quantiles, in an order of its own."""
    ordered = np.sort(X[:: 1 + len(X) // _ROWS_SORTED], axis=0)
    if not len(ordered):
        return np.full((_REFERENCES, X.shape[1]), np.nan)
    strata = np.random.RandomState(0).rand(_REFERENCES, X.shape[1]).argsort(axis=0)
    return np.take_along_axis(ordered, (2 * strata + 1) * len(ordered) // (2 * _REFERENCES), axis=0)


def notice_empty_rows(X: Floats) -> None:
    if X.shape[1] and len(rows := np.flatnonzero(np.isnan(X).all(axis=1))):
        notice(
            f"there is no value at all for the model in {counted(len(rows), 'row')}, starting with "
            f"row {rows[0] + 1}: such a row's score says nothing about it"
        )
