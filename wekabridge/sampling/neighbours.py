"""Nearest neighbours, in time and memory that grow in proportion to the rows."""

import numpy as np

from wekabridge.data.matrix import as_dense, rows_of
from wekabridge.sampling.space import Space
from wekabridge.support.parallel import pmap
from wekabridge.support.types import Ints, Matrix

#: A search of more pairs than this is cut in two, and a row looks only in its own half.
_MOST_PAIRS = 100_000_000
#: So few rows are never cut in two.
_FEW_ROWS = 500
_CELLS_AT_ONCE = 1 << 20


def nearest(space: Space, X: Matrix, among: Matrix, count: int = 1) -> Ints:
    """For each row of X, the positions in `among` of its nearest rows, the nearest first."""
    if X.shape[0] * among.shape[0] <= _MOST_PAIRS or min(X.shape[0], among.shape[0]) <= _FEW_ROWS:
        return _searched(space, X, among, count)
    # Two rows far apart give the direction in which to cut.
    first = space.distances(among, as_dense(among[:1])).argmax()
    second = space.distances(among, as_dense(among[[first]])).argmax()
    poles = as_dense(among[[first, second]])
    asking, known = (np.subtract(*space.distances(rows, poles)) for rows in (X, among))
    halves = np.array_split(np.argsort(known, kind="stable"), 2)
    found, above = np.empty((X.shape[0], count), dtype=np.intp), asking >= known[halves[1][0]]
    for rows, half in zip((~above, above), halves, strict=True):
        found[rows] = half[nearest(space, rows_of(X, rows), rows_of(among, half), count)]
    return found


def nearest_others(space: Space, X: Matrix, rows: Ints, count: int = 1) -> Ints:
    """For these rows of X, the positions of the nearest rows of X but themselves."""
    found = nearest(space, rows_of(X, rows), X, count + 1)
    others_first = np.argsort(found == rows[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, others_first[:, :count], axis=1)


def _searched(space: Space, X: Matrix, among: Matrix, count: int) -> Ints:
    from wekabridge.sampling.distances import fill_least

    found, distances = np.empty((X.shape[0], count), dtype=np.intp), space.distances_to(among)
    step = _CELLS_AT_ONCE // max(among.shape) + 1

    def search(start: int) -> None:
        rows = slice(start, start + step)
        fill_least(distances(as_dense(X[rows])), found[rows])

    pmap(search, range(0, len(found), step))
    return found
