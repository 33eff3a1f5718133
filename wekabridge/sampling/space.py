"""The distance between rows, as in Weka's `SimpleKMeans`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wekabridge.data.table import Header
from wekabridge.support.randomness import total
from wekabridge.support.types import Floats, Ints, plain


@dataclass(frozen=True, eq=False)
class Space:
    """Numbers are scaled to [0, 1], a nominal mismatch counts 1, and a gap is the mean or mode."""

    kind: ClassVar[str] = "space"
    fill: Floats
    low: Floats
    width: Floats
    nominal: Ints

    @classmethod
    def of(cls, header: Header, X: Floats, weights: Floats) -> Space:
        columns = zip(X.T, header.label_counts.tolist(), strict=True)
        fill = np.array([_fill(column, weights, labels) for column, labels in columns], float)
        complete = np.where(np.isfinite(X), X, fill)
        nominal = header.label_counts > 0
        low, width = complete.min(axis=0), np.ptp(complete, axis=0)
        return cls(
            fill, np.where(nominal, 0, low), np.where(nominal, 1, width), nominal.nonzero()[0]
        )

    def complete(self, X: Floats) -> Floats:
        return np.where(np.isfinite(X), X, self.fill)

    def scale(self, X: Floats) -> Floats:
        """Complete rows on the common scale. A column that never varied counts for nothing."""
        return (self.complete(X) - self.low) / np.where(self.width > 0, self.width, np.inf)

    def unscale(self, points: Floats) -> Floats:
        return points * self.width + self.low

    def distances(self, points: Floats, centres: Floats) -> Floats:
        """Squared, centres by points, between scaled rows."""
        from wekabridge.sampling.distances import fill_distances

        if not points.shape[1] == centres.shape[1] == len(self.fill):
            raise IndexError("the rows and the centres have different columns")
        nominal, out = np.zeros(len(self.fill), bool), np.empty((len(centres), len(points)))
        nominal[self.nominal] = True
        fill_distances(plain(points), plain(centres), nominal, out)
        return out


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
