"""Cells as a NumPy array or as a SciPy CSR array, and the operations that take either.

What is learned from has the form that its content calls for, whatever form its source had. So the
sparse and the dense form of one file are one table. SciPy is imported only when it is needed.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from wekabridge.data import limits
from wekabridge.support.types import Floats, Ints, Mask, Matrix

#: A matrix is held sparse if it has this many columns, and at most this share of it is not zero.
WIDE = 100
_MOST_FILLED = 0.2
_CELLS_IN_A_BLOCK = 1 << 20

RowIndex = Ints | Mask | slice


def is_sparse(X: Matrix) -> bool:
    return not isinstance(X, np.ndarray)


def suits_sparse(shape: tuple[int, ...], stored: int) -> bool:
    """Whether a matrix of this shape, with this many cells that are not zero, is held sparse."""
    cells = shape[0] * shape[1]
    return (shape[1] >= WIDE or cells > limits.MAX_CELLS) and stored <= _MOST_FILLED * cells


def is_mostly_zero(X: Matrix) -> bool:
    if is_sparse(X):
        return suits_sparse(X.shape, X.size)
    return X.shape[1] >= WIDE and suits_sparse(X.shape, int(np.count_nonzero(X)))


def compact(X: Matrix) -> Matrix:
    """In the form that its content calls for."""
    return as_sparse(X) if is_mostly_zero(X) else as_dense(X)


def as_sparse(X: Any) -> Any:
    """A CSR array of floats, whose columns are in order and which stores no zero."""
    from scipy.sparse import csr_array

    if not is_sparse(X) and X.size > _CELLS_IN_A_BLOCK and len(X) > 1:
        return stacked([csr_array(block) for block in dense_blocks(X)])
    result = csr_array(X, dtype=np.float64)
    if not (result.has_canonical_format and result.data.all()):
        result = result.copy()
        result.sum_duplicates()
        result.eliminate_zeros()
    if max(result.size, *result.shape) < 2**31:  # scikit-learn's trees take no wider index
        result.indices = result.indices.astype(np.int32, copy=False)
        result.indptr = result.indptr.astype(np.int32, copy=False)
    return result


def as_dense(X: Any, needed_by: str = "this") -> Floats:
    if not is_sparse(X):
        return np.asarray(X)
    limits.check_dense(needed_by, *X.shape)
    return np.asarray(X.toarray())


def rows_of(X: Matrix, rows: RowIndex) -> Matrix:
    if isinstance(X, np.ndarray) and isinstance(rows, np.ndarray) and rows.dtype != bool:
        return X.take(rows, axis=0)  # faster than indexing
    return X[rows]


def columns_of(X: Matrix, positions: Sequence[int] | Ints) -> Matrix:
    """A copy of these columns."""
    chosen = np.asarray(positions, dtype=np.intp)
    return as_sparse(X[:, chosen]) if is_sparse(X) else X.take(chosen, axis=1)


def column_of(X: Matrix, position: int) -> Floats:
    return as_dense(X[:, [position]])[:, 0] if is_sparse(X) else X[:, position]


def each_column(X: Matrix, positions: Iterable[int] | None = None) -> Iterator[Floats]:
    """All the columns, or these. One at a time is dense."""
    wanted = range(X.shape[1]) if positions is None else positions
    if isinstance(X, np.ndarray):
        yield from (X[:, j] for j in wanted)
        return
    by_column = X.tocsc()
    for j in wanted:
        cells, own = np.zeros(X.shape[0]), slice(*by_column.indptr[j : j + 2])
        cells[by_column.indices[own]] = by_column.data[own]
        yield cells


def dense_blocks(X: Matrix) -> Iterator[Floats]:
    """All the rows in order, a few at a time. No rows are one empty block."""
    step = _CELLS_IN_A_BLOCK // max(1, X.shape[1]) + 1
    return (as_dense(X[start : start + step]) for start in range(0, max(1, X.shape[0]), step))


def in_dense_blocks(function: Callable[[Floats], Floats], X: Matrix) -> Floats:
    """A function that takes only dense rows, and gives a row for each."""
    if isinstance(X, np.ndarray):
        return function(X)
    return np.concatenate([function(block) for block in dense_blocks(X)])


def side_by_side(parts: Sequence[Any]) -> Matrix:
    """Matrices and single columns. The result is sparse if any of them is."""
    if not any(map(is_sparse, parts)):
        return np.column_stack(parts)
    from scipy.sparse import hstack

    return as_sparse(hstack([as_sparse(p[:, None] if p.ndim == 1 else p) for p in parts], "csr"))


def stacked(parts: Sequence[Matrix]) -> Matrix:
    """One below the other. The result is sparse if any of them is."""
    if not any(map(is_sparse, parts)):
        return np.concatenate(parts)
    from scipy.sparse import vstack

    return as_sparse(vstack([as_sparse(part) for part in parts], "csr"))


def with_columns(X: Matrix, changes: Iterable[tuple[int, Floats]]) -> Matrix:
    """With new cells for the columns at these positions. X is left as it is."""
    if isinstance(X, np.ndarray):
        result = X
        for position, cells in changes:
            result = X.copy() if result is X else result
            result[:, position] = cells
        return result
    from scipy.sparse import coo_array

    kept, stored, added = np.ones(X.shape[1], dtype=bool), X.tocoo(), []
    for position, cells in changes:
        kept[position], rows = False, np.flatnonzero(cells)
        added.append((cells[rows], rows, np.full(len(rows), position)))
    if not added:
        return X
    old = [part[kept[stored.col]] for part in (stored.data, stored.row, stored.col)]
    cells, rows, columns = map(np.concatenate, zip(old, *added, strict=True))
    return as_sparse(coo_array((cells, (rows, columns)), X.shape))


def with_stored(X: Any, cells: Floats) -> Any:
    """A sparse matrix with other values in the places that it stores."""
    return as_sparse(type(X)((cells, X.indices, X.indptr), X.shape))


def filled(X: Matrix, fill: Floats, missing: Callable[[Floats], Mask] = np.isnan) -> Matrix:
    """With each column's `fill` in its missing cells."""
    if isinstance(X, np.ndarray):
        return np.where(missing(X), fill, X)
    empty = missing(X.data)
    return with_stored(X, np.where(empty, fill[X.indices], X.data)) if empty.any() else X


