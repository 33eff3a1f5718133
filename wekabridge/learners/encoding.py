"""Cells as the plain numbers that scikit-learn takes."""

import numpy as np

from wekabridge.data.matrix import (
    as_dense,
    as_sparse,
    columns_of,
    dense_blocks,
    nonzero_shares,
    stacked,
    suits_sparse,
)
from wekabridge.support.types import Floats, Ints, Matrix


def one_hot_suits_sparse(label_counts: Ints, X: Matrix) -> bool:
    shape = X.shape[0], int(np.maximum(label_counts, 1).sum())
    return suits_sparse(shape, X.size)


def one_hot(label_counts: Ints, X: Matrix, *, sparse: bool, first_label: bool = True) -> Matrix:
    """Each nominal column becomes one column for each label, all 0 where it is missing.

    Without `first_label`, that label's column stays 0, so that sparse rows stay sparse.
    """
    if not label_counts.any():
        return as_sparse(X) if sparse else as_dense(X)
    if sparse and not first_label:
        stored = as_sparse(X).tocoo()
        return _sparse_one_hot(label_counts, X.shape[0], stored.row, stored.col, stored.data)
    blocks = []
    for block in dense_blocks(X):
        rows, columns = np.indices(block.shape).reshape(2, -1)
        blocks.append(
            _sparse_one_hot(label_counts, len(block), rows, columns, block.ravel())
            if sparse
            else _dense_one_hot(label_counts, block)
        )
    return stacked(blocks)


def _dense_one_hot(label_counts: Ints, X: Floats) -> Floats:
    source = np.repeat(np.arange(X.shape[1]), np.maximum(label_counts, 1))
    label = np.arange(len(source)) - np.searchsorted(source, source)
    wide = X.take(source, axis=1)
    return np.where(label_counts[source] > 0, wide == label, wide)


def _sparse_one_hot(
    label_counts: Ints, count: int, rows: Ints, columns: Ints, cells: Floats
) -> Matrix:
    from scipy.sparse import coo_array

    starts, nominal = (
        np.cumsum([0, *np.maximum(label_counts, 1).tolist()]),
        label_counts[columns] > 0,
    )
    places = starts[columns] + np.where(nominal, np.nan_to_num(cells), 0).astype(np.intp)
    values = np.where(nominal, ~np.isnan(cells), cells)
    return as_sparse(coo_array((values, (rows, places)), (count, starts[-1])))


def medians(X: Matrix) -> Floats:
    """Of each column's present values; 0 for a column that has none."""
    found, filled = np.zeros(X.shape[1]), np.flatnonzero(nonzero_shares(X) >= 0.5)
    ordered = np.sort(as_dense(columns_of(X, filled)), axis=0)
    present, columns = len(ordered) - np.isnan(ordered).sum(axis=0), np.arange(len(filled))
    middle = (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2
    found[filled] = np.where(present > 0, middle, 0)
    return found
