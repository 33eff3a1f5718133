"""The distance between rows, as in Weka's `SimpleKMeans`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from wekabridge.data.table import Header
from wekabridge.support.randomness import total
from wekabridge.support.types import Floats, Ints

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


class Averages:
    """Each group's weighted means and modes, over complete rows that are added in Weka's order."""

    def __init__(self, X: Floats, weights: Floats, label_counts: Ints) -> None:
        # A group has one sum for each numeric column, and one for each label of a nominal column.
        self._ends = np.cumsum(np.maximum(label_counts, 1))
        self._starts = self._ends - np.maximum(label_counts, 1)
        self._nominal, self._weights = np.flatnonzero(label_counts), weights
        self._slots = (self._starts + X * (label_counts > 0)).astype(np.int32)
        self._amounts = weights[:, None] * np.where(label_counts > 0, 1, X)

    def of(self, groups: Ints, count: int) -> Floats:
        sums = np.zeros((count, self._ends[-1]))
        step = max(1, _CELLS_AT_ONCE // len(self._ends))
        for start in range(0, len(groups), step):
            rows = slice(start, start + step)
            places = self._slots[rows] + sums.shape[1] * groups[rows, None]
            np.add.at(sums.ravel(), places.ravel(), self._amounts[rows].ravel())
        sizes = np.bincount(groups, self._weights, count)[:, None]
        averages = sums[:, self._starts] / np.where(sizes > 0, sizes, 1)
        for j in self._nominal.tolist():
            averages[:, j] = sums[:, self._starts[j] : self._ends[j]].argmax(axis=1)
        return averages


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
