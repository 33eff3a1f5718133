"""The distance between rows, as in Weka's `SimpleKMeans`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wekabridge.data.dataset import Floats, Ints
from wekabridge.data.table import Header

_CELLS_AT_ONCE = 1 << 16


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
        present = np.isfinite(X)
        fill = np.array(
            [
                typical(column[kept], weights[kept], np.zeros(kept.sum(), np.intp), 1, labels)[0]
                for column, kept, labels in zip(X.T, present.T, header.label_counts, strict=True)
            ]
        )
        # A constant's mean can be a last place off, which scaling would make the whole range.
        least = X.min(axis=0, where=present, initial=np.inf)
        fill = np.where(least == X.max(axis=0, where=present, initial=-np.inf), least, fill)
        complete = np.where(present, X, fill)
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
        out = np.empty((len(centres), len(points)))
        step = max(1, _CELLS_AT_ONCE // max(1, centres.size))
        for start in range(0, len(points), step):
            # Columns lead, so that the sum adds them one after another, as Weka's does.
            columns = np.ascontiguousarray(points[start : start + step].T)
            gaps = np.subtract(columns[:, None, :], centres.T[:, :, None], order="C")
            gaps *= gaps
            gaps[self.nominal] = gaps[self.nominal] > 0
            out[:, start : start + step] = np.add.reduce(gaps) if gaps[0].size > 1 else sum(gaps)
        return out


def typical(values: Floats, weights: Floats, groups: Ints, count: int, labels: int) -> Floats:
    """Each group's weighted mean or, for a column that has `labels`, its weighted mode."""
    if labels:
        votes = np.bincount(groups * labels + values.astype(np.intp), weights, count * labels)
        return votes.reshape(count, labels).argmax(axis=1).astype(np.float64)
    sizes = np.bincount(groups, weights, count)
    return np.bincount(groups, weights * values, count) / np.where(sizes > 0, sizes, 1)
