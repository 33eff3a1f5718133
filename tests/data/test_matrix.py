"""Each operation gives the same for a sparse matrix as for its dense form."""

import numpy as np
import pytest
from scipy import sparse

from wekabridge import Attribute
from wekabridge.data import matrix
from wekabridge.data.groups import row_hashes
from wekabridge.data.summary import reference_rows
from wekabridge.data.table import Header
from wekabridge.learners.encoding import medians, one_hot
from wekabridge.sampling.kmeans import k_means
from wekabridge.sampling.space import Space

LABELS = np.array([0, 3, 0, 2, 0, 0])
HEADER = Header(
    tuple(
        Attribute(f"c{j}", "nominal" if n else "numeric", tuple("abc"[:n]))
        for j, n in enumerate(LABELS)
    ),
    Attribute("class", "nominal", ("no", "yes")),
)


def space_of(X):
    return Space.of(HEADER, X, 1 + np.arange(X.shape[0]) ** 0.5)


OPERATIONS = {
    "rows": lambda X: matrix.rows_of(X, np.array([2, 0, 2])),
    "columns": lambda X: matrix.columns_of(X, [4, 1, 1]),
    "each column": lambda X: np.array(list(matrix.each_column(X))),
    "beside": lambda X: matrix.side_by_side([X, np.arange(X.shape[0]), X]),
    "below": lambda X: matrix.stacked([X, np.ones((2, 6))]),
    "replaced": lambda X: matrix.with_columns(X, [(2, np.arange(X.shape[0]) % 2)]),
    "filled": lambda X: matrix.filled(X, np.arange(6.0)),
    "gaps by row": lambda X: matrix.count_cells(X, np.isnan, axis=1),
    "shares": matrix.nonzero_shares,
    "extremes": lambda X: np.array(matrix.extremes(X)),
    "medians": medians,
    "hashes": lambda X: row_hashes(X, np.arange(X.shape[0]) % 2) % 2**20,
    "references": lambda X: reference_rows(HEADER, X),
    "one-hot": lambda X: one_hot(LABELS, X, sparse=matrix.is_sparse(X)),
    "distances": lambda X: space_of(X).distances(X, np.array([[1.0, 2, 0, 1, -1, np.nan]])),
    "k-means": lambda X: k_means(HEADER, space_of(X), X, 1 + np.arange(X.shape[0]) ** 0.5, 3, 1),
}


@pytest.mark.parametrize("name", OPERATIONS)
def test_either_form(name):
    for seed in range(30):
        random = np.random.default_rng(seed)
        X = random.normal(size=(random.integers(3, 60), 6))
        X[:, LABELS > 0] = random.integers(LABELS[LABELS > 0], size=(len(X), 2))
        X[random.random(X.shape) < random.random(6)] = 0
        X[random.random(X.shape) < 0.05] = np.nan
        stored, before = matrix.as_sparse(X), X.copy()
        found = matrix.as_dense(OPERATIONS[name](stored))
        np.testing.assert_allclose(found, OPERATIONS[name](X), atol=1e-12)
        for given in (X, stored.toarray()):
            np.testing.assert_array_equal(given, before)


def test_a_users_matrix_is_tidied_in_a_copy():
    given = sparse.csr_array(([1.0, 0, 2, 3], [2, 1, 0, 0], [0, 4]), (1, 3))
    tidy = matrix.as_sparse(given)
    assert (tidy.indices.tolist(), tidy.data.tolist()) == ([0, 2], [5, 1])
    assert given.indices.tolist() == [2, 1, 0, 0]
