"""Cells as numbers of one size, so that distances and penalties treat all columns alike."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wekabridge.data.matrix import in_dense_blocks
from wekabridge.data.table import Header
from wekabridge.learners.model import Model, OnOtherInputs
from wekabridge.schemes.auto_router.blas import single_threaded
from wekabridge.support.types import Floats, Ints, Matrix

#: A nominal column gives an input for each of its commonest labels, up to this many.
_MAX_LABELS = 20
#: In standard deviations. A wild value counts as this far out and no further.
_FURTHEST = 6
_HUGE = 1e300
#: The quantiles that stand for a column. The extremes are left out: they may be typing errors.
_LEVELS = np.linspace(0.002, 0.998, 499)
#: Where a skewed column may turn from linear to logarithmic, in spreads from its short end.
_BENDS = np.array([0.02, 0.06, 0.2, 0.6, 2, 6])
_MISSING = -1
_BLOCK = 4096


@dataclass(eq=False, repr=False)
class Preprocessing(OnOtherInputs):
    """Its `model` takes the numbers that `inputs` makes of each row."""

    def inputs(self, X: Floats) -> Floats:
        raise NotImplementedError

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return in_dense_blocks(lambda rows: self._prepared_scores(header, rows), X)

    def _prepared_scores(self, header: Header, X: Matrix) -> Floats:
        with single_threaded():
            return self.model.scores(header, self.inputs(X))

    def describe(self, header: Header) -> str:
        return self.model.describe(header)


@dataclass(eq=False, repr=False)
class Standardised(Preprocessing):
    """A model of standardised inputs.

    The `measured` columns become (asinh((x - origin) / width) - mean) / deviation, and `curves`
    has a row for each of those four and one for the value that fills a missing cell. Each
    of the `flagged` columns then gives 2 where it holds its entry in `labels` (-1: missing), and 0
    elsewhere.
    """

    kind = "standardised"
    measured: Ints
    curves: Floats
    flagged: Ints
    labels: Ints

    @classmethod
    def of(cls, header: Header, X: Floats, model: Model) -> Standardised:
        """Columns that never vary are left out."""
        curves = {j: _curve(X[:, j]) for j in np.flatnonzero(header.label_counts == 0)}
        varied = {j: curve for j, curve in curves.items() if curve}
        flags = [
            (j, label)
            for j, nominal in enumerate(header.label_counts > 0)
            for label in _labels(X[:, j], nominal)
        ]
        flagged, labels = np.array(flags, dtype=np.int32).reshape(-1, 2).T
        table = np.array(list(varied.values())).reshape(-1, 5).T
        return cls(model, np.array(list(varied), dtype=np.int32), table, flagged, labels)

    def inputs(self, X: Floats) -> Floats:
        inputs = np.empty((len(X), len(self.measured) + len(self.flagged)))
        for start in range(0, len(X), _BLOCK):
            inputs[start : start + _BLOCK] = self._block(X[start : start + _BLOCK])
        return inputs

    def _block(self, X: Floats) -> Floats:
        origin, width, mean, deviation, fill = self.curves
        values, cells = X.take(self.measured, axis=1), X.take(self.flagged, axis=1)
        bent = _bent(np.where(np.isnan(values), fill, values), origin, width)
        flags = np.where(self.labels == _MISSING, np.isnan(cells), cells == self.labels)
        # At 0 and 2, a label that half the rows have has a deviation of 1 too.
        return np.hstack([np.clip((bent - mean) / deviation, -_FURTHEST, _FURTHEST), 2.0 * flags])


def _labels(cells: Floats, nominal: bool) -> list[int]:
    """The labels that get an input. That a value is missing can be evidence too."""
    missing = np.isnan(cells)
    telling = min(10, 0.02 * len(cells)) <= missing.sum() < len(cells)
    labels = np.zeros(0, dtype=np.intp)
    if nominal:
        counts = np.bincount(cells[~missing].astype(np.intp))
        present = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        # Of two labels, one says it all. A label seen once, as in an identifier, says nothing.
        labels = present[1:] if len(present) <= 2 else present[counts[present] > 1][:_MAX_LABELS]
    return [*labels, *[_MISSING] * bool(telling)]


def _curve(cells: Floats) -> tuple[float, ...]:
    """A column of `Standardised.curves`, or nothing if the cells never vary."""
    values = np.sort(np.clip(cells[~np.isnan(cells)], -_HUGE, _HUGE))
    if not len(values) or values[0] == values[-1]:
        return ()
    low, median, high = values[[0, len(values) // 2, -1]]
    if ((values == low) | (values == high)).all():
        # Two values are two labels, however rare one of them is.
        return low, high - low, 0, np.arcsinh(1) / 2, median
    typical = values[1 + (_LEVELS * (len(values) - 2)).astype(np.intp)]
    typical = typical if typical[0] < typical[-1] else values
    origin, width = _bend(typical, median)
    bent = _bent(typical, origin, width)
    return origin, width, bent.mean(), bent.std(), median


def _bend(values: Floats, median: float) -> tuple[float, float]:
    """The origin and width. A skewed column becomes symmetric; others only lose their far tails."""
    distances = np.abs(values - median)
    spread = np.quantile(distances[distances > 0], 0.8)
    skew = _skew(_bent(values, median, 20 * spread))
    if abs(skew) <= 1:
        return median, 6 * spread
    origin = values[0] if skew > 0 else values[-1]
    skews = _skew(_bent(values, origin, spread * _BENDS[:, None]))
    return origin, spread * _BENDS[np.abs(skews).argmin()]


def _bent(values: Floats, origin: Floats | float, width: Floats | float) -> Floats:
    with np.errstate(over="ignore"):
        return np.arcsinh(np.clip((values - origin) / width, -_HUGE, _HUGE))


def _skew(values: Floats) -> Floats:
    centred = values - values.mean(axis=-1, keepdims=True)
    return (centred**3).mean(axis=-1) / centred.std(axis=-1) ** 3
