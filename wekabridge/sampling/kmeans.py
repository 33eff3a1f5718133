"""k-means, giving the clusters of Weka's `SimpleKMeans -O` for the same seed."""

from typing import Any

import numpy as np

from wekabridge.data.matrix import as_dense, columns_of, is_sparse
from wekabridge.data.table import Header
from wekabridge.learners.encoding import one_hot
from wekabridge.sampling.space import Space
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats, Mask, Matrix, plain

_MAX_ROUNDS = 500


def k_means(
    header: Header, space: Space, X: Matrix, weights: Floats, count: int, seed: int
) -> Floats:
    """The centres, in the data's units. There are fewer than `count` if some would be empty."""
    complete = space.complete(X)
    rows = (_SparseRows if is_sparse(X) else _DenseRows)(space, complete, weights, header)
    centres = _distinct_rows(complete, count, seed)
    for _ in range(_MAX_ROUNDS):
        changed = rows.assign(centres)
        centres, inhabited = rows.averages(len(centres))
        centres = centres[inhabited]
        if not changed:
            break
    return centres


class _Rows:
    """Complete rows, each in a group.

    A group has a sum for each numeric column, one of its weight, and one for each label.
    """

    def __init__(self, space: Space, X: Matrix, weights: Floats, header: Header) -> None:
        self._space, self._weights, self._nominal = space, plain(weights), space.is_nominal
        self._label_counts = header.label_counts[self._nominal]
        self._starts = np.cumsum([np.count_nonzero(~self._nominal), 1, *self._label_counts])
        self._groups = np.zeros(X.shape[0], dtype=np.uint32)

    def assign(self, centres: Floats) -> bool:
        """Put each row in the group of its nearest centre, and say whether any changed group."""
        raise NotImplementedError

    def averages(self, count: int) -> tuple[Floats, Mask]:
        """Each group's weighted means and modes, and which groups have rows."""
        numbers, sizes, *by_label = np.hsplit(self._sums(count), self._starts[:-1])
        averages = np.empty((count, len(self._nominal)))
        averages[:, ~self._nominal] = numbers / np.where(sizes > 0, sizes, 1)
        for j, weights in zip(np.flatnonzero(self._nominal), by_label, strict=True):
            averages[:, j] = weights.argmax(axis=1)
        return averages, sizes[:, 0] > 0

    def _sums(self, count: int) -> Floats:
        raise NotImplementedError


class _DenseRows(_Rows):
    """A row is measured again only once the centres may have moved enough to change its group."""

    def __init__(self, space: Space, X: Floats, weights: Floats, header: Header) -> None:
        super().__init__(space, X, weights, header)
        self._points, self._numbers = plain(space.scale(X)), plain(X[:, ~self._nominal])
        codes = np.column_stack([np.zeros(len(X)), X[:, self._nominal]])
        self._slots = plain(self._starts[:-1] + codes, np.uint32)
        self._centres, self._lead = X[:0], np.zeros(len(X))

    def assign(self, centres: Floats) -> bool:
        from wekabridge.sampling.distances import assign

        if len(centres) == len(self._centres):
            moves = np.sqrt(self._space.distances(centres, self._centres).diagonal())
            drift = moves + moves.max()
        else:
            drift, self._lead[:] = np.zeros(max(len(centres), len(self._centres))), 0
        self._centres, scaled = centres, plain(self._space.scale(centres))
        return assign(self._points, scaled, self._nominal, drift, self._lead, self._groups)

    def _sums(self, count: int) -> Floats:
        from wekabridge.sampling.distances import add_rows

        sums = np.zeros((count, self._starts[-1]))
        add_rows(self._numbers, self._slots, self._weights, self._groups, sums)
        return sums


class _SparseRows(_Rows):
    def __init__(self, space: Space, X: Any, weights: Floats, header: Header) -> None:
        super().__init__(space, X, weights, header)
        self._distances = space.distances_to(X)
        self._numbers = columns_of(X, np.flatnonzero(~self._nominal))
        codes = columns_of(X, space.nominal)
        self._labels = one_hot(self._label_counts, codes, sparse=True, first_label=False)

    def assign(self, centres: Floats) -> bool:
        before, self._groups = self._groups, self._distances(centres).argmin(axis=0)
        return bool((before != self._groups).any())

    def _sums(self, count: int) -> Floats:
        members = (self._groups == np.arange(count)[:, None]) * self._weights
        sizes, labels = members.sum(axis=1, keepdims=True), members @ self._labels
        firsts = self._starts[1:-1] - self._starts[1]
        if len(firsts):  # the first label of a column has the weight that the others leave
            labels[:, firsts] = sizes - np.add.reduceat(labels, firsts, axis=1)
        return np.hstack([members @ self._numbers, sizes, labels])


def _distinct_rows(X: Matrix, count: int, seed: int) -> Floats:
    order = np.arange(X.shape[0])
    chosen: dict[tuple[float, ...], None] = {}
    for j, drawn in zip(order[::-1].copy(), JavaRandom(seed).below(order[::-1] + 1), strict=True):
        chosen[tuple(as_dense(X[[order[drawn]]])[0].tolist())] = None
        order[drawn] = order[j]
        if len(chosen) == count:
            break
    return np.array(list(chosen))
