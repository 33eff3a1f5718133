"""The distance between rows, as in Weka's `SimpleKMeans`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import ClassVar

import numpy as np

from wekabridge.data.matrix import extremes, filled
from wekabridge.data.table import Header
from wekabridge.support.randomness import total
from wekabridge.support.types import Floats, Ints, Mask, Matrix, plain


@dataclass(frozen=True, eq=False)
class Space:
    """Numbers are scaled to [0, 1], and a nominal mismatch counts 1.

    A missing value counts as the mean or the mode.
    """

    kind: ClassVar[str] = "space"
    fill: Floats
    low: Floats
    width: Floats
    nominal: Ints

    @classmethod
    def of(cls, header: Header, X: Matrix, weights: Floats) -> Space:
        columns = zip(_weighted_columns(X, weights), header.label_counts.tolist(), strict=True)
        fill = np.array([_fill(*column, labels) for column, labels in columns], float)
        (low, high), nominal = extremes(filled(X, fill, _is_missing)), header.label_counts > 0
        width = np.where(nominal, 1, high - low)
        return cls(fill, np.where(nominal, 0, low), width, nominal.nonzero()[0])

    @property
    def is_nominal(self) -> Mask:
        return np.bincount(self.nominal, minlength=len(self.fill)) > 0

    def complete(self, X: Matrix) -> Matrix:
        return filled(X, self.fill, _is_missing)

    def scale(self, X: Floats, columns: Ints | slice = slice(None)) -> Floats:
        """Complete cells on the common scale. A column that never varied counts for nothing."""
        width = self.width[columns]
        return (X - self.low[columns]) / np.where(width > 0, width, np.inf)

    def distances(self, X: Matrix, centres: Floats) -> Floats:
        """Squared, centres by rows."""
        return self.distances_to(X)(centres)

    def distances_to(self, X: Matrix) -> Callable[[Floats], Floats]:
        """The same, with the rows scaled once for any number of centres."""
        from wekabridge.sampling.distances import fill_distances, fill_sparse_distances

        X, nominal = self.complete(X), self.is_nominal
        fill: Callable[..., None]
        if isinstance(X, np.ndarray):
            fill = partial(fill_distances, plain(self.scale(X).T))
        else:
            cells, zero = self.scale(X.data, X.indices), self.scale(np.zeros(X.shape[1]))
            starts, places = plain(X.indptr, np.uint32), plain(X.indices, np.uint32)
            fill = partial(fill_sparse_distances, starts, places, cells, zero)

        def measure(centres: Floats) -> Floats:
            if not X.shape[1] == centres.shape[1] == len(nominal):
                raise IndexError("the rows and the centres have different columns")
            out = np.empty((len(centres), X.shape[0]))
            fill(plain(self.scale(self.complete(centres))), nominal, out)
            return out

        return measure


def _is_missing(cells: Floats) -> Mask:
    return ~np.isfinite(cells)


def _weighted_columns(X: Matrix, weights: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Each column's cells and weights. The zeros of a sparse one are one cell, with all theirs."""
    if isinstance(X, np.ndarray):
        yield from ((cells, weights) for cells in X.T)
        return
    by_column, whole = X.tocsc(), weights.sum()
    for start, end in pairwise(by_column.indptr.tolist()):
        cells, own = by_column.data[start:end], weights[by_column.indices[start:end]]
        full = end - start == len(weights)
        yield (cells, own) if full else (np.append(cells, 0), np.append(own, whole - own.sum()))


def _fill(column: Floats, weights: Floats, labels: int) -> float:
    present = np.isfinite(column)
    values, weights = column[present], weights[present]
    if not len(values):
        return 0
    # A constant's mean can be a last place off, which scaling would make the whole range.
    if values.min() == values.max():
        return float(values[0])
    if labels:
        return int(np.bincount(values.astype(np.intp), weights).argmax())
    return float(total(weights * values) / total(weights))
