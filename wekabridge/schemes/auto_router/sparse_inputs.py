"""The inputs of a wide, sparse table: a few ordinary columns, then many that are mostly zero."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge.data.matrix import (
    as_dense,
    as_sparse,
    columns_of,
    is_sparse,
    nonzero_shares,
    side_by_side,
    with_stored,
)
from wekabridge.data.table import Header
from wekabridge.learners.encoding import one_hot
from wekabridge.learners.sample import Sample
from wekabridge.schemes.auto_router.inputs import Preprocessing
from wekabridge.support.types import Floats, Ints, Matrix

#: A sparse table with no more columns than this, and no more cells, suits the usual experts.
_FEW_COLUMNS = 500
_FEW_CELLS = 30_000_000
_MOST_ORDINARY = 100
#: In a column's usual size. A wild value counts as this large and no larger.
_LARGEST = 1000


def is_wide(X: Matrix) -> bool:
    return is_sparse(X) and (X.shape[1] > _FEW_COLUMNS or X.shape[0] * X.shape[1] > _FEW_CELLS)


def ordinary_columns(sample: Sample) -> Ints:
    """Those that are mostly filled, or hold dates or more than two labels."""
    shares, header = nonzero_shares(sample.table.X), sample.header
    shares += (header.label_counts > 2) | [column.type == "date" for column in header.attributes]
    best = np.argsort(-shares, kind="stable")[:_MOST_ORDINARY]
    return np.sort(best[shares[best] > 0.5])


@dataclass(eq=False, repr=False)
class SparseInputs(Preprocessing):
    """The `ordinary` columns go through each of `steps`, whose own models are not used.

    The others follow, with a column for each label but the first. A cell x there becomes
    log(1 + x / size), with x's sign, and a missing value becomes 0.
    """

    kind = "widened"
    ordinary: Ints
    steps: list[Preprocessing]
    label_counts: Ints
    sizes: Floats

    @classmethod
    def of(cls, sample: Sample, ordinary: Ints, steps: Sequence[Preprocessing]) -> SparseInputs:
        """A column's size is the geometric mean of its cells that are not zero."""
        unscaled = cls(
            steps[0].model, ordinary, list(steps), sample.header.label_counts, np.ones(0)
        )
        X = unscaled._others(sample.table.X)
        logs = np.bincount(X.indices, np.log(np.abs(X.data).clip(max=1e300)), X.shape[1])
        counts = np.bincount(X.indices, minlength=X.shape[1])
        return replace(unscaled, sizes=np.exp(logs / np.maximum(counts, 1)))

    def inputs(self, X: Matrix) -> Matrix:
        ordinary = as_dense(columns_of(X, self.ordinary))
        for step in self.steps:
            ordinary = step.inputs(ordinary)
        return side_by_side([ordinary, self.sparse_inputs(X)])

    def sparse_inputs(self, X: Matrix) -> Matrix:
        others = self._others(X)
        with np.errstate(over="ignore"):
            scaled = np.minimum(np.abs(others.data) / self.sizes[others.indices], _LARGEST)
        return with_stored(others, np.sign(others.data) * np.log1p(scaled))

    def _others(self, X: Matrix) -> Any:
        others = np.setdiff1d(np.arange(X.shape[1]), self.ordinary)
        cells = columns_of(as_sparse(X), others)
        cells = one_hot(self.label_counts[others], cells, sparse=True, first_label=False)
        return with_stored(cells, np.where(np.isnan(cells.data), 0, cells.data))

    def _scores(self, header: Header, X: Matrix) -> Floats:
        return self._prepared_scores(header, X)
