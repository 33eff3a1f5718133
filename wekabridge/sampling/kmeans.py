"""k-means, giving the clusters of Weka's `SimpleKMeans -O` for the same seed."""

import numpy as np

from wekabridge.data.table import Header
from wekabridge.sampling.space import Averages, Space
from wekabridge.support.randomness import JavaRandom
from wekabridge.support.types import Floats, Ints

_MAX_ROUNDS = 500
_ROUNDING = 1e-9


def k_means(
    header: Header, space: Space, X: Floats, weights: Floats, count: int, seed: int
) -> Floats:
    """The centres, in the data's units. There are fewer than `count` if some would be empty."""
    complete = space.complete(X)
    points, averages = space.scale(complete), Averages(complete, weights, header.label_counts)
    centres = _distinct_rows(complete, count, seed)
    groups = np.zeros(len(X), dtype=np.intp)
    # How much nearer a row is to its own centre than to any other, at the least. A row is
    # measured again only when the centres have moved that far.
    lead = np.zeros(len(X))
    for _ in range(_MAX_ROUNDS):
        scaled, unsure = space.scale(centres), np.flatnonzero(lead < _ROUNDING)
        nearest, lead[unsure] = _nearest(space.distances(points.take(unsure, axis=0), scaled))
        settled = np.array_equal(nearest, groups[unsure])
        groups[unsure] = nearest
        centres = averages.of(groups, len(centres))
        moves = np.sqrt(space.distances(space.scale(centres), scaled).diagonal())
        lead -= (moves + moves.max())[groups]
        if not (inhabited := np.bincount(groups, minlength=len(centres)) > 0).all():
            centres, lead[:] = centres[inhabited], 0
        if settled:
            break
    return centres


def _nearest(squared: Floats) -> tuple[Ints, Floats]:
    nearest, rows = squared.argmin(axis=0), np.arange(squared.shape[1])
    least, squared[nearest, rows] = squared[nearest, rows], np.inf
    return nearest, np.sqrt(squared.min(axis=0)) - np.sqrt(least)


def _distinct_rows(X: Floats, count: int, seed: int) -> Floats:
    order = np.arange(len(X))
    chosen: dict[tuple[float, ...], None] = {}
    for j, drawn in zip(order[::-1].copy(), JavaRandom(seed).below(order[::-1] + 1), strict=True):
        chosen[tuple(X[order[drawn]].tolist())] = None
        order[drawn] = order[j]
        if len(chosen) == count:
            break
    return np.array(list(chosen))