def count_cells(X: Matrix, test: Callable[[Floats], Mask], axis: int) -> Ints:
    """For each column (axis 0) or row (axis 1), its cells that pass a test which zero fails."""
    if isinstance(X, np.ndarray):
        return np.asarray(np.count_nonzero(test(X), axis=axis))
    passed = test(X.data)
    if axis:
        return np.diff(np.append(0, passed.cumsum())[X.indptr])
    return np.bincount(X.indices[passed], minlength=X.shape[1])


def nonzero_shares(X: Matrix) -> Floats:
    """For each column, the share of its cells that are not zero. A missing value is not zero."""
    return count_cells(X, lambda cells: cells != 0, axis=0) / max(1, X.shape[0])


def extremes(X: Matrix) -> tuple[Floats, Floats]:
    """Each column's least and greatest value. Without any, they are inf and -inf."""
    if isinstance(X, np.ndarray):
        return np.fmin.reduce(X, initial=np.inf), np.fmax.reduce(X, initial=-np.inf)
    has_zero = np.bincount(X.indices, minlength=X.shape[1]) < X.shape[0]
    low, high = np.where(has_zero, 0, np.inf), np.where(has_zero, 0, -np.inf)
    np.fmin.at(low, X.indices, X.data)
    np.fmax.at(high, X.indices, X.data)
    return low, high


def arrays_of(X: Matrix) -> tuple[Any, ...]:
    """The arrays that hold it, which are equal for equal matrices of one form."""
    return (X,) if isinstance(X, np.ndarray) else (X.indptr, X.indices, X.data)
