"""What a model remembers of its training data, and what that says of new rows."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from wekabridge.data.matrix import (
    WIDE,
    as_dense,
    columns_of,
    count_cells,
    extremes,
    in_dense_blocks,
    nonzero_shares,
    rows_of,
)
from wekabridge.data.table import Header, Table, usable
from wekabridge.support.errors import notice
from wekabridge.support.text import counted
from wekabridge.support.types import Floats, Matrix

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
        measured = [a.type in ("numeric", "date") for a in table.header.attributes]
        low, high = (
            [
                b if own and np.isfinite(b) else None
                for b, own in zip(side.tolist(), measured, strict=True)
            ]
            for side in extremes(table.X)
        )
        rows = reference_rows(table.header, table.X)
        references = np.where(np.isfinite(rows), rows.astype(object), np.array(None)).tolist()
        return cls(np.bincount(y, minlength=table.header.n_classes).tolist(), low, high, references)

    def notice_far_rows(self, header: Header, X: Matrix) -> None:
        """A value is far if it lies beyond the training range by more than that range's width.

        In a wide table, some of the many columns that are nearly always zero are bound to be.
        """
        low, high = (np.array(side, dtype=float) for side in (self.low, self.high))
        watched = np.arange(len(low))
        if len(low) >= WIDE and self.references:
            watched = np.flatnonzero(np.array(self.references, dtype=float).any(axis=0))
            X, low, high = columns_of(X, watched), low[watched], high[watched]
        with np.errstate(over="ignore"):
            width = np.where(high > low, high - low, np.nan)
            least, most = low - width, high + width

        def is_far(cells: Floats) -> Any:
            return (cells < least) | (cells > most)

        far = in_dense_blocks(lambda cells: is_far(cells).any(axis=1), X)
        if len(rows := np.flatnonzero(far)):
            (cells,) = as_dense(rows_of(X, rows[:1]))
            j = int(is_far(cells).argmax())
            column = header.attributes[watched[j]]
            value, start, end = map(column.shown, (cells[j], low[j], high[j]))
            notice(
                f"a value lies far outside the training range in {counted(len(rows), 'row')}: "
                f"in row {rows[0] + 1}, {column.name!r} is {value}, and the model has seen "
                f"{start} to {end}"
            )


def reference_rows(header: Header, X: Matrix) -> Floats:
    """Made-up rows that stand for the data: each column's quantiles, in an order of its own.

    They hold no text.
    """
    X = X[:: 1 + X.shape[0] // _ROWS_SORTED]
    references = np.full((_REFERENCES, X.shape[1]), 0.0 if X.shape[0] else np.nan)
    # The quantiles of the other columns are all zero.
    filled = np.flatnonzero(nonzero_shares(X) >= 1 / (2 * _REFERENCES))
    ordered = np.sort(as_dense(columns_of(X, filled)), axis=0)
    strata = np.random.RandomState(0).rand(_REFERENCES, X.shape[1])[:, filled].argsort(axis=0)
    places = (2 * strata + 1) * len(ordered) // (2 * _REFERENCES)
    references[:, filled] = np.take_along_axis(ordered, places, axis=0)
    references[:, header.texts] = np.nan
    return references


def notice_empty_rows(X: Matrix) -> None:
    if X.shape[1] and len(rows := np.flatnonzero(count_cells(X, np.isnan, axis=1) == X.shape[1])):
        notice(
            f"there is no value at all for the model in {counted(len(rows), 'row')}, starting with "
            f"row {rows[0] + 1}: such a row's score says nothing about it"
        )
